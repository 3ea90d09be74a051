"""Consensus clustering over perturbed copies of the distances."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Literal

import numpy as np

from cldfdialect import ClusterInput, DialectError, Floats, Ints, Partition, Table, Tree
from cldfdialect.kernels.cuts import compute_contingency_table, iter_balanced_cuts
from cldfdialect.kernels.trees import (
    build_tree,
    compute_cophenetic_distances,
    to_condensed,
    to_square,
)
from cldfdialect.parallel.execution import track_progress


@dataclass(frozen=True)
class Consensus:
    """Cluster the mean cophenetic distances of many trees. Subclasses define the perturbation."""

    name: ClassVar[str]
    citation: ClassVar[str] = (
        "Nerbonne, J., Kleiweg, P., Heeringa, W. & Manni, F. (2008). Projecting dialect distances "
        "to geography: bootstrap clustering vs. noisy clustering."
    )

    runs: int = 100
    keep: float = 0.6

    def __post_init__(self) -> None:
        if self.runs < 2:
            raise DialectError(f"{self.name}: runs must be at least 2, not {self.runs}.")
        if not 0.5 < self.keep <= 1:
            raise DialectError(
                f"{self.name}: keep must be over 0.5 and at most 1, not {self.keep}."
            )

    def iter_perturbed_runs(self, data: ClusterInput) -> Iterable[tuple[Tree, list[Ints]]]:
        """Yield the result of `build_and_cut_tree` for each run."""
        raise NotImplementedError

    def cluster(self, data: ClusterInput) -> Iterator[Partition]:
        ids, area_counts = data.sites.ids, data.area_counts
        heights, clusters, cuts = (
            np.zeros(len(ids) * (len(ids) - 1) // 2),
            ClusterCounter(len(ids)),
            [],
        )
        for tree, run_cuts in track_progress(
            self.iter_perturbed_runs(data), self.runs, "Clustering"
        ):
            heights += compute_cophenetic_distances(tree)
            clusters.add_tree(tree)
            cuts.append(run_cuts)

        consensus = build_tree(ids, heights / self.runs, "average")
        consensus = replace(consensus, support=clusters.compute_support(consensus))
        tables = {"clusters": clusters.build_table(ids, self.keep)}
        for index, (assignment, outliers) in enumerate(
            iter_balanced_cuts(consensus, data.matrix, area_counts)
        ):
            support, certainty = compute_stability(assignment, [run[index] for run in cuts])
            yield Partition(assignment, consensus, outliers, support, certainty, tables=tables)


@dataclass(frozen=True)
class Noisy(Consensus):
    """Noisy clustering, as in Gabmap: which areas survive noise in the distances?

    runs: how many trees to pool, by average and by weighted linkage in turn.
    keep: list the clusters that are found in this share of the trees.
    noise: the most that is added to a distance, in standard deviations of the distances.
    """

    name: ClassVar[str] = "noisy"

    noise: float = 0.2

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 < self.noise < np.inf:
            raise DialectError(f"noisy: noise must be above 0, not {self.noise}.")

    def iter_perturbed_runs(self, data: ClusterInput) -> Iterator[tuple[Tree, list[Ints]]]:
        pairs, rng = to_condensed(data.matrix), data.run.random()
        max_noise = self.noise * pairs.std()
        for run in range(self.runs):
            noisy = pairs + rng.uniform(0, max_noise, len(pairs))
            yield build_and_cut_tree(
                data.sites.ids, data.area_counts, ("average", "weighted")[run % 2], noisy
            )


@dataclass(frozen=True)
class Bootstrap(Consensus):
    """The concept bootstrap: which areas would another choice of words have found too?

    runs: how often to draw the concepts anew, with replacement.
    keep: list the clusters that are found in this share of the trees.
    linkage: how each run is clustered.
    """

    name: ClassVar[str] = "bootstrap"

    linkage: Literal["single", "complete", "average", "weighted", "centroid", "median", "ward"] = (
        "average"
    )

    def iter_perturbed_runs(self, data: ClusterInput) -> Iterator[tuple[Tree, list[Ints]]]:
        summary = partial(build_and_cut_tree, data.sites.ids, data.area_counts, self.linkage)
        return data.resampled(self.runs, summary)


def build_and_cut_tree(
    ids: tuple[str, ...], area_counts: Collection[int], linkage: str, pairs: Floats
) -> tuple[Tree, list[Ints]]:
    """Return the tree of the condensed distances `pairs`, and its cut at each of `area_counts`."""
    tree = build_tree(ids, pairs, linkage)
    return tree, [cut for cut, _ in iter_balanced_cuts(tree, to_square(pairs), area_counts)]


def compute_stability(assignment: Ints, runs: list[Ints]) -> tuple[Floats, Floats]:
    """Return the support of each area and the certainty of each site.

    Each area of `assignment` is matched with its most similar area in each of `runs`. Support is
    the mean Jaccard index of the matches (Hennig 2007). Certainty is the fraction of runs in
    which a site belongs to its area's match.
    """
    support, certainty = np.zeros(assignment.max() + 1), np.zeros(len(assignment))
    for run in runs:
        contingency = compute_contingency_table(assignment, run)
        jaccard = contingency / (
            contingency.sum(axis=1, keepdims=True) + contingency.sum(axis=0) - contingency
        )
        support += jaccard.max(axis=1)
        certainty += jaccard.argmax(axis=1)[assignment] == run
    return support / len(runs), certainty / len(runs)


class ClusterCounter:
    """A counter of the clusters in many trees.

    A cluster's hash is the sum of its sites' random 64-bit keys, so one cumulative sum hashes a
    whole tree.
    """

    def __init__(self, site_count: int) -> None:
        self._site_keys = np.random.default_rng(0).integers(2**64, size=site_count, dtype=np.uint64)
        self._counts: Counter[int] = Counter()
        self._locations: dict[int, tuple[Tree, int]] = {}
        self._tree_count = 0

    def add_tree(self, tree: Tree) -> None:
        keys = self._hash_clusters(tree)
        self._counts.update(keys)
        self._locations.update((key, (tree, merge)) for merge, key in enumerate(keys))
        self._tree_count += 1

    def compute_support(self, tree: Tree) -> Floats:
        return np.array([self._counts[key] for key in self._hash_clusters(tree)]) / self._tree_count

    def build_table(self, ids: tuple[str, ...], min_support: float) -> Table:
        """Return the clusters with at least `min_support`, by decreasing size, without the root."""
        stable = []
        for key, count in self._counts.items():
            if count / self._tree_count >= min_support:
                tree, merge = self._locations[key]
                members = sorted(np.concatenate(tree.get_child_leaves(merge)).tolist())
                stable.append((members, count / self._tree_count))
        stable.sort(key=lambda cluster: (-len(cluster[0]), cluster[0]))
        rows = [
            [len(sites), support, "; ".join(ids[s] for s in sites)] for sites, support in stable
        ]
        return Table(("Size", "Support", "Sites"), rows[1:])  # type: ignore[arg-type]

    def _hash_clusters(self, tree: Tree) -> list[int]:
        sums = np.insert(np.cumsum(self._site_keys[tree.order]), 0, 0)
        start, _, stop = tree.spans
        return (sums[stop] - sums[start]).tolist()
