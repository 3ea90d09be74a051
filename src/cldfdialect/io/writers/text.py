"""Formatting of tables and paragraphs for the terminal."""

import math
import re
import textwrap
from collections.abc import Collection

from cldfdialect.model.table import Cell, Table

PAGE_WIDTH = 100

# Control characters in input data would be interpreted by the terminal as escape sequences.
_CONTROL_REPLACEMENTS = dict.fromkeys([*range(10), *range(11, 32), *range(127, 160)], "\ufffd")
# Latin, IPA, modifier letters, Greek, Cyrillic, punctuation, arrows and mathematical operators.
_SINGLE_WIDTH_TEXT = re.compile("[ -~\xae-\u02ff\u0370-\u0482\u2010-\u2027\u2190-\u22ff]*")


def replace_control_characters(text: str) -> str:
    """Replace each control character in `text`, except newline, with U+FFFD."""
    return text.translate(_CONTROL_REPLACEMENTS)


def wrap_paragraph(text: str, indent: str = "") -> str:
    """Wrap `text` to `PAGE_WIDTH` columns, prefixing each line with `indent`."""
    return textwrap.fill(
        text,
        PAGE_WIDTH,
        initial_indent=indent,
        subsequent_indent=indent,
        break_on_hyphens=False,
        break_long_words=False,
    )


def measure_width(text: str) -> int:
    """Return the terminal width of `text`: 0 for a diacritic, 2 for a Chinese character."""
    # Importing wcwidth takes longer than formatting a table, and most IPA does not need it.
    if text.isascii() or _SINGLE_WIDTH_TEXT.fullmatch(text):
        return len(text)
    from wcwidth import wcswidth

    return wcswidth(replace_control_characters(text))


def format_table_lines(
    table: Table, digits: int = 3, right_aligned: Collection[str] = ()
) -> list[str]:
    """Return the header and one line per row of `table`, with `digits` decimal places.

    Numeric columns and the columns named in `right_aligned` are right-aligned.
    """
    columns = []
    for index, name in enumerate(table.columns):
        values = [row[index] for row in table.rows]
        is_right_aligned = name in right_aligned or any(
            type(value) in (int, float) for value in values
        )
        cells = [name, *(_format_cell(value, digits) for value in values)]
        widths = [measure_width(cell) for cell in cells]
        max_width = max(widths)
        padding = (" " * (max_width - width) for width in widths)
        columns.append(
            [
                pad + text if is_right_aligned else text + pad
                for text, pad in zip(cells, padding, strict=True)
            ]
        )
    return ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]


def format_table(table: Table, digits: int = 3) -> str:
    return "\n".join(format_table_lines(table, digits))


def _format_cell(cell: Cell, digits: int) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell:.{digits}f}"
    return "" if cell is None else str(cell).replace("\n", " ")
