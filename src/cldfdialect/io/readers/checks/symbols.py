"""Checks for unknown, confusable and rare characters and segments."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

import numpy as np

from cldfdialect.io.readers.checks.finding import (
    Finding,
    find_first_indices,
    find_first_responses,
    format_response_location,
)
from cldfdialect.io.readers.segmentation.normalization import IPA_EQUIVALENTS, TIE, is_modifier
from cldfdialect.io.readers.segmentation.symbols import classify_characters
from cldfdialect.kernels.sounds import SoundType, get_sound_type
from cldfdialect.model.transcription import BOUNDARY
from cldfdialect.model.wordlist import Wordlist

# Each pair is a non-IPA character and the IPA character that it resembles.
_CONFUSABLE_PAIRS = (
    "аa еe оo рp сc уy хx іi јj ѕs әə єɛ ԑɛ зɜ өɵ фɸ ӕæ ӡʒ "  # Cyrillic
    "αɑ γɣ εɛ ϵɛ ηŋ ιɪ λʎ νv οo υʋ φɸ ϕɸ Φɸ ϑθ δð "  # Greek
    "ßβ Ɣɣ đð łɫ ıɪ ɂʔ ?ʔ ∫ʃ ∂ð ∅ø Øø ´ˈ ′ˈ `ˌ ‘ʰ ∶ː"
)
_CONFUSABLES = {pair[0]: pair[1] for pair in _CONFUSABLE_PAIRS.split()}
# Synonymous diacritics, which yield distinct segments if a dataset mixes them.
_EQUIVALENT_DIACRITICS = {
    "\u030a": "\u0325",
    "\u030d": "\u0329",
    "\u0311": "\u032f",
    "\u0331": "\u0320",
}
_FIXES = {
    ",~": 'If it separates variants, write " / " instead.',
    "()[]<>": "Remove the brackets. For an optional sound, give both variants: hus / us.",
    "?*!": "If it marks a doubt, remove it.",
    '@\\"%': "If the forms are X-SAMPA, add --xsampa.",
    "{}": "Put the braces of a superscript around one sound, as in {ə}.",
}
# This matches character classes, in which = is the tie bar.
_STRAY_TIE = re.compile(r"(?<![VTCmnhyw=])=|=(?![=mnhyw]*[VTC])")
_TOKENS_PER_EXPECTED_TYPO = 200_000


def find_unknown_segments(wordlist: Wordlist) -> list[int]:
    """Return the codes of the segments used in `wordlist` that have no known sound type."""
    return [
        code
        for code, segment in enumerate(wordlist.inventory)
        if get_sound_type(segment) == SoundType.UNKNOWN and wordlist.frequencies[code]
    ]


def find_confusable_characters(wordlist: Wordlist) -> dict[str, str]:
    """Return the IPA character for each non-IPA one that occurs beside it in the inventory."""
    characters = set(unicodedata.normalize("NFD", "".join(wordlist.inventory)))
    return {
        character: ipa
        for character, ipa in _CONFUSABLES.items()
        if character in characters and ipa in characters and character.isalpha()
    }


def check_tie_bars(wordlist: Wordlist) -> Iterator[Finding]:
    """Yield a finding if the spellings have tie bars that do not join two letters."""
    spelling = wordlist.responses.spelling
    text = "".join(spelling.values)
    if TIE not in text and "\u035c" not in text:
        return
    is_stray = spelling.lookup(
        lambda form: bool(_STRAY_TIE.search(classify_characters(form.replace("\u035c", TIE)))), bool
    )
    if is_stray.any():
        location = format_response_location(wordlist, int(is_stray.argmax()))
        fix = "It joins no two letters, and is ignored. Put it between them, as in t͡s."
        yield Finding("stray tie bar", _describe_character(TIE), int(is_stray.sum()), location, fix)


def check_segments(wordlist: Wordlist) -> Iterator[Finding]:
    """Yield findings on the unknown, confusable and rare segments of `wordlist`."""
    inventory, frequencies = wordlist.inventory, wordlist.frequencies.tolist()
    frequency_by_segment = dict(zip(inventory, frequencies, strict=True))
    unknown = set(find_unknown_segments(wordlist))
    first_indices = find_first_responses(wordlist)
    rare_threshold = max(1, sum(frequencies) // _TOKENS_PER_EXPECTED_TYPO)
    for code, segment in enumerate(inventory):
        if code <= BOUNDARY or not frequencies[code]:
            continue
        equivalent = _normalize_diacritics(segment)
        if code in unknown or _is_non_ipa(segment):
            kind, fix = "unknown symbol", _suggest_unknown_segment_fix(segment)
        elif equivalent != segment and frequency_by_segment.get(equivalent):
            kind, fix = (
                "look-alike",
                f"It counts as another sound than {equivalent}. Write both alike.",
            )
        elif frequencies[code] <= rare_threshold:
            kind, fix = (
                "rare segment",
                _suggest_rare_segment_fix(segment, frequency_by_segment, rare_threshold),
            )
        else:
            continue
        yield Finding(
            kind,
            segment,
            frequencies[code],
            format_response_location(wordlist, first_indices[code]),
            fix,
        )


def _is_non_ipa(segment: str) -> bool:
    """Return whether `segment` has a capital or an unknown symbol, or consists of diacritics.

    `sound_type` accepts these, so they need a separate check.
    """
    classes = classify_characters(segment)
    return (
        "?" in classes
        or classes in "{}"
        or set(classes) <= set("mnhyw")
        or segment.lower() != segment
    )


def _normalize_diacritics(segment: str) -> str:
    replaced = unicodedata.normalize("NFD", segment).translate(
        str.maketrans(_EQUIVALENT_DIACRITICS)
    )
    return unicodedata.normalize("NFC", replaced)


def _suggest_unknown_segment_fix(segment: str) -> str:
    if replacements := [
        _CONFUSABLES[character] for character in segment if character in _CONFUSABLES
    ]:
        return f"Replace it if you mean {replacements[0]}; it is kept as a segment of its own."
    if segment.lower() != segment:
        return "A capital is another sound than its small letter. For X-SAMPA, add --xsampa."
    fixes = (fix for symbols, fix in _FIXES.items() if segment in list(symbols))
    return next(fixes, "Correct it, or give its reading with --profile.")


def _suggest_rare_segment_fix(
    segment: str, frequency_by_segment: dict[str, int], rare_threshold: int
) -> str:
    parts = unicodedata.normalize("NFD", segment)
    candidates = [
        unicodedata.normalize("NFC", parts[:n] + parts[n + 1 :])
        for n in range(len(parts))
        if is_modifier(parts[n])
    ]
    most_frequent = max(
        candidates, key=lambda other: frequency_by_segment.get(other, 0), default=""
    )
    if frequency_by_segment.get(most_frequent, 0) > rare_threshold:
        return (
            f"Check for a slip: {most_frequent} occurs "
            f"{frequency_by_segment[most_frequent]:,} times."
        )
    return "Check for a slip."


def check_characters(wordlist: Wordlist) -> Iterator[Finding]:
    """Yield findings on input characters that are confusable with an IPA character."""
    spelling = wordlist.responses.spelling
    use_counts = np.bincount(spelling.codes, minlength=len(spelling.values))
    first_indices = find_first_indices(spelling.codes, len(spelling.values))
    used_codes = np.flatnonzero(use_counts).tolist()
    characters = Counter("".join(spelling.values[code] for code in used_codes))
    if 2 * sum(n for character, n in characters.items() if character < "Ͱ") < characters.total():
        return  # The forms are in another script.
    segment_characters = set(unicodedata.normalize("NFD", "".join(wordlist.inventory)))
    for character in sorted(characters):
        if character in _CONFUSABLES and character in segment_characters:
            fix = (
                "It counts as a sound of its own. Replace it if you mean "
                f"{_describe_character(_CONFUSABLES[character])}."
            )
        elif (canonical := IPA_EQUIVALENTS.get(character)) == "":
            fix = "It is invisible, and is ignored. Remove it."
        elif canonical and (canonical in characters or character == "’"):
            fix = (
                f"It is read as {_describe_character(canonical)}. "
                "Write both alike for --preset or typed --tokens."
            )
        else:
            continue
        codes = [code for code in used_codes if character in spelling.values[code]]
        location = format_response_location(wordlist, int(first_indices[codes].min()))
        yield Finding(
            "look-alike",
            _describe_character(character),
            int(use_counts[codes].sum()),
            location,
            fix,
        )


def _describe_character(character: str) -> str:
    return f"{character} (U+{ord(character):04X} {unicodedata.name(character).lower()})"
