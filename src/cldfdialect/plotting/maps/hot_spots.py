"""The map of Getis–Ord hot spots and cold spots."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist

from cldfdialect.analysis.spatial.autocorrelation import FALSE_DISCOVERY_RATE
from cldfdialect.model.arrays import Floats
from cldfdialect.model.table import Cell
from cldfdialect.plotting.geometry import palette
from cldfdialect.plotting.maps.canvas import Canvas
from cldfdialect.plotting.maps.theme import Theme
from cldfdialect.plotting.style import make_swatch

CLASS_NAMES = ("hot", "not significant", "cold", None)
LEGEND_LABELS = ("hot spot", "not significant", "cold spot", "no data")
COLOURS, GREYS = ("#c23b32", "#fbf8ef", "#6fa8d6"), ("#404040", "#fbfbfb", "#a4a4a4")


@dataclass(frozen=True, eq=False)
class HotSpotTheme(Theme):
    """All arrays are NaN for a site that was not tested."""

    column: str
    values: Floats
    z: Floats
    p: Floats
    q: Floats

    @property
    def classes(self) -> list[int]:
        """The index into `CLASS_NAMES` of each site."""
        conditions = [np.isnan(self.q), self.q > FALSE_DISCOVERY_RATE, self.z > 0]
        return list(np.select(conditions, [3, 1, 0], 2).tolist())

    @property
    def class_colours(self) -> list[str]:
        scheme = palette.get_colour_scheme()
        if scheme.categories is not None:
            return [*palette.get_category_colours(len(COLOURS)), palette.NO_DATA]
        return [*(GREYS if scheme.is_greyscale else COLOURS), palette.NO_DATA]

    def get_columns(self) -> Mapping[str, Sequence[Cell]]:
        classes, colours = self.classes, self.class_colours
        return {
            self.column: self.values.tolist(),
            "GiZ": self.z.tolist(),
            "P": self.p.tolist(),
            "Q": self.q.tolist(),
            "Spot": [CLASS_NAMES[index] for index in classes],
            "Colour": [colours[index] for index in classes],
        }

    def draw(self, canvas: Canvas) -> None:
        classes, colours = self.classes, self.class_colours
        site_colours = [colours[index] for index in classes]
        canvas.fill_cells(site_colours)
        canvas.draw_site_dots(site_colours)
        counts = np.bincount(np.array(classes)[canvas.layout.located], minlength=len(colours))
        entries: list[tuple[Artist, str]] = [
            (make_swatch(colour), f"{label} ({count:,})")
            for colour, label, count in zip(colours, LEGEND_LABELS, counts, strict=True)
            if count
        ]
        canvas.add_legend("Gi* (sites)", entries)
