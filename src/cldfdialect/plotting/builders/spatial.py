"""Builders of Goebl's maps and of the figures of spatial autocorrelation."""

from functools import partial

import numpy as np

from cldfdialect.analysis.spatial.autocorrelation import (
    FALSE_DISCOVERY_RATE,
    run_hot_spot_test,
    run_moran_test,
)
from cldfdialect.analysis.spatial.goebl import correlate_with_geography, summarise_distances
from cldfdialect.analysis.spatial.points import compute_points, find_neighbours
from cldfdialect.analysis.spatial.variables import (
    MIN_SITE_COUNT,
    MIN_VARIANT_SITE_COUNT,
    VariableStatistics,
    find_testable_sites,
    rank_variables,
)
from cldfdialect.exceptions import DialectError, format_count
from cldfdialect.model.table import Table
from cldfdialect.plotting.builders.analyses import resolve_distances
from cldfdialect.plotting.builders.captions import format_concept
from cldfdialect.plotting.builders.request import FigureContent, FigureRequest
from cldfdialect.plotting.builders.variables import make_variant_rate_theme, resolve_variable
from cldfdialect.plotting.charts.chart import Chart
from cldfdialect.plotting.charts.ranking import Captions, Entry, Panel, draw_ranking
from cldfdialect.plotting.geometry.palette import get_category_colours
from cldfdialect.plotting.maps.hot_spots import HotSpotTheme
from cldfdialect.plotting.maps.values import ValueTheme
from cldfdialect.plotting.maps.variants import VariantTheme

DEFAULT_VARIABLE_COUNT = 25
GOEBL_TRIM = 0.02
# The column, title, legend title and subtitle of each kind.
GOEBL_CAPTIONS = {
    "minimum": (
        "Minimum",
        "Distance to the most similar site",
        "Minimum\ndistance",
        "Low values mark the cores of dialects (Goebl's similarity maxima).",
    ),
    "maximum": (
        "Maximum",
        "Distance to the least similar site",
        "Maximum\ndistance",
        "High values mark the poles of the survey (Goebl's similarity minima).",
    ),
    "mean": (
        "Mean",
        "Mean distance to the other sites",
        "Mean\ndistance",
        "Low values mark linguistically central sites, high values peripheral ones.",
    ),
    "standard-deviation": (
        "StandardDeviation",
        "Standard deviation of the distances to the other sites",
        "Standard\ndeviation",
        "Low values mark sites about equally far from all others, as in a transition zone.",
    ),
    "skewness": (
        "Skewness",
        "Skewness of the distances to the other sites",
        "Skewness",
        "Positive: close to most sites, far from a few. Negative: far from most, close to a few.",
    ),
    "correlative": (
        "Correlation",
        "Correlation of linguistic with geographic distance",
        "Pearson's r",
        "High values mark sites from which the differences grow steadily with distance.",
    ),
}


def build_goebl_map(kind: str, request: FigureRequest) -> FigureContent:
    distances = resolve_distances(request)
    if kind == "correlative":
        values = correlate_with_geography(distances)
    else:
        values = summarise_distances(distances, kind)
    if np.isnan(values).all():
        raise DialectError(f"`kind={kind!r}` requires more sites, with distances that vary.")
    column, title, legend_title, subtitle = GOEBL_CAPTIONS[kind]
    theme = ValueTheme(
        distances.sites, title, subtitle, column, legend_title, values, trim=GOEBL_TRIM
    )
    return FigureContent(theme, request.merge_provenance(distances), ("distances",))


def build_hot_spot_map(request: FigureRequest) -> FigureContent:
    content, options = resolve_variable(request), request.options
    theme = content.subject
    if isinstance(theme, VariantTheme):
        theme = make_variant_rate_theme(theme, 0, format_concept(request))
    assert isinstance(theme, ValueTheme)
    points = compute_points(theme.sites)
    is_tested = find_testable_sites(points, theme.values)
    values = theme.values[is_tested, None]
    if len(values) < MIN_SITE_COUNT or not np.ptp(values):
        raise DialectError(
            f"`kind='hotspots'` requires values that vary over {MIN_SITE_COUNT} or more sites "
            "with coordinates."
        )
    neighbours = find_neighbours(points[is_tested], options.get_value("neighbours"))
    permutation_count = options.get_value("permutations")
    rng = np.random.default_rng(options.execution.seed)
    moran = run_moran_test(values, neighbours, permutation_count, rng)
    columns = np.full((3, len(points)), np.nan)
    columns[:, is_tested] = np.hstack(
        run_hot_spot_test(values, neighbours, permutation_count, rng)
    ).T
    neighbour_count = int(np.diff(neighbours.indptr).min())
    subtitle = (
        f"Where the values are higher (hot) or lower (cold) than by chance: Getis–Ord Gi* over "
        f"each site and its {format_count(neighbour_count, 'nearest neighbour')}, at a false "
        f"discovery rate of {FALSE_DISCOVERY_RATE:.0%}. "
        f"Moran's I = {moran.statistic[0]:.2f}, p = {moran.p[0]:.2g}."
    )
    return content._replace(
        subject=HotSpotTheme(
            theme.sites, theme.title, subtitle, theme.column, theme.values, *columns
        ),
        statistics={
            "moran_i": float(moran.statistic[0]),
            "moran_p": float(moran.p[0]),
            "neighbours": neighbour_count,
        },
    )


def build_autocorrelation_chart(request: FigureRequest) -> FigureContent:
    options = request.options
    rows = rank_variables(
        request.wordlist,
        options.get_value("neighbours"),
        options.get_value("permutations"),
        options.execution,
    )
    if not rows:
        raise DialectError(
            f"`kind='autocorrelation'` requires a concept that varies over {MIN_SITE_COUNT} or "
            f"more sites with coordinates, with a variant at {MIN_VARIANT_SITE_COUNT} or more."
        )
    table = Table(
        ["Concept", "Variant", "Sites", "MoranI", "P", "Q", "HotSpots", "ColdSpots"],
        [(*row[:5], row.q, row.hot_spot_count, row.cold_spot_count) for row in rows],
    )
    significant_count = sum(row.q <= FALSE_DISCOVERY_RATE for row in rows)
    subtitle = (
        f"Significant at a false discovery rate of {FALSE_DISCOVERY_RATE:.0%}: "
        f"{significant_count:,} of {format_count(len(rows), 'variable')}."
    )
    row_count = DEFAULT_VARIABLE_COUNT if options.top is None else options.top or len(rows)
    panel = Panel("", get_category_colours(1)[0], list(map(_make_entry, rows[:row_count])))
    captions = Captions("Moran's I", ("Sites", "Hot", "Cold"), unreliable="not significant")
    draw = partial(draw_ranking, [panel], captions)
    chart = Chart("The most regional variables", subtitle, lambda: table, draw)
    statistics = {"variables": len(rows), "significant": significant_count}
    return FigureContent(chart, request.merge_provenance(), statistics=statistics)


def _make_entry(row: VariableStatistics) -> Entry:
    counts = row.site_count, row.hot_spot_count, row.cold_spot_count
    return Entry(
        f"{row.variant} ‘{row.concept}’".strip(),
        row.moran,
        [f"{count:,}" for count in counts],
        unreliable=row.q > FALSE_DISCOVERY_RATE,
    )
