"""Evaluation of areas against a gold-standard partition."""

import numpy as np

from cldfdialect.analysis.clustering.agreement import compute_cdistance
from cldfdialect.analysis.clustering.cluster_input import DistanceClusterInput
from cldfdialect.analysis.clustering.model import Agreement, GoldScores
from cldfdialect.analysis.clustering.partitions import run_clusterer
from cldfdialect.exceptions import DialectError
from cldfdialect.kernels.agreement import compute_adjusted_rand_index
from cldfdialect.kernels.cuts import cut_tree, iter_balanced_cuts
from cldfdialect.kernels.geodesy import compute_great_circle_distances
from cldfdialect.model.areas import Areas, Clustering
from cldfdialect.model.arrays import Ints
from cldfdialect.model.distances import Distances
from cldfdialect.model.sites import Sites
from cldfdialect.parallel.blas import limit_blas_threads
from cldfdialect.parallel.execution import ExecutionConfig, track_progress
from cldfdialect.registry.clusterer import Clusterer

SUBSAMPLE_FRACTION = 0.9


@limit_blas_threads()
def score_against_gold(
    clustering: Clustering, gold: Areas, clusterer: Clusterer, subsamples: int, run: ExecutionConfig
) -> GoldScores:
    """Score `clustering` against `gold`, on all sites and on `subsamples` random subsamples.

    Sites without a gold group are clustered but not scored.
    """
    sites, area_count = clustering.sites, len(clustering.labels)
    gold_assignment = _get_gold_assignment(sites, gold)
    if (gold_assignment >= 0).sum() < 2:
        raise DialectError("`gold` must assign a group to at least 2 of the clustered sites.")
    core = clustering.distances.take_sites(~clustering.thin)
    sample_size = max(area_count, round(SUBSAMPLE_FRACTION * len(core.sites)))
    subsample_scores = []
    for sample_index in track_progress(range(subsamples), subsamples, "Clustering subsamples"):
        sample = core.take_sites(
            run.random(sample_index + 1).permutation(len(core.sites)) < sample_size
        )
        partition = run_clusterer(clusterer, DistanceClusterInput(sample, (area_count,), run))[
            area_count
        ]
        subsample_scores.append(compute_agreement(sample.sites, partition.assignment, gold))
    return GoldScores(
        sites=int((gold_assignment >= 0).sum()),
        groups=len(np.unique(gold_assignment[gold_assignment >= 0])),
        agreement=compute_agreement(sites, clustering.assignment, gold),
        geography=_score_geographic_baseline(clustering.distances, area_count, gold, run),
        subsamples=tuple(subsample_scores),
    )


def compute_agreement(sites: Sites, assignment: Ints, gold: Areas) -> Agreement:
    """Return the CDistance and adjusted Rand index between `assignment` and `gold`."""
    gold_assignment = _get_gold_assignment(sites, gold)
    labelled = gold_assignment >= 0
    located = labelled & sites.located
    coordinates = sites.latitude[located], sites.longitude[located]
    return Agreement(
        compute_cdistance(assignment[located], gold_assignment[located], *coordinates)
        if located.sum() > 1
        else np.nan,
        compute_adjusted_rand_index(assignment[labelled], gold_assignment[labelled])
        if labelled.any()
        else np.nan,
    )


def _get_gold_assignment(sites: Sites, gold: Areas) -> Ints:
    return gold.assignment[[gold.sites.index[site] for site in sites.ids]]


def _score_geographic_baseline(
    distances: Distances, area_count: int, gold: Areas, run: ExecutionConfig
) -> Agreement | None:
    """Return the best CDistance and the best ARI of any linkage of the great-circle distances."""
    sites = distances.sites.take(distances.sites.located)
    if len(sites) < max(2, area_count):
        return None
    kilometres = compute_great_circle_distances(sites.latitude, sites.longitude)
    data = DistanceClusterInput(
        Distances(sites, kilometres, distances.provenance), (area_count,), run
    )
    cuts = {}
    for tree in data.trees.values():
        [(balanced_cut, _)] = iter_balanced_cuts(tree, kilometres, [area_count])
        for cut in (cut_tree(tree, area_count), balanced_cut):
            # Name each area by its first site, so that equal partitions are scored once.
            cuts[np.unique(cut, return_index=True)[1][cut].tobytes()] = cut
    cdistances, rand_indices = zip(
        *(compute_agreement(sites, cut, gold) for cut in cuts.values()), strict=True
    )
    return Agreement(min(cdistances), max(rand_indices))
