"""The clustering pipeline: imputation, the clusterer call and quality statistics."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from cldfdialect._utils.limits import check_memory
from cldfdialect.analysis.clustering.cluster_input import DistanceClusterInput
from cldfdialect.analysis.clustering.partitions import renumber_areas, run_clusterer
from cldfdialect.analysis.clustering.quality import compute_border_sharpness
from cldfdialect.analysis.clustering.structure import classify_structure
from cldfdialect.analysis.confounds.detection import add_confounds
from cldfdialect.analysis.distances.missing import fill_missing, find_low_coverage_sites
from cldfdialect.exceptions import DialectError, check_at_least, format_count, format_list
from cldfdialect.kernels.silhouette import compute_silhouettes, select_area_count
from cldfdialect.kernels.trees import select_best_linkage
from cldfdialect.model.area_method import AreaMethod
from cldfdialect.model.areas import Clustering
from cldfdialect.model.arrays import Floats, Ints, Mask
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import emit_warnings
from cldfdialect.parallel.blas import limit_blas_threads
from cldfdialect.parallel.execution import ExecutionConfig
from cldfdialect.registry.clusterer import Clusterer, Partition
from cldfdialect.registry.resolve import format_plugin_spec, get_plugin_name

MAX_STORED_AREA_COUNT = 12


class Partitioning(NamedTuple):
    """A clusterer's partitions by area count, without quality statistics."""

    distances: Distances
    """The distances with missing values imputed."""
    thin: Mask
    core: DistanceClusterInput
    """The clusterer's input: the sites that are not `thin`, which `partitions` index."""
    partitions: dict[int, Partition]
    assignments: dict[int, Ints]
    """The assignments of `partitions`, extended to all sites."""


@limit_blas_threads()
def partition_sites(
    distances: Distances, clusterer: Clusterer, areas: int | None, run: ExecutionConfig
) -> Partitioning:
    """Run `clusterer` for each area count up to `MAX_STORED_AREA_COUNT`, and for `areas`."""
    _check_size(distances, areas)
    observed_matrix, distances = distances.matrix, fill_missing(distances)
    thin = find_low_coverage_sites(distances)
    if np.count_nonzero(~thin) < max(2, areas or 0):
        thin[:] = False
    area_counts = {
        *range(1, min(MAX_STORED_AREA_COUNT, int(np.count_nonzero(~thin))) + 1),
        areas or 1,
    }
    if areas and getattr(clusterer, "fits_each_count", False):
        area_counts = {areas}
    core = DistanceClusterInput(distances.take_sites(~thin), tuple(sorted(area_counts)), run)
    partitions = renumber_areas(run_clusterer(clusterer, core))
    thin_to_core = observed_matrix[np.ix_(thin, ~thin)]
    assignments = {
        area_count: _expand_to_all_sites(
            partition.assignment, thin, _find_nearest_areas(thin_to_core, partition.assignment)
        )
        for area_count, partition in partitions.items()
    }
    return Partitioning(distances, thin, core, partitions, assignments)


@limit_blas_threads()
def find_areas(
    distances: Distances, clusterer: Clusterer, areas: int | None, run: ExecutionConfig
) -> Clustering:
    """Cluster into `areas` areas or, if it is None, the count with the highest silhouette."""
    distances, thin, core, partitions, assignments = partition_sites(
        distances, clusterer, areas, run
    )
    silhouettes = compute_silhouettes(
        core.matrix, {k: partition.assignment for k, partition in partitions.items() if k > 1}
    )
    area_count = areas or select_area_count(silhouettes)
    selected = partitions[area_count]
    provenance = distances.provenance.add_step(
        "cluster", clusterer=format_plugin_spec(clusterer), areas=areas, seed=run.seed
    )
    area_method = replace(
        AreaMethod.from_record(provenance.steps.get("distances", {})),
        clusterer=clusterer,
        area_count=areas,
        seed=run.seed,
    )
    if thin.any():
        provenance = emit_warnings(
            provenance,
            "These sites have under a tenth of the median number of concepts, and joined the "
            f"nearest area after clustering: {format_list(distances.sites.get_ids(thin))}.",
        )
    sharpness, sharp = compute_border_sharpness(core.matrix, selected.assignment)
    structure, structure_area_count = classify_structure(
        core.distances, core.trees[select_best_linkage(core.cophenetic)]
    )
    clustering = Clustering(
        distances.sites,
        tuple(str(area + 1) for area in range(area_count)),
        assignments[area_count],
        provenance,
        distances=distances,
        area_method=area_method,
        method=selected.method or get_plugin_name(clusterer),
        cophenetic=selected.cophenetic or core.cophenetic,
        partitions=assignments,
        silhouettes=silhouettes,
        area_count_is_automatic=areas is None,
        structure=structure,
        structure_area_count=structure_area_count,
        sharpness=sharpness,
        sharp=sharp,
        outliers=thin
        if selected.outliers is None
        else _expand_to_all_sites(selected.outliers, thin, True),
        thin=thin,
        tree=selected.tree,
        support=selected.support,
        certainty=None
        if selected.certainty is None
        else _expand_to_all_sites(selected.certainty, thin, np.nan),
        tables=selected.tables,
        shares=None
        if selected.shares is None
        else _expand_to_all_sites(selected.shares, thin, np.nan),
    )
    return add_confounds(clustering)


def _check_size(distances: Distances, areas: int | None) -> None:
    site_count, dataset = len(distances.sites), distances.provenance.dataset
    check_at_least("areas", areas, 1)
    if site_count < 2:
        raise DialectError(f"Clustering requires at least 2 sites, but {dataset} has {site_count}.")
    if areas is not None and areas > site_count:
        raise DialectError(
            f"`areas={areas}` exceeds the {format_count(site_count, 'site')} of {dataset}. "
            f"The maximum is {site_count}."
        )
    check_memory(
        24 * site_count**2, f"Clustering {site_count:,} sites", "Merge sites with `merge`."
    )


def _find_nearest_areas(to_core: Floats, assignment: Ints) -> Ints:
    """Return the area with the lowest mean distance for each row of `to_core`, ignoring NaN."""
    members = assignment[:, None] == np.arange(assignment.max() + 1)
    counts = np.isfinite(to_core).astype(float) @ members
    sums = np.nan_to_num(to_core) @ members
    return np.divide(sums, counts, out=np.full_like(sums, np.inf), where=counts > 0).argmin(axis=1)


def _expand_to_all_sites(core_values: Any, thin: Mask, thin_values: Any) -> Any:
    values = np.empty((len(thin), *core_values.shape[1:]), core_values.dtype)
    values[~thin], values[thin] = core_values, thin_values
    return values
