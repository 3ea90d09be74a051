"""Unification of the notations for tone numbers."""

from dataclasses import replace

from cldfdialect.io.readers.segmentation.mapping import map_segments
from cldfdialect.model.provenance import emit_warnings
from cldfdialect.model.wordlist import Wordlist

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_NOTATIONS = {
    "superscript digits": _SUPERSCRIPTS,
    "digits": "0123456789",
    "subscript digits": "₀₁₂₃₄₅₆₇₈₉",
    "tone letters": "⁰˩˨˧˦˥",
}
_TO_SUPERSCRIPTS = str.maketrans(
    {
        character: superscript
        for characters in _NOTATIONS.values()
        for character, superscript in zip(characters, _SUPERSCRIPTS, strict=False)
    }
)
_TONE_CHARACTERS = "".join(_NOTATIONS.values()) + "⁻"


def unify_tones(wordlist: Wordlist) -> Wordlist:
    """Return `wordlist` with all tones in superscript digits if it mixes their notations."""
    tones = [segment for segment in wordlist.inventory if not segment.strip(_TONE_CHARACTERS)]
    characters = set("".join(tones))
    notations = [name for name, digits in _NOTATIONS.items() if characters & set(digits[1:])]
    if len(notations) < 2:
        return wordlist
    note = f"Tones are written as {' and as '.join(notations)}. All are read as superscript digits."
    return map_segments(
        replace(wordlist, provenance=emit_warnings(wordlist.provenance, note)),
        lambda segment: segment.translate(_TO_SUPERSCRIPTS) if segment in tones else segment,
    )
