"""Maps of one value, or three MDS coordinates, per site."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.ticker import PercentFormatter

from cldfdialect.model.arrays import Floats
from cldfdialect.model.table import Cell
from cldfdialect.plotting.geometry import palette
from cldfdialect.plotting.geometry.layout import Layout
from cldfdialect.plotting.maps.canvas import Canvas, draw_lines, draw_polygons
from cldfdialect.plotting.maps.theme import Lines, Theme, find_class_borders
from cldfdialect.plotting.style import make_swatch, truncate_label


@dataclass(frozen=True, eq=False)
class ValueTheme(Theme):
    """A rate, a distance from one site, or a numeric item. NaN marks missing data."""

    column: str
    legend_title: str
    values: Floats
    is_rate: bool = False
    origin: int | None = None
    """The index of the reference site. Its distance of 0 is excluded from the colour limits."""
    isogloss_threshold: float | None = None
    """The threshold at which to draw an isogloss, if any."""
    trim: float = 0
    """The fraction of the values at each end that lies beyond the colour limits."""

    @property
    def stops(self) -> Sequence[str]:
        return palette.get_scale_stops(palette.RATES if self.is_rate else palette.DISTANCES)

    @property
    def limits(self) -> tuple[float, float]:
        if self.is_rate:
            return 0.0, 1.0
        return palette.compute_limits(
            np.delete(self.values, [] if self.origin is None else self.origin), self.trim
        )

    @property
    def colours(self) -> list[str]:
        low, high = self.limits
        return palette.interpolate_colours((self.values - low) / (high - low), self.stops)

    def get_columns(self) -> Mapping[str, Sequence[Cell]]:
        return {self.column: self.values.tolist(), "Colour": self.colours}

    def compute_lines(self, layout: Layout) -> Lines | None:
        if self.isogloss_threshold is None:
            return None
        sides = np.where(np.isnan(self.values), -1, self.values > self.isogloss_threshold)
        return find_class_borders(layout, sides)

    def draw(self, canvas: Canvas) -> None:
        canvas.fill_cells(self.colours)
        canvas.draw_site_dots(self.colours)
        formatter = PercentFormatter(1, decimals=0) if self.is_rate else None
        low, high = self.limits
        is_clipped = self.trim and ((self.values < low) | (self.values > high)).any()
        extend = "both" if is_clipped else "neither"
        canvas.add_colour_bar(
            self.legend_title, self.stops, (low, high), format=formatter, extend=extend
        )
        entries: list[tuple[Artist, str]] = []
        if (line := self.compute_lines(canvas.layout)) is not None:
            entries.append(
                (canvas.draw_isogloss(line.shapes), f"isogloss at {self.isogloss_threshold:.0%}")
            )
        if self.origin is not None and canvas.layout.located[self.origin]:
            star = canvas.draw_markers(self.origin, "*", 10, markerfacecolor="#d7301f")
            entries.append((star, truncate_label(self.sites.names[self.origin], 24)))
        if np.isnan(self.values[canvas.layout.located]).any():
            entries.append((make_swatch(palette.NO_DATA), "no data"))
        canvas.add_legend("", entries)


@dataclass(frozen=True, eq=False)
class MdsTheme(Theme):
    """Three dimensions as red, green and blue, with a small map of each for colour-blind
    readers.
    """

    coordinates: Floats

    @property
    def colours(self) -> list[str]:
        """The mixture of three dimensions, or only the first if the scheme has a single scale."""
        if not palette.get_colour_scheme().has_single_scale:
            return palette.compute_mds_colours(self.coordinates)
        channel = palette.compute_mds_channels(self.coordinates)[:, 0]
        return palette.interpolate_colours(channel, palette.get_scale_stops(palette.DISTANCES))

    def get_columns(self) -> Mapping[str, Sequence[Cell]]:
        dimensions = {f"MDS{n}": axis.tolist() for n, axis in enumerate(self.coordinates.T, 1)}
        return {**dimensions, "Colour": self.colours}

    def draw(self, canvas: Canvas) -> None:
        layout, colours = canvas.layout, self.colours
        has_single_scale = palette.get_colour_scheme().has_single_scale
        canvas.fill_cells(colours)
        canvas.draw_site_dots(colours)
        height = min(0.265 * canvas.height, max(canvas.height / 3 - 0.4, 0.25))
        if layout.is_small_survey:  # The locator inset also needs room.
            height = max(0.8 * canvas.height / 3 - 0.5, 0.25)
        cells = layout.cells[layout.located]
        if layout.symbols and layout.is_small_survey:
            cells = shapely.buffer(cells, 0.03 * (layout.frame[2] - layout.frame[0]))
        width = height * canvas.width / canvas.height
        channels = palette.compute_mds_channels(self.coordinates)[layout.located].T
        named_channels = zip(("Red", "Green", "Blue"), channels, strict=True)
        for number, (name, channel) in enumerate(named_channels, 1):
            if not np.ptp(channel):
                continue
            title = f"Dimension {number}" if has_single_scale else f"{name}: dimension {number}"
            axes = canvas.add_legend_axes(title, width, height)
            axes.set(xlim=layout.frame[::2], ylim=layout.frame[1::2])
            axes.set_axis_off()
            stops = palette.get_scale_stops(palette.CHANNELS[number - 1])
            channel_colours = palette.interpolate_colours(channel, stops)
            draw_polygons(
                axes,
                cells,
                facecolor=channel_colours,
                edgecolor=channel_colours,
                lw=0.2,
            )
            draw_lines(
                axes,
                shapely.boundary(cells) if layout.symbols else layout.boundary,
                color=palette.COAST,
                linewidth=0.25,
            )
        canvas.notes.append(
            "The large map shows only dimension 1."
            if has_single_scale
            else "Small maps: the stronger the colour, the more of it in the mixture."
        )
