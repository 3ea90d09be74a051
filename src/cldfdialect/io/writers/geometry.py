"""Geometries as RFC 7946 requires them."""

from typing import Any

import numpy as np
import shapely

from cldfdialect.model.sites import Geometry


def split_at_antimeridian(shape: Any) -> Any:
    """Return the shapely geometry `shape`, or an array of its parts, within ±180° longitude."""
    west, _, east, _ = shape.bounds
    if west >= -180 and east <= 180:
        return shape
    shifted = [shapely.transform(shape, np.array([shift, 0]).__add__) for shift in (-360, 0, 360)]
    return shapely.intersection(shifted, shapely.box(-180, -90, 180, 90))


def normalize_polygons(geometry: Geometry) -> Geometry:
    """Return `geometry` within ±180°, with counterclockwise shells and clockwise holes."""
    parts = shapely.get_parts(split_at_antimeridian(shapely.geometry.shape(geometry)))
    polygons = shapely.orient_polygons(parts[shapely.area(parts) > 0])
    combined = polygons[0] if len(polygons) == 1 else shapely.multipolygons(polygons)
    return dict(combined.__geo_interface__)
