"""The map of the variants of one concept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.artist import Artist

from cldfdialect.exceptions import format_count
from cldfdialect.model.arrays import Floats, Ints
from cldfdialect.model.table import Cell
from cldfdialect.plotting.geometry import palette
from cldfdialect.plotting.geometry.layout import Layout
from cldfdialect.plotting.maps.canvas import Canvas
from cldfdialect.plotting.maps.shares import fill_slices
from cldfdialect.plotting.maps.theme import Lines, Theme, find_class_borders
from cldfdialect.plotting.style import make_swatch, truncate_label

MAX_COLOUR_COUNT = 10


@dataclass(frozen=True, eq=False)
class VariantTheme(Theme):
    """A cell with several variants is split into slices proportional to their shares."""

    variants: Sequence[str]
    """Sorted by decreasing frequency."""
    shares: Floats
    """Shape (sites, variants). A row sums to 1, or to 0 for missing data."""
    isoglosses: bool = False
    grouping: tuple[Ints, Ints] | None = None
    """The index of each group's medoid, and the group of each variant or -1."""

    @cached_property
    def classes(self) -> tuple[list[str], Floats]:
        """The names and shares of the coloured variants or groups, then of all other variants."""
        if self.grouping is None:
            medoids: Ints = np.arange(min(len(self.variants), MAX_COLOUR_COUNT))
            groups: Ints = np.append(medoids, np.full(len(self.variants) - len(medoids), -1))
        else:
            medoids, groups = self.grouping
        membership = np.eye(len(medoids) + 1)[groups]
        *sizes, other_count = membership.sum(axis=0).astype(int).tolist()
        names = [
            truncate_label(self.variants[medoid], 24) + (f" +{size - 1}" if size > 1 else "")
            for medoid, size in zip(medoids.tolist(), sizes, strict=True)
        ]
        return [*names, format_count(other_count, "other variant")], self.shares @ membership

    def get_columns(self) -> Mapping[str, Sequence[Cell]]:
        variant_indices = [np.flatnonzero(row).tolist() for row in self.shares]
        columns: dict[str, Sequence[Cell]] = {
            "Variant": [self.variants[row.argmax()] if row.any() else None for row in self.shares],
            "Share": [float(row.max()) if row.any() else None for row in self.shares],
            "Variants": [
                " / ".join(self.variants[n] for n in row) or None for row in variant_indices
            ],
        }
        if self.grouping is not None:
            names = [*(self.variants[medoid] for medoid in self.grouping[0]), None]
            columns["Group"] = [
                names[row.argmax()] if row.any() else None for row in self.classes[1]
            ]
        return columns

    def compute_lines(self, layout: Layout) -> Lines | None:
        if not self.isoglosses:
            return None
        shares = self.shares if self.grouping is None else self.classes[1]
        return find_class_borders(layout, np.where(shares.any(axis=1), shares.argmax(axis=1), -1))

    def draw(self, canvas: Canvas) -> None:
        names, shares = self.classes
        colours = [*palette.get_category_colours(len(names) - 1), palette.OTHER, palette.NO_DATA]
        shares = np.column_stack([shares, ~shares.any(axis=1)])
        fill_slices(canvas, shares, colours)
        entries: list[tuple[Artist, str]] = [
            (make_swatch(colour), f"{name} ({site_count:,})")
            for colour, name, site_count in zip(
                colours, [*names, "no data"], (shares > 0).sum(axis=0), strict=True
            )
            if site_count
        ]
        if (lines := self.compute_lines(canvas.layout)) is not None:
            entries.append((canvas.draw_isogloss(lines.shapes), "isogloss"))
        canvas.add_legend("Variant (sites)", entries)
        if self.isoglosses:
            canvas.notes.append("Isoglosses follow each site's main variant.")
        if ((shares[canvas.layout.located] > 0).sum(axis=1) > 1).any():
            canvas.notes.append("A site with several variants is divided among them.")
