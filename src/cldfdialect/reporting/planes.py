"""The geographic map and the scaling plot, as integer coordinates and SVG paths."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from cldfdialect.analysis.clustering.model import Scaling
from cldfdialect.model.arrays import Floats
from cldfdialect.model.distances import Distances
from cldfdialect.plotting.geometry.beams import find_beam_pairs
from cldfdialect.plotting.geometry.cells import find_neighbour_pairs
from cldfdialect.plotting.geometry.land import load_country_borders, load_land
from cldfdialect.plotting.geometry.layout import Layout, compute_site_layout, has_geography
from cldfdialect.plotting.geometry.palette import compute_mds_colours
from cldfdialect.plotting.geometry.projection import Bounds
from cldfdialect.plotting.geometry.shapes import Shape, extract_lines, extract_rings

GRID_RESOLUTION = 20_000
"""Grid units along the longer side, which is enough resolution for the maximum zoom."""
MAX_EXTENDED_FRAME_KM = 3_000


@dataclass(frozen=True)
class _Grid:
    """An integer coordinate system whose origin is the top left corner of `frame`."""

    frame: Bounds

    @property
    def scale(self) -> float:
        west, south, east, north = self.frame
        return GRID_RESOLUTION / max(east - west, north - south)

    @property
    def size(self) -> list[int]:
        return self.to_units(np.array([self.frame[2], self.frame[1]])).tolist()

    def to_units(self, points: Floats) -> Any:
        return np.rint(
            (points - (self.frame[0], self.frame[3])) * (self.scale, -self.scale)
        ).astype(int)

    def to_svg_path(self, polylines: Iterable[Floats]) -> str:
        deltas = (
            np.diff(self.to_units(polyline), axis=0, prepend=0).ravel().tolist()
            for polyline in polylines
        )
        return "".join(f"M{x} {y}l{' '.join(map(str, rest))}" for x, y, *rest in deltas)


def build_map_payload(distances: Distances) -> dict[str, Any] | None:
    if not has_geography(distances.sites):
        return None
    layout = compute_site_layout(distances.sites)
    grid = _Grid(layout.frame)
    frame, land = _extend_frame(layout)
    adjacent_pairs, borders = (np.array([]), np.array([])) if layout.symbols else layout.borders
    return {
        "size": grid.size,
        "unitsPerKm": None if layout.projection.worldwide else grid.scale,
        "symbols": layout.symbols,
        "sea": grid.to_svg_path(extract_rings(shapely.box(*frame))),
        "land": grid.to_svg_path(extract_rings(land)),
        "countries": grid.to_svg_path(
            extract_lines(load_country_borders(frame, layout.projection, land))
        ),
        "rim": "" if layout.symbols else grid.to_svg_path(extract_lines(layout.boundary)),
        "points": [None if np.isnan(xy[0]) else grid.to_units(xy) for xy in layout.points],
        "cells": [
            None if cell is None else grid.to_svg_path(extract_rings(cell)) for cell in layout.cells
        ],
        "beams": find_beam_pairs(distances.matrix, layout.located),
        "network": np.flatnonzero(layout.located)[
            find_neighbour_pairs(layout.points[layout.located])
        ],
        "neighbours": adjacent_pairs,
        "borders": [grid.to_svg_path(extract_lines(border)) for border in borders],
    }


def _extend_frame(layout: Layout) -> tuple[Bounds, Shape]:
    """Return an enlarged frame and its land, since the viewport can have any aspect ratio."""
    west, south, east, north = layout.frame
    size = max(east - west, north - south)
    if size > MAX_EXTENDED_FRAME_KM:
        return layout.frame, layout.land
    frame = (west - 0.7 * size, south - 0.5 * size, east + 0.7 * size, north + 0.5 * size)
    # Keep `layout.land` inside the original frame, because the cells are clipped to it.
    inner_frame = shapely.box(*layout.frame).buffer(-size / GRID_RESOLUTION, join_style="mitre")
    return frame, load_land(frame, layout.projection).difference(inner_frame).union(layout.land)


def build_scaling_payload(scaling: Scaling) -> dict[str, Any]:
    points = scaling.coordinates[:, :2]
    margin = 0.08 * float(np.ptp(points, axis=0).max()) or 1
    (west, south), (east, north) = points.min(axis=0) - margin, points.max(axis=0) + margin
    grid = _Grid((west, south, east, north))
    return {
        "size": grid.size,
        "points": grid.to_units(points),
        "origin": grid.to_units(np.zeros(2)),
        "explained": scaling.explained.round(4),
        "colours": compute_mds_colours(np.asarray(scaling.coordinates, float)),
    }
