"""CLTS names of segments, such as "long nasalized unrounded open front vowel"."""

import unicodedata
from collections.abc import Sequence

# Maps obsolete letters, and the shift signs of American atlases, to current IPA.
_TO_CURRENT_IPA = str.maketrans(
    {"ɷ": "ʊ", "ɩ": "ɪ", "ɼ": "r̝", "ʚ": "ɞ", "ß": "β", "Φ": "ɸ", "Ɣ": "ɣ"}
    | {"˄": "\u031d", "˅": "\u031e", "˂": "\u031f", "˃": "\u0320", "˗": "\u0308"}
    | {"\u0331": "\u0320", "\u030d": "\u0329", "\u030a": "\u0325", "\u0311": "\u032f"}
)
# CLTS lists only some letters with each diacritic. These bases are tried to find its features.
_CARRIERS = "aeɔtnsd"


def get_base_letters(segment: str) -> str:
    """Return `segment` without diacritics, stress marks and braces. The cedilla is kept, because
    ç and c are different sounds.
    """
    characters = unicodedata.normalize("NFD", segment)
    letters = (
        c for c in characters if unicodedata.category(c) in ("Ll", "Lu", "Lo") or c == "\u0327"
    )
    return unicodedata.normalize("NFC", "".join(letters))


def get_clts_name(segment: str) -> str:
    """Return the CLTS name of `segment`, or an empty string if it has none.

    The features of diacritics that CLTS does not list are added to those of the base letter.
    """
    from linse.models import CLTS

    sound = unicodedata.normalize("NFD", segment.strip("{}")).translate(_TO_CURRENT_IPA)
    letters = get_base_letters(sound)
    candidates: Sequence[str] = (sound, letters, letters[:1])
    base = next((candidate for candidate in candidates if candidate in CLTS), None)
    if base is None:
        return ""
    added = [word for mark in sound if mark not in base for word in _get_diacritic_features(mark)]
    words = CLTS[base].split()
    # A diphthong is named "from ... to ...", and its first part takes the diacritics.
    insert_index = int(words[0] == "from")
    return " ".join([*words[:insert_index], *dict.fromkeys(added), *words[insert_index:]])


def _get_diacritic_features(mark: str) -> list[str]:
    """Return the CLTS features that the diacritic `mark` adds to a base letter."""
    from linse.models import CLTS

    for carrier in _CARRIERS if not get_base_letters(mark) else "":
        if carrier + mark in CLTS:
            return [w for w in CLTS[carrier + mark].split() if w not in CLTS[carrier].split()]
    return []
