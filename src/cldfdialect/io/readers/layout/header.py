"""Merging of a header that occupies two rows."""

from collections.abc import Sequence
from dataclasses import replace

from cldfdialect.io.readers.layout.names import (
    CONCEPT_NAMES,
    FORM_NAMES,
    INDEX_NAMES,
    SITE_NAMES,
    is_name,
)
from cldfdialect.io.readers.layout.sample import compute_share, is_code
from cldfdialect.io.readers.tables import TextTable, normalize_label
from cldfdialect.io.readers.tables.layout import TITLE_NOTE_SUFFIX

_LABEL_NAMES = (INDEX_NAMES, SITE_NAMES, CONCEPT_NAMES)


def _is_numbered(row: Sequence[str]) -> bool:
    return compute_share(is_code, row[1:]) > 0.8


def _find_header_rows(table: TextTable) -> tuple[TextTable, list[str], list[str]] | None:
    """Return the table below a two-row header and those two rows, or None for a one-row header."""
    if len(table.rows) < 2:
        return None
    # A sparse upper row has been skipped as a title.
    title = dict(enumerate(map(normalize_label, table.title_row), 1))
    upper = [title.get(number, "") for number in table.column_numbers]
    if sum(map(bool, upper[1:])) > 1 and (not upper[0] or is_name(upper[0], *_LABEL_NAMES)):
        number = table.header_row_numbers[0]
        notes = tuple(note for note in table.notes if not note.endswith(TITLE_NOTE_SUFFIX))
        table = replace(table, header_row_numbers=(number - 1, number), notes=notes)
        return table, upper, table.header
    upper, lower = table.header, list(map(normalize_label, table.rows[0]))
    is_numbered = _is_numbered(upper)
    is_incomplete = "" in upper[1:] or len(set(upper)) < len(upper)
    is_lower_header = not any(lower[:2]) or is_name(lower[0] or lower[1], *_LABEL_NAMES)
    is_lower_header |= not lower[0] and all(lower[1:]) and (is_numbered or "" not in upper[:2])
    if not ((is_numbered or is_incomplete) and is_lower_header):
        return None
    table = replace(table, header_row_numbers=(*table.header_row_numbers, table.row_numbers[0]))
    return table.take_rows(range(1, len(table.rows))), upper, lower


def merge_header_rows(table: TextTable) -> tuple[TextTable, list[str] | None]:
    """Return `table` with a one-row header, and the group of each column if a row gives one.

    The upper row can group or number the columns, or the lower row can subdivide each site into
    columns such as "IPA" and "Notes", of which only the forms are retained.
    """
    rows = _find_header_rows(table)
    if rows is None:
        return table, None
    table, upper, lower = rows
    groups: list[str] = []
    for name in upper:  # A merged cell has its text in its first column.
        groups.append(name or "".join(groups[-1:]))
    names = list(filter(None, lower))
    if len(set(names)) == len(names):
        header = [name or fallback for name, fallback in zip(lower, upper, strict=True)]
        return replace(table, header=header), None if _is_numbered(upper) else groups
    repeated = [name for name in names if names.count(name) > 1]
    form_name = next(
        (name for form in FORM_NAMES for name in repeated if is_name(name, [form])), repeated[0]
    )
    header = [
        group if name == form_name else name or fallback
        for group, name, fallback in zip(groups, lower, upper, strict=True)
    ]
    columns = [n for n, name in enumerate(lower) if name == form_name or name not in repeated]
    note = f'Of the columns of each site, only "{form_name}" is analysed.'
    return replace(table, header=header, notes=(*table.notes, note)).take_columns(columns), None
