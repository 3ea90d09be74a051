"""Cutting a tree into exactly K areas.

Cuts use the merge order, because merge heights can have ties and inversions.
"""

from collections.abc import Collection, Iterator
from typing import Protocol

import numpy as np

from cldfdialect.model.arrays import Floats, Ints, Mask, compute_offsets, split_rows
from cldfdialect.model.tree import Tree

MIN_AREA_SHARE = 0.03
MIN_AREA_SIZE = 2


class MatrixRows(Protocol):
    """A square matrix, or an object that computes its rows on demand."""

    def __len__(self) -> int: ...

    def __getitem__(self, rows: Ints, /) -> Floats: ...


def cut_tree(tree: Tree, area_count: int) -> Ints:
    """Return the area index of each leaf after undoing the last `area_count - 1` merges."""
    _, middle, _ = tree.spans
    boundaries = np.sort(middle[len(middle) + 1 - area_count :])
    return np.searchsorted(boundaries, np.argsort(tree.order), side="right")


def iter_balanced_cuts(
    tree: Tree,
    matrix: MatrixRows,
    area_counts: Collection[int],
    min_share: float = MIN_AREA_SHARE,
    singleton_count: int | None = None,
) -> Iterator[tuple[Ints, Mask]]:
    """Yield nested partitions in which no area consists of a few outliers: the assignment and
    the outlier mask for each of `area_counts`, in ascending order.

    Each split undoes the latest merge whose two subtrees each contain at least `min_share *
    len(matrix)` sites of the same area. The other sites of that area are marked as outliers and
    assigned to the subtree with the lower mean distance. If no merge qualifies, the minimum size
    is halved. Partitions into more than `singleton_count` areas have no minimum size.
    """
    site_count = len(matrix)
    assignment, outliers = np.zeros(site_count, np.int64), np.zeros(site_count, bool)
    min_size = max(MIN_AREA_SIZE, min_share * site_count)

    def find_latest_merge(area: int) -> int:
        start, middle, stop = compute_offsets(assignment[tree.order] == area)[tree.spans]
        eligible = np.flatnonzero(np.minimum(middle - start, stop - middle) >= min_size)
        return int(eligible[-1]) if len(eligible) else -1

    candidates = [find_latest_merge(0)]
    while True:
        if len(candidates) in area_counts:
            # Clear the outlier flag in areas that consist only of outliers.
            yield assignment.copy(), outliers & np.isin(assignment, assignment[~outliers])
        if len(candidates) == max(area_counts):
            return
        if len(candidates) == singleton_count:
            min_size = min(min_size, 1)
            candidates = [find_latest_merge(area) for area in range(len(candidates))]
        while max(candidates) < 0:
            min_size /= 2
            candidates = [find_latest_merge(area) for area in range(len(candidates))]
        area, new_area = candidates.index(max(candidates)), len(candidates)
        unassigned = assignment == area
        kept_sites, moved_sites = (
            side[unassigned[side]] for side in tree.get_child_leaves(candidates[area])
        )
        unassigned[kept_sites] = unassigned[moved_sites] = False
        assignment[moved_sites] = new_area
        for sites in split_rows(np.flatnonzero(unassigned), site_count) if unassigned.any() else ():
            rows = matrix[sites]
            is_nearer_to_new = rows[:, moved_sites].mean(axis=1) < rows[:, kept_sites].mean(axis=1)
            assignment[sites] = np.where(is_nearer_to_new, new_area, area)
        outliers |= unassigned
        candidates[area] = find_latest_merge(area)
        candidates.append(find_latest_merge(new_area))


def compute_contingency_table(first: Ints, second: Ints) -> Ints:
    """Return the table whose entry `[a, b]` counts the sites in area `a` of `first` and area `b`
    of `second`.
    """
    row_count, column_count = first.max() + 1, second.max() + 1
    return np.bincount(first * column_count + second, minlength=row_count * column_count).reshape(
        row_count, column_count
    )
