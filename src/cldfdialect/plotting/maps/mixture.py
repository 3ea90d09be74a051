"""The map of areas with graded membership, which shows transition zones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.lines import Line2D

from cldfdialect.model.arrays import Floats
from cldfdialect.model.table import Cell
from cldfdialect.plotting.geometry import palette
from cldfdialect.plotting.maps.areas import AreaTheme
from cldfdialect.plotting.maps.canvas import Canvas
from cldfdialect.plotting.maps.shares import add_share_legend, fill_shares

MIN_SECOND_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class MixtureTheme(AreaTheme):
    shares: Floats
    """Shape (sites, areas); NaN for a site with too few concepts."""

    def get_columns(self) -> Mapping[str, Sequence[Cell]]:
        shares = {f"Share{n}": column.tolist() for n, column in enumerate(self.shares.T, 1)}
        return {**super().get_columns(), **shares}

    def _fill_cells(self, canvas: Canvas) -> None:
        # A site without shares gets the palest tint of its area.
        fallback = 1e-6 * np.eye(self.shares.shape[1])[self.areas.assignment]
        shares = np.where(np.isnan(self.shares), fallback, self.shares)
        fill_shares(canvas, shares, palette.get_category_colours(shares.shape[1]))

    def _draw_certainty(self, canvas: Canvas) -> None:
        """Explain the tints, and mark each mixed site in the colour of its second area."""
        colours = palette.get_category_colours(self.shares.shape[1])
        add_share_legend(canvas, "Share of\nthat area", colours[0])
        if palette.get_colour_scheme().is_greyscale:
            return
        others = np.nan_to_num(self.shares)
        others[np.arange(len(others)), others.argmax(axis=1)] = 0
        is_mixed = (others.max(axis=1) >= MIN_SECOND_SHARE) & canvas.layout.located
        if not is_mixed.any():
            return
        size = float(np.clip(canvas.cell_size / 2.6, 2, 7))
        x, y = canvas.layout.points[is_mixed].T
        dot_colours = [colours[area] for area in others[is_mixed].argmax(axis=1)]
        canvas.axes.scatter(x, y, size**2, dot_colours, edgecolors="white", lw=0.3, zorder=5.6)
        handle = Line2D([], [], ls="", marker="o", ms=max(size, 4), color=colours[1], mew=0)
        label = f"{MIN_SECOND_SHARE:.0%} or more\nof a second area,\nin its colour"
        canvas.add_legend("Transition", [(handle, label)])
