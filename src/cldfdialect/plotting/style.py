"""The style of all figures, independent of the user's matplotlib settings."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, cast

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.legend import Legend
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from cldfdialect._utils.log import log
from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.io.writers.text import replace_control_characters
from cldfdialect.plotting.fallback_fonts import find_fallback_families
from cldfdialect.plotting.geometry.font import (
    FONT_FAMILY,
    build_font_face,
    suppress_fonttools_logging,
)
from cldfdialect.plotting.geometry.palette import FOREGROUND, choose_text_colour, get_hatch
from cldfdialect.plotting.panel import TARGET_PANEL

# Options of `savefig`. Dates are omitted to make the output reproducible.
IMAGE_FORMATS: dict[str, dict[str, Any]] = {
    "png": {},
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
    "tiff": {"pil_kwargs": {"compression": "tiff_lzw"}},
}
MAX_PIXEL_COUNT = 200_000_000
PANEL_GAP = 0.15  # as a fraction of the distance between the tops of stacked axes
MUTED_COLOUR = "#666666"
GRID_COLOUR = "#dddddd"
SMALL_FONT_SIZE = 6.5  # points; journals require at least 6

# STIX ships with matplotlib and covers rare phonetic letters. The others are used if installed.
_FALLBACK_FONTS = (
    "STIXGeneral",
    "Noto Sans",
    "Noto Sans CJK JP",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "WenQuanYi Zen Hei",
)
_INSTALLED_FONTS = set(fontManager.get_font_names())
_RC_PARAMS: dict[str, Any] = {
    "font.family": [FONT_FAMILY, *(name for name in _FALLBACK_FONTS if name in _INSTALLED_FONTS)],
    "font.size": 8,
    "text.parse_math": False,  # `$` separates words in some atlases
    "text.color": FOREGROUND,
    "text.hinting": "none",  # makes text widths the same in every output format
    "axes.edgecolor": MUTED_COLOUR,
    "axes.labelcolor": FOREGROUND,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": GRID_COLOUR,
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "hatch.linewidth": 0.5,
    "figure.dpi": 144,
    "savefig.dpi": 300,
    "savefig.bbox": "tight",
    "savefig.pad_inches": 0.06,
    "svg.fonttype": "none",
    "svg.hashsalt": "cldfdialect",
    "pdf.fonttype": 42,
    **{
        f"{axis}tick.{key}": value
        for axis in "xy"
        for key, value in {
            "color": MUTED_COLOUR,
            "labelcolor": FOREGROUND,
            "labelsize": 7,
            "major.size": 2.5,
            "major.width": 0.6,
        }.items()
    },
}


@contextmanager
def use_style() -> Iterator[None]:
    """Apply the project's matplotlib settings, as a context manager or a decorator."""
    with matplotlib.style.context(["default", _RC_PARAMS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # `render` logs one warning
        yield


class StyledFigure(Figure):
    """A matplotlib figure that applies the project's style when saved, and displays in a
    notebook.
    """

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with use_style(), suppress_fonttools_logging():
            self._add_fallback_fonts()
            super().savefig(*args, **kwargs)

    def _add_fallback_fonts(self) -> list[str]:
        """Add installed fonts for the labels' missing glyphs; return the characters without any."""
        labels = self.findobj(Text)
        text = "".join(label.get_text() for label in labels)
        families, missing_characters = find_fallback_families(_find_missing_glyphs(text))
        for label in labels if families else ():
            label.set_fontfamily(list(dict.fromkeys([*label.get_fontfamily(), *families])))
        return missing_characters

    def render(self, file_format: str, dpi: float = 300) -> bytes:
        """Return the figure as the bytes of a file in `file_format`."""
        is_raster = file_format not in ("svg", "pdf")
        if is_raster and self.get_size_inches().prod() * dpi**2 > MAX_PIXEL_COUNT:
            raise DialectError(
                f"At `dpi={dpi}` the figure exceeds {MAX_PIXEL_COUNT:,} pixels. "
                "Use a lower value, or write a PDF."
            )
        buffer = io.BytesIO()
        self.savefig(buffer, format=file_format, dpi=dpi, **IMAGE_FORMATS[file_format])
        text = "".join(label.get_text() for label in self.findobj(Text))
        if file_format != "svg":
            if missing_characters := self._add_fallback_fonts():
                log.warning(
                    f"No font has {format_list(missing_characters)}. "
                    "Install one, or write an SVG, which uses the reader's fonts."
                )
            return buffer.getvalue()
        fonts = build_font_face(text) + build_font_face(text, bold=True)
        return buffer.getvalue().replace(b"</style>", f"{fonts}</style>".encode(), 1)

    def _repr_png_(self) -> bytes:
        return self.render("png", dpi=110)


def _find_missing_glyphs(text: str) -> list[str]:
    """Return the printable characters of `text` that none of the configured fonts contains."""
    fonts = [
        get_font(findfont(FontProperties(family=[name]))) for name in _RC_PARAMS["font.family"]
    ]
    characters = sorted(character for character in set(text) if character.isprintable())
    return [c for c in characters if not any(font.get_char_index(ord(c)) for font in fonts)]


def create_figure(width: float, height: float) -> tuple[StyledFigure, Axes]:
    """Return a figure of `width` by `height` inches, and axes that fill it.

    Artists outside the axes enlarge the bounding box when the figure is saved. Within
    `draw_into_axes`, return the user's figure and axes instead, whatever their size. So position
    everything relative to the axes, with `add_axes`, `add_legend` and `get_size_inches`.
    """
    if (panel := TARGET_PANEL.get()) is not None:
        _apply_style(panel.axes)
        return cast(StyledFigure, panel.axes.get_figure(root=True)), panel.axes
    figure = StyledFigure(figsize=(width, height))
    return figure, figure.add_axes((0, 0, 1, 1))


def create_panels(width: float, height: float, count: int) -> tuple[StyledFigure, list[Axes]]:
    """Return a figure with `count` stacked axes of `width` by `height` inches that share x."""
    figure, parent = create_figure(width, height * count)
    pitch = 1 / (count - PANEL_GAP)
    panels = [
        add_axes(parent, (0, row * pitch, 1, (1 - PANEL_GAP) * pitch)) for row in range(count)[::-1]
    ]
    for axes in panels[:-1]:
        axes.sharex(panels[-1])
        axes.tick_params(labelbottom=False)
    if TARGET_PANEL.get() is None:
        parent.remove()
    else:
        parent.set_axis_off()
    return figure, panels


def _apply_style(axes: Axes) -> None:
    """Apply the current settings to `axes`, which were created with the user's settings."""
    settings = matplotlib.rcParams
    axes.grid(False)
    axes.set(facecolor=settings["axes.facecolor"], axisbelow=True)
    axes.spines[:].set(color=MUTED_COLOUR, linewidth=settings["axes.linewidth"])
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(
        color=MUTED_COLOUR,
        labelsize=settings["xtick.labelsize"],
        labelfontfamily=settings["font.family"],
        length=settings["xtick.major.size"],
        width=settings["xtick.major.width"],
        grid_color=GRID_COLOUR,
        grid_linewidth=settings["grid.linewidth"],
    )
    for axis in (axes.xaxis, axes.yaxis):
        axis.label.set(size=settings["font.size"], family=settings["font.family"], parse_math=False)


def get_size_inches(axes: Axes) -> tuple[float, float]:
    """Return the width and the height of `axes`."""
    return axes.bbox.width / axes.figure.dpi, axes.bbox.height / axes.figure.dpi


def add_axes(parent: Axes, bounds: tuple[float, float, float, float]) -> Axes:
    """Add axes at `bounds` (left, bottom, width, height), in the axes coordinates of `parent`."""
    if TARGET_PANEL.get() is None:
        return parent.figure.add_axes(bounds)
    return parent.inset_axes(bounds)


def _wrap_text(text: str, font_size: float, default_length: int) -> str:
    """Wrap `text` to the width of the user's panel, or else to `default_length` characters."""
    panel = TARGET_PANEL.get()
    length = default_length if panel is None else int(panel.text_width * 126 / font_size)
    return textwrap.fill(replace_control_characters(text), max(length, 20))


def add_heading(axes: Axes, title: str, subtitle: str = "", offset: float = 6) -> None:
    """Add `title` and, below it, `subtitle`, starting `offset` points above `axes`."""
    coordinate_systems: dict[str, Any] = {
        "xycoords": "axes fraction",
        "textcoords": "offset points",
    }
    if subtitle:
        subtitle = _wrap_text(subtitle, 7.5, 108)
        axes.annotate(
            subtitle,
            (0, 1),
            (0, offset),
            va="bottom",
            color=MUTED_COLOUR,
            size=7.5,
            **coordinate_systems,
        )
        offset += 2 + 9.5 * len(subtitle.splitlines())
    title = _wrap_text(title, 11.5, 70)  # bold is wider than its size of 10
    axes.annotate(
        title, (0, 1), (0, offset), va="bottom", weight="bold", size=10, **coordinate_systems
    )


def add_footnote(axes: Axes, notes: list[str], offset: float) -> None:
    """Add `notes` in a small font, `offset` points below `axes`."""
    line_width = int((axes.bbox.width / axes.figure.dpi + 1) * 22)
    axes.annotate(
        "\n".join(_wrap_text(note, 6, line_width) for note in notes),
        (0, 0),
        (0, -offset),
        xycoords="axes fraction",
        textcoords="offset points",
        va="top",
        color=MUTED_COLOUR,
        size=6,
    )


def add_legend(
    axes: Axes, title: str, entries: Sequence[tuple[Artist, str]], corner: tuple[float, float]
) -> Legend:
    """Add a legend with its top left corner at `corner`, in axes coordinates that may exceed 1."""
    make_legend = partial(Legend, axes) if TARGET_PANEL.get() else axes.figure.legend
    legend = make_legend(
        [handle for handle, _ in entries],
        [label for _, label in entries],
        title=title or None,
        title_fontproperties={"weight": "bold", "size": 7.5},
        alignment="left",
        loc="upper left",
        bbox_to_anchor=corner,
        bbox_transform=axes.transAxes,
        ncols=1 + len(entries) // 32,
        borderpad=0,
        borderaxespad=0,
        handlelength=1.5,
        handleheight=1.1,
        handletextpad=0.6,
        labelspacing=0.4,
    )
    if TARGET_PANEL.get():
        axes.add_artist(legend).set_clip_on(False)
    return legend


def get_fill_style(colour: str) -> dict[str, Any]:
    """Return the patch properties of a category with `colour`, including its hatch in greyscale."""
    hatch = get_hatch(colour) or None
    return {"facecolor": colour, "hatch": hatch, "hatchcolor": choose_text_colour(colour)}


def make_swatch(colour: str) -> Patch:
    return Patch(**get_fill_style(colour), edgecolor="#555555", linewidth=0.3)


def add_colour_bar(
    axes: Axes, stops: Sequence[str], limits: tuple[float, float], **style: Any
) -> None:
    """Draw a colour bar from `limits[0]` to `limits[1]` into `axes`."""
    scale = ScalarMappable(Normalize(*limits), LinearSegmentedColormap.from_list("", stops))
    ticks = MaxNLocator(7, steps=[1, 2, 5, 10], min_n_ticks=3)
    axes.figure.colorbar(scale, cax=axes, ticks=ticks, **style).outline.set_linewidth(0.4)


def truncate_label(text: str, max_length: int = 32) -> str:
    """Return `text` as one line of at most `max_length` characters, all valid in SVG."""
    text = replace_control_characters(" ".join(text.split()))
    return text if len(text) <= max_length else text[: max_length - 1] + "…"
