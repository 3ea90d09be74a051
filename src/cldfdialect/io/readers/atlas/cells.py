"""Removal of what a cell holds besides forms: missing-value markers, remarks and tone classes."""

import re
from collections.abc import Callable

import numpy as np

from cldfdialect.exceptions import format_count, format_list
from cldfdialect.io.readers.layout.model import AmbiguousLayoutError, Reading
from cldfdialect.io.readers.layout.sample import compute_similarity, has_ipa_symbol
from cldfdialect.io.readers.read_options import ReadOptions
from cldfdialect.model.arrays import Column

# What R, pandas and databases write for a missing value.
_EXPORT_MARKERS = frozenset(["NA", "<NA>", "NaN", "NAN", "NULL", "\\N"])
_AMBIGUOUS_MARKERS = ("nan", "null")
_MISSING_PHRASE = re.compile(
    r"[(\[]?(?:(?i:no (?:entry|data|answer|response|form|word|equivalent)|same as above"
    r"|not (?:elicited|attested|recorded|available|asked|known|applicable|used|given)"
    r"|missing|unknown|n\.d\.|n/d)|None|ND|[xX]{3,})[)\]]?\.?|[-+]?[0-9]+(?:\.[0-9]+)?"
)
_TONE = "0-9⁰¹²³⁴⁵⁶⁷⁸⁹₀-₉"
_TONE_CLASS = re.compile(
    rf"(?<=[{_TONE}˥-˩])/[A-D]?[{_TONE}]+(?:[ab]\b)?|(?<=\w)/[A-D]?[{_TONE}]+(?![\w])"
)
_PARENTHESES = re.compile(r"[(（]((?:[^()（）]|\([^()]*\))*)[)）]")
_SQUARE_BRACKETS = re.compile(r"([^\[\]/,;~]{0,99}[^\[\]/,;~\s])\s+\[([^\[\]]*)\]")
_QUOTED_GLOSS = re.compile(r'\s+(?:“[^“”]+”|"[^"]+")(?=\s*(?:$|[/,;]))')
_MAX_OPTIONAL_SOUND_COUNT = 3


def clear_missing_markers(
    cells: Column[str], concepts: Column[str], options: ReadOptions, source: str
) -> tuple[Column[str], list[str]]:
    """Return `cells` with the markers of missing values emptied, and a warning that names them."""
    # Selecting the ASCII cells first is the fastest test for the built-in markers.
    values = set(filter(str.isascii, cells.values))
    markers = values & _EXPORT_MARKERS
    if options.missing:
        markers.update(set(options.missing).intersection(cells.values))
    if options.xsampa and "NA" not in (options.missing or ()):
        markers.discard("NA")
    if options.has_ipa:
        markers.update(filter(_MISSING_PHRASE.fullmatch, values))
    if options.missing is None and options.data != "numbers" and "" not in values:
        for marker in (*_AMBIGUOUS_MARKERS, *(["NA"] if options.xsampa else [])):
            if marker in values and not _resembles_other_forms(marker, cells, concepts):
                raise AmbiguousLayoutError(
                    f'{source}: "{marker}" could be a missing value or a form.',
                    [
                        Reading("a missing value", {"missing": marker}),
                        Reading("a form", {"missing": ""}),
                    ],
                )
    if not markers:
        return cells, []
    counts = dict(zip(cells.values, np.bincount(cells.codes).tolist(), strict=False))
    listed = [f'"{marker}" ({counts.get(marker, 0):,})' for marker in sorted(markers)]
    notes = [] if options.data == "numbers" else [f"Read as missing: {format_list(listed)}."]
    return cells.map(lambda cell: "" if cell in markers else cell), notes


def _resembles_other_forms(marker: str, cells: Column[str], concepts: Column[str]) -> bool:
    """Return whether most concepts with the cell `marker` also have a similar form."""
    marked = np.unique(concepts.codes[cells.codes == cells.values.index(marker)])[:20]
    similar_count = 0
    for concept in marked:
        forms = {cells.values[code] for code in cells.codes[concepts.codes == concept].tolist()}
        similar_count += any(compute_similarity(marker, form) >= 0.4 for form in forms - {marker})
    return 2 * similar_count > len(marked)


def remove_annotations(cells: Column[str], options: ReadOptions) -> tuple[Column[str], list[str]]:
    """Return transcribed `cells` without remarks and tone classes, and a warning for each kind."""
    text, notes = "".join(cells.values), []
    steps: list[tuple[bool, str, Callable[[str], str]]] = [
        (any(mark in text for mark in "(（"), "the remarks in parentheses", _remove_parentheses),
        (
            options.has_ipa and " [" in text,
            "the spellings or remarks beside a form",
            _remove_brackets,
        ),
        (
            options.has_ipa and ("“" in text or '"' in text),
            "the quoted glosses",
            lambda cell: _QUOTED_GLOSS.sub("", cell),
        ),
        (
            options.has_ipa and "/" in text and bool(re.search(f"/[A-D]?[{_TONE}]", text)),
            "the tone classes after a slash",
            lambda cell: _TONE_CLASS.sub("", cell),
        ),
    ]
    for applies, description, remove in steps:
        if not applies:
            continue
        cleaned = cells.map(remove)
        rows = np.flatnonzero(cells.lookup(len) != cleaned.lookup(len))
        if len(rows):
            notes.append(
                f"Ignored {description} in {format_count(len(rows), 'cell')}: "
                f'"{cells[rows[0]][:50]}" is read as "{cleaned[rows[0]][:50]}".'
            )
        cells = cleaned
    return cells, notes


def _remove_parentheses(cell: str) -> str:
    """Remove remarks. An optional sound, as in `hu(s)`, is not a remark."""
    if match := _PARENTHESES.fullmatch(cell):  # A doubtful form, unless it has several words.
        return "" if " " in match[1] and not has_ipa_symbol(match[1]) else match[1]

    def replace_remark(match: re.Match[str]) -> str:
        before, after = cell[: match.start()][-1:], cell[match.end() :][:1]
        is_attached = bool(before.strip(" \n/,;]")) or after.isalpha()
        is_sound = re.fullmatch(r"[^\s\d.?!\u2e80-\U0002ffff]+", match[1]) and (
            sum(map(str.isalpha, match[1])) <= _MAX_OPTIONAL_SOUND_COUNT
        )
        return match[0] if is_attached and is_sound else ""

    cleaned = _PARENTHESES.sub(replace_remark, cell)
    return cell if cleaned == cell else re.sub(" +", " ", cleaned).strip()


def _remove_brackets(cell: str) -> str:
    """Reduce `spelling [IPA]` to the transcription, and `form [remark]` to the form."""

    def select_form(match: re.Match[str]) -> str:
        is_transcription = has_ipa_symbol(match[2]) and not has_ipa_symbol(match[1])
        return f" {match[2]}" if is_transcription else match[1]

    return _SQUARE_BRACKETS.sub(select_form, cell).strip() if "[" in cell else cell
