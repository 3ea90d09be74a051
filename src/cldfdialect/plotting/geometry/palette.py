"""The colours of all maps, figures and the report, as `#rrggbb`."""

import colorsys
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from cldfdialect.exceptions import DialectError
from cldfdialect.model.arrays import Floats, Ints

FOREGROUND = "#222222"
SEA = "#f2f7fb"
LAND = "#eceae4"
COAST = "#a9a9a4"
NO_DATA = "#cfcfcc"
OTHER = "#9c9c9c"  # for rare variants

# Pairwise distinguishable under simulated protanopia, deuteranopia and tritanopia.
CATEGORIES = (
    "#5b8fd9",
    "#eda63f",
    "#4e9a62",
    "#86284f",
    "#a5dbf0",
    "#f5ec8a",
    "#463c96",
    "#c4501d",
    "#b487a5",
    "#693c1e",
    "#f0c396",
    "#964b96",
)
# Lightness decreases monotonically in both scales, so they are legible in greyscale.
RATES = ("#fff6d5", "#fdd27f", "#f39345", "#d34a3a", "#8f1f4b", "#43123f")
DISTANCES = ("#f7fbd5", "#bfe5b4", "#6cc3bb", "#3393bd", "#2558a0", "#16245f")
CHANNELS = (("#fff5f0", "#b2182b"), ("#f4faf1", "#14712f"), ("#f5f9ff", "#1c4ea1"))
GREY_SCALE = ("#fbfbfb", "#1e1e1e")
# In greyscale, category n has grey level n % 4 and hatch n // 4.
GREY_LEVELS = (0xB4, 0xF4, 0x7C, 0x48)
HATCHES = ("", "....", "----", "||||", "+++", "oo", "**", "xx")
SPECIAL_HATCHES = {NO_DATA: "\\" * 5, OTHER: "/" * 5}


@dataclass(frozen=True)
class ColourScheme:
    """The user's replacements for the default colours."""

    categories: tuple[str, ...] | None = None
    scale: tuple[str, ...] | None = None
    is_greyscale: bool = False
    used_options: set[str] = field(default_factory=set)
    """Which of the options `colours` and `cmap` a figure has read."""

    @property
    def has_single_scale(self) -> bool:
        """Whether all continuous values use one scale, which rules out mixtures of colours."""
        return self.is_greyscale or self.scale is not None


COLOUR_SCHEME: ContextVar[ColourScheme] = ContextVar("colour_scheme")


def get_colour_scheme() -> ColourScheme:
    """Return the scheme of the figure that is being built or drawn."""
    return COLOUR_SCHEME.get(ColourScheme())


def get_scale_stops(default: Sequence[str]) -> Sequence[str]:
    """Return the stops of a continuous scale: `default`, unless the scheme replaces it."""
    scheme = get_colour_scheme()
    scheme.used_options.add("cmap")
    if not scheme.is_greyscale:
        return scheme.scale or default
    first, last = compute_luminance(_parse_colours([default[0], default[-1]]))
    # Keep the direction of `default`, and keep lines visible if it avoids white.
    stops = GREY_SCALE if max(first, last) > 0.8 else ("#c4c4c4", GREY_SCALE[1])
    return stops if first >= last else stops[::-1]


def get_hatch(colour: str) -> str:
    """Return the hatch that distinguishes the category `colour` in greyscale, or ""."""
    if not get_colour_scheme().is_greyscale:
        return ""
    if colour in SPECIAL_HATCHES:
        return SPECIAL_HATCHES[colour]
    greys = _get_category_greys(len(GREY_LEVELS) * len(HATCHES))
    return HATCHES[greys.index(colour) // len(GREY_LEVELS)] if colour in greys else ""


def _get_category_greys(count: int) -> list[str]:
    """Return greys that differ slightly for each hatch, so that a grey identifies its category."""
    indices = (divmod(index, len(GREY_LEVELS)) for index in range(count))
    return [
        "#" + 3 * f"{GREY_LEVELS[level] + hatch % len(HATCHES):02x}" for hatch, level in indices
    ]


def get_category_colours(count: int) -> list[str]:
    """Return `count` colours for areas or variants. The nth colour does not depend on `count`."""
    scheme = get_colour_scheme()
    scheme.used_options.add("colours")
    if scheme.is_greyscale:
        return _get_category_greys(count)
    if scheme.categories is not None:
        if len(scheme.categories) < count:
            raise DialectError(
                f"This figure requires {count} colours, but `colours` has {len(scheme.categories)}."
            )
        return list(scheme.categories[:count])
    # More than 12 colours are not distinguishable for every reader, so maps also label areas.
    extra_colours = [
        colorsys.hls_to_rgb(n * 0.381966 % 1, (0.4, 0.78, 0.58)[n % 3], 0.5)
        for n in range(count - len(CATEGORIES))
    ]
    return [*CATEGORIES[:count], *_format_colours(np.array(extra_colours))]


def get_area_colours(assignment: Ints, area_count: int) -> list[str]:
    """Return the area colour of each site, or `NO_DATA` where `assignment` is -1."""
    colours = [*get_category_colours(area_count), NO_DATA]
    return [colours[area] for area in assignment]


def compute_limits(values: ArrayLike, trim: float = 0) -> tuple[float, float]:
    """Return the limits of a colour scale, excluding the fraction `trim` of `values` at each
    end.
    """
    valid_values = np.asarray(values, dtype=float)
    valid_values = valid_values[~np.isnan(valid_values)]
    if not valid_values.size:
        return 0.0, 1.0
    low = np.quantile(valid_values, trim, method="lower")
    high = np.quantile(valid_values, 1 - trim, method="higher")
    if low == high:
        low, high = valid_values.min(), valid_values.max()
    padding = 0 if high > low else abs(high) / 10 or 1
    return float(low - padding if low else low), float(high + padding)


def interpolate_colours(fractions: ArrayLike, stops: Sequence[str]) -> list[str]:
    """Return the colour at each of `fractions` (0 to 1) along the evenly spaced `stops`."""
    values = np.asarray(fractions, dtype=float)
    positions = np.linspace(0, 1, len(stops))
    channels = [
        np.interp(np.nan_to_num(values), positions, channel) for channel in _parse_colours(stops).T
    ]
    colours = _format_colours(np.column_stack(channels))
    return [NO_DATA if np.isnan(x) else colour for x, colour in zip(values, colours, strict=True)]


def compute_mds_channels(coordinates: Floats) -> Floats:
    """Rescale the first three dimensions to [0, 1]; a constant or absent dimension becomes 0.5.

    The outermost 2% at each end are clipped, so that one outlier does not compress the colour
    range of the other sites.
    """
    channels = np.full((len(coordinates), 3), 0.5)
    leading = coordinates[:, :3]
    spans = np.ptp(leading, axis=0)
    for dimension in np.flatnonzero(spans > 1e-6 * spans.max(initial=0)):
        channels[:, dimension] = np.interp(
            leading[:, dimension], compute_limits(leading[:, dimension], 0.02), (0, 1)
        )
    return channels


def compute_mds_colours(coordinates: Floats) -> list[str]:
    """Return a colour for each site, with its first three dimensions as red, green and blue."""
    # Avoid white, which looks like missing data, and saturated colours, which print badly.
    return _format_colours(0.15 + 0.73 * compute_mds_channels(coordinates))


def choose_text_colour(background: str) -> str:
    """Return `FOREGROUND` or white, whichever has more contrast on `background`."""
    return FOREGROUND if compute_luminance(_parse_colours([background]))[0] > 0.21 else "#ffffff"


def compute_luminance(rgb_rows: Floats) -> Floats:
    """Return the relative luminance of each row of red, green and blue in [0, 1]."""
    return rgb_rows**2.2 @ np.array([0.2126, 0.7152, 0.0722])


def _parse_colours(colours: Sequence[str]) -> Floats:
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255


def _format_colours(rows: Floats) -> list[str]:
    return ["#" + row.tobytes().hex() for row in np.round(rows * 255).astype(np.uint8)]
