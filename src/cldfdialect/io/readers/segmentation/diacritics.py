"""Conversion of narrow transcriptions to broad ones."""

import re
import unicodedata

from cldfdialect.io.readers.segmentation.normalization import normalize_segment
from cldfdialect.io.readers.segmentation.symbols import classify_characters

_TONE_ACCENTS = "\u030b\u0301\u0304\u0300\u030f\u030c\u0302\u1dc4\u1dc5\u1dc6\u1dc7\u1dc8\u1dc9"
# The rhotic hook represents an r. The cedilla of ç and the tilde of ñ are parts of their letters.
_RETAINED = re.compile(f"(c\u0327|n\u0303|[˞{_TONE_ACCENTS}])")


def strip_segment(segment: str) -> str:
    """Return the letters, tones and rhotic hook of `segment`, or `segment` if it has none.

    >>> [strip_segment(segment) for segment in ("tʰː", "ⁿd", "{ɪ˗˄}", "ɚˑ", "ã́", "ç", "˥˩")]
    ['t', 'd', 'ɪ', 'ɚ', 'á', 'ç', '˥˩']
    """
    parts = _RETAINED.split(unicodedata.normalize("NFD", segment))
    parts[::2] = [
        "".join(character for character in part if classify_characters(character) not in "mnhyw{}")
        for part in parts[::2]
    ]
    return normalize_segment("".join(parts)) or segment
