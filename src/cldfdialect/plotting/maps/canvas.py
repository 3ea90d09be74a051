"""The drawing surface of a map: base map, cells, lines, and a legend column on the right."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.lines import Line2D
from matplotlib.path import Path

from cldfdialect.plotting.annotation import LONG_GAPS, LabelPlacer
from cldfdialect.plotting.geometry import palette
from cldfdialect.plotting.geometry.land import load_lines
from cldfdialect.plotting.geometry.layout import Layout
from cldfdialect.plotting.geometry.projection import Points
from cldfdialect.plotting.geometry.shapes import Shape, extract_lines, extract_rings
from cldfdialect.plotting.style import (
    add_axes,
    add_colour_bar,
    add_legend,
    create_figure,
    get_fill_style,
    get_size_inches,
)

# In inches. Including the legend column, a map then fits a journal's text width of 17 cm.
MAX_WIDTH, MAX_HEIGHT = 4.9, 6.2
LEGEND_GAP = 0.14
BORDER_COLOUR, RIVER_COLOUR = "#8a8a86", "#86b4dc"
AREA_LABEL_GAPS = (3, *LONG_GAPS[2:])
AREA_LABEL_STYLE: dict[str, Any] = {"weight": "bold", "size": 7.5}


def draw_polygons(axes: Axes, shapes: Iterable[Shape], **style: Any) -> None:
    paths = [
        Path.make_compound_path(*(Path(ring, closed=True) for ring in extract_rings(shape)))
        for shape in shapes
    ]
    axes.add_collection(PathCollection(paths, joinstyle="round", **style), autolim=False)


def draw_lines(axes: Axes, shapes: Any, **style: Any) -> None:
    collection = LineCollection(extract_lines(shapes), capstyle="round", joinstyle="round", **style)
    axes.add_collection(collection, autolim=False)


class Canvas:
    """The figure and axes of a map with `layout`, with the base map drawn."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        west, south, east, north = layout.frame
        scale = min(MAX_WIDTH / (east - west), MAX_HEIGHT / (north - south))
        self.figure, self.axes = create_figure((east - west) * scale, (north - south) * scale)
        self.axes.set(xlim=(west, east), ylim=(south, north), facecolor=palette.SEA)
        self.axes.set_aspect("equal", anchor="NW")
        self.axes.apply_aspect()
        self.width, self.height = get_size_inches(self.axes)
        self.points_per_km = 72 * self.width / (east - west)
        self.axes.spines[:].set_visible(True)
        self.notes: list[str] = []
        # The median cell width in points, which scales line widths and dot sizes.
        self.cell_size = self.points_per_km * float(
            np.sqrt(np.nanmedian(shapely.area(layout.cells)))
        )
        self.dot_size = float(np.clip(self.cell_size / 9, 1.0, 2.8))
        site_radius = self.cell_size / np.sqrt(np.pi) if layout.symbols else self.dot_size / 2
        self.label_placer = LabelPlacer(self.axes, layout.points[layout.located], site_radius)
        self._legend_offset = 0.0
        self._draw_base()
        if layout.is_small_survey:
            self._draw_rivers_and_states()

    def _draw_rivers_and_states(self) -> None:
        layout = self.layout
        rivers, states = (
            load_lines(layer, layout.frame, layout.projection, layout.land)
            for layer in ("rivers", "states")
        )
        draw_lines(self.axes, rivers, color=RIVER_COLOUR, lw=0.7, zorder=1.2, gid="rivers")
        draw_lines(self.axes, states, color=BORDER_COLOUR, lw=0.4, ls=(0, (1, 2)), zorder=1.2)

    def _draw_base(self) -> None:
        layout = self.layout
        if layout.outline is None:
            draw_polygons(
                self.axes, [layout.land], facecolor=palette.LAND, edgecolor="none", zorder=0
            )
            draw_lines(
                self.axes, layout.land.boundary, color=palette.COAST, linewidth=0.35, zorder=0.5
            )
            draw_lines(
                self.axes,
                layout.country_borders,
                color=BORDER_COLOUR,
                lw=0.5,
                ls=(0, (3, 2)),
                zorder=2.5,
            )
        else:
            # The outline never matches the GSHHG coast exactly, so draw that faintly, with no edge.
            draw_polygons(
                self.axes, [layout.land], facecolor=palette.LAND, alpha=0.6, lw=0, zorder=0
            )
            draw_polygons(self.axes, [layout.outline], facecolor=palette.LAND, lw=0, zorder=0.5)
            draw_lines(self.axes, layout.outline.boundary, color=palette.COAST, lw=0.4, zorder=0.5)

    def fill_cells(
        self,
        colours: Sequence[str],
        shapes: Sequence[Shape] | None = None,
        *,
        is_categorical: bool = False,
    ) -> None:
        """Fill the sites' cells, or `shapes` if given, with `colours`.

        In greyscale, missing data is hatched, and so are some colours if `is_categorical`.
        """
        pairs = zip(self.layout.cells if shapes is None else shapes, colours, strict=True)
        polygons, face_colours = zip(*(pair for pair in pairs if pair[0] is not None), strict=True)
        for colour in dict.fromkeys(face_colours):
            if (is_categorical or colour == palette.NO_DATA) and palette.get_hatch(colour):
                self._hatch_cells(compress(polygons, (c == colour for c in face_colours)), colour)
        if self.layout.symbols:
            draw_polygons(
                self.axes,
                polygons,
                facecolor=face_colours,
                edgecolor=palette.FOREGROUND,
                lw=0.3,
                zorder=3,
            )
            return
        # Edges in the fill colour cover the seams that anti-aliasing leaves between cells.
        draw_polygons(
            self.axes,
            polygons,
            facecolor=face_colours,
            edgecolor=face_colours,
            linewidth=0.2,
            zorder=1,
        )
        width = float(np.clip(self.cell_size / 45, 0.15, 0.6))
        draw_lines(
            self.axes, self.layout.borders[1], color="#d6d6d6", alpha=0.7, lw=width, zorder=2
        )
        self.draw_boundary()

    def _hatch_cells(self, polygons: Iterable[Shape], colour: str) -> None:
        style = get_fill_style(colour) | {"facecolor": "none", "linewidth": 0}
        draw_polygons(self.axes, polygons, zorder=3.5 if self.layout.symbols else 1.4, **style)

    def draw_boundary(self) -> None:
        draw_lines(self.axes, self.layout.boundary, color="#555555", linewidth=0.4, zorder=2.5)

    def draw_isogloss(self, shapes: Any) -> Line2D:
        """Draw `shapes` as thick lines with a white casing, and return a legend handle."""
        width = float(np.clip(self.cell_size / 13, 0.8, 2))
        draw_lines(self.axes, shapes, color="white", linewidth=width + 0.9, zorder=3)
        draw_lines(self.axes, shapes, color=palette.FOREGROUND, linewidth=width, zorder=3.1)
        return Line2D([], [], color=palette.FOREGROUND, linewidth=width)

    def add_area_labels(self, labels: Sequence[tuple[str, Points]]) -> None:
        """Add each text at the first of its candidate positions where it hides no site or label.

        If there is none, connect it to the first candidate by a leader line.
        """
        outside_labels = {}
        for text, candidates in labels:
            shape = "circle,pad=0.25" if len(text) < 3 else "round,pad=0.25"
            box = {"boxstyle": shape, "fc": "white", "ec": palette.FOREGROUND, "linewidth": 0.5}
            style = {**AREA_LABEL_STYLE, "ha": "center", "va": "center_baseline", "zorder": 9}
            label = self.axes.annotate(text, tuple(candidates[0]), bbox=box, gid="area", **style)
            if not self.label_placer.move_to_free_position(label, candidates, margin=2.5):
                outside_labels[text] = candidates[0]
        if outside_labels:
            points, names = np.array(list(outside_labels.values())), list(outside_labels)
            self.label_placer.add_labels(points, names, 0, AREA_LABEL_GAPS, **AREA_LABEL_STYLE)

    def draw_site_dots(self, colours: Sequence[str] | None = None) -> None:
        """Draw a dot at each site, contrasting with the cell `colours`."""
        if colours is not None and (self.layout.symbols or self.cell_size < 5):
            return
        dot_colours = (
            [palette.choose_text_colour(colour) for colour in colours]
            if colours
            else palette.FOREGROUND
        )
        x, y = self.layout.points.T
        alpha = 0.6 if colours else 1
        self.axes.scatter(x, y, s=self.dot_size**2, c=dot_colours, lw=0, alpha=alpha, zorder=5)

    def draw_markers(self, sites: Any, marker: str, size: float, **style: Any) -> Line2D:
        """Draw `marker` at `sites`, and return it as a legend handle."""
        style = {
            "markerfacecolor": "white",
            "markeredgewidth": 0.6,
            "color": palette.FOREGROUND,
            **style,
        }
        points = self.layout.points[sites].reshape(-1, 2)
        self.label_placer.reserve_points(points, size / 3)
        return self.axes.plot(*points.T, ls="", marker=marker, ms=size, zorder=6, **style)[0]

    def add_legend(self, title: str, entries: Sequence[tuple[Artist, str]]) -> None:
        if not entries:
            return
        corner = (1 + LEGEND_GAP / self.width, 1 - self._legend_offset / self.height)
        legend = add_legend(self.axes, title, entries, corner)
        self._legend_offset += legend.get_window_extent().height / self.figure.dpi + 0.16

    def add_legend_axes(self, title: str, width: float, height: float) -> Axes:
        """Append titled axes of `width` by `height` inches to the legend column."""
        left = 1 + LEGEND_GAP / self.width
        top = 1 - self._legend_offset / self.height
        heading = self.axes.text(
            left, top, title, transform=self.axes.transAxes, va="top", weight="bold", size=7.5
        )
        total_height = heading.get_window_extent().height / self.figure.dpi + 0.09 + height
        self._legend_offset += total_height + 0.16
        box = (left, top - total_height / self.height, width / self.width, height / self.height)
        return add_axes(self.axes, box)

    def add_colour_bar(
        self, title: str, stops: Sequence[str], limits: tuple[float, float], **style: Any
    ) -> None:
        add_colour_bar(
            self.add_legend_axes(title, 0.15, min(1.5, 0.6 * self.height)), stops, limits, **style
        )
