"""Distances between geographic coordinates."""

import numpy as np

from cldfdialect.model.arrays import Floats

EARTH_RADIUS_KM = 6371.0088
_ROWS_PER_BLOCK = 64


def compute_unit_vectors(latitude: Floats, longitude: Floats) -> Floats:
    """Return a point on the unit sphere for each `latitude` and `longitude` in degrees."""
    latitude_radians, longitude_radians = np.radians(latitude), np.radians(longitude % 360)
    return np.column_stack(
        [
            np.cos(latitude_radians) * np.cos(longitude_radians),
            np.cos(latitude_radians) * np.sin(longitude_radians),
            np.sin(latitude_radians),
        ]
    )


def compute_great_circle_distances(latitude: Floats, longitude: Floats) -> Floats:
    """Return the matrix of distances in kilometres between points given in degrees; NaN for a
    point without coordinates.
    """
    # Importing scipy.spatial for `cdist` would add a tenth to the main job.
    coordinates = np.ascontiguousarray(compute_unit_vectors(latitude, longitude).T) / 2
    half_chords = np.zeros((len(latitude), len(latitude)))
    for start in range(0, len(latitude), _ROWS_PER_BLOCK):
        rows = slice(start, start + _ROWS_PER_BLOCK)
        for axis in coordinates:
            half_chords[rows] += (axis[rows, None] - axis) ** 2
    np.sqrt(half_chords, out=half_chords)
    np.minimum(half_chords, 1, out=half_chords)
    return 2 * EARTH_RADIUS_KM * np.arcsin(half_chords, out=half_chords)


def unwrap_coordinates(latitude: Floats, longitude: Floats) -> Floats:
    """Return (latitude, longitude) rows, with the longitude wrapping at the widest gap between
    the points instead of at the 180° meridian.
    """
    ordered = np.sort(longitude)
    gaps = np.diff(ordered, prepend=ordered[-1] - 360)
    return np.column_stack([latitude, longitude + 360 * (longitude < ordered[gaps.argmax()])])
