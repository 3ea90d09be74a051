"""Parsing of space-separated tables, as R's `write.table` and printed matrices are."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from cldfdialect.io.readers.tables.cells import parse_number
from cldfdialect.io.readers.tables.delimited import split_lines
from cldfdialect.io.readers.tables.layout import Grid

_TOKEN = re.compile(r'"((?:[^"\\]|\\.)*)"(?!\S)|(\S+)')
_MIN_SIZE = 3
_MISSING = ("NA", "NaN", "nan")


def parse_space_separated_text(path: Path, text: str) -> Grid | None:
    """Parse `text`, the content of `path`. Return None unless each token has a definite column."""
    lines = {
        number: line
        for number, line in enumerate(split_lines(text), 1)
        if line.strip() and not line.startswith("#")
    }
    if len(lines) < _MIN_SIZE:
        return None
    tokens = [
        [bare or quoted.replace('\\"', '"') for quoted, bare in _TOKEN.findall(line)]
        for line in lines.values()
    ]
    rows = _align_rectangle(tokens) or _align_matrix(tokens)
    return Grid(path, rows, list(lines)) if rows else None


def _align_rectangle(rows: list[list[str]]) -> list[list[str]] | None:
    """Return `rows` if their lengths are equal. The header can omit the corner cell."""
    header, width = rows[0], len(rows[1])
    if width < _MIN_SIZE or any(len(row) != width for row in rows[2:]):
        return None
    return {width: rows, width - 1: [["", *header], *rows[1:]]}.get(len(header))


def _align_matrix(rows: Sequence[list[str]]) -> list[list[str]] | None:
    """Return the rows of a square or lower triangular matrix, whose labels can contain spaces."""
    labelled_rows = list(map(_join_label, rows))
    body = labelled_rows[1:]
    increments = {len(second) - len(first) for first, second in pairwise(body)}
    if increments not in ({0}, {1}) or len(body[0]) < 2:
        return None
    if header := _join_header(rows[0], [row[0] for row in body]):
        return [["", *header], *body]
    is_headerless = len(labelled_rows[0]) == len(body[0]) - max(increments)
    return labelled_rows if is_headerless and len(body[-1]) - len(rows) in (0, 1) else None


def _join_label(tokens: list[str]) -> list[str]:
    """Return `tokens` with everything before the trailing numbers joined into one label."""
    end = len(tokens)
    while end > 1 and (parse_number(tokens[end - 1]) is not None or tokens[end - 1] in _MISSING):
        end -= 1
    return [" ".join(tokens[:end]), *tokens[end:]]


def _join_header(tokens: list[str], labels: list[str]) -> list[str] | None:
    """Return the column labels in `tokens`, or None if they do not match the row `labels`."""
    text = " ".join(tokens)
    if text == " ".join(labels):
        return labels
    # A triangle without its diagonal has no first row and no last column.
    suffix = " " + " ".join(labels[:-1])
    return [text.removesuffix(suffix), *labels[:-1]] if text.endswith(suffix) else None
