"""The properties of a segment that matter for alignment."""

import unicodedata
from functools import cache
from typing import NamedTuple

from cldfdialect.kernels.sounds import SoundType, get_sound_type, sound_class

_MANNERS = {
    "stop": "pbtdʈɖȶȡcɟkgqɢʡɓɗʄɠʛ",
    "sibilant": "szʃʒʂʐɕʑɧ",
    "fricative": "ɸβfvθðþçʝxɣχħʕʜʢ",
    "nasal": "mɱnɳɲȵŋɴ",
    "lateral": "lɫłɭʎȴʟɬɮ",
    "rhotic": "rɾɽɹɻɺɼʀʁ",
    "glide": "jwɥʋɰʍ",
    "laryngeal": "hɦʔ",
}
_PLACES = {
    "labial": "pbɓɸβfvmɱwʋʍ",
    "coronal": "tdɗθðþnszlɫłɬɮrɾɹɺɼʈɖɳɭɽɻ",
    "postalveolar": "ʃʒʂʐɕʑȶȡɧ",
    "palatal": "cɟʄçʝɲȵʎȴjɥ",
    "velar": "kgɠxɣŋɰʟ",
    "uvular": "qɢʛχʁʀɴħʕʜʢʡ",
    "glottal": "hɦʔ",
    "close-front": "iɪıɩyʏɿʅʮʯ",
    "close-back": "uʊɷɯʉɨᵻᵿ",
    "mid-front": "eɛøœᴇæ",
    "mid-back": "oɔɤʌɒ",
    "open": "aɑᴀɶ",
    "central": "əɐɜɵɚɝɘɞ",
}
_MANNER_BY_LETTER = {letter: manner for manner, letters in _MANNERS.items() for letter in letters}
_PLACE_BY_LETTER = {letter: place for place, letters in _PLACES.items() for letter in letters}
_SYLLABIC, _NON_SYLLABIC = frozenset("\u0329\u030d"), frozenset("\u032f\u0311")


class Sound(NamedTuple):
    role: str
    """`consonant`, `vowel`, `syllabic` (consonant), `tone` or `boundary`."""
    manner: str
    place: str
    articulation: str
    sound_class: str


@cache
def describe_segment(segment: str) -> tuple[Sound, str]:
    """Return the `Sound` of `segment`, and its base letters."""
    sound_type = get_sound_type(segment)
    # The cedilla is the only diacritic that changes the base letter.
    characters = unicodedata.normalize("NFD", segment).replace("c\u0327", "ç")
    letters = [character for character in characters if character in _PLACE_BY_LETTER]
    if sound_type in (SoundType.BOUNDARY, SoundType.TONE) or not letters:
        role = (
            "consonant"
            if sound_type in (SoundType.UNKNOWN, SoundType.GAP)
            else sound_type.name.lower()
        )
        return Sound(role, role, role, role, sound_class(segment)), segment

    letter, manner = letters[0], _MANNER_BY_LETTER.get(letters[0], "vowel")
    place = _PLACE_BY_LETTER[letter]
    if manner == "stop" and _MANNER_BY_LETTER.get(letters[-1]) in ("sibilant", "fricative"):
        letter, manner, place = letter + letters[-1], "affricate", _PLACE_BY_LETTER[letters[-1]]
    elif manner == "vowel" and len(letters) == 1 and _NON_SYLLABIC.intersection(characters):
        manner = "glide"
    articulation = f"{place}-{manner}"

    role = "consonant"
    if manner == "vowel":
        role = "vowel"
        if len(letters) > 1 or "ː" in characters:
            manner = "long-vowel"
        elif place.startswith(("close", "central")):
            manner = f"{place.partition('-')[0]}-vowel"
    elif _SYLLABIC.intersection(characters):
        role = manner = "syllabic"
    return Sound(role, manner, place, articulation, sound_class(segment)), letter
