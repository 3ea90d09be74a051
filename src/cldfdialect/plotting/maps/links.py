"""Maps that show the distances between pairs of sites as lines."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
import shapely

from cldfdialect.model.arrays import Floats, Ints
from cldfdialect.plotting.geometry import palette
from cldfdialect.plotting.geometry.beams import find_beam_pairs
from cldfdialect.plotting.geometry.cells import find_neighbour_pairs
from cldfdialect.plotting.geometry.layout import Layout
from cldfdialect.plotting.maps.canvas import Canvas, draw_lines, draw_polygons
from cldfdialect.plotting.maps.theme import Lines, Theme

SIMILAR_IS_DARK = (*palette.DISTANCES[:1:-1], "#a3d6ae")
DIFFERENT_IS_DARK = ("#ecd9a8", *palette.RATES[1:])


@dataclass(frozen=True, eq=False)
class PairTheme(Theme):
    matrix: Floats

    @abstractmethod
    def compute_lines(self, layout: Layout) -> Lines: ...

    def _attach_distances(self, pairs: Ints, shapes: np.ndarray) -> Lines:
        """Return the lines of those `pairs` whose distance is not NaN."""
        distances = self.matrix[pairs[:, 0], pairs[:, 1]]
        has_distance = ~np.isnan(distances)
        return Lines(pairs[has_distance], shapes[has_distance], distances[has_distance])

    def _draw_graded_lines(
        self, canvas: Canvas, max_width: float, *, emphasise_similar: bool
    ) -> None:
        """Draw lines with colour and width scaled by distance, the most emphasised on top."""
        if canvas.layout.outline is not None or not emphasise_similar:
            draw_polygons(
                canvas.axes, [canvas.layout.territory], facecolor="#fffefa", lw=0, zorder=1
            )
            canvas.draw_boundary()
        lines = self.compute_lines(canvas.layout)
        assert lines.distances is not None
        low, high = palette.compute_limits(lines.distances, trim=0.05)
        fractions = np.clip((lines.distances - low) / (high - low), 0, 1)
        emphasis = 1 - fractions if emphasise_similar else fractions
        stops = palette.get_scale_stops(SIMILAR_IS_DARK if emphasise_similar else DIFFERENT_IS_DARK)
        # Limit the width so that the lines cover at most about a quarter of the frame.
        frame_area = shapely.box(*canvas.layout.frame).area * canvas.points_per_km
        max_width = min(
            max_width, max(0.25 * frame_area / (shapely.length(lines.shapes).sum() or 1), 0.35)
        )
        order = np.argsort(emphasis, kind="stable")
        pieces, line_indices = shapely.get_parts(lines.shapes[order], return_index=True)
        draw_lines(
            canvas.axes,
            pieces,
            color=palette.interpolate_colours(fractions[order][line_indices], stops),
            linewidth=max_width * (0.2 + 0.8 * emphasis[order][line_indices] ** 1.5),
            zorder=3,
        )
        canvas.draw_site_dots()
        is_clipped = bool((lines.distances < low).any() or (lines.distances > high).any())
        canvas.add_colour_bar(
            "Linguistic\ndistance", stops, (low, high), extend="both" if is_clipped else "neither"
        )


@dataclass(frozen=True, eq=False)
class NetworkTheme(PairTheme):
    """A line from each site to its geographic neighbours."""

    def compute_lines(self, layout: Layout) -> Lines:
        pairs = np.flatnonzero(layout.located)[find_neighbour_pairs(layout.points[layout.located])]
        return self._attach_distances(pairs, shapely.linestrings(layout.points[pairs]))

    def draw(self, canvas: Canvas) -> None:
        self._draw_graded_lines(canvas, min(canvas.cell_size / 7, 3.5), emphasise_similar=True)


@dataclass(frozen=True, eq=False)
class BeamTheme(PairTheme):
    """A line from each site to its most similar sites, regardless of location."""

    def compute_lines(self, layout: Layout) -> Lines:
        pairs = find_beam_pairs(self.matrix, layout.located)
        return self._attach_distances(pairs, shapely.linestrings(layout.points[pairs]))

    def draw(self, canvas: Canvas) -> None:
        self._draw_graded_lines(
            canvas, float(np.clip(canvas.cell_size / 14, 0.7, 3)), emphasise_similar=True
        )


@dataclass(frozen=True, eq=False)
class BundleTheme(PairTheme):
    """Isogloss bundles: cell borders whose width increases with the linguistic distance."""

    def compute_lines(self, layout: Layout) -> Lines:
        return self._attach_distances(*layout.borders)

    def draw(self, canvas: Canvas) -> None:
        self._draw_graded_lines(canvas, min(canvas.cell_size / 5, 5), emphasise_similar=False)
