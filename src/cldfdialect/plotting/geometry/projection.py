"""An equal-area projection fitted to the sites, with kilometres as its unit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyproj
import shapely
from numpy.typing import NDArray

Points = NDArray[np.floating[Any]]
Bounds = tuple[float, float, float, float]

# Beyond this distance from its centre, an azimuthal projection distorts more than Equal Earth.
MAX_AZIMUTHAL_RADIUS_KM = 5500


@dataclass(frozen=True)
class Projection:
    """Lambert azimuthal equal-area around a centre, or Equal Earth if `worldwide`."""

    longitude: float
    latitude: float
    worldwide: bool = False

    @classmethod
    def fit(cls, degrees: Points) -> Projection:
        """Return a projection centred on the (longitude, latitude) rows, across 180° if
        narrower.
        """
        longitudes = np.sort(degrees[:, 0] % 360)
        gaps = np.diff(longitudes, append=longitudes[0] + 360)
        widest_index = int(gaps.argmax())
        centre = longitudes[widest_index] + gaps[widest_index] / 2 + 180
        longitude = round(float((centre + 180) % 360 - 180), 4)
        latitude = round(float(degrees[:, 1].min() + degrees[:, 1].max()) / 2, 4)
        regional = cls(longitude, latitude)
        if np.hypot(*regional.forward(degrees).T).max() <= MAX_AZIMUTHAL_RADIUS_KM:
            return regional
        # Without a wide gap in longitude, put the map edge in the Atlantic, which has few sites.
        return cls(longitude if gaps[widest_index] > 60 else 150.0, 0.0, worldwide=True)

    @property
    def name(self) -> str:
        return "Equal Earth" if self.worldwide else "Lambert azimuthal equal-area"

    @cached_property
    def _proj(self) -> pyproj.Proj:
        return pyproj.Proj(
            proj="eqearth" if self.worldwide else "laea",
            lon_0=self.longitude,
            lat_0=self.latitude,
            ellps="WGS84",
            units="km",
        )

    def forward(self, degrees: Points) -> Points:
        """Convert (longitude, latitude) rows to (east, north) rows in kilometres."""
        return np.column_stack(self._proj(*degrees.T.tolist()))

    def inverse(self, points: Points) -> Points:
        """Convert kilometres to degrees. Longitudes may exceed ±180° to keep shapes contiguous."""
        east, north = points.T.tolist()
        return self.unwrap_longitudes(np.column_stack(self._proj(east, north, inverse=True)))

    def unwrap_longitudes(self, degrees: Points) -> Points:
        """Return `degrees` with every longitude shifted to within 180° of the centre."""
        turns = np.round((degrees[:, 0] - self.longitude) / 360)
        return np.column_stack([degrees[:, 0] - 360 * turns, degrees[:, 1]])

    def project(self, shapes: Any) -> Any:
        """Convert a shapely geometry, or an array of them, from degrees to kilometres."""
        # A long edge along a parallel is a curve on the map, so it needs intermediate vertices.
        dense = shapely.segmentize(shapely.transform(shapes, self.unwrap_longitudes), 0.5)
        return shapely.transform(dense, self.forward)

    def compute_degree_bounds(self, frame: Bounds) -> Bounds:
        """Return the (west, south, east, north) bounds in degrees that contain `frame`."""
        # Exclude the meridian opposite the centre, which belongs to both edges of the map.
        west, east = self.longitude - 179.999, self.longitude + 179.999
        if self.worldwide:
            return west, -90.0, east, 90.0
        box = shapely.box(*frame)
        boundary = self.inverse(shapely.get_coordinates(shapely.segmentize(box, box.length / 200)))
        (left, south), (right, north) = boundary.min(axis=0), boundary.max(axis=0)
        pole = 90.0 if self.latitude > 0 else -90.0
        if shapely.contains_xy(box, *self.forward(np.array([[0.0, pole]]))[0]):
            return west, min(south, pole), east, max(north, pole)
        padding = 0.02 * (north - south)
        return (
            max(left - padding, west),
            max(south - padding, -90.0),
            min(right + padding, east),
            min(north + padding, 90.0),
        )
