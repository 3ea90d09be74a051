"""Building dendrograms. Numba and SciPy are imported late: plugins import this on every run."""

from dataclasses import replace

import numpy as np

from cldfdialect.model.arrays import Floats, Ints
from cldfdialect.model.tree import Tree

LINKAGES = ("single", "complete", "average", "weighted", "centroid", "median", "ward")
RELATIVE_TOLERANCE = 1e-12
MAX_MASKED_ROW_COUNT = 300
"""Up to this size, a Boolean mask extracts a triangle faster than a slice per row."""


def to_condensed(matrix: Floats) -> Floats:
    """Return the upper triangle of `matrix`, row by row, as SciPy orders pairs."""
    if len(matrix) <= MAX_MASKED_ROW_COUNT:
        return matrix[~np.tri(len(matrix), dtype=bool)]
    return np.concatenate([row[index + 1 :] for index, row in enumerate(matrix)])


def to_square(pairs: Floats) -> Floats:
    """Return the symmetric matrix for the condensed distances `pairs`."""
    from scipy.spatial.distance import squareform

    return squareform(pairs, "tomatrix")


def build_tree(
    leaves: tuple[str, ...], pairs: Floats, linkage: str, *, overwrite: bool = False
) -> Tree:
    """Cluster the finite condensed distances `pairs` with `linkage`, one of `LINKAGES`. If
    `overwrite` is true, `pairs` may be modified instead of copied.
    """
    from cldfdialect.kernels.linkage import compute_linkage

    return Tree(
        leaves, compute_linkage(pairs, len(leaves), LINKAGES.index(linkage), overwrite=overwrite)
    )


def replace_heights(tree: Tree, heights: Floats) -> Tree:
    """Return a copy of `tree` with the merge heights set to `heights`."""
    merges = tree.merges.copy()
    merges[:, 2] = heights
    return replace(tree, merges=merges)


def compute_cophenetic_distances(tree: Tree) -> Floats:
    """Return, for each pair of leaves in condensed order, the height of their merge."""
    from cldfdialect.kernels.linkage import fill_joins

    leaf_count = len(tree.leaves)
    joins = np.empty(leaf_count * (leaf_count - 1) // 2, np.int64)
    fill_joins(joins, np.argsort(tree.order), np.argsort(tree.spans[1]))
    return tree.heights[joins]


def sum_pairs_by_merge(
    tree: Tree, matrix: Floats, shift: float = 0.0
) -> tuple[Ints, Floats, float]:
    """Return, for each merge, the number of leaf pairs that it joins and the sum of their values
    in `matrix - shift`; and the sum of squares of those values over all pairs.
    """
    from cldfdialect.kernels.linkage import add_pairs_by_merge

    start, middle, stop = tree.spans
    sums = np.zeros(len(middle))
    square_sum = add_pairs_by_merge(
        sums, np.ascontiguousarray(matrix, float), shift, tree.order, np.argsort(middle), stop
    )
    return (middle - start) * (stop - middle), sums, square_sum


def compute_cophenetic_correlation(tree: Tree, matrix: Floats) -> float:
    """Return Pearson's r between `matrix` and the cophenetic distances of `tree`."""
    if is_constant(tree.heights):
        return np.nan
    shift = float(matrix[0, 1:].mean())  # A value near the mean avoids cancellation.
    counts, sums, square_sum = sum_pairs_by_merge(tree, matrix, shift)
    variance = square_sum / counts.sum() - (sums.sum() / counts.sum()) ** 2
    if variance <= (RELATIVE_TOLERANCE * shift) ** 2:
        return np.nan
    heights = tree.heights - np.average(tree.heights, weights=counts)
    denominator = np.sqrt(variance * counts.sum() * (counts @ heights**2))
    return float(np.clip(sums @ heights / denominator, -1, 1))


def compute_correlation(x: Floats, y: Floats) -> float:
    """Return Pearson's r, or NaN if `x` or `y` is constant."""
    if len(x) < 2 or is_constant(x) or is_constant(y):
        return np.nan
    x, y = x - x.mean(), y - y.mean()
    return float(np.clip(x @ y / np.sqrt((x @ x) * (y @ y)), -1, 1))


def is_constant(values: Floats) -> bool:
    """Return whether `values` are equal up to rounding error."""
    low, high = values.min(), values.max()
    return bool(high - low <= RELATIVE_TOLERANCE * max(abs(low), abs(high)))


def select_best_linkage(correlations: dict[str, float]) -> str:
    """Return the linkage with the highest correlation, preferring "average" in a tie."""

    def get_sort_key(linkage: str) -> tuple[float, bool]:
        return round(float(np.nan_to_num(correlations[linkage], nan=-2)), 10), linkage == "average"

    return max(correlations, key=get_sort_key)
