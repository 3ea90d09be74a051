"""Linkages whose Lance-Williams update applies to the distances instead of their squares."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cldfdialect import ClusterInput, Partition, Tree
from cldfdialect.kernels.cuts import cut_tree
from cldfdialect.kernels.trees import build_tree, replace_heights, to_condensed


def build_unsquared_tree(data: ClusterInput, linkage: str) -> Tree:
    """Return the centroid, median or Ward tree of `data`. Their kernel squares its input."""
    tree = build_tree(data.sites.ids, np.sqrt(to_condensed(data.matrix)), linkage)
    return replace_heights(tree, tree.heights**2)


@dataclass(frozen=True)
class UnsquaredWard:
    """Ward's method on unsquared distances, as in Gabmap and R's ward.D."""

    name: ClassVar[str] = "ward-unsquared"

    def cluster(self, data: ClusterInput) -> list[Partition]:
        tree = build_unsquared_tree(data, "ward")
        return [Partition(cut_tree(tree, area_count), tree) for area_count in data.area_counts]
