"""Shared operations on shapely geometries."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

Shape = Any  # a shapely geometry
Shapes = NDArray[np.object_]


def extract_parts(shapes: Any, dimension: int) -> Shapes:
    """Return the non-empty single geometries of `dimension` (2: polygons, 1: lines) in `shapes`."""
    pieces: Shapes = shapely.get_parts(shapely.get_parts(shapes))
    selected: Shapes = pieces[
        (shapely.get_dimensions(pieces) == dimension) & ~shapely.is_empty(pieces)
    ]
    return selected


def merge_polygons(shapes: Any) -> Shape:
    """Return the union of the polygons in `shapes` as a valid multipolygon, repairing invalid
    ones.
    """
    repaired = shapely.make_valid(
        extract_parts(shapes, 2), method="structure", keep_collapsed=False
    )
    return shapely.multipolygons(extract_parts(shapely.disjoint_subset_union_all(repaired), 2))


def extract_rings(shape: Shape) -> list[NDArray[np.float64]]:
    """Return the polygon rings of `shape`: exteriors anticlockwise, holes clockwise."""
    oriented = shapely.orient_polygons(extract_parts(shape, 2))
    return [shapely.get_coordinates(ring) for ring in shapely.get_rings(oriented)]


def extract_lines(shape: Shape) -> list[NDArray[np.float64]]:
    """Return the vertices of each line in `shape`."""
    return [shapely.get_coordinates(line) for line in extract_parts(shape, 1)]
