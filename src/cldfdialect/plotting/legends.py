"""Legend entries and colour strips for areas."""

from itertools import groupby

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from cldfdialect.exceptions import format_count
from cldfdialect.model.areas import Areas
from cldfdialect.model.arrays import Ints
from cldfdialect.plotting.geometry.palette import NO_DATA, get_area_colours, get_category_colours
from cldfdialect.plotting.style import get_fill_style, make_swatch, truncate_label


def format_area_labels(areas: Areas) -> list[str]:
    sizes = zip(areas.labels, areas.sizes.tolist(), strict=True)
    return [f"{truncate_label(label, 24)} ({format_count(size, 'site')})" for label, size in sizes]


def draw_bands(axes: Axes, areas: Areas, order: Ints, *, vertical: bool, alpha: float = 1) -> None:
    """Fill `axes` with the area colours of the sites in `order`, the nth at coordinate n."""
    colours = get_area_colours(areas.assignment, len(areas.labels))
    draw_span = axes.axhspan if vertical else axes.axvspan
    for colour, run in groupby(range(len(order)), key=lambda index: colours[order[index]]):
        indices = list(run)
        style = get_fill_style(colour) if alpha == 1 else {"facecolor": colour, "alpha": alpha}
        draw_span(indices[0] - 0.5, indices[-1] + 0.5, linewidth=0, **style)


def draw_strip(axes: Axes, areas: Areas, order: Ints, *, vertical: bool) -> None:
    """Draw the area colours of the sites in `order` into narrow `axes` without ticks or spines."""
    draw_bands(axes, areas, order, vertical=vertical)
    axes.spines[:].set_visible(False)
    axes.set(xticks=[], yticks=[])
    if vertical:
        axes.set_ylim(len(order) - 0.5, -0.5)
    else:
        axes.set_xlim(-0.5, len(order) - 0.5)


def compute_area_ticks(areas: Areas, order: Ints) -> tuple[list[float], list[str]]:
    """Return tick positions and labels: the centre of each area's longest run, if long enough."""
    longest_runs: dict[int, list[int]] = {}
    for area, run in groupby(range(len(order)), key=lambda n: int(areas.assignment[order[n]])):
        longest_runs[area] = max(longest_runs.get(area, []), list(run), key=len)
    runs = {
        area: run for area, run in longest_runs.items() if area >= 0 and 50 * len(run) >= len(order)
    }
    centres = [(run[0] + run[-1]) / 2 for run in runs.values()]
    return centres, [truncate_label(areas.labels[area], 16) for area in runs]


def make_area_entries(areas: Areas) -> list[tuple[Artist, str]]:
    """Return a legend entry for each non-empty area, and one for unassigned sites."""
    rows = zip(
        get_category_colours(len(areas.labels)), format_area_labels(areas), areas.sizes, strict=True
    )
    entries: list[tuple[Artist, str]] = [(make_swatch(c), label) for c, label, size in rows if size]
    if unassigned_count := int((areas.assignment < 0).sum()):
        entries.append((make_swatch(NO_DATA), f"none ({format_count(unassigned_count, 'site')})"))
    return entries
