"""Detection of tables of distances: matrices and lists of pairs."""

import re
from collections import defaultdict
from dataclasses import replace

from cldfdialect.io.readers.layout.model import (
    AmbiguousLayoutError,
    ColumnRole,
    Reading,
    TableLayout,
)
from cldfdialect.io.readers.layout.names import (
    INDEX_NAMES,
    SITE_NAMES,
    has_name,
    is_name,
    resolve_columns,
)
from cldfdialect.io.readers.layout.sample import CellSample, compute_share
from cldfdialect.io.readers.read_options import ReadOptions
from cldfdialect.io.readers.selection import normalize_key
from cldfdialect.io.readers.tables import TextTable, parse_number

_MAX_PAIR_TABLE_WIDTH = 12
_DISTANCE_NAMES = ("distance", "dist", "difference")
_PAIR_NAME = re.compile(
    r"(.+?)(?:[ _.]?[12]|[ _.][abxy]|[AB])|from|to|source|target", re.IGNORECASE
)


def detect_distance_layout(table: TextTable, options: ReadOptions) -> TableLayout | None:
    """Return the layout if `table` holds distances between sites."""
    if options.data or options.site_column is not None or options.concept_column is not None:
        return None
    if not (table.rows and any(map(_is_number, table.rows[-1] + table.rows[0]))):
        return None
    table = _restore_matrix_labels(table)
    if options.form_column is None and _is_matrix(table):
        roles: list[ColumnRole] = ["distance"] * len(table.header)
        roles[0] = "site"
        return TableLayout(table, "matrix", roles)
    return _detect_pair_layout(table, options)


def _is_number(cell: str) -> bool:
    return parse_number(cell) is not None


def _is_matrix(table: TextTable) -> bool:
    """Return whether `table` is mostly numeric and most labels name both a row and a column."""
    cells = (cell for row in table.rows[:20] for cell in row[1:21])
    if len(table.rows) > 2 * len(table.header) or compute_share(_is_number, cells) <= 0.5:
        return False
    row_labels = set(map(normalize_key, table.get_cells(0)))
    shared_labels = row_labels.intersection(map(normalize_key, table.header[1:]))
    return 2 * len(shared_labels) >= max(len(row_labels), len(table.header) - 1)


def _restore_matrix_labels(table: TextTable) -> TextTable:
    """Label both axes alike if R renamed the columns of a square matrix or omitted row names."""
    size, offset = len(table.rows), len(table.header) - len(table.rows)
    if offset not in (0, 1) or size < 2:
        return table
    if any(parse_number(row[n + offset]) != 0 for n, row in enumerate(table.rows[:20])):
        return table
    if offset == 0 and not all(map(_is_number, table.get_cells(0))):
        return table
    counters = [f"{prefix}{n + 1}" for prefix in ("", "V", "X") for n in range(size)]
    if offset == 0:
        rows = [[name, *row] for name, row in zip(table.header, table.rows, strict=True)]
        numbers = [0, *table.column_numbers]
        return replace(table, header=["", *table.header], rows=rows, column_numbers=numbers)
    labels, header = table.get_labels(0, "site").tolist(), table.header[1:]
    if set(labels) == set(header):
        return table
    if list(map(_strip_r_name, labels)) == list(map(_strip_r_name, header)) or header in (
        counters[size : 2 * size],
        counters[2 * size :],
    ):
        return replace(table, header=[table.header[0], *labels])
    if labels in (counters[:size], ["0", *counters[: size - 1]]):
        rows = [[name, *row[1:]] for name, row in zip(header, table.rows, strict=True)]
        return replace(table, rows=rows)
    return table


def _strip_r_name(name: str) -> str:
    """Remove what R's `make.names` adds or replaces: punctuation, spaces and a leading X."""
    return re.sub(r"\W", "", name).lstrip("X")


def _find_pair_columns(table: TextTable) -> tuple[int, int] | None:
    """Return two columns that name the same sites, judging by their names or else their cells."""
    width = len(table.header)
    has_distance_name = table.has_column(*_DISTANCE_NAMES)
    columns_by_stem = defaultdict(list)
    for column, name in enumerate(table.header):
        if match := _PAIR_NAME.fullmatch(name):
            columns_by_stem[(match[1] or "").lower()].append(column)
    for stem, columns in columns_by_stem.items():
        if len(columns) == 2 and (has_distance_name or is_name(stem, SITE_NAMES)):
            return columns[0], columns[1]
    first = int(not table.header[0] or has_name(table, 0, ["id"]))
    if first + 3 > width:
        return None
    a, b = (table.encode_column(column) for column in (first, first + 1))
    site_count = len({*a.values, *b.values})
    pair_count = len(set(zip(a.codes.tolist(), b.codes.tolist(), strict=True)))
    # A triangle lacks one site in each column.
    shares_sites = site_count <= min(len(a.values), len(b.values)) + max(1, site_count // 10)
    is_dense = 4 * pair_count >= site_count * (site_count - 1) and pair_count >= site_count > 2
    is_unique = 2 * pair_count >= len(table.rows)
    return (first, first + 1) if shares_sites and is_dense and is_unique else None


def _detect_pair_layout(table: TextTable, options: ReadOptions) -> TableLayout | None:
    """Return the layout if two columns name the same sites, and another holds numbers."""
    width = len(table.header)
    if not 3 <= width <= _MAX_PAIR_TABLE_WIDTH or not (pair := _find_pair_columns(table)):
        return None
    sample = CellSample(table)
    numeric = [
        column
        for column in range(width)
        if column not in pair
        and not has_name(table, column, INDEX_NAMES, [""])
        and sample.get_share(_is_number, column) > 0.5
    ]
    if options.form_column is not None:
        numeric = resolve_columns(table, options.form_column, "form_column")[:1]
    named = [n for n in numeric if has_name(table, n, _DISTANCE_NAMES)]
    candidates = named or numeric
    if not candidates:
        return None
    if len(candidates) > 1:
        raise AmbiguousLayoutError(
            f"{table.path} has one pair of sites a row, and several numeric columns.",
            [
                Reading(
                    f"the distances in {table.format_column_name(column)}",
                    {"form_column": table.get_column_reference(column)},
                )
                for column in candidates
            ],
        )
    roles: list[ColumnRole] = ["ignored"] * width
    roles[pair[0]] = roles[pair[1]] = "site"
    roles[candidates[0]] = "distance"
    return TableLayout(table, "pairs", roles)
