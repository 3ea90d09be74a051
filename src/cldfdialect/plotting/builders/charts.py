"""Builders of the charts of distances and areas."""

from functools import partial

import numpy as np

from cldfdialect.analysis.clustering.options import AreaOptions
from cldfdialect.analysis.clustering.tables import build_site_table
from cldfdialect.analysis.clustering.text import format_method_name
from cldfdialect.analysis.distances.geography import compute_geographic_distances, fit_geography
from cldfdialect.analysis.evaluation.api import evaluate
from cldfdialect.analysis.evaluation.result import EvaluateResult
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.partition import resolve_partition
from cldfdialect.io.writers.matrices import build_square_table
from cldfdialect.model.table import Table
from cldfdialect.plotting.builders.analyses import (
    cluster_sites,
    convert_to_areas,
    resolve_distances,
    resolve_named_groups,
    resolve_scaling,
)
from cldfdialect.plotting.builders.captions import format_scaling
from cldfdialect.plotting.builders.request import FigureContent, FigureRequest
from cldfdialect.plotting.charts.chart import Chart
from cldfdialect.plotting.charts.decay import draw_decay
from cldfdialect.plotting.charts.dendrogram import draw_dendrogram, get_leaf_order
from cldfdialect.plotting.charts.heatmap import draw_heatmap
from cldfdialect.plotting.charts.layers import draw_layers
from cldfdialect.plotting.charts.scatter import draw_mds

SUBSAMPLE_COUNT = 20


def build_dendrogram(request: FigureRequest) -> FigureContent:
    distances = resolve_distances(request)
    clustering = cluster_sites(request, distances)
    if clustering.tree is None:
        raise DialectError(
            f"`kind='dendrogram'` requires a tree, but `clusterer={clustering.method!r}` "
            "does not produce one."
        )
    groups = resolve_named_groups(request)
    correlation = clustering.cophenetic.get(clustering.method, np.nan)
    subtitle = f"Clustering: {format_method_name(clustering)}"
    subtitle += "." if np.isnan(correlation) else f"; cophenetic correlation {correlation:.2f}."
    chart = Chart(
        "Dendrogram",
        subtitle,
        partial(build_site_table, clustering, None, None),
        partial(
            draw_dendrogram, clustering.tree, convert_to_areas(groups) if groups else clustering
        ),
        clustering.sites,
    )
    return FigureContent(chart, request.merge_provenance(distances, clustering, groups))


def build_heatmap(request: FigureRequest) -> FigureContent:
    """Order the sites by area, and within each area by their position in the tree."""
    distances = resolve_distances(request)
    clustering, groups = cluster_sites(request, distances), resolve_named_groups(request)
    areas, matrix = convert_to_areas(groups) if groups else clustering, distances.matrix
    leaf_ranks = np.full(len(matrix), len(matrix))
    if clustering.tree is not None:
        leaf_order = get_leaf_order(clustering.tree, clustering)
        leaf_ranks[leaf_order] = np.arange(len(leaf_order))
    order = np.lexsort((leaf_ranks, areas.assignment % (len(areas.labels) + 1)))
    site_ids = tuple(clustering.sites.get_ids(order))
    chart = Chart(
        "Distances between sites",
        "",
        lambda: build_square_table(site_ids, matrix[np.ix_(order, order)]),
        partial(draw_heatmap, areas, matrix, order),
    )
    return FigureContent(chart, request.merge_provenance(distances, clustering, groups))


def build_mds_plot(request: FigureRequest) -> FigureContent:
    distances = resolve_distances(request)
    scaling, imputed = resolve_scaling(request, distances)
    groups, clustering = resolve_named_groups(request), cluster_sites(request, distances)
    chart = Chart(
        "The sites in two dimensions",
        format_scaling(scaling, 2),
        partial(build_site_table, clustering, scaling, None),
        partial(draw_mds, convert_to_areas(groups) if groups else clustering, scaling.coordinates),
        scaling.sites,
    )
    return FigureContent(chart, request.merge_provenance(distances, imputed, groups, clustering))


def build_geography_chart(request: FigureRequest) -> FigureContent:
    distances = resolve_distances(request)
    geographic_matrix = compute_geographic_distances(distances)
    rows, columns = np.nonzero(np.triu(~np.isnan(geographic_matrix), 1))
    if not len(rows):
        raise DialectError(
            "`kind='geography'` requires sites at two or more distinct locations. "
            "Pass their coordinates in `sites`."
        )
    kilometres, linguistic = geographic_matrix[rows, columns], distances.matrix[rows, columns]
    subtitle = ""
    if (fits := fit_geography(distances)) and fits.linear.r2 >= 0:
        subtitle = (
            f"Geographic distance explains {fits.linear.r2:.0%} of the variance, "
            f"its logarithm {fits.logarithmic.r2:.0%}."
        )

    def build_table() -> Table:
        site_ids = distances.sites.get_ids(rows), distances.sites.get_ids(columns)
        pairs = zip(*site_ids, kilometres.tolist(), linguistic.tolist(), strict=True)
        return Table(["From", "To", "Kilometres", "Distance"], list(pairs))

    title = "Linguistic against geographic distance"
    chart = Chart(title, subtitle, build_table, partial(draw_decay, kilometres, linguistic))
    return FigureContent(chart, request.merge_provenance(distances))


def build_layer_chart(request: FigureRequest) -> FigureContent:
    result = request.source
    if isinstance(result, EvaluateResult) and result.layers:
        provenance = result.provenance
    else:
        arguments = request.options.reset_loading().get_explicit(AreaOptions)
        if request.options.groups is not None:
            # Find one area per group, and average over subsamples: a single score is noisy.
            gold = resolve_partition(request.dataset.sites, request.options.groups, "groups")
            defaults = {"gold": gold, "areas": len(gold.labels), "subsamples": SUBSAMPLE_COUNT}
            arguments = defaults | arguments
        result = evaluate(request.dataset, layers=True, borrowings=0, **arguments)
        provenance = request.merge_provenance(result)
    table, draw = result.get_tables()["layers"], partial(draw_layers, result.layers)
    chart = Chart("The layers of the speech model", "", lambda: table, draw)
    return FigureContent(chart, provenance)
