"""Counting the sounds that share alignment columns, for many groups of sites at once.

An entry is one sound in one column; column `c` has the entries `starts[c]:starts[c + 1]`. The last
axis runs over the groups, so that the innermost loops are vectorised.
"""

import numpy as np

from cldfdialect.kernels.compiled import compiled
from cldfdialect.model.arrays import Floats, Ints


def sum_rows(
    row_count: int,
    target_rows: Ints,
    source: Floats,
    source_rows: Ints,
    weights: Floats | None = None,
) -> Floats:
    """Return a matrix of `row_count` rows, with `weights[n] * source[source_rows[n]]` added to
    row `target_rows[n]`.
    """
    target = np.zeros((row_count, source.shape[1]))
    weights = np.ones(len(target_rows)) if weights is None else weights
    _add_rows(target, target_rows, np.ascontiguousarray(source, float), source_rows, weights)
    return target


@compiled
def _add_rows(
    target: Floats, target_rows: Ints, source: Floats, source_rows: Ints, weights: Floats
) -> None:
    """Multiply a sparse matrix in coordinate format by `source`, and add the product to
    `target`.
    """
    for n in range(len(target_rows)):
        target_row, source_row, weight = target_rows[n], source_rows[n], weights[n]
        for k in range(target.shape[1]):
            target[target_row, k] += weight * source[source_row, k]


@compiled
def add_products(target: Floats, starts: Ints, slots: Ints, a: Floats, b: Floats) -> None:
    """Add the sparse product AᵀB to `target`. `slots` lists, column by column, the row of
    `target` for each pair of entries.
    """
    pair = 0
    for column in range(len(starts) - 1):
        for first in range(starts[column], starts[column + 1]):
            for second in range(starts[column], starts[column + 1]):
                slot = slots[pair]
                pair += 1
                for k in range(target.shape[1]):
                    target[slot, k] += a[first, k] * b[second, k]


@compiled
def add_by_site(
    target: Floats,
    target_rows: Ints,
    entries: Ints,
    coefficients: Floats,
    entry_starts: Ints,
    entry_rows: Ints,
    use_starts: Ints,
    use_sites: Ints,
    use_weights: Floats,
) -> None:
    """Add `coefficients[n]` times each site's count of `entries[n]` to row `target_rows[n]`.

    `entry_starts` delimits the aligned rows of each entry in `entry_rows`, and `use_starts` the
    uses of each aligned row in `use_sites` and `use_weights`.
    """
    for n in range(len(entries)):
        for position in range(entry_starts[entries[n]], entry_starts[entries[n] + 1]):
            row = entry_rows[position]
            for use in range(use_starts[row], use_starts[row + 1]):
                target[target_rows[n], use_sites[use]] += coefficients[n] * use_weights[use]
