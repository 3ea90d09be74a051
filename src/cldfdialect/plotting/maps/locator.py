"""The locator inset, which shows where a small survey lies."""

import shapely

from cldfdialect.plotting.geometry import palette
from cldfdialect.plotting.geometry.land import load_country_borders, load_land
from cldfdialect.plotting.maps.canvas import BORDER_COLOUR, Canvas, draw_lines, draw_polygons

MAX_FRAME_KM = 1500
MIN_RADIUS_KM, MAX_RADIUS_KM = 1300, 3500
MARKER_COLOUR = "#c0271d"


def add_locator(canvas: Canvas) -> None:
    """Add an overview map to the legend column, unless the map itself covers a large region."""
    west, south, east, north = canvas.layout.frame
    extent = max(east - west, north - south)
    if extent > MAX_FRAME_KM:
        return
    x, y, radius = (west + east) / 2, (south + north) / 2, 6 * extent
    radius = min(max(radius, MIN_RADIUS_KM), MAX_RADIUS_KM)
    frame = x - radius, y - radius, x + radius, y + radius
    size = min(1.15, 0.35 * canvas.height)
    axes = canvas.add_legend_axes("Location", size, size)
    axes.set(xlim=frame[::2], ylim=frame[1::2], xticks=[], yticks=[], facecolor="#dcebf6")
    axes.spines[:].set_visible(True)
    land = load_land(frame, canvas.layout.projection)
    draw_polygons(axes, [land], facecolor=palette.LAND, edgecolor=BORDER_COLOUR, lw=0.25)
    borders = load_country_borders(frame, canvas.layout.projection, land)
    draw_lines(axes, borders, color=BORDER_COLOUR, lw=0.3)
    # Enlarge the box of a tiny survey until it is visible.
    box = shapely.box(west, south, east, north).buffer(max(radius / 25 - extent / 2, 0)).envelope
    draw_polygons(axes, [box], facecolor="none", edgecolor=MARKER_COLOUR, lw=1, zorder=3)
