"""Parsing of PHYLIP distance matrices, whose rows can continue over several lines."""

from collections.abc import Callable, Sequence

from cldfdialect.io.readers.tables import normalize_label, parse_number

PhylipRows = tuple[list[str], list[str], list[int]]
"""The labels, the cells of the square matrix in row-major order, and each row's line index."""


def parse_phylip_rows(lines: Sequence[str], site_count: int) -> PhylipRows | None:
    """Parse `lines` as a square or triangular matrix. Return None if they are neither."""
    if not 0 < site_count <= len(lines):
        return None
    spans: list[Callable[[int], range]] = [
        lambda _: range(site_count),
        range,
        lambda row: range(row + 1),
        lambda row: range(row + 1, site_count),
        lambda row: range(row, site_count),
    ]
    tokens = [line.split() for line in lines]
    parses = (
        _parse_rows(tokens, site_count, get_span, allows_spaces)
        for allows_spaces in (False, True)
        for get_span in spans
    )
    return next(filter(None, parses), None)


def _parse_rows(
    lines: Sequence[list[str]],
    site_count: int,
    get_span: Callable[[int], range],
    allows_spaces: bool,
) -> PhylipRows | None:
    """Parse rows with cells for the columns `get_span(row)`. Labels can contain spaces if
    `allows_spaces`.
    """
    labels, starts, rows, index = [], [], [], 0
    for row in range(site_count):
        if index == len(lines):
            return None
        span, tokens = get_span(row), lines[index]
        label_length = 1
        if allows_spaces:
            words = [n for n, token in enumerate(tokens[:9], 1) if not _is_value(token)]
            label_length = max(1, *words, len(tokens) - len(span))
        labels.append(normalize_label(" ".join(tokens[:label_length])))
        starts.append(index)
        cells, index = tokens[label_length:], index + 1
        while len(cells) < len(span) and index < len(lines) and _is_value(lines[index][0]):
            cells, index = cells + lines[index], index + 1
        if len(cells) != len(span):
            return None
        rows.append((span, cells))
    if index < len(lines):
        return None
    padded = ([""] * span.start + cells + [""] * (site_count - span.stop) for span, cells in rows)
    return labels, [cell for row_cells in padded for cell in row_cells], starts


def _is_value(token: str) -> bool:
    return parse_number(token) is not None or token in ("NA", "nan", "NaN", "?")
