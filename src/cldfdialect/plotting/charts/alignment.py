"""The aligned forms of one concept, coloured by sound class."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.transforms import offset_copy

from cldfdialect.exceptions import DialectError, format_count
from cldfdialect.kernels.sounds import SoundType, get_sound_type, sound_class
from cldfdialect.model.transcription import GAP_SYMBOL
from cldfdialect.plotting.geometry.palette import get_colour_scheme
from cldfdialect.plotting.panel import TARGET_PANEL
from cldfdialect.plotting.style import (
    MUTED_COLOUR,
    SMALL_FONT_SIZE,
    StyledFigure,
    add_footnote,
    add_heading,
    add_legend,
    create_figure,
    make_swatch,
    truncate_label,
    use_style,
)

ROW_HEIGHT, MIN_COLUMN_WIDTH = 0.21, 0.26
MAX_ROW_COUNT, MAX_COLUMN_COUNT = 32, 80
# The label and colour of each Dolgopolsky class. All are paler than the area colours.
CLASS_STYLES = {
    "V": ("vowel", "#fdf0c2"),
    "P": ("labial obstruent", "#c9dcf5"),
    "T": ("dental obstruent", "#c6e6d0"),
    "S": ("sibilant", "#f7cfc4"),
    "K": ("velar obstruent or affricate", "#d9cdee"),
    "M": ("nasal", "#bfe8ea"),
    "N": ("nasal", "#bfe8ea"),
    "R": ("liquid", "#f3cfe3"),
    "W": ("glide or v", "#e1ebb5"),
    "J": ("glide or v", "#e1ebb5"),
    "H": ("laryngeal", "#dfcfbb"),
}
TONE_STYLE, OTHER_STYLE = ("tone", "#dde1e6"), ("other", "#f2f2f0")


class AlignedForm(NamedTuple):
    cognate_set: int
    cells: tuple[str, ...]
    sites: tuple[str, ...]


@use_style()
def draw_alignment(forms: Sequence[AlignedForm], title: str, subtitle: str) -> StyledFigure:
    """Draw `forms`, which are grouped by cognate set. Only the `MAX_ROW_COUNT` commonest are
    drawn.
    """
    commonest_indices = sorted(range(len(forms)), key=lambda row: -len(forms[row].sites))[
        :MAX_ROW_COUNT
    ]
    visible_forms = _drop_empty_columns([forms[row] for row in sorted(commonest_indices)])
    column_count = max(len(form.cells) for form in visible_forms)
    if column_count > MAX_COLUMN_COUNT:
        raise DialectError(
            f"The alignment has {column_count} columns; the limit is {MAX_COLUMN_COUNT}."
        )
    cognate_sets = list(dict.fromkeys(form.cognate_set for form in visible_forms))
    rows = [n + 0.6 * cognate_sets.index(form.cognate_set) for n, form in enumerate(visible_forms)]

    figure, axes = create_figure(1, 1)
    widths = [
        _measure_column_width(axes, [f.cells[n] for f in visible_forms if n < len(f.cells)])
        for n in range(column_count)
    ]
    if TARGET_PANEL.get() is None:
        figure.set_size_inches(sum(widths), ROW_HEIGHT * (rows[-1] + 1))
    axes.set(xlim=(0, sum(widths)), ylim=(rows[-1] + 1, 0))
    axes.set_axis_off()
    margin_transform = offset_copy(axes.get_yaxis_transform(), figure, x=6, units="points")
    is_greyscale = get_colour_scheme().is_greyscale  # Nine pale greys would be indistinguishable.
    used_styles, right = set(), 0.0
    for row, form in zip(rows, visible_forms, strict=True):
        left = 0.0
        for segment, width in zip(form.cells, widths, strict=False):
            if segment != GAP_SYMBOL:
                used_styles.add(class_style := _get_class_style(segment))
                colour = OTHER_STYLE[1] if is_greyscale else class_style[1]
                axes.add_patch(Rectangle((left, row), width, 1, fc=colour, ec="white", lw=1))
            text_style: dict[str, Any] = {"color": "#aaaaaa"} if segment == GAP_SYMBOL else {}
            axes.text(left + width / 2, row + 0.72, segment, ha="center", size=9, **text_style)
            left += width
        site_label = axes.text(
            1,
            row + 0.68,
            _format_sites(form.sites),
            transform=margin_transform,
            size=SMALL_FONT_SIZE,
            color=MUTED_COLOUR,
        )
        right = max(right, site_label.get_window_extent().x1)

    legend_styles = dict.fromkeys(
        class_style
        for class_style in (*CLASS_STYLES.values(), TONE_STYLE, OTHER_STYLE)
        if class_style in used_styles
    )
    entries: list[tuple[Artist, str]] = [
        (make_swatch(colour), name) for name, colour in legend_styles
    ]
    if not is_greyscale:
        add_legend(
            axes,
            "Sound class",
            entries,
            ((right - axes.bbox.x0 + 0.25 * figure.dpi) / axes.bbox.width, 1),
        )
    notes = ["Each block is a cognate set."] if len(cognate_sets) > 1 else []
    if len(forms) > len(visible_forms):
        notes.append(f"Not shown: {format_count(len(forms) - len(visible_forms), 'rarer form')}.")
    add_footnote(axes, notes, offset=6)
    add_heading(axes, title, subtitle)
    return figure


def _drop_empty_columns(forms: Sequence[AlignedForm]) -> list[AlignedForm]:
    """Return `forms` without the columns that contain only gaps within a cognate set."""
    filled_columns = {
        (f.cognate_set, n) for f in forms for n, s in enumerate(f.cells) if s != GAP_SYMBOL
    }
    return [
        f._replace(
            cells=tuple(s for n, s in enumerate(f.cells) if (f.cognate_set, n) in filled_columns)
        )
        for f in forms
    ]


def _measure_column_width(axes: Axes, segments: Sequence[str]) -> float:
    """Return the width in inches of a column that contains `segments`."""
    text = axes.text(0, 0, "\n".join(set(segments)), size=9)
    width = text.get_window_extent().width / axes.figure.dpi
    text.remove()
    return max(width + 0.1, MIN_COLUMN_WIDTH)


def _get_class_style(segment: str) -> tuple[str, str]:
    if get_sound_type(segment) == SoundType.TONE:
        return TONE_STYLE
    return CLASS_STYLES.get(sound_class(segment, "dolgo"), OTHER_STYLE)


def _format_sites(sites: Sequence[str]) -> str:
    if len(sites) > 2:
        return format_count(len(sites), "site")
    return ", ".join(truncate_label(site, 22) for site in sites)
