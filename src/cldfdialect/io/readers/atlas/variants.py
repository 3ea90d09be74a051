"""Splitting of cells into variant forms, and removal of enclosing brackets."""

import re
from itertools import chain

import numpy as np

from cldfdialect.io.readers.read_options import ReadOptions
from cldfdialect.model.arrays import Column, Ints, compute_offsets, expand_runs

_SPACED_SLASH = re.compile(r"(?:^|\s)/(?:\s|$)")
# No separator is an IPA symbol. A comma inside parentheses is part of a comment.
_SEPARATOR = r"/|\n|\s~\s|(?<=\])\s+(?=\[)|(?:;|{comma})(?![^()]{{0,99}}\))"
_BRACKETED = re.compile(r"\[([^\[\]]*)\]|/([^/]*)/")
# Remarks are already removed. Tone numbers in parentheses are alternatives, not optional sounds.
_OPTIONAL_SOUND = re.compile(r"\(([^\W\d¹²³⁰-⁹₀-₉][^\s()]{0,7})\)")
# Spreadsheet markers for missing values and formula errors.
_PLACEHOLDER = re.compile(r"#?n/a|n\.a\.|#(name\?|ref!|value!|div/0!|num!|null!)", re.IGNORECASE)


def split_variants(cells: Column[str], options: ReadOptions) -> tuple[Ints, Column[str], list[str]]:
    """Return the row index in `cells` and the text of each variant, and warnings."""
    text = "".join(cells.values)
    if not any(marker in text for marker in (*"/[(#,;~\n", ".a.", ".A.")):
        return np.arange(len(cells)), cells, []
    # If the data mark stress, a word-internal comma can be an ASCII secondary stress mark.
    separator = re.compile(_SEPARATOR.format(comma=r",\s" if re.search("['ˈ]", text) else ","))
    is_ipa = options.has_ipa
    variants = [_split_cell(cell, options, separator if is_ipa else None) for cell in cells.values]
    notes = []
    if is_ipa and ("," in text or ";" in text):
        example = next(
            (c for c in cells.values if {",", ";"} & set("".join(separator.findall(c)))), ""
        )
        if example:
            notes.append(f'Commas and semicolons separate variants, as in "{example[:40]}".')
    if is_ipa and "(" in text:
        variants, optional_notes = _expand_optional_sounds(variants)
        notes += optional_notes
    texts = Column.from_rows(list(chain.from_iterable(variants)))
    counts = np.array(list(map(len, variants)))
    rows = np.repeat(np.arange(len(cells)), counts[cells.codes])
    return rows, texts.take(expand_runs(compute_offsets(counts), cells.codes)), notes


def _expand_optional_sounds(variants: list[list[str]]) -> tuple[list[list[str]], list[str]]:
    """Replace each form such as `hu(s)` by its longest and its shortest reading."""

    def expand_form(form: str) -> list[str]:
        longest, count = _OPTIONAL_SOUND.subn(r"\1", form)
        return [longest, _OPTIONAL_SOUND.sub("", form)] if count else [form]

    example = next(filter(_OPTIONAL_SOUND.search, chain.from_iterable(variants)), None)
    if example is None:
        return variants, []
    longest, shortest = (form[:40] for form in expand_form(example))
    note = (
        f'Sounds in parentheses are optional: "{example[:40]}" is read as the variants '
        f'"{longest}" and "{shortest}".'
    )
    return [list(chain.from_iterable(map(expand_form, forms))) for forms in variants], [note]


def _split_cell(cell: str, options: ReadOptions, separator: re.Pattern[str] | None) -> list[str]:
    is_transcribed = options.is_transcribed
    parts = _SPACED_SLASH.split(_strip_brackets(cell) if is_transcribed else cell)
    parts = [
        part
        for part in map(str.strip, parts)
        if not (_PLACEHOLDER.fullmatch(part) or part in (options.missing or ()))
    ]
    if not is_transcribed:
        return parts
    parts = list(map(_strip_brackets, parts))
    if separator is None:
        return parts
    return [_strip_brackets(variant.strip()) for part in parts for variant in separator.split(part)]


def _strip_brackets(text: str) -> str:
    match = _BRACKETED.fullmatch(text)
    return text[1:-1].strip() if match else text
