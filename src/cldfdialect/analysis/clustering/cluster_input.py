"""The input object of clusterer plugins."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from cldfdialect.analysis.clustering.features import (
    compute_variant_features,
    compute_variant_frequencies,
)
from cldfdialect.exceptions import DialectError
from cldfdialect.kernels.trees import (
    LINKAGES,
    build_tree,
    compute_cophenetic_correlation,
    to_condensed,
)
from cldfdialect.model.arrays import Floats
from cldfdialect.model.distances import Distances
from cldfdialect.model.sites import Sites
from cldfdialect.model.tree import Tree
from cldfdialect.model.variant_frequencies import VariantFrequencies
from cldfdialect.parallel.execution import ExecutionConfig
from cldfdialect.registry.clusterer import Features


@dataclass(frozen=True, eq=False)
class DistanceClusterInput:
    """The implementation of `ClusterInput` for distances without missing values."""

    distances: Distances
    area_counts: tuple[int, ...]
    run: ExecutionConfig

    @property
    def sites(self) -> Sites:
        return self.distances.sites

    @cached_property
    def matrix(self) -> Floats:
        view = self.distances.matrix.view()
        view.flags.writeable = False
        return view

    @cached_property
    def trees(self) -> Mapping[str, Tree]:
        return _LazyTrees(self.distances)

    @cached_property
    def cophenetic(self) -> dict[str, float]:
        matrix, trees = self.distances.matrix, self.trees
        run = replace(self.run, scheduler=None).limit_jobs_by_memory(matrix.nbytes // 2)
        correlations = run.map(
            lambda linkage: compute_cophenetic_correlation(trees[linkage], matrix),
            LINKAGES,
            "Building trees",
        )
        return dict(zip(LINKAGES, correlations, strict=True))

    @cached_property
    def variants(self) -> Features:
        return compute_variant_features(self._require_unadjusted())

    @cached_property
    def variant_frequencies(self) -> VariantFrequencies:
        return compute_variant_frequencies(self._require_unadjusted())

    @cached_property
    def correspondences(self) -> Features:
        from cldfdialect.analysis.clustering.correspondence_features import (
            compute_correspondence_features,
        )

        return compute_correspondence_features(self._require_unadjusted(), self.run)

    def resampled(self, runs: int, summary: Callable[[Floats], Any] | None = None) -> Iterator[Any]:
        from cldfdialect.analysis.clustering.resampling import resample_distances

        return resample_distances(self.distances, runs, self.run, summary)

    def _require_unadjusted(self) -> Distances:
        if control := self.distances.control:
            raise DialectError(
                f"`control={control.name!r}` adjusts distances, but this clusterer uses the forms. "
                "Choose another `clusterer`."
            )
        return self.distances


class _LazyTrees(Mapping[str, Tree]):
    """The tree of each linkage, built on first access: most clusterers need only one."""

    def __init__(self, distances: Distances) -> None:
        self._distances = distances
        self._trees: dict[str, Tree] = {}

    def __getitem__(self, linkage: str) -> Tree:
        if linkage not in LINKAGES:
            raise KeyError(linkage)
        if linkage not in self._trees:
            ids, pairs = self._distances.sites.ids, to_condensed(self._distances.matrix)
            self._trees[linkage] = build_tree(ids, pairs, linkage, overwrite=True)
        return self._trees[linkage]

    def __iter__(self) -> Iterator[str]:
        return iter(LINKAGES)

    def __len__(self) -> int:
        return len(LINKAGES)
