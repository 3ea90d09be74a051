"""The reflex table as a figure: one row per sound and one column per site."""

from itertools import groupby

import numpy as np
from matplotlib.colors import ListedColormap

from cldfdialect.analysis.rules.model import MERGER, SPLIT, Reflex
from cldfdialect.analysis.rules.reflex_grid import ReflexGrid, format_reflex
from cldfdialect.model.arrays import Ints
from cldfdialect.plotting.geometry import palette
from cldfdialect.plotting.style import (
    SMALL_FONT_SIZE,
    StyledFigure,
    add_heading,
    add_legend,
    create_figure,
    make_swatch,
    truncate_label,
    use_style,
)

MAX_LABELLED_SITE_COUNT = 60
MAX_WIDTH, CELL_WIDTH, CELL_HEIGHT, CHARACTER_WIDTH = 9.0, 0.5, 0.14, 0.05
"""In inches."""

# Superscript tones are illegible at the size of a cell.
_TONE_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_STATES = ("unchanged", "changed", MERGER, SPLIT, f"{MERGER} and {SPLIT}", "no form")
_COLOURS = ("#ffffff", "#fbeaa5", "#f3b08c", "#a9d3ea", "#c9b3dd", palette.NO_DATA)
_GREYS = ("#ffffff", "#e4e4e4", "#c0c0c0", "#9c9c9c", "#787878", "#404040")


@use_style()
def draw_reflexes(grid: ReflexGrid, order: Ints, title: str, subtitle: str) -> StyledFigure:
    """Draw `grid` with its sites in `order`. If cells are narrow, equal ones share a label."""
    site_count, row_count = len(order), len(grid.labels)
    width = float(np.clip(CELL_WIDTH * site_count, 1.5, MAX_WIDTH))
    figure, axes = create_figure(width, max(CELL_HEIGHT * row_count, 1))
    colours = _GREYS if palette.get_colour_scheme().is_greyscale else _COLOURS
    states = np.array(
        [
            [_get_state(sound, row[site]) for site in order]
            for sound, row in zip(grid.sounds, grid.cells, strict=True)
        ]
    )
    axes.pcolormesh(states, cmap=ListedColormap(colours), vmin=-0.5, vmax=len(colours) - 0.5)
    for row_index, row in enumerate(grid.cells):
        texts = [", ".join(map(format_reflex, row[site])).translate(_TONE_DIGITS) for site in order]
        runs = [(text, 1) for text in texts]
        if site_count * CELL_WIDTH > MAX_WIDTH:
            runs = [(text, len(list(run))) for text, run in groupby(texts)]
        start = 0
        for text, length in runs:
            if text and length * width / site_count >= CHARACTER_WIDTH * len(text):
                position = start + length / 2, row_index + 0.5
                axes.text(*position, text, ha="center", va="center", size=SMALL_FONT_SIZE)
                edges = [start, start + length]
                axes.vlines(edges, row_index, row_index + 1, colors=palette.COAST, linewidth=0.3)
            start += length
    axes.hlines(range(row_count + 1), 0, site_count, colors=palette.COAST, linewidth=0.3)
    axes.set(xlim=(0, site_count), ylim=(row_count, 0), xticks=[])
    labels = [truncate_label(label.translate(_TONE_DIGITS), 28) for label in grid.labels]
    axes.set_yticks(np.arange(row_count) + 0.5, labels, size=SMALL_FONT_SIZE)
    if site_count <= MAX_LABELLED_SITE_COUNT:
        names = [truncate_label(grid.sites[site], 24) for site in order]
        axes.set_xticks(np.arange(site_count) + 0.5, names, size=SMALL_FONT_SIZE, rotation=90)
    else:
        axes.set_xlabel(f"{site_count:,} sites; those with similar reflexes are adjacent")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    entries = [(make_swatch(colours[state]), _STATES[state]) for state in np.unique(states)]
    add_legend(axes, "Reflex", entries, (1 + 0.1 / width, 1))
    add_heading(axes, title, subtitle)
    return figure


def _get_state(sound: str, reflexes: list[Reflex]) -> int:
    """Return the index in `_STATES`. A cell that only retains `sound` is unchanged."""
    if not reflexes:
        return _STATES.index("no form")
    if all(reflex.reflex == sound for reflex in reflexes):
        return _STATES.index("unchanged")
    changes = {name for r in reflexes if r.reflex != sound for name in r.changes}
    return _STATES.index(" and ".join(sorted(changes)) or "changed")
