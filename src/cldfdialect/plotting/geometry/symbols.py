"""Displacement of overlapping circular symbols, for maps with many sites at one location."""

import numpy as np
import shapely
from numpy.typing import NDArray

from cldfdialect.plotting.geometry.projection import Points

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def displace_symbols(
    locations: Points, location_indices: NDArray[np.intp], radius: float
) -> Points:
    """Return a centre for each site's symbol, near its location and not overlapping the others."""
    order = np.argsort(location_indices, kind="stable")
    rank = np.empty(len(location_indices))
    rank[order] = np.arange(len(order)) - np.searchsorted(
        location_indices[order], location_indices[order]
    )
    # Initialise with Vogel's spiral, a dense packing in closed form.
    offsets = 1.15 * radius * np.sqrt(rank) * np.exp(1j * GOLDEN_ANGLE * rank)
    centres = locations[location_indices] + np.column_stack([offsets.real, offsets.imag])
    for _ in range(100):
        points = shapely.points(centres)
        first, second = shapely.STRtree(points).query(
            points, predicate="dwithin", distance=2 * radius
        )
        first, second = first[first != second], second[first != second]
        if not len(first):
            break
        displacements = centres[first] - centres[second]
        distances = np.maximum(np.hypot(*displacements.T), 1e-9)[:, None]
        np.add.at(centres, first, displacements / distances * (2.1 * radius - distances) / 2)
    return centres
