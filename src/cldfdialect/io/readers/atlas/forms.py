"""Parsing of each distinct form as a transcription, a category or a number."""

import re
import unicodedata
from collections.abc import Callable, Sequence

import numpy as np

from cldfdialect.exceptions import DialectError, format_count, format_list
from cldfdialect.io.readers.read_options import ReadOptions
from cldfdialect.io.readers.segmentation import parse_segments
from cldfdialect.io.readers.segmentation.notation import MISSING, parse_each_form, segment_forms
from cldfdialect.io.readers.segmentation.xsampa import convert_xsampa
from cldfdialect.io.readers.tables.cells import MISSING_NUMBER_MARKERS, parse_number
from cldfdialect.model.arrays import Column
from cldfdialect.model.packed import PackedForms
from cldfdialect.model.transcription import Transcription

LocationFormatter = Callable[[int], str]
"""A function that maps a row index to its location in the input file, for error messages."""
Tokens = tuple[str, ...]

# The values are bracketed because bare + and - are the boundary and gap symbols.
_BINARY_VALUES = {"+": "[+]", "-": "[-]", "−": "[-]", "–": "[-]", "±": "[±]"}


def parse_forms(
    forms: Column[str], options: ReadOptions, format_location: LocationFormatter
) -> tuple[Column[Transcription], list[str]]:
    """Return the parsed `forms` and warnings. A missing form has no segments."""
    parsed: Sequence[Transcription]
    notes: list[str] = []
    if options.data == "numbers":
        parsed = _parse_numbers(forms, format_location)
    elif options.data == "categories":
        parsed = _parse_categories(forms.values)
    else:
        parsed, notes = _parse_transcriptions(forms.values, options)
    return Column(parsed, forms.codes), notes


def parse_supplied_segments(
    supplied: Column[Tokens], spelling: Column[str], options: ReadOptions
) -> tuple[Column[Transcription], list[str]]:
    """Return the transcriptions for the `supplied` segments, and warnings.

    Forms without segments are segmented from `spelling` if they are at least half of all forms,
    and are omitted otherwise.
    """
    if options.xsampa:
        supplied = supplied.map(lambda tokens: tuple(map(convert_xsampa, tokens)))
    transcriptions = supplied.map(parse_segments)
    is_unsegmented = ~supplied.lookup(bool, bool)
    notes = []
    if options.profile and not is_unsegmented.all():
        notes.append("The profile is not applied to forms for which the dataset supplies segments.")
    if not is_unsegmented.any():
        return transcriptions, notes
    count_text = format_count(int(is_unsegmented.sum()), "form")
    if is_unsegmented.mean() < 0.5:
        return transcriptions, [
            *notes,
            f"Left out {count_text} without Segments: such forms are often spellings.",
        ]

    texts = spelling.take(is_unsegmented).sort_values()
    parsed, notation_notes = _parse_transcriptions(texts.values, options)
    packed = PackedForms.from_transcriptions(parsed)
    codes = transcriptions.codes.copy()
    codes[is_unsegmented] = len(transcriptions.values) + texts.codes
    notes.append(
        f"The dataset gives no Segments for {count_text}; they were segmented from their Form."
    )
    if empty_count := int((packed.lengths[texts.codes] == 0).sum()):
        notes.append(f"Left out {format_count(empty_count, 'form')} with no letter.")
    combined = Column.from_rows(
        list(PackedForms.from_transcriptions(transcriptions.values).merge(packed))
    )  # Deduplicates.
    return combined.take(codes), notes + notation_notes


def _parse_transcriptions(
    forms: Sequence[str], options: ReadOptions
) -> tuple[Sequence[Transcription], list[str]]:
    if not (options.data or options.xsampa or options.profile):
        _reject_xsampa(forms)
    if not options.profile:
        return segment_forms(list(map(convert_xsampa, forms)) if options.xsampa else forms)
    from cldfdialect.io.readers.segmentation.profile import Profile

    profile = Profile(options.profile)
    parsed = parse_each_form(profile.segment_form, forms)
    note = (
        f"{options.profile.name} lacks {format_list(sorted(profile.unmapped))}; each is kept as a "
        "segment."
    )
    return parsed, [note] if profile.unmapped else []


def _reject_xsampa(forms: Sequence[str]) -> None:
    """Raise `DialectError` if `forms` appear to be X-SAMPA.

    Parsed as IPA, each X-SAMPA diacritic would become a segment and each capital an unknown
    sound.
    """
    if all(map(str.isascii, forms)):
        xsampa_forms = [form for form in forms if "@" in form or "\\" in form]
        if len(xsampa_forms) > max(2, len(forms) / 20):
            raise DialectError(
                f'Forms such as "{min(xsampa_forms)[:40]}" look like X-SAMPA. Use `xsampa=True`, '
                "or `data='transcriptions'` to read them as IPA."
            )


def _parse_categories(forms: Sequence[str]) -> list[Transcription]:
    def parse_category(text: str) -> Transcription:
        return Transcription((unicodedata.normalize("NFC", " ".join(text.split())),))

    parsed = parse_each_form(parse_category, forms)
    if "+" in forms:
        for index, text in enumerate(forms):
            if text in _BINARY_VALUES:
                parsed[index] = parse_category(_BINARY_VALUES[text])
    return parsed


def _parse_numbers(forms: Column[str], format_location: LocationFormatter) -> list[Transcription]:
    has_points = any("." in text for text in forms.values)
    parsed = []
    for code, text in enumerate(forms.values):
        number = parse_number(text)
        if has_points and re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
            problem = (
                "can have a decimal comma or a thousands separator. Write it without the comma"
            )
        elif number is None and text.lower() not in MISSING_NUMBER_MARKERS:
            problem = "is not a number. Leave a missing value empty or write NA"
        else:
            parsed.append(MISSING if number is None else Transcription((repr(number + 0.0),)))
            continue
        raise DialectError(
            f'{format_location(int(np.argmax(forms.codes == code)))}: "{text[:40]}" {problem}.'
        )
    return parsed
