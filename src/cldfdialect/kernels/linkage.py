"""Agglomerative clustering, by the generic algorithm of Müllner (2011, arXiv:1109.2378).

Compared with importing and calling `scipy.cluster.hierarchy.linkage`, this saves more than 5% of
the CPU time of `dialect.cluster` on Dutch613. It also releases the GIL, so trees can be built in
parallel.
"""

import numpy as np

from cldfdialect.kernels.allocation import allocate_zeros
from cldfdialect.kernels.compiled import compiled
from cldfdialect.kernels.simd import prefetch_element
from cldfdialect.model.arrays import Floats, Ints

# In the order of `trees.LINKAGES`. From CENTROID on, the updates are for squared distances.
SINGLE, COMPLETE, AVERAGE, WEIGHTED, CENTROID, MEDIAN, WARD = range(7)
UNKNOWN = -1
PREFETCH_DISTANCE = 24


def compute_linkage(
    pairs: Floats,
    leaf_count: int,
    rule: int,
    weights: Floats | None = None,
    *,
    overwrite: bool = False,
) -> Floats:
    """Return the linkage matrix for the condensed distances `pairs`. Ties are broken in favour
    of the clusters with the lowest leaf indices. The size of a cluster is the sum of its leaves'
    `weights`, which default to 1. If `overwrite` is true, `pairs` may be modified.
    """
    if len(pairs) != leaf_count * (leaf_count - 1) // 2:
        raise ValueError(
            f"`pairs` has length {len(pairs)}, which does not match {leaf_count} leaves."
        )
    if not np.isfinite(pairs).all():
        raise ValueError("`pairs` must contain only finite distances.")
    distances = np.array(pairs, float, copy=None if overwrite else True)
    if rule >= CENTROID:
        np.square(distances, out=distances)
    merges = np.empty((leaf_count - 1, 4))
    size = np.ones(leaf_count) if weights is None else np.array(weights, float)
    _agglomerate(distances, rule, size, merges)
    heights = merges[:, 2]
    if rule >= CENTROID:
        np.sqrt(heights, out=heights)
    if rule not in (CENTROID, MEDIAN):  # Only rounding could invert these trees.
        np.maximum.accumulate(heights, out=heights)
    return merges


@compiled(inline="always", error_model="numpy")
def _update_distance(
    rule: int, to_a: float, to_b: float, between: float, size_a: float, size_b: float, size: float
) -> float:
    """Return the Lance-Williams distance from a cluster of `size` leaves to the union of two
    clusters of `size_a` and `size_b` leaves.
    """
    if rule == SINGLE:
        return min(to_a, to_b)
    if rule == COMPLETE:
        return max(to_a, to_b)
    if rule == WARD:
        return ((size_a + size) * to_a + (size_b + size) * to_b - size * between) / (
            size_a + size_b + size
        )
    share = 0.5 if rule in (WEIGHTED, MEDIAN) else size_a / (size_a + size_b)
    mean = to_b + share * (to_a - to_b)
    return mean - share * (1 - share) * between if rule >= CENTROID else mean


@compiled(error_model="numpy")
def _agglomerate(pairs: Floats, rule: int, size: Floats, merges: Floats) -> None:
    """Fill `merges`, overwriting `pairs` and `size`.

    A cluster is stored in the row of its first leaf. `bound` is a lower bound on its distance to
    any later cluster, and `nearest` is recomputed only when that bound is the global minimum.
    """
    index = np.uint64  # Unsigned indices avoid Numba's wraparound check.
    leaf_count = len(merges) + 1
    active, node = allocate_zeros(leaf_count, np.int64), allocate_zeros(leaf_count, np.int64)
    row, nearest = allocate_zeros(leaf_count, np.int64), allocate_zeros(leaf_count, np.int64)
    bound = allocate_zeros(leaf_count, np.float64)
    for x in range(leaf_count):
        active[x], node[x], nearest[x], bound[x] = x, x, UNKNOWN, -np.inf
        row[x] = x * (2 * leaf_count - x - 3) // 2 - 1  # The pair x < y is at row[x] + y.

    for merge in range(leaf_count - 1):
        active_count = leaf_count - merge
        while True:
            first, minimum = 0, bound[index(active[0])]
            for k in range(1, active_count - 1):
                if bound[index(active[k])] < minimum:
                    first, minimum = k, bound[index(active[k])]
            a = active[first]
            if nearest[a] != UNKNOWN:
                break
            b, minimum = active[first + 1], np.inf
            for k in range(first + 1, active_count):
                if pairs[index(row[a] + active[index(k)])] < minimum:
                    b = active[index(k)]
                    minimum = pairs[index(row[a] + b)]
            nearest[a], bound[a] = b, minimum

        b, between = nearest[a], bound[a]
        merges[merge, 0], merges[merge, 1] = min(node[a], node[b]), max(node[a], node[b])
        merges[merge, 2], merges[merge, 3] = between, size[a] + size[b]
        for k in range(active_count):
            # The entries of a column are far apart, so each is a cache miss.
            if k + PREFETCH_DISTANCE < active_count and active[k + PREFETCH_DISTANCE] < b:
                later_row = row[index(active[k + PREFETCH_DISTANCE])]
                prefetch_element(pairs, later_row + b)
                prefetch_element(pairs, later_row + a)
            x = active[k]
            if x == a or x == b:  # noqa: SIM109
                continue
            index_a = index(row[x] + a if x < a else row[a] + x)
            index_b = index(row[x] + b if x < b else row[b] + x)
            to_union = _update_distance(
                rule, pairs[index_a], pairs[index_b], between, size[a], size[b], size[x]
            )
            pairs[index_a] = to_union
            if x > b:
                active[k - 1] = x
            elif x < a and to_union < bound[x]:
                nearest[x], bound[x] = a, to_union
            elif nearest[x] == a or nearest[x] == b or (x < a and to_union == bound[x]):
                nearest[x] = UNKNOWN
        node[a], size[a], nearest[a], bound[a] = (
            leaf_count + merge,
            size[a] + size[b],
            UNKNOWN,
            -np.inf,
        )


@compiled
def fill_joins(joins: Ints, position: Ints, boundary_merges: Ints) -> None:
    """Write, for each pair of leaves in condensed order, the index of the merge that joins them.

    With the leaves in dendrogram order (`position`), this is the maximum of `boundary_merges`
    between the two.
    """
    latest, pair = allocate_zeros(len(position), np.int64), 0
    for a in range(len(position)):
        leaf_position = position[a]
        latest[leaf_position] = 0
        for p in range(leaf_position + 1, len(position)):
            latest[p] = max(latest[p - 1], boundary_merges[p - 1])
        for p in range(leaf_position - 1, -1, -1):
            latest[p] = max(latest[p + 1], boundary_merges[p])
        for b in range(a + 1, len(position)):
            joins[pair] = latest[position[b]]
            pair += 1


@compiled
def add_pairs_by_merge(
    sums: Floats, matrix: Floats, shift: float, order: Ints, boundary_merges: Ints, stops: Ints
) -> float:
    """Add `matrix - shift` for each pair of leaves to `sums` of the merge that joins them, and
    return the sum of squares.

    `order` lists the leaves in dendrogram order. The right subtree of the merge
    `boundary_merges[p]` starts at position `p + 1`, and ends before its entry in `stops`.
    """
    index, square_sum = np.uint64, 0.0
    for position in range(len(order)):
        leaf, start = index(order[position]), position + 1
        while start < len(order):
            merge, total = boundary_merges[start - 1], 0.0
            for other in range(index(start), index(stops[merge])):
                value = matrix[leaf, index(order[other])] - shift
                total += value
                square_sum += value * value
            sums[merge] += total
            start = stops[merge]
    return square_sum
