"""Classification of segments by sound class and sound type."""

import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import cache

import numpy as np
from linse.models import MODELS

from cldfdialect.model.arrays import Ints
from cldfdialect.model.transcription import BOUNDARY_SYMBOL, GAP_SYMBOL

UNKNOWN_CLASS = "0"

# Maps symbols missing from linse to the most similar symbols in it.
_SUBSTITUTIONS = str.maketrans(
    "ɝʚᵻᵿɼʓʠʢ" + "012345꜒꜓꜔꜕꜖" + "6789⁶⁷⁸⁹₆₇₈₉˪˫ꜛꜜ↑↓↗↘",
    "ɚɞɨʉrʒqʕ" + "⁰¹²³⁴⁵˥˦˧˨˩" + 20 * "⁰",
)


class SoundType(IntEnum):
    GAP = 0
    BOUNDARY = 1
    CONSONANT = 2
    VOWEL = 3
    TONE = 4
    UNKNOWN = 5


@cache
def sound_class(segment: str, model: str = "sca") -> str:
    """Return the class of `segment` in a linse `model`: `sca`, `dolgo`, `asjp`, `art` or `cv`.

    A segment missing from the model falls back to the class of its first two letters as an
    affricate, then to that of its first letter.
    """
    classes = MODELS[model].converter
    if segment in classes:
        return classes[segment]
    segment = segment.translate(_SUBSTITUTIONS)
    characters = unicodedata.normalize("NFD", segment)
    letters = [c for c in characters if unicodedata.category(c) not in ("Lm", "Mn", "Sk")]
    candidates = (segment, "\u0361".join(letters[:2]), segment[:2], *letters[:1], *characters)
    return next(
        (classes[candidate] for candidate in candidates if candidate in classes), UNKNOWN_CLASS
    )


def get_sound_type(segment: str) -> SoundType:
    """Return the `SoundType` of `segment`."""
    if segment == GAP_SYMBOL:
        return SoundType.GAP
    if segment == BOUNDARY_SYMBOL:
        return SoundType.BOUNDARY
    types = {"C": SoundType.CONSONANT, "V": SoundType.VOWEL, "T": SoundType.TONE}
    return types.get(sound_class(segment, "cv"), SoundType.UNKNOWN)


def get_sound_types(inventory: Sequence[str]) -> Ints:
    """Return the `SoundType` of each segment of `inventory`."""
    return np.array([get_sound_type(segment) for segment in inventory], np.int8)
