"""Linguistic against geographic distance: Séguy's curve."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import LinearSegmentedColormap

from cldfdialect.model.arrays import Floats
from cldfdialect.plotting.geometry.palette import get_category_colours, get_scale_stops
from cldfdialect.plotting.style import (
    StyledFigure,
    add_axes,
    add_colour_bar,
    add_heading,
    add_legend,
    create_figure,
    get_size_inches,
    use_style,
)

MAX_DOT_COUNT = 3000
DENSITY_COLOURS = ("#e3ecf8", "#9dbbe6", "#4f7fc4", "#1d3a78")
TREND_COLOUR = "#c4501d"


@use_style()
def draw_decay(kilometres: Floats, linguistic: Floats, title: str, subtitle: str) -> StyledFigure:
    """Draw a dot per site pair, or hexagonal bins for more than `MAX_DOT_COUNT` pairs."""
    figure, axes = create_figure(4.6, 3.2)
    entries: list[tuple[Artist, str]] = []
    if len(kilometres) <= MAX_DOT_COUNT:
        size = float(np.clip(40 / np.sqrt(len(kilometres)), 2, 5))
        dots = axes.plot(
            kilometres, linguistic, "o", ms=size, color=get_category_colours(1)[0], mew=0, alpha=0.7
        )
        entries.append((dots[0], "a pair of sites"))
    else:
        stops = get_scale_stops(DENSITY_COLOURS)
        colours = LinearSegmentedColormap.from_list("", stops)
        hexagons = axes.hexbin(
            kilometres, linguistic, gridsize=(70, 28), mincnt=1, cmap=colours, lw=0.1
        )
        hexagons.autoscale()
        colour_bar_axes = add_axes(axes, (1.03, 0.2, 0.15 / get_size_inches(axes)[0], 0.42))
        add_colour_bar(colour_bar_axes, stops, hexagons.get_clim())
        colour_bar_axes.set_title("Pairs of sites", loc="left", size=7.5, weight="bold")

    if (bin_count := min(len(kilometres) // 25, 30)) >= 4:
        # Narrower bins at short range, where the curve bends.
        edges = np.quantile(
            kilometres, np.linspace(0, 1, bin_count + 1)[1:-1] ** (1 + bin_count / 40)
        )
        bin_indices = np.searchsorted(edges, kilometres)
        members = [bin_indices == number for number in np.unique(bin_indices)]
        bin_centres = [np.median(kilometres[rows]) for rows in members]
        low, median, high = np.transpose(
            [np.quantile(linguistic[rows], [0.25, 0.5, 0.75]) for rows in members]
        )
        axes.plot(bin_centres, median, color="white", lw=2.7)
        entries.append((axes.plot(bin_centres, median, color=TREND_COLOUR, lw=1.5)[0], "median"))
        quartiles = axes.plot(
            bin_centres, low, bin_centres, high, color=TREND_COLOUR, lw=0.7, ls=(0, (3, 2))
        )
        entries.append((quartiles[0], "quartiles"))
    add_legend(axes, "", entries, (1.03, 1))
    axes.set(xlabel="Geographic distance (km)", ylabel="Linguistic distance")
    axes.set_xlim(0, float(1.04 * kilometres.max()) or 1)
    axes.set_ylim(0, float(1.06 * linguistic.max()) or 1)
    add_heading(axes, title, subtitle)
    return figure
