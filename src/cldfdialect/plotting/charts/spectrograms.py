"""Spectrograms of typical takes from both sides of a contrast, with its stretch marked."""

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from cldfdialect.analysis.contrast.model import Contrast, Example
from cldfdialect.audio.spectrogram import MAX_KILOHERTZ, compute_spectrogram
from cldfdialect.plotting.geometry.palette import get_category_colours
from cldfdialect.plotting.style import (
    StyledFigure,
    add_axes,
    add_heading,
    create_figure,
    truncate_label,
    use_style,
)

WIDTH, ROW_HEIGHT = 6.2, 1.15  # inches
COLUMN_WIDTH, PANEL_HEIGHT = 0.47, 0.78  # fractions of the width and of a row


@use_style()
def draw_spectrograms(contrast: Contrast, title: str, subtitle: str) -> StyledFigure:
    """Draw a column for each side: the profile in the time of its first take, then its takes."""
    sides = contrast.inside_examples, contrast.outside_examples
    row_count = 1 + max(map(len, sides))
    figure, parent = create_figure(WIDTH, ROW_HEIGHT * row_count)
    parent.set_axis_off()
    seconds = max(e.word_interval[1] - e.word_interval[0] for side in sides for e in side)
    labels = truncate_label(contrast.group, 45), "Compared sites"
    for column, (examples, colour) in enumerate(zip(sides, get_category_colours(2), strict=True)):
        left, height = column * (1 - COLUMN_WIDTH), PANEL_HEIGHT / row_count
        panels = [
            add_axes(parent, (left, 1 - (row + 1) / row_count, COLUMN_WIDTH, height))
            for row in range(1 + len(examples))
        ]
        times = examples[0].intervals.mean(axis=1) - examples[0].word_interval[0]
        panels[0].plot(times, contrast.profile, color=colour, lw=1.4)
        panels[0].set_ylim(0, 1.1 * contrast.r2 or 1)
        panels[0].yaxis.set_major_formatter(PercentFormatter(1, 0))
        panels[0].set_title(labels[column], loc="left", size=8.5, weight="bold", pad=4)
        for axes, example in zip(panels[1:], examples, strict=True):
            _draw_example(axes, example)
        for row, (axes, example) in enumerate(zip(panels, [examples[0], *examples], strict=True)):
            start, end = (time - example.word_interval[0] for time in example.stretch)
            axes.axvspan(start, end, color=colour, alpha=0.12, lw=0)
            axes.axvspan(start, end, fill=False, edgecolor=colour, lw=1.2)
            axes.set_xlim(0, seconds)
            axes.tick_params(labelbottom=row == len(examples), labelleft=column == 0)
            axes.set_ylabel("" if column else "kHz" if row else "R²")
        panels[-1].set_xlabel("Seconds from the start of the word")
    add_heading(parent, title, subtitle)
    return figure


def _draw_example(axes: Axes, example: Example) -> None:
    start, end = example.word_interval
    axes.imshow(
        compute_spectrogram(example.read_samples()),
        "Greys",
        aspect="auto",
        origin="lower",
        extent=(0, end - start, 0, MAX_KILOHERTZ),
    )
    axes.set_title(truncate_label(example.take.site), loc="left", size=7.5, pad=3)
