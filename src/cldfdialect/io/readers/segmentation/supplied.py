"""Normalization of the segments that CLDF and LingPy files supply. They are never split."""

from collections.abc import Iterable
from functools import lru_cache

from cldfdialect.io.readers.segmentation.normalization import normalize_segment
from cldfdialect.io.readers.segmentation.prosody import build_transcription, normalize_stress_marks
from cldfdialect.io.readers.segmentation.symbols import classify_characters
from cldfdialect.model.transcription import BOUNDARY_SYMBOL, Transcription

_SEGMENT_TRANSLATION = str.maketrans("'", "ʼ", ".ˈˌ")


def parse_segments(tokens: Iterable[str]) -> Transcription:
    """Build a transcription from the pre-segmented `tokens` of a dataset.

    >>> parse_segments("+ ˈm ḙ/e t.s _ + a".split())
    Transcription(segments=('m', 'e', 'ts', '+', 'a'), stress=(0, 1, 0, 0, 0))
    """
    return build_transcription([part for token in tokens for part in _parse_token(token)])


@lru_cache(maxsize=1 << 16)
def _parse_token(token: str) -> tuple[str, ...]:
    sound = token.lstrip("ˈˌ'")
    marks = token[: len(token) - len(sound)]
    if len(sound) > 1:
        # In "a/b", a is the grapheme and b the sound, or a gap. A dot groups several such pairs.
        parts = [part.rpartition("/") for part in sound.split(".")]
        sound = "".join(right for _, slash, right in parts if not (slash and right in "-Ø∅"))
    if classify_characters(sound) == "+":
        return (BOUNDARY_SYMBOL,)
    marks += "".join(character for character in sound if character in "ˈˌ")
    sound = normalize_segment(sound.translate(_SEGMENT_TRANSLATION))
    return (normalize_stress_marks(marks), sound) if marks else (sound,)
