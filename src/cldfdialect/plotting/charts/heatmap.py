"""The heat map of the distance matrix, ordered by similarity."""

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from cldfdialect.model.areas import Areas
from cldfdialect.model.arrays import Floats, Ints
from cldfdialect.plotting.geometry import palette
from cldfdialect.plotting.legends import compute_area_ticks, draw_strip, make_area_entries
from cldfdialect.plotting.style import (
    SMALL_FONT_SIZE,
    StyledFigure,
    add_axes,
    add_colour_bar,
    add_heading,
    add_legend,
    create_figure,
    get_size_inches,
    truncate_label,
    use_style,
)

MIN_ROW_HEIGHT = 0.102  # inches, for a labelled row
MAX_IMAGE_SIZE = 2000


@use_style()
def draw_heatmap(
    areas: Areas, matrix: Floats, order: Ints, title: str, subtitle: str
) -> StyledFigure:
    site_count = len(order)
    side = float(np.clip(0.3 * site_count, 2.4, 4.6))
    figure, axes = create_figure(side, side)
    stops = palette.get_scale_stops(palette.DISTANCES)
    sample = order[:: -(-site_count // MAX_IMAGE_SIZE)]
    values = matrix[np.ix_(sample, sample)].astype(float)
    np.fill_diagonal(values, np.nan)
    low, high = palette.compute_limits(values, trim=0.005)
    is_clipped = bool((values < low).any() or (values > high).any())
    values = np.clip(values, low, high)
    np.fill_diagonal(values, 2 * low - high)  # below `low`, so drawn in white
    colours = LinearSegmentedColormap.from_list("", stops)
    axes.imshow(
        values,
        cmap=colours.with_extremes(bad=palette.NO_DATA, under="white"),
        vmin=low,
        vmax=high,
        interpolation="none",
        extent=(-0.5, site_count - 0.5, site_count - 0.5, -0.5),
    )
    axes.set_anchor("NW")
    axes.apply_aspect()
    side = get_size_inches(axes)[0]
    axes.spines[:].set_visible(False)
    axes.set(xticks=[], yticks=[])

    strip_width, gap = 0.11 / side, 0.03 / side
    left_strip = add_axes(axes, (-strip_width - gap, 0, strip_width, 1))
    bottom_strip = add_axes(axes, (0, -strip_width - gap, 1, strip_width))
    draw_strip(left_strip, areas, order, vertical=True)
    draw_strip(bottom_strip, areas, order, vertical=False)
    if site_count * MIN_ROW_HEIGHT <= side:
        names = [truncate_label(areas.sites.names[site], 24) for site in order]
        left_strip.set_yticks(range(site_count), names, size=SMALL_FONT_SIZE)
        bottom_strip.set_xticks(range(site_count), names, size=SMALL_FONT_SIZE, rotation=90)
    else:
        left_strip.set_yticks(*compute_area_ticks(areas, order), weight="bold")
        bottom_strip.set_xlabel(f"{site_count:,} sites, ordered as the rows")
    for margin in (left_strip, bottom_strip):
        margin.tick_params(length=0)

    bar_height = min(1.25 / side, 0.53)
    bar_bottom = 1 - 0.2 / side - bar_height
    colour_bar_axes = add_axes(axes, (1 + 0.14 / side, bar_bottom, 0.15 / side, bar_height))
    add_colour_bar(colour_bar_axes, stops, (low, high), extend="both" if is_clipped else "neither")
    axes.text(
        1 + 0.14 / side, 1, "Distance", transform=axes.transAxes, va="top", weight="bold", size=7.5
    )
    add_legend(axes, "Area", make_area_entries(areas), (1 + 0.14 / side, bar_bottom - 0.2 / side))
    add_heading(axes, title, subtitle)
    return figure
