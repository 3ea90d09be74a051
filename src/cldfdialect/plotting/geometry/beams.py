"""Selection of the site pairs that a beam map connects."""

import numpy as np

from cldfdialect.model.arrays import Floats, Ints, Mask

BEAMS_PER_SITE = 6


def find_beam_pairs(matrix: Floats, located: Mask) -> Ints:
    """Return index pairs (i, j), i < j, of each located site and its most similar located sites."""
    sites = np.flatnonzero(located)
    matrix = matrix[np.ix_(sites, sites)]
    np.fill_diagonal(matrix, np.inf)
    nearest_indices = np.array([_find_smallest(row) for row in matrix], np.int64, ndmin=2)
    pairs = np.column_stack([np.indices(nearest_indices.shape)[0].ravel(), nearest_indices.ravel()])
    return sites[np.unique(np.sort(pairs[pairs[:, 0] != pairs[:, 1]]), axis=0)]


def _find_smallest(values: Floats) -> Ints:
    """Return the indices of the `BEAMS_PER_SITE` smallest `values`; ties go to the lower index."""
    rank = min(BEAMS_PER_SITE, len(values)) - 1
    candidates = np.flatnonzero(~(values > np.partition(values, rank)[rank]))
    return candidates[np.argsort(values[candidates], kind="stable")[:BEAMS_PER_SITE]]
