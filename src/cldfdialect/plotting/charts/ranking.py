"""Ranked scores, such as those of correspondences or shibboleths, with a panel per group."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from cldfdialect.plotting.geometry.palette import FOREGROUND
from cldfdialect.plotting.style import (
    MUTED_COLOUR,
    SMALL_FONT_SIZE,
    StyledFigure,
    add_heading,
    add_legend,
    create_figure,
    get_size_inches,
    truncate_label,
    use_style,
)

WIDTH, ROW_HEIGHT = 3.2, 0.165
MAX_ROW_COUNT = 400


class Entry(NamedTuple):
    label: str
    score: float
    remarks: Sequence[str] = ()
    low: float = np.nan
    high: float = np.nan
    unreliable: bool = False


class Panel(NamedTuple):
    heading: str
    colour: str
    entries: Sequence[Entry]


class Captions(NamedTuple):
    score: str
    remarks: Sequence[str] = ()
    interval: str = ""
    unreliable: str = ""


@use_style()
def draw_ranking(
    panels: Sequence[Panel], captions: Captions, title: str, subtitle: str
) -> StyledFigure:
    """Draw `panels` stacked vertically on a common score axis."""
    max_entry_count = max(3, MAX_ROW_COUNT // len(panels))
    panels = [panel._replace(entries=panel.entries[:max_entry_count]) for panel in panels]
    spans = [max(len(panel.entries), 1) + (1.6 if panel.heading else 0) for panel in panels]
    figure, axes = create_figure(WIDTH, ROW_HEIGHT * (sum(spans) + 0.4))
    axes.set_ylim(sum(spans) - 0.3, -0.7)
    axes.set_xlabel(captions.score)
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0, labelsize=8)
    axes.grid(axis="x")

    rows: list[float] = []
    handles: dict[str, Artist] = {}
    for panel, end in zip(panels, np.cumsum(spans), strict=True):
        first_row = end - max(len(panel.entries), 1)
        handles |= _draw_panel(axes, panel, first_row, captions)
        rows += (first_row + np.arange(len(panel.entries))).tolist()
    entries = [entry for panel in panels for entry in panel.entries]
    axes.set_yticks(rows, [truncate_label(entry.label, 36) for entry in entries])
    axes.set_xlim(min(0, np.nanmin([0, *(e.low for e in entries), *(e.score for e in entries)])))

    if entries:
        _add_remarks(
            axes, [rows[0] - 0.9, *rows], [captions.remarks, *(e.remarks for e in entries)]
        )
    if handles:
        legend_corner = (0, -0.45 / get_size_inches(axes)[1])
        add_legend(axes, "", [(handle, name) for name, handle in handles.items()], legend_corner)
    add_heading(axes, title, subtitle, offset=6 if panels[0].heading else 12)
    return figure


def _add_remarks(axes: Axes, rows: Sequence[float], cells: Sequence[Sequence[str]]) -> None:
    """Draw `cells` as a table to the right of `axes`. The first row is the header."""
    left = 1.04
    for heading, *column in zip(*cells, strict=True):
        style: dict[str, Any] = {
            "transform": axes.get_yaxis_transform(),
            "size": SMALL_FONT_SIZE,
            "color": MUTED_COLOUR,
            "va": "center",
        }
        texts = [axes.text(left, rows[0], heading, weight="bold", **style)]
        texts += [
            axes.text(left, y, truncate_label(cell), **style)
            for y, cell in zip(rows[1:], column, strict=True)
        ]
        width = max(text.get_window_extent().width for text in texts) / axes.bbox.width
        if all(cell.rstrip("%").replace(",", "").isdigit() for cell in column):
            for text in texts:
                text.set(x=left + width, ha="right")
        left += width + 0.035


def _draw_panel(
    axes: Axes, panel: Panel, first_row: float, captions: Captions
) -> dict[str, Artist]:
    """Draw the entries of `panel` from `first_row` down, and return legend handles by label."""
    row_transform, handles = axes.get_yaxis_transform(), {}
    background = {"facecolor": "white", "linewidth": 0, "pad": 1}
    axes.text(
        0,
        first_row - 0.85,
        truncate_label(panel.heading, 50),
        transform=row_transform,
        weight="bold",
        bbox=background,
    )
    if not panel.entries:
        axes.text(
            0.02,
            first_row,
            "nothing found",
            transform=row_transform,
            va="center",
            color=MUTED_COLOUR,
        )
    for row, entry in enumerate(panel.entries):
        y = first_row + row
        if np.isnan(entry.low):
            axes.plot([0, entry.score], [y, y], color=panel.colour, lw=1.2, solid_capstyle="butt")
        else:
            interval = axes.plot(
                [entry.low, entry.high], [y, y], "|-", color=FOREGROUND, lw=0.7, ms=3.5
            )
            handles[captions.interval] = interval[0]
        face_colour = "white" if entry.unreliable else panel.colour
        dot = axes.plot(entry.score, y, "o", ms=5.5, mfc=face_colour, mec=FOREGROUND, mew=0.5)
        if entry.unreliable:
            handles[captions.unreliable] = dot[0]
    return dict(handles)
