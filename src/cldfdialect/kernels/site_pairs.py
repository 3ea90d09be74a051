"""Summing per-item distances over all pairs of sites."""

import numpy as np

from cldfdialect.kernels.allocation import allocate_zeros
from cldfdialect.kernels.compiled import compiled
from cldfdialect.model.arrays import Floats, Ints


@compiled
def add_item_distances(totals: Floats, cell: Ints, matrix: Floats, weight: float) -> None:
    """Add `weight * matrix[cell[a], cell[b]]` for all sites b < a whose cell is not -1.

    `totals` is the lower triangle by rows. Each cell's distances to the sites are looked up once,
    and added to the rows of all sites that share the cell.
    """
    index = np.uint64  # Unsigned, or Numba would not vectorise the loops.
    last_site = allocate_zeros(len(matrix), np.int32)
    previous_site = allocate_zeros(len(cell), np.int32)
    for site in range(len(cell)):
        if cell[site] >= 0:
            previous_site[site], last_site[cell[site]] = last_site[cell[site]], site

    cell_distances = allocate_zeros(len(matrix) + 1, np.float64)
    site_distances = allocate_zeros(len(cell), np.float64)
    for cell_index in range(len(matrix)):
        site = last_site[cell_index]
        for other in range(len(matrix)):
            cell_distances[other + 1] = weight * matrix[cell_index, other]
        for b in range(index(site)):
            site_distances[b] = cell_distances[index(cell[b] + 1)]
        while site > 0:  # Site 0 has no row.
            row = index(site * (site - 1) // 2)
            for b in range(index(site)):
                totals[row + b] += site_distances[b]
            site = previous_site[site]
