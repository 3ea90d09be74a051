"""Conversion of the options `colours`, `cmap` and `style` to a colour scheme, and to grey."""

from collections.abc import Iterable
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import Collection
from matplotlib.colors import Colormap, ListedColormap, to_hex, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text

from cldfdialect.exceptions import DialectError, format_suggestion
from cldfdialect.plotting.geometry.palette import ColourScheme, compute_luminance
from cldfdialect.plotting.options import MapOptions

STOP_COUNT = 256
MAX_LISTED_COLOUR_COUNT = 20  # Longer lists, such as viridis, are continuous scales.
COLOUR_PROPERTIES: dict[type[Artist], tuple[str, ...]] = {
    Line2D: ("color", "markerfacecolor", "markeredgecolor"),
    Patch: ("facecolor", "edgecolor"),
    Collection: ("facecolor", "edgecolor"),
    Text: ("color",),
}


def parse_colour_scheme(options: MapOptions) -> ColourScheme:
    """Return the colour scheme that `options` select."""
    is_greyscale = options.style == "greyscale"
    if is_greyscale and (options.colours is not None or options.cmap is not None):
        raise DialectError("`style='greyscale'` cannot be combined with `colours` or `cmap`.")
    return ColourScheme(
        None if options.colours is None else _parse_categories(options.colours),
        None if options.cmap is None else _parse_scale(options.cmap),
        is_greyscale,
    )


def convert_to_greyscale(artists: Iterable[Artist]) -> None:
    """Replace each fixed colour of `artists` by the grey of the same luminance."""
    for artist in artists:
        if isinstance(artist, Collection) and artist.get_array() is not None:
            continue  # Its colours come from the scheme's scale.
        names = next((n for cls, n in COLOUR_PROPERTIES.items() if isinstance(artist, cls)), ())
        for name in names:
            rgba = to_rgba_array(getattr(artist, f"get_{name}")()).copy()
            if np.ptp(rgba[:, :3], axis=1).any():
                rgba[:, :3] = compute_luminance(rgba[:, :3])[:, None] ** (1 / 2.2)
                artist.set(**{name: rgba if isinstance(artist, Collection) else tuple(rgba[0])})


def _parse_categories(spec: Any) -> tuple[str, ...]:
    if isinstance(spec, str) and spec in matplotlib.colormaps and spec not in ("gray", "grey"):
        spec = matplotlib.colormaps[spec]
    if isinstance(spec, Colormap):
        if not isinstance(spec, ListedColormap) or spec.N > MAX_LISTED_COLOUR_COUNT:
            raise DialectError(
                f"{spec.name!r} in `colours` is a continuous colour map. Pass it in `cmap`, or "
                "use a qualitative one such as Set2."
            )
        spec = spec(np.arange(spec.N))
    return _parse_colour_list(spec, "colours")


def _parse_scale(spec: Any) -> tuple[str, ...]:
    if isinstance(spec, str) and "," not in spec:
        if spec not in matplotlib.colormaps:
            raise DialectError(
                f"`cmap={spec!r}` is not a matplotlib colour map."
                f"{format_suggestion(spec, list(matplotlib.colormaps))}"
            )
        spec = matplotlib.colormaps[spec]
    if isinstance(spec, Colormap):
        spec = spec(np.linspace(0, 1, STOP_COUNT))
    stops = _parse_colour_list(spec, "cmap")
    if len(stops) < 2:
        raise DialectError("`cmap` requires at least two colours.")
    return stops


def _parse_colour_list(spec: Any, parameter: str) -> tuple[str, ...]:
    """Return the colours of a sequence or a comma-separated string as `#rrggbb`."""
    if isinstance(spec, str):
        spec = [name.strip() for name in spec.split(",")]
    if not isinstance(spec, list | tuple | np.ndarray):
        raise DialectError(f"`{parameter}` must be a list of colours, not {type(spec).__name__}.")
    colours = []
    for colour in spec:
        try:
            colours.append(to_hex(colour))
        except ValueError:
            raise DialectError(
                f"{colour!r} in `{parameter}` is not a colour, such as navy or #1b9e77."
            ) from None
    return tuple(colours)
