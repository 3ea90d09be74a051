"""Maps of graded membership: each site's shares of several variants or components."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist

from cldfdialect.model.arrays import Floats, Mask
from cldfdialect.model.table import Cell
from cldfdialect.plotting.geometry import palette
from cldfdialect.plotting.geometry.cells import split_cell
from cldfdialect.plotting.geometry.layout import Layout
from cldfdialect.plotting.maps.canvas import Canvas, draw_lines
from cldfdialect.plotting.maps.theme import Lines, Theme, find_class_borders
from cldfdialect.plotting.style import make_swatch, truncate_label

MIN_SLICE_SHARE = 0.1
TINT_LEGEND_SHARES = (1.0, 0.75, 0.5)


def fill_slices(canvas: Canvas, shares: Floats, colours: Sequence[str]) -> None:
    """Divide each site's cell among `colours`, in proportion to its row of `shares`."""
    pieces, face_colours = [], []
    for site in np.flatnonzero(canvas.layout.located):
        present, cell = np.flatnonzero(shares[site]), canvas.layout.cells[site]
        pieces += [cell] if len(present) == 1 else list(split_cell(cell, shares[site, present]))
        face_colours += [colours[index] for index in present.tolist()]
    canvas.fill_cells(face_colours, pieces, is_categorical=True)
    canvas.draw_site_dots([colours[index] for index in shares.argmax(axis=1)])


def fill_shares(canvas: Canvas, shares: Floats, colours: Sequence[str]) -> Mask:
    """Fill each cell with a tint of its largest share's colour; return which shares are visible.

    A pale grey could be any class, so greyscale divides the cells into slices instead.
    """
    if palette.get_colour_scheme().is_greyscale:
        is_shown: Mask = shares >= np.minimum(shares.max(axis=1, keepdims=True), MIN_SLICE_SHARE)
        fill_slices(canvas, shares * is_shown, colours)
        canvas.notes.append(f"Cells are divided by shares of {MIN_SLICE_SHARE:.0%} or more.")
        return is_shown
    tints = [_compute_tint(colours[row.argmax()], row.max()) for row in shares]
    canvas.fill_cells(tints)
    canvas.draw_site_dots(tints)
    return np.asarray(np.eye(len(colours), dtype=bool)[shares.argmax(axis=1)])


def add_share_legend(canvas: Canvas, title: str, colour: str) -> None:
    """Explain the tints of `fill_shares`, with `colour` as the example."""
    if not palette.get_colour_scheme().is_greyscale:
        entries = [
            (make_swatch(_compute_tint(colour, share)), f"{share:.0%}")
            for share in TINT_LEGEND_SHARES
        ]
        canvas.add_legend(title, entries)


@dataclass(frozen=True, eq=False)
class ShareTheme(Theme):
    """A site has the colour of its largest share, which is paler the smaller that share is."""

    column: str
    """What the classes are, such as "Variant"."""
    names: Sequence[str]
    shares: Floats
    """Shape (sites, classes). A row sums to 1; it is NaN for a site without coordinates."""
    has_other_class: bool = False
    """Whether the last class collects the rare variants."""
    has_borders: bool = False

    def get_columns(self) -> Mapping[str, Sequence[Cell]]:
        return {
            self.column: [
                None if np.isnan(row[0]) else self.names[row.argmax()] for row in self.shares
            ],
            "Share": self.shares.max(axis=1).tolist(),
            **{
                f"Share of {name}": column.tolist()
                for name, column in zip(self.names, self.shares.T, strict=True)
            },
        }

    def compute_lines(self, layout: Layout) -> Lines | None:
        return find_class_borders(layout, self.shares.argmax(axis=1)) if self.has_borders else None

    def draw(self, canvas: Canvas) -> None:
        colours = palette.get_category_colours(len(self.names) - self.has_other_class)
        colours += [palette.OTHER] * self.has_other_class
        is_shown = fill_shares(canvas, np.nan_to_num(self.shares), colours)
        is_sliced = palette.get_colour_scheme().is_greyscale
        if not (is_sliced or canvas.layout.symbols):  # Pale tints are hard to tell apart.
            borders = find_class_borders(canvas.layout, self.shares.argmax(axis=1)).shapes
            draw_lines(canvas.axes, borders, color="#555555", lw=0.45, zorder=2.6)
        entries: list[tuple[Artist, str]] = [
            (make_swatch(colours[index]), truncate_label(self.names[index], 30))
            for index in np.flatnonzero(is_shown[canvas.layout.located].any(axis=0)).tolist()
        ]
        if (lines := self.compute_lines(canvas.layout)) is not None:
            entries.append((canvas.draw_isogloss(lines.shapes), "isogloss"))
        canvas.add_legend(self.column if is_sliced else f"Main {self.column.lower()}", entries)
        add_share_legend(canvas, "Its share", colours[0])


def _compute_tint(colour: str, share: float) -> str:
    """Return `colour` mixed with white: pure at a `share` of 1, and palest from 0.3 down."""
    strength = np.interp(share, (0.3, 1), (0.2, 1))
    return palette.interpolate_colours([strength], ("#ffffff", colour))[0]
