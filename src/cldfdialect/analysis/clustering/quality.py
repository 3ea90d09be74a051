"""The sharpness of the borders between areas."""

from collections.abc import Iterator

import numpy as np

from cldfdialect.kernels.silhouette import compute_mean_area_distances, get_own_and_nearest_other
from cldfdialect.model.arrays import Floats, Ints, Mask, split_rows

MIN_SITE_COUNT = 8
MIN_SHARP_AREA_SIZE = 3
MIN_UNIFORM_AREA_SIZE = 4
# The threshold for n sites scales as 1/√n. The factor and maximum were calibrated by simulation.
SHARPNESS_THRESHOLD_FACTOR, MAX_SHARPNESS_THRESHOLD = 1.7, 0.7


def find_informative_sites(matrix: Floats) -> Mask:
    """Return the mask of the sites that are not at distance 0 from an earlier site.

    The exception is that of `restore_uniform_areas`.
    """
    return restore_uniform_areas((matrix == 0).argmax(axis=1) == np.arange(len(matrix)))


def restore_uniform_areas(is_first: Mask) -> Mask:
    """Return `is_first`, the mask of the first site of each variety, or a mask of all sites.

    If a few varieties each recur at many sites, they are uniform areas rather than duplicated
    entries, and all sites are returned.
    """
    variety_count = np.count_nonzero(is_first)
    if variety_count < MIN_SITE_COUNT and len(is_first) >= MIN_UNIFORM_AREA_SIZE * variety_count:
        return np.ones_like(is_first)
    return is_first


def compute_border_sharpness(matrix: Floats, assignment: Ints) -> tuple[Floats, Mask]:
    """Return each area's border sharpness, and whether it exceeds the threshold for a continuum.

    Sharpness is the fraction of an area's difference from its neighbours that occurs at the
    border. The silhouette cannot detect a continuum, because the halves of a smooth gradient
    also have a large mean distance. In a gradient, however, border sites have equally near
    neighbours on both sides.

    Identical sites count once, because a duplicate is not evidence of a border.
    """
    is_kept = find_informative_sites(matrix)
    is_kept[np.unique(assignment, return_index=True)[1]] = True
    if not is_kept.all():
        matrix, assignment = matrix[np.ix_(is_kept, is_kept)], assignment[is_kept]
    sizes = np.bincount(assignment)
    if len(sizes) == 1:
        return np.array([np.nan]), np.array([False])
    nearest = np.column_stack(list(_iter_min_area_distances(matrix, assignment)))
    nearest_own, nearest_other = get_own_and_nearest_other(nearest, assignment)
    _, mean_other = get_own_and_nearest_other(
        compute_mean_area_distances(matrix, assignment), assignment
    )
    sharpness = np.full(len(sizes), np.nan)
    for area in np.flatnonzero(sizes > 1):
        members = assignment == area
        # On a map, about √n of an area's n sites lie along one border.
        border_gaps = np.sort(nearest_other[members] - nearest_own[members])[
            : int(np.ceil(np.sqrt(sizes[area])))
        ]
        difference = np.mean(mean_other[members] - nearest_own[members])
        sharpness[area] = max(0, border_gaps.mean()) / difference if difference > 0 else 0
    smaller_side = np.minimum(sizes, len(matrix) - sizes)
    thresholds = np.minimum(
        SHARPNESS_THRESHOLD_FACTOR / np.sqrt(smaller_side), MAX_SHARPNESS_THRESHOLD
    )
    return sharpness, (sharpness > thresholds) & (smaller_side >= MIN_SHARP_AREA_SIZE)


def _iter_min_area_distances(matrix: Floats, assignment: Ints) -> Iterator[Floats]:
    for area in range(assignment.max() + 1):
        minima = np.full(len(matrix), np.inf)
        for members in split_rows(np.flatnonzero(assignment == area), len(matrix)):
            rows = matrix[members]
            rows[np.arange(len(members)), members] = np.inf
            np.minimum(minima, rows.min(axis=0), out=minima)
        yield minima
