"""One clusterer for each of the seven linkages, without outlier handling."""

from dataclasses import dataclass
from typing import ClassVar

from cldfdialect import ClusterInput, Partition
from cldfdialect.kernels.cuts import cut_tree


@dataclass(frozen=True)
class Linkage:
    name: ClassVar[str]

    def cluster(self, data: ClusterInput) -> list[Partition]:
        tree = data.trees[self.name]
        return [Partition(cut_tree(tree, area_count), tree) for area_count in data.area_counts]


class Single(Linkage):
    """Single linkage: clusters are as far apart as their nearest sites."""

    name = "single"


class Complete(Linkage):
    """Complete linkage: clusters are as far apart as their furthest sites."""

    name = "complete"


class Average(Linkage):
    """Group average (UPGMA): clusters are as far apart as their sites on average."""

    name = "average"


class Weighted(Linkage):
    """Weighted average (WPGMA): both parts of a cluster count the same, whatever their size."""

    name = "weighted"


class Centroid(Linkage):
    """Unweighted centroid (UPGMC): clusters are as far apart as their centres."""

    name = "centroid"


class Median(Linkage):
    """Weighted centroid (WPGMC): a cluster's centre is midway between those of its parts."""

    name = "median"


class Ward(Linkage):
    """Ward's minimum variance, which favours areas of equal size."""

    name = "ward"


LINKAGE_CLUSTERERS = (Single, Complete, Average, Weighted, Centroid, Median, Ward)
