"""The figures of a result of `regress`."""

from collections.abc import Sequence
from functools import partial

from cldfdialect.analysis.regression import text
from cldfdialect.analysis.regression.model import SIGNIFICANCE_LEVEL, FeatureEffect, Partitioning
from cldfdialect.analysis.regression.tables import build_feature_table, build_predictor_table
from cldfdialect.plotting.builders.request import FigureContent, FigureRequest
from cldfdialect.plotting.charts.chart import Chart
from cldfdialect.plotting.charts.ranking import Captions, Entry, Panel, draw_ranking
from cldfdialect.plotting.geometry.palette import get_category_colours
from cldfdialect.plotting.maps.values import ValueTheme


def build_geographic_term_map(request: FigureRequest) -> FigureContent:
    """Map the smooth surface of the response, with the other predictors at their means."""
    partitioning: Partitioning = request.source.partitioning
    response, surface = partitioning.response, partitioning.surface
    assert response is not None and surface is not None
    others = ", ".join(term.predictor for term in partitioning.terms[1:])
    theme = ValueTheme(
        partitioning.sites,
        f"The geographic term of {response.label}",
        f"A smooth surface, adjusted for {others}." if others else "A smooth surface.",
        "Geography",
        "Difference from\nthe mean",
        surface,
    )
    return FigureContent(theme, request.source.provenance)


def build_regression_chart(request: FigureRequest) -> FigureContent:
    """Chart the effects on the features if there are any, and otherwise the predictors' shares."""
    result = request.source
    if result.features:
        return FigureContent(_build_feature_chart(result.features), result.provenance)
    partitioning: Partitioning = result.partitioning
    entries = [
        Entry(
            term.predictor,
            100 * term.share,
            [text.format_p(term.p)],
            unreliable=term.p > SIGNIFICANCE_LEVEL,
        )
        for term in partitioning.terms
    ]
    if len(entries) > 1:
        entries.append(Entry("(shared)", 100 * partitioning.shared, [""]))
    captions = Captions("Share of the variation (%)", ["P"], unreliable="not significant")
    chart = Chart(
        "What explains the variation",
        f"In {text.describe_sample(partitioning)}.",
        partial(build_predictor_table, partitioning),
        partial(draw_ranking, [Panel("", get_category_colours(1)[0], entries)], captions),
    )
    return FigureContent(chart, result.provenance)


def _build_feature_chart(features: Sequence[FeatureEffect]) -> Chart:
    rows, entries = features[: text.MAX_LISTED_FEATURE_COUNT], dict[str, list[Entry]]()
    for row in rows:
        estimate, low, high = row.effect[2:]
        entries.setdefault(text.format_contrast(row.predictor, row.effect), []).append(
            Entry(
                row.feature, estimate, [text.format_p(row.q)], low, high, row.q > SIGNIFICANCE_LEVEL
            )
        )
    panels = [Panel(name, get_category_colours(1)[0], group) for name, group in entries.items()]
    captions = Captions("Difference in rate or value", ["Q"], "95% interval", "not significant")
    return Chart(
        "Features that vary with the predictors",
        f"The {len(rows)} effects with the strongest evidence.",
        partial(build_feature_table, rows),
        partial(draw_ranking, panels, captions),
    )
