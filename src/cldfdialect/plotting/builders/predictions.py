"""The chart of a result of `predict`."""

from collections import defaultdict
from functools import partial
from statistics import fmean

from cldfdialect.exceptions import DialectError, format_count
from cldfdialect.model.table import Table
from cldfdialect.plotting.builders.rankings import MAX_SINGLE_PANEL_ROW_COUNT
from cldfdialect.plotting.builders.request import FigureContent, FigureRequest
from cldfdialect.plotting.charts.chart import Chart
from cldfdialect.plotting.charts.ranking import Captions, Entry, Panel, draw_ranking
from cldfdialect.plotting.geometry.palette import get_category_colours


def build_prediction_chart(request: FigureRequest) -> FigureContent:
    """Rank the sites by their error rate: observed for attested forms, expected for gaps."""
    result = request.source
    if not result.rows:
        raise DialectError("Cannot plot the predictions: the dataset has no gaps.")
    errors = defaultdict(list)
    for row in result.rows:
        errors[row.site].append(row.form != row.attested if row.attested else 1 - row.confidence)
    rates = sorted(((site, fmean(e)) for site, e in errors.items()), key=lambda pair: -pair[1])
    entries = [Entry(*rate) for rate in rates[:MAX_SINGLE_PANEL_ROW_COUNT]]
    caption = (
        "Expected share of wrong predictions"
        if result.table == "gaps"
        else "Share of forms that differ from the prediction"
    )
    draw = partial(
        draw_ranking, [Panel("", get_category_colours(1)[0], entries)], Captions(caption)
    )
    subtitle = f"The first {len(entries)} of {format_count(len(rates), 'site')}."
    table = partial(Table, ["Site", "ErrorRate"], rates)
    return FigureContent(
        Chart("The least predictable sites", subtitle, table, draw), result.provenance
    )
