"""Detection of a dataset's notation, and segmentation of all its forms."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from cldfdialect.io.readers.segmentation.ipa import segment
from cldfdialect.io.readers.segmentation.normalization import (
    TIE,
    normalize_characters,
    normalize_segment,
)
from cldfdialect.io.readers.segmentation.supplied import parse_segments
from cldfdialect.io.readers.segmentation.symbols import classify_characters
from cldfdialect.model.arrays import Column, compute_offsets
from cldfdialect.model.packed import PackedForms
from cldfdialect.model.transcription import Transcription

MISSING = Transcription(())

has_letter = re.compile(r"[^\W_]").search
"""Search for a letter or digit. A cell without one, such as `-`, `?` or `∅`, is missing."""

_LAMSAS_MARK = re.compile(r"\{\w[^{}\n]*\}")
# The LAMSAS symbols for aspiration, a glottalised stop, hiatus and the tie bar.
_FROM_LAMSAS = str.maketrans({"`": "ʰ", "'": ".ˀ", "|": ".", "‿": TIE})
# An apostrophe that follows no consonant cannot be a consonant's diacritic.
_APOSTROPHE_AS_STRESS = re.compile(r"(?<![TC])(?<![TC][mhn])!")
# Typographic variants of the apostrophe. They are frequent at the start of a word only if they
# mark stress.
_QUOTES = "‘’´′ʹ"
_QUOTE_AS_STRESS = re.compile(rf"(?<!\S)[{_QUOTES}]\w")
_AFFRICATES = {"tʃ": "ʧ", "dʒ": "ʤ", "tɕ": "ʨ", "dʑ": "ʥ"}


def segment_forms(forms: Sequence[str]) -> tuple[PackedForms, list[str]]:
    """Return the segmented `forms`, and warnings on how ambiguous symbols were interpreted."""
    text = "\n".join(forms)
    notes = []
    if 4 * text.count(" ") > len(forms) and _are_space_separated(forms):
        transcriptions = parse_each_form(lambda form: parse_segments(form.split()), forms)
        return PackedForms.from_transcriptions(transcriptions), [
            "The spaces in the forms are read as separating segments."
        ]
    if "{" in text and _LAMSAS_MARK.search(text):
        forms = [
            form.translate(_FROM_LAMSAS).replace("{.", "{").replace(".ˀ{", "{ˀ") for form in forms
        ]
        notes.append("The forms are read as LAMSAS notation: {x} is a superscript segment.")
    elif (quote_count := sum(map(text.count, _QUOTES))) and 5 * len(
        _QUOTE_AS_STRESS.findall(text)
    ) > quote_count:
        stress_translation = str.maketrans(dict.fromkeys(_QUOTES, "ˈ"))
        forms = [form.translate(stress_translation) for form in forms]
        notes.append("Apostrophes are read as the stress mark ˈ. For an ejective, write ʼ.")
    elif "'" in text and _APOSTROPHE_AS_STRESS.search(classify_characters(text.replace("ˈ", ""))):
        notes.append("The apostrophe ' is read as the stress mark ˈ. For an ejective, write ʼ.")
    elif "'" in text:
        forms = [form.replace("'", "ʼ") for form in forms]
        notes.append(
            "The apostrophe ' always follows a consonant, so it is read as its diacritic, like the "
            "ejective mark ʼ. For stress, write ˈ."
        )
    notes += [
        f"{untied} is two segments and {TIE.join(untied)} is one. If they are the same sound in "
        "your data, write both alike."
        for untied, ligature in _AFFRICATES.items()
        if (ligature in text or TIE.join(untied) in text) and untied in text
    ]
    return _segment_vectorized(forms), notes


def _are_space_separated(forms: Sequence[str]) -> bool:
    """Return whether most `forms` consist of space-separated segments, as in `ts uː s`.

    A token with both a vowel and a consonant is a word. Markers of a missing value do not count.
    """
    forms = [form for form in forms if has_letter(form)]
    tokens = [set(classify_characters(token)) & set("VTC") for token in " ".join(forms).split()]
    word_count = sum("V" in classes and len(classes) > 1 for classes in tokens)
    most_have_spaces = 2 * sum(" " in form for form in forms) > len(forms)
    return most_have_spaces and 3 * word_count < sum(map(bool, tokens))


def _segment_vectorized(forms: Sequence[str]) -> PackedForms:
    """Segment `forms`, with a vectorized fast path for those with only letters and diacritics."""
    text = "".join(forms)
    code_points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    characters = list(map(chr, np.flatnonzero(np.bincount(code_points))))
    code_by_point = np.zeros(code_points.max(initial=0) + 1, np.int32)
    code_by_point[list(map(ord, characters))] = np.arange(len(characters))
    character_column = Column(characters, code_by_point[code_points])
    is_letter, is_diacritic = (
        character_column.lookup(_is_letter, bool),
        character_column.lookup(_is_diacritic, bool),
    )
    form_offsets = compute_offsets(np.fromiter(map(len, forms), np.int64, len(forms)))
    is_diacritic[form_offsets[form_offsets < len(text)]] = (
        False  # A form-initial diacritic has no base.
    )

    segment_offsets = np.append(np.flatnonzero(~is_diacritic), len(text))
    multicharacter_indices = np.flatnonzero(np.diff(segment_offsets) > 1)
    spans = zip(
        segment_offsets[multicharacter_indices].tolist(),
        segment_offsets[multicharacter_indices + 1].tolist(),
        strict=True,
    )
    multicharacter_segments = Column.from_rows([text[start:stop] for start, stop in spans])
    codes = character_column.codes[~is_diacritic]
    codes[multicharacter_indices] = len(characters) + multicharacter_segments.codes
    segments = Column([*characters, *multicharacter_segments.values], codes).map(normalize_segment)
    fast_path_forms = PackedForms(
        segments, np.zeros(len(codes), np.int8), np.searchsorted(segment_offsets, form_offsets)
    )

    special_indices = np.flatnonzero(~(is_letter | is_diacritic))
    slow_path_indices = np.flatnonzero(
        np.bincount(np.searchsorted(form_offsets, special_indices, "right") - 1)
    )
    if not len(slow_path_indices):
        return fast_path_forms
    combined = fast_path_forms.merge(
        PackedForms.from_transcriptions(
            parse_each_form(segment, [forms[n] for n in slow_path_indices.tolist()])
        )
    )
    indices = np.arange(len(forms))
    indices[slow_path_indices] = len(forms) + np.arange(len(slow_path_indices))
    return combined.take(indices)


def _is_letter(character: str) -> bool:
    # Hangul jamo, which start at U+1100, compose with each other under NFC.
    return classify_characters(character) in "VTC" and character < "\u1100"


def _is_diacritic(character: str) -> bool:
    """Return whether `character` always attaches to the preceding letter."""
    return classify_characters(normalize_characters(character)) in ("m", "y", "w")


def parse_each_form(
    parse: Callable[[str], Transcription], forms: Sequence[str]
) -> list[Transcription]:
    """Apply `parse` to each of `forms`. A form without a letter or digit becomes `MISSING`."""
    return [parse(form) if has_letter(form) else MISSING for form in forms]
