"""The map of dialect areas, with outliers and the certainty of each site's assignment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.patches import Patch

from cldfdialect.model.areas import Areas
from cldfdialect.model.arrays import Floats, Mask
from cldfdialect.model.table import Cell
from cldfdialect.plotting.geometry import palette
from cldfdialect.plotting.geometry.layout import Layout
from cldfdialect.plotting.geometry.symbols import GOLDEN_ANGLE
from cldfdialect.plotting.legends import make_area_entries
from cldfdialect.plotting.maps.canvas import Canvas, draw_lines, draw_polygons
from cldfdialect.plotting.maps.theme import Lines, Theme, find_class_borders
from cldfdialect.plotting.style import make_swatch

# (lower bound, upper bound, hatch, label). Unlike transparency, hatching preserves the colour.
CERTAINTY_CLASSES = ((0.6, 0.8, "////", "60–80%"), (0.0, 0.6, "xxxxx", "under 60%"))
MAX_LABEL_LENGTH = 14
MIN_LABELLED_RADIUS = 6  # points; a label would hide a smaller area
_SPIRAL = 0.85 * np.sqrt(np.arange(300) / 300) * np.exp(1j * GOLDEN_ANGLE * np.arange(300))
UNIT_SPIRAL = np.column_stack([_SPIRAL.real, _SPIRAL.imag])
"""Evenly spread points in the unit circle, from the centre outwards."""


@dataclass(frozen=True, eq=False)
class AreaTheme(Theme):
    areas: Areas
    outliers: Mask
    certainty: Floats | None

    @property
    def colours(self) -> list[str]:
        return palette.get_area_colours(self.areas.assignment, len(self.areas.labels))

    def get_columns(self) -> Mapping[str, Sequence[Cell]]:
        return {
            "Area": [
                self.areas.labels[area] if area >= 0 else None for area in self.areas.assignment
            ],
            "Outlier": self.outliers.tolist(),
            **({} if self.certainty is None else {"Certainty": self.certainty.tolist()}),
            "Colour": self.colours,
        }

    def compute_lines(self, layout: Layout) -> Lines:
        return find_class_borders(layout, self.areas.assignment)

    def draw(self, canvas: Canvas) -> None:
        self._fill_cells(canvas)
        draw_lines(
            canvas.axes,
            self.compute_lines(canvas.layout).shapes,
            color=palette.FOREGROUND,
            lw=0.9,
            zorder=3,
        )
        entries = make_area_entries(self.areas)
        if (self.outliers & canvas.layout.located).any():
            size = canvas.dot_size + 2.2
            entries.append(
                (canvas.draw_markers(self.outliers & canvas.layout.located, "D", size), "outlier")
            )
        canvas.add_legend("Area", entries)
        self._draw_certainty(canvas)
        if not canvas.layout.symbols:
            self._label_areas(canvas)

    def _fill_cells(self, canvas: Canvas) -> None:
        canvas.fill_cells(self.colours, is_categorical=True)
        canvas.draw_site_dots(self.colours)

    def _draw_certainty(self, canvas: Canvas) -> None:
        """Hatch the cells of uncertain sites."""
        if self.certainty is None:
            return
        entries: list[tuple[Artist, str]] = []
        for low, high, hatch, label in CERTAINTY_CLASSES:
            is_uncertain = (self.certainty >= low) & (self.certainty < high) & canvas.layout.located
            if is_uncertain.any():
                cells = canvas.layout.cells[is_uncertain]
                style: dict[str, Any] = {"hatch": hatch, "hatchcolor": "white", "linewidth": 0}
                if palette.get_colour_scheme().is_greyscale:  # white is invisible on light grey
                    style["hatchcolor"] = "black"
                draw_polygons(
                    canvas.axes,
                    cells,
                    facecolor="none",
                    zorder=4 if canvas.layout.symbols else 1.5,
                    **style,
                )
                entries.append((Patch(facecolor="#8a8a8a", **style), label))
        if entries:
            canvas.add_legend("Certainty", [(make_swatch("#8a8a8a"), "80% or more"), *entries])

    def _label_areas(self, canvas: Canvas) -> None:
        """Label each area near its widest point, so that the map is legible without colour."""
        layout, labels = canvas.layout, []
        for area, label in enumerate(self.areas.labels):
            cells = layout.cells[(self.areas.assignment == area) & layout.located]
            if not len(cells) or len(label) > MAX_LABEL_LENGTH:
                continue
            region = shapely.union_all(shapely.buffer(cells, 0.2 / canvas.points_per_km))
            circle = shapely.maximum_inscribed_circle(region)
            if circle.length * canvas.points_per_km > MIN_LABELLED_RADIUS:
                candidates = np.array(circle.coords[0]) + circle.length * UNIT_SPIRAL
                labels.append((label, candidates))
        canvas.add_area_labels(labels)
