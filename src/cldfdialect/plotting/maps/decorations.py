"""Map decorations: the graticule and the scale bar."""

import numpy as np
import shapely
from matplotlib.ticker import MaxNLocator

from cldfdialect.plotting.geometry.palette import FOREGROUND
from cldfdialect.plotting.maps.canvas import Canvas, draw_lines, draw_polygons
from cldfdialect.plotting.style import GRID_COLOUR, MUTED_COLOUR, SMALL_FONT_SIZE


def add_graticule(canvas: Canvas) -> None:
    """Add longitude and latitude ticks to the frame, or grid lines to a world map."""
    projection = canvas.layout.projection
    west, south, east, north = canvas.layout.frame
    canvas.axes.tick_params(labelsize=6, labelcolor=MUTED_COLOUR, pad=2)
    if projection.worldwide:
        left, _, right, _ = projection.compute_degree_bounds(canvas.layout.frame)
        grid_lines = [[(x, -90), (x, 90)] for x in (left, right, *range(-180, 180, 30))]
        grid_lines += [
            [(left, y), (projection.longitude, y), (right, y)] for y in range(-90, 91, 30)
        ]
        curves = projection.project(np.array([shapely.LineString(line) for line in grid_lines]))
        draw_lines(canvas.axes, curves, color=GRID_COLOUR, linewidth=0.3, zorder=-1)
        canvas.axes.set(xticks=[], yticks=[])
        return
    edges = (
        (canvas.axes.xaxis, (east, south), canvas.width, "EW"),
        (canvas.axes.yaxis, (west, north), canvas.height, "NS"),
    )
    for dimension, (axis, end, inches, hemispheres) in enumerate(edges):
        edge = np.linspace((west, south), end, 200)
        degrees = projection.inverse(edge)[:, dimension]
        if not (np.diff(degrees) > 0).all():  # near a pole, an edge crosses a parallel twice
            axis.set_ticks([])
            continue
        locator = MaxNLocator(max(3, int(inches * 1.3)), steps=[1, 2, 5, 10])
        ticks = np.asarray(locator.tick_values(degrees[0], degrees[-1]))
        ticks = ticks[(ticks > degrees[0]) & (ticks < degrees[-1])]
        labels = [_format_degrees(tick, hemispheres) for tick in ticks]
        axis.set_ticks(np.interp(ticks, degrees, edge[:, dimension]), labels)


def add_scale_bar(canvas: Canvas) -> None:
    """Add a scale bar of a round length in the corner where it overlaps the cells least."""
    if canvas.layout.projection.worldwide:  # the scale varies across a world map
        return
    west, south, east, north = canvas.layout.frame
    magnitude = 10 ** np.floor(np.log10((east - west) / 4.5))
    length = max(n * magnitude for n in (1, 2, 5) if n * magnitude <= (east - west) / 4.5)
    km_per_point = 1 / canvas.points_per_km
    corners = [
        (x, y)
        for y in (south + 9 * km_per_point, north - 20 * km_per_point)
        for x in (west + 10 * km_per_point, east - length - 10 * km_per_point)
    ]
    cells = canvas.layout.cells[canvas.layout.located]

    backgrounds = [
        shapely.box(x, y, x + length, y + 10 * km_per_point).buffer(3 * km_per_point)
        for x, y in corners
    ]
    overlap_areas = [
        shapely.area(shapely.intersection(cells, background)).sum() for background in backgrounds
    ]
    site_counts = [shapely.contains_xy(box, *canvas.layout.points.T).sum() for box in backgrounds]
    best_index = int(np.lexsort((overlap_areas, site_counts))[0])
    x, y = corners[best_index]
    if overlap_areas[best_index]:
        draw_polygons(
            canvas.axes,
            [backgrounds[best_index]],
            facecolor="white",
            alpha=0.8,
            linewidth=0,
            zorder=8,
        )
    tick_top = y + 3 * km_per_point
    bar = canvas.axes.plot(
        [x, x, x + length, x + length],
        [tick_top, y, y, tick_top],
        color=FOREGROUND,
        lw=0.8,
        zorder=9,
    )[0]
    label = f"{length:,g} km" if length >= 1 else f"{1000 * length:g} m"
    text = canvas.axes.text(
        x + length / 2, tick_top, label, ha="center", va="bottom", size=SMALL_FONT_SIZE
    )
    text.set_zorder(9)
    canvas.label_placer.reserve_artist(bar)
    canvas.label_placer.reserve_artist(text)


def _format_degrees(value: float, hemispheres: str) -> str:
    value = round((value + 180) % 360 - 180, 6)
    side = "" if value in (0, -180) else hemispheres[int(value < 0)]
    return f"{abs(value):g}°{side}"
