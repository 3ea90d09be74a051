"""The geometry of the app's map of sites, as SVG coordinates."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cldfdialect.model.sites import Sites
from cldfdialect.plotting.geometry.layout import compute_site_layout, has_geography
from cldfdialect.plotting.geometry.projection import Points
from cldfdialect.plotting.geometry.shapes import extract_lines, extract_rings

MAP_SIZE = 1000
"""The length of the longer side of the view box."""


def build_site_map(sites: Sites) -> dict[str, Any] | None:
    """Return the land, the national borders and a point for each site, or None without any."""
    if not has_geography(sites):
        return None
    layout = compute_site_layout(sites, symbols=True)
    west, south, east, north = layout.frame
    scale = MAP_SIZE / max(east - west, north - south)

    def convert_points(points: Points) -> Any:
        return np.round((points - (west, north)) * (scale, -scale), 1).tolist()

    def format_path(lines: Sequence[Points]) -> str:
        return "".join(
            "M" + " ".join(f"{x},{y}" for x, y in convert_points(line)) for line in lines
        )

    points = zip(convert_points(layout.points), layout.located, strict=True)
    return {
        "width": round((east - west) * scale),
        "height": round((north - south) * scale),
        "land": format_path(extract_rings(layout.land)),
        "borders": format_path(extract_lines(layout.country_borders)),
        "points": [point if is_located else None for point, is_located in points],
    }
