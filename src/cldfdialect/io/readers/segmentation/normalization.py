"""Normalization of equivalent spellings of a segment."""

import re
import unicodedata
from functools import lru_cache

TIE = "\u0361"
_LIGATURES = {
    "ʦ": "ts",
    "ʣ": "dz",
    "ʧ": "tʃ",
    "ʤ": "dʒ",
    "ʨ": "tɕ",
    "ʥ": "dʑ",
    "ꭧ": "ʈʂ",
    "ꭦ": "ɖʐ",
}
_INVISIBLE = "\u00ad\u034f\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"

#: Unambiguous substitutes for IPA characters, mapped to their canonical form.
IPA_EQUIVALENTS = {
    "ɡ": "g",
    "ǝ": "ə",
    ":": "ː",
    "꞉": "ː",
    "·": "ˑ",
    "’": "ʼ",
    "ˁ": "ˤ",
    "\u035c": TIE,
    **{ligature: TIE.join(letters) for ligature, letters in _LIGATURES.items()},
    **dict.fromkeys(_INVISIBLE, ""),
}
_IPA_TRANSLATION = str.maketrans(IPA_EQUIVALENTS)
# Unicode has these as single letters but does not compose them.
COMPOSED_LETTERS = {"ə˞": "ɚ", "ɜ˞": "ɝ", "l\u0334": "ɫ"}
_SUPERSCRIPT = re.compile(r"\{(.+)\}(.*)")


def normalize_characters(text: str) -> str:
    """Return `text` in NFC, with each character in `IPA_EQUIVALENTS` replaced."""
    return unicodedata.normalize("NFC", text.translate(_IPA_TRANSLATION))


def is_modifier(character: str) -> bool:
    """Return whether `character` is a diacritic or a modifier letter."""
    return unicodedata.category(character) in ("Mn", "Mc", "Me", "Lm", "Sk")


@lru_cache(maxsize=1 << 16)
def normalize_segment(segment: str) -> str:
    """Return the canonical form of a segment: NFC, no tie bar, diacritics first, length last.

    Parameters
    ----------
    segment : str
        One IPA segment.

    Returns
    -------
    str
        The spelling that inventories use.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> [cd.normalize_segment(segment) for segment in ("ʧ:", "t͡ʃː", "ɡ", "tːʰ")]
    ['tʃː', 'tʃː', 'g', 'tʰː']
    """
    if superscript := _SUPERSCRIPT.fullmatch(segment):
        return "{" + normalize_segment("".join(superscript.groups())) + "}"
    text = normalize_characters(segment).replace(TIE, "")
    end = len(text)
    while end > 1 and is_modifier(text[end - 1]):
        end -= 1
    text = text[:end] + "".join(sorted(text[end:], key=_get_modifier_sort_key))
    for parts, letter in COMPOSED_LETTERS.items():
        text = text.replace(parts, letter)
    return unicodedata.normalize("NFC", text)


def _get_modifier_sort_key(modifier: str) -> tuple[bool, bool]:
    return modifier in "ːˑ", not unicodedata.combining(modifier)
