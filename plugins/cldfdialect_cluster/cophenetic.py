"""Linkage selection by cophenetic correlation."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cldfdialect import ClusterInput, DialectError, Floats, Partition, Tree
from cldfdialect.kernels.cuts import MIN_AREA_SHARE, cut_tree, iter_balanced_cuts
from cldfdialect.kernels.trees import (
    select_best_linkage,
    sum_pairs_by_merge,
)
from cldfdialect_cluster.unsquared import build_unsquared_tree

CITATION = (
    "Bartelds, M. & Wieling, M. (2022). Quantifying language variation acoustically with few "
    "resources. Proceedings of NAACL 2022."
)


@dataclass(frozen=True)
class Cophenetic:
    """The linkage that fits the distances best, cut so that stray sites do not become areas.

    least: the share of all sites that an area should have. Smaller branches are outliers.
    """

    name: ClassVar[str] = "cophenetic"
    citation: ClassVar[str] = CITATION

    least: float = MIN_AREA_SHARE

    def __post_init__(self) -> None:
        if not 0 <= self.least <= 0.5:
            raise DialectError(f"cophenetic: least must be from 0 to 0.5, not {self.least}.")

    def cluster(self, data: ClusterInput) -> Iterator[Partition]:
        linkage = select_best_linkage(data.cophenetic)
        tree = data.trees[linkage]
        for assignment, outliers in iter_balanced_cuts(
            tree, data.matrix, data.area_counts, self.least
        ):
            yield Partition(assignment, tree, outliers, method=linkage)


@dataclass(frozen=True)
class CopheneticPublished:
    """As Bartelds & Wieling chose: by the fit of the tree truncated at K areas, cut plainly."""

    name: ClassVar[str] = "cophenetic-published"
    citation: ClassVar[str] = CITATION

    def cluster(self, data: ClusterInput) -> Iterator[Partition]:
        trees = dict(data.trees)
        for linkage in ("centroid", "median", "ward"):
            # These linkages update the squared distances; the paper updates unsquared distances.
            trees[linkage] = build_unsquared_tree(data, linkage)
        correlations = {
            linkage: compute_truncated_correlations(tree, data.matrix)
            for linkage, tree in trees.items()
        }
        for area_count in data.area_counts:
            cophenetic = {
                linkage: float(values[area_count - 1]) for linkage, values in correlations.items()
            }
            best = select_best_linkage(cophenetic)
            cut = cut_tree(trees[best], area_count)
            yield Partition(cut, trees[best], method=best, cophenetic=cophenetic)


def compute_truncated_correlations(tree: Tree, matrix: Floats) -> Floats:
    """Return the cophenetic correlation of `tree` truncated at K = 1, 2, ... areas.

    It is computed over the full square matrix, with cophenetic distance 0 within an area.
    """
    site_count = len(tree.leaves)
    heights = tree.heights
    pair_counts, distance_sums, square_sum = sum_pairs_by_merge(tree, matrix)

    def average_last_merges(sums: Floats) -> Floats:
        return np.cumsum([0, *sums[::-1]]) * 2 / site_count**2

    x, xx = (total * 2 / site_count**2 for total in (distance_sums.sum(), square_sum))
    y, yy = (
        average_last_merges(pair_counts * heights),
        average_last_merges(pair_counts * heights**2),
    )
    xy = average_last_merges(distance_sums * heights)
    with np.errstate(invalid="ignore"):
        return (xy - x * y) / np.sqrt((xx - x**2) * (yy - y**2))
