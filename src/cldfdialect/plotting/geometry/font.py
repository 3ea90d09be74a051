"""The font of figures and the report: DejaVu Sans, which covers the IPA and ships with
matplotlib.
"""

import base64
import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import distribution

from fontTools import subset
from fontTools.ttLib import TTFont

FONT_FAMILY = "DejaVu Sans"


@contextmanager
def suppress_fonttools_logging() -> Iterator[None]:
    """Suppress the INFO record that fontTools logs per table, which cldfbench would print."""
    logger = logging.getLogger("fontTools")
    level = logger.level
    logger.setLevel(logging.WARNING)
    try:
        yield
    finally:
        logger.setLevel(level)


@suppress_fonttools_logging()
def build_font_face(text: str, *, bold: bool = False) -> str:
    """Return a CSS @font-face rule that embeds the glyphs of `text`."""
    file_name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    path = distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/{file_name}")
    options = subset.Options(hinting=False, name_IDs=["*"])  # keep the licence records
    options.drop_tables += ["FFTM", "MATH"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=text)
    woff = io.BytesIO()
    with TTFont(str(path), recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.flavor = "woff"
        font.save(woff)
    source = f"url(data:font/woff;base64,{base64.b64encode(woff.getvalue()).decode()})"
    return (
        f"@font-face{{font-family:'{FONT_FAMILY}';font-weight:{700 if bold else 400};src:{source}}}"
    )
