"""Per-item distances for a band of site pairs, laid out for matrix products."""

from collections.abc import Sequence

import numpy as np

from cldfdialect.kernels.compiled import compiled
from cldfdialect.model.arrays import Floats, Ints
from cldfdialect.model.distances import ItemDistances


def count_pairs_per_row(site_count: int) -> Ints:
    """Return the length of each row of a condensed matrix over `site_count` sites."""
    return np.arange(site_count - 1, -1, -1)


def gather_item_distances(items: Sequence[ItemDistances], rows: slice) -> Floats:
    """Return two `[item, pair]` arrays for `rows` of the condensed matrix: the distances, and a
    mask of ones. Both are 0 where the distance is missing.
    """
    pair_count = count_pairs_per_row(len(items[0].cell))[rows].sum()
    values, present = result = np.empty((2, len(items), pair_count), np.float32)
    for item_index, item in enumerate(items):
        cell, matrix = item.cell.astype(np.int32), np.ascontiguousarray(item.matrix, np.float32)
        _gather_rows(cell, matrix, rows.start, rows.stop, values[item_index], present[item_index])
    return result


@compiled
def _gather_rows(
    cell: Ints, matrix: Floats, first: int, stop: int, values: Floats, present: Floats
) -> None:
    index = np.uint64  # Unsigned indices avoid Numba's wraparound check.
    cell_distances = np.empty(len(matrix) + 1, np.float32)
    cell_distances[0] = np.nan
    pair = index(0)
    for a in range(first, stop):
        for other in range(len(matrix)):
            cell_distances[other + 1] = matrix[cell[a], other] if cell[a] >= 0 else np.nan
        for b in range(index(a + 1), index(len(cell))):
            values[pair] = cell_distances[index(cell[b] + 1)]
            pair += index(1)
    for position in range(index(len(values))):
        is_present = not np.isnan(values[position])
        present[position] = is_present
        values[position] = values[position] if is_present else np.float32(0)
