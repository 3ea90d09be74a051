"""Quality statistics for one distance matrix, alone and against others."""

from dataclasses import dataclass, replace

import numpy as np

from cldfdialect.analysis.clustering.algorithm import find_areas
from cldfdialect.analysis.clustering.gold import score_against_gold
from cldfdialect.analysis.distances.geography import compute_local_incoherence, fit_geography
from cldfdialect.analysis.distances.missing import fill_missing
from cldfdialect.analysis.evaluation.mantel import run_mantel_test
from cldfdialect.analysis.evaluation.model import Mantel, Quality
from cldfdialect.analysis.evaluation.reliability import MAX_SITE_COUNT, compute_reliability
from cldfdialect.exceptions import DialectError, format_count, format_list
from cldfdialect.model.areas import Areas
from cldfdialect.model.distances import Distances
from cldfdialect.parallel.execution import ExecutionConfig
from cldfdialect.registry.clusterer import Clusterer

MIN_SITE_COUNT = 3


@dataclass(frozen=True)
class MeasureEvaluator:
    """The options for computing the same statistics on each measure."""

    criterion: Distances | None
    permutations: int
    gold: Areas | None
    clusterer: Clusterer
    areas: int | None
    subsamples: int
    run: ExecutionConfig

    def compute_quality(
        self, name: str, distances: Distances, first: Distances | None = None
    ) -> Quality:
        scores = None
        if self.gold is not None:
            clustering = find_areas(distances, self.clusterer, self.areas, self.run)
            scores = score_against_gold(
                clustering, self.gold, self.clusterer, self.subsamples, self.run
            )
        return Quality(
            name,
            compute_reliability(distances, self.run),
            compute_local_incoherence(distances),
            fit_geography(distances),
            self._run_mantel_test(distances, first),
            self._run_mantel_test(distances, self.criterion),
            scores,
        )

    def _run_mantel_test(self, distances: Distances, other: Distances | None) -> Mantel | None:
        if other is None:
            return None
        first, second = (
            fill_missing(side).matrix for side in restrict_to_shared_sites(distances, other)
        )
        return run_mantel_test(first, second, self.permutations, self.run)


def restrict_to_shared_sites(distances: Distances, other: Distances) -> tuple[Distances, Distances]:
    """Return `distances` and `other` restricted to their common sites.

    `other` receives the coordinates of `distances`, and its warnings so that they are not logged
    twice.
    """
    shared = set(distances.sites.ids) & set(other.sites.ids)
    if len(shared) < MIN_SITE_COUNT:
        raise DialectError(
            f"Comparing distances requires {MIN_SITE_COUNT} sites with the same ID in both, but "
            f"there are {len(shared)}. "
            f"{distances.provenance.dataset} has {format_list(distances.sites.ids, 3)}; "
            f"{other.provenance.dataset} has {format_list(other.sites.ids, 3)}."
        )
    distances, other = (
        side.take_sites(np.array([site in shared for site in side.sites.ids]))
        for side in (distances, other)
    )
    provenance = other.provenance.merge(distances.provenance)
    return distances, replace(other, sites=distances.sites, provenance=provenance)


def collect_warnings(distances: Distances) -> list[str]:
    """Return warnings about the sites and site pairs that the statistics omit."""
    sites, warnings = distances.sites, []
    if distances.items is not None and len(sites) > MAX_SITE_COUNT:
        warnings.append(
            f"Alpha is taken over a random {MAX_SITE_COUNT:,} of the {len(sites):,} sites."
        )
    if sites.located.any() and (unlocated := sites.get_ids(~sites.located)):
        warnings.append(
            f"Geographic statistics leave out, for lack of coordinates: {format_list(unlocated)}."
        )
    coordinates = np.column_stack([sites.latitude, sites.longitude % 360])[sites.located]
    _, site_counts = np.unique(coordinates, axis=0, return_counts=True)
    if pair_count := int((site_counts * (site_counts - 1) // 2).sum()):
        warnings.append(
            f"{len(coordinates):,} sites lie at {format_count(len(site_counts), 'place')}. "
            f"Geographic statistics skip the {format_count(pair_count, 'pair')} "
            "of sites at one place."
        )
    return warnings
