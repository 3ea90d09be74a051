"""The figures of the results of `locate`."""

from functools import partial

import numpy as np

from cldfdialect.exceptions import DialectError, format_count, format_suggestion
from cldfdialect.plotting.builders.rankings import MAX_SINGLE_PANEL_ROW_COUNT
from cldfdialect.plotting.builders.request import FigureContent, FigureRequest
from cldfdialect.plotting.charts.chart import Chart
from cldfdialect.plotting.charts.ranking import Captions, Entry, Panel, draw_ranking
from cldfdialect.plotting.geometry.palette import get_category_colours
from cldfdialect.plotting.maps.location import LocationTheme
from cldfdialect.plotting.maps.theme import Theme
from cldfdialect.plotting.maps.values import ValueTheme


def build_location_map(request: FigureRequest) -> FigureContent:
    """Map the speaker named by `site`, or else all speakers or the cross-validation errors."""
    result, speaker = request.source, request.options.site
    rows = result.rows[: len(result.probabilities)]
    indices = {row.speaker: index for index, row in enumerate(rows) if row.nearest_sites}
    if speaker is not None and speaker not in indices:
        raise DialectError(
            f"`site={speaker!r}` is not among the {format_count(len(indices), 'speaker')} that "
            f"can be mapped.{format_suggestion(speaker, indices)}"
        )
    selected = list(indices.values()) if speaker is None else [indices[speaker]]
    points = np.array([(rows[index].longitude, rows[index].latitude) for index in selected])
    probabilities = result.probabilities[selected].mean(axis=0, dtype=float)
    theme: Theme
    if len(selected) == 1:
        row = rows[selected[0]]
        subtitle = f"From {format_count(row.concept_count, 'concept')}." + (
            " This speaker resembles no site, and is probably from elsewhere."
            if row.is_elsewhere
            else ""
        )
        theme = LocationTheme(
            result.sites,
            f"The probable origin of {row.speaker}",
            subtitle,
            probabilities,
            points,
            None if row.is_elsewhere else row.radius,
            None if result.errors is None else selected[0],
        )
    elif result.errors is None:
        title = f"The probable origins of {format_count(len(selected), 'speaker')}"
        subtitle = "" if len(rows) == len(result.rows) else f"The first of {len(result.rows):,}."
        theme = LocationTheme(result.sites, title, subtitle, probabilities, points)
    else:
        subtitle = "Each site is located without the data of its place."
        theme = ValueTheme(
            result.sites, "Location error", subtitle, "Error", "Kilometres", result.errors
        )
    return FigureContent(theme, result.provenance)


def build_questionnaire_chart(request: FigureRequest) -> FigureContent:
    result = request.source
    questions = result.questions[:MAX_SINGLE_PANEL_ROW_COUNT]
    entries = [Entry(question.name, question.correlation) for question in questions]
    captions = Captions("Correlation with the distances over all concepts")
    draw = partial(draw_ranking, [Panel("", get_category_colours(1)[0], entries)], captions)
    subtitle = "Each value is for that concept together with those above it."
    chart = Chart("The concepts to ask", subtitle, result.to_table, draw)
    return FigureContent(chart, result.provenance)
