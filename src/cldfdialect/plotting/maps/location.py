"""The map of a speaker's probable origin."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyproj
from matplotlib.artist import Artist
from matplotlib.ticker import PercentFormatter

from cldfdialect.model.arrays import Floats
from cldfdialect.model.table import Cell
from cldfdialect.plotting.geometry import palette
from cldfdialect.plotting.maps.canvas import Canvas
from cldfdialect.plotting.maps.theme import Theme


@dataclass(frozen=True, eq=False)
class LocationTheme(Theme):
    probabilities: Floats
    points: Floats
    """The (longitude, latitude) of each speaker."""
    radius: float | None = None
    """The radius in kilometres of the circle around a single speaker."""
    true_site: int | None = None

    @property
    def stops(self) -> Sequence[str]:
        return palette.get_scale_stops(palette.RATES)

    @property
    def colours(self) -> list[str]:
        return palette.interpolate_colours(
            self.probabilities / self.probabilities.max(), self.stops
        )

    def get_columns(self) -> Mapping[str, Sequence[Cell]]:
        return {"Probability": self.probabilities.tolist(), "Colour": self.colours}

    def draw(self, canvas: Canvas) -> None:
        canvas.fill_cells(self.colours)
        canvas.draw_site_dots(self.colours)
        limits = (0.0, float(self.probabilities.max()))
        title = "Probability" if len(self.points) == 1 else "Mean probability"
        canvas.add_colour_bar(title, self.stops, limits, format=PercentFormatter(1))
        project = canvas.layout.projection.forward
        size = 10 if len(self.points) == 1 else 6
        marker = canvas.axes.plot(
            *project(self.points).T, "*", ms=size, mfc="#d7301f", mec="white", mew=0.4, zorder=7
        )[0]
        entries: list[tuple[Artist, str]] = [(marker, "best point")]
        if self.radius is not None:
            azimuths = np.linspace(0, 360, 181)
            longitudes, latitudes, _ = pyproj.Geod(ellps="WGS84").fwd(
                np.full(len(azimuths), self.points[0, 0]),
                np.full(len(azimuths), self.points[0, 1]),
                azimuths,
                np.full(len(azimuths), 1000 * self.radius),
            )
            ring = project(np.column_stack([longitudes, latitudes]))
            circle = canvas.axes.plot(*ring.T, color="#d7301f", linewidth=1, zorder=6)[0]
            entries.append((circle, f"90% circle, {self.radius:.0f} km"))
        if self.true_site is not None:
            entries.append((canvas.draw_markers(self.true_site, "o", 5), "true position"))
        canvas.add_legend("", entries)
