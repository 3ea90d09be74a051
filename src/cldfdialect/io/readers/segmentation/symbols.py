"""Character classes for the segmentation grammar."""

import unicodedata

from cldfdialect.io.readers.segmentation.normalization import TIE, is_modifier

# Each class is one ASCII character, so that the segment grammar is a short regular expression.
_CHARACTERS_BY_CLASS = {
    "V": "aeiouyæøœıɐɑɒɔɘəɚɛɜɝɞɤɨɩɪɯɵɶɷɿʅʉʊʌʏʚʮʯᴀᴇᵻᵿAEIOUY",  # vowel
    "T": "pbtdʈɖcɟkgqɢ",  # stop
    "n": "ᵐᶬⁿᶯᶮᵑᶰ",  # nasal release, or prenasalisation
    "h": "ʰʱ",  # aspiration, or preaspiration
    "y": "\u0329\u030d",  # syllabic
    "w": "\u032f\u0311",  # non-syllabic
    "=": TIE,
    "5": "˥˦˧˨˩˪˫꜒꜓꜔꜕꜖0123456789⁰¹²³⁴⁵⁶⁷⁸⁹⁻₀₁₂₃₄₅₆₇₈₉ꜛꜜ↑↓↗↘",  # tone
    "!": "ˈ'",  # primary stress
    ",": "ˌ",  # secondary stress
    "+": "+_#$-‐‑–—‿|‖◦",  # boundary of a word or morpheme
    ".": ".",  # syllable break
    "{": "{",
    "}": "}",
}
_CLASS_BY_CHARACTER = {
    character: name for name, members in _CHARACTERS_BY_CLASS.items() for character in members
}


class _ClassTable(dict[int, str]):
    """A lazy `str.translate` table. It adds the classes C (consonant), m (modifier), ?
    (unknown).
    """

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in _CLASS_BY_CHARACTER:
            character_class = _CLASS_BY_CHARACTER[character]
        elif character.isspace():
            character_class = "+"
        elif is_modifier(character):
            character_class = "m"
        elif character.isalpha():
            character_class = (
                "V"
                if _CLASS_BY_CHARACTER.get(unicodedata.normalize("NFD", character)[0]) == "V"
                else "C"
            )
        else:
            character_class = "?"
        self[code] = character_class
        return character_class


_CLASS_TABLE = _ClassTable()


def classify_characters(text: str) -> str:
    """Return a string with the class of each character of `text`."""
    return text.translate(_CLASS_TABLE)
