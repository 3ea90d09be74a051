"""The silhouette of a partition, and the selection of the number of areas by it."""

from collections.abc import Mapping

import numpy as np

from cldfdialect.model.arrays import Floats, Ints

CANDIDATE_AREA_COUNTS = range(2, 11)


def compute_mean_area_distances(matrix: Floats, assignment: Ints) -> Floats:
    """Return each site's mean distance to the other sites of each area, as `[site, area]`.

    The value is NaN if the area has no other sites.
    """
    members = _encode_one_hot(assignment)
    return _average_area_sums(matrix @ members, members)


def compute_silhouettes(matrix: Floats, assignments: Mapping[int, Ints]) -> dict[int, float]:
    """Return the mean silhouette of each of `assignments`, by area count.

    Nested partitions need only one pass over `matrix`, for the areas of the finest.
    """
    if not assignments:
        return {}
    finest = assignments[max(assignments)]
    finest_sums = matrix @ _encode_one_hot(finest)
    first_sites = np.unique(finest, return_index=True)[1]
    silhouettes = {}
    for area_count, assignment in assignments.items():
        members = _encode_one_hot(assignment)
        is_nested = (assignment[first_sites][finest] == assignment).all()
        sums = finest_sums @ members[first_sites] if is_nested else matrix @ members
        silhouettes[area_count] = _average_silhouettes(
            _average_area_sums(sums, members), assignment
        )
    return silhouettes


def _encode_one_hot(assignment: Ints) -> Floats:
    return (assignment[:, None] == np.arange(assignment.max() + 1)).astype(float)


def _average_area_sums(sums: Floats, members: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return sums / (members.sum(axis=0) - members)


def _average_silhouettes(mean_area_distances: Floats, assignment: Ints) -> float:
    own, other = get_own_and_nearest_other(mean_area_distances, assignment)
    with np.errstate(invalid="ignore"):
        return float(np.nan_to_num((other - own) / np.maximum(own, other)).mean())


def select_area_count(silhouettes: Mapping[int, float]) -> int:
    """Return the candidate area count with the highest silhouette, the smallest if tied."""
    area_counts = [count for count in CANDIDATE_AREA_COUNTS if count in silhouettes]
    return max(area_counts, key=lambda count: round(silhouettes[count], 10))


def get_own_and_nearest_other(to_areas: Floats, assignment: Ints) -> tuple[Floats, Floats]:
    """Return each site's value in `to_areas` for its own area, and the minimum for the others."""
    own = assignment[:, None] == np.arange(to_areas.shape[1])
    return to_areas[own], np.where(own, np.inf, to_areas).min(axis=1)
