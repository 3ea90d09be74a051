"""Reader for embedding tables: one row per speaker and one column per dimension."""

import re
from collections import defaultdict
from dataclasses import replace
from operator import itemgetter

from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.embeddings.rows import build_embeddings, parse_vector
from cldfdialect.io.readers.geography.site_table import build_sites_from_rows, find_site_id_column
from cldfdialect.io.readers.tables import Grid, TextTable, find_table, parse_number
from cldfdialect.model.embeddings import Embeddings
from cldfdialect.model.provenance import Provenance, emit_warnings

MIN_DIMENSION_COUNT = 4  # F1 to F3 are measurements
_SUMMARY_LABEL = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)
_NUMBERED_COLUMN = re.compile(r"(\D*)(\d{1,6})")


def is_embedding_table(grid: Grid) -> bool:
    """Return whether `grid` has non-integer numbers in numbered columns (`e0 e1 ...`) or without
    a header.
    """
    if len(grid.rows) < 2 or not any(_is_fraction(cell) for row in grid.rows[-3:] for cell in row):
        return False
    try:
        table = _extract_table(
            replace(grid, rows=grid.rows[:20], row_numbers=grid.row_numbers[:20])
        )
    except DialectError:  # The reader for the actual format reports the error.
        return False
    columns = _find_numbered_columns(table)
    if len(columns) < MIN_DIMENSION_COUNT:
        return False
    numbers = [parse_number(row[column]) for row in table.rows for column in columns[:100]]
    if 2 * numbers.count(None) >= len(numbers):
        return False
    # A distance matrix has identical row and column labels and no negative values.
    if table.header[columns[0]].isdigit():
        return any(number and number < 0 for number in numbers)
    return {row[0] for row in table.rows}.isdisjoint(table.header)


def read_embedding_table(grid: Grid, provenance: Provenance) -> Embeddings:
    """Read embeddings from the numbered columns, or else from all numeric columns.

    The remaining columns are speaker metadata.
    """
    table = _drop_summary_rows(_extract_table(grid))
    if not table.rows:
        raise DialectError(f"{table.path} lists no speakers.")
    columns = _find_numbered_columns(table)
    if len(columns) < 2:
        columns = [
            index
            for index, cell in enumerate(table.rows[0])
            if index and parse_number(cell) is not None
        ]
    metadata_columns = sorted(set(range(len(table.header))).difference(columns))
    if len(columns) < 2 or not metadata_columns:
        raise DialectError(
            f"{table.path}: embeddings need a column of speakers and several columns of numbers."
        )
    metadata = _select_columns(table, metadata_columns)
    speaker_column, get_vector_cells = find_site_id_column(metadata), itemgetter(*columns)
    rows = (
        (
            table.format_location(row),
            metadata.rows[row][speaker_column],
            parse_vector(
                get_vector_cells(table.rows[row]),
                lambda index: (
                    f'{table.format_location(row)}, column "{table.header[columns[index]]}"'  # noqa: B023
                ),
            ),
        )
        for row in range(len(table.rows))
    )
    embeddings = build_embeddings(
        rows, emit_warnings(provenance.add_files(table.path), *table.notes)
    )
    sites = build_sites_from_rows(
        metadata, speaker_column, range(len(metadata_columns)), range(len(metadata.rows))
    )
    return replace(embeddings, sites=sites)


def _extract_table(grid: Grid) -> TextTable:
    """Return the table in `grid`, with a generated header if its first row is a vector."""
    table = find_table(grid)
    if not any(map(_is_fraction, table.header[1:])):
        return table
    top_row = len(grid.rows) - len(table.rows) - 1
    id_column_count = 0 if _is_fraction(table.header[0]) else 1
    header = [
        *["ID"][:id_column_count],
        *map(str, range(id_column_count + 1, len(grid.rows[top_row]) + 1)),
    ]
    while not grid.rows[top_row][len(header) - 1]:
        header.pop()
    return find_table(
        replace(
            grid, rows=[header, *grid.rows[top_row:]], row_numbers=[0, *grid.row_numbers[top_row:]]
        )
    )


def _drop_summary_rows(table: TextTable) -> TextTable:
    """Remove trailing spreadsheet summary rows (total, sum, mean), with a warning for each."""
    end = len(table.rows)
    while end and _SUMMARY_LABEL.fullmatch(next(filter(None, table.rows[end - 1]), "")):
        end -= 1
    notes = [
        f"{table.format_location(row)} sums up the others, and is skipped."
        for row in range(end, len(table.rows))
    ]
    return replace(
        table,
        rows=table.rows[:end],
        row_numbers=table.row_numbers[:end],
        notes=(*table.notes, *notes),
    )


def _find_numbered_columns(table: TextTable) -> list[int]:
    """Return the indices of the longest series of columns whose names differ only in a number,
    sorted by it.
    """
    series = defaultdict(list)
    for column, name in enumerate(table.header):
        if match := _NUMBERED_COLUMN.fullmatch(name):
            series[match[1].casefold()].append((int(match[2]), column))
    longest: list[tuple[int, int]] = max(series.values(), key=len, default=[])
    return [column for _, column in sorted(longest)]


def _is_fraction(cell: str) -> bool:
    return not (parse_number(cell) or 0.0).is_integer()


def _select_columns(table: TextTable, columns: list[int]) -> TextTable:
    return replace(
        table,
        rows=[[row[index] for index in columns] for row in table.rows],
        header=[table.header[index] for index in columns],
        column_numbers=[table.column_numbers[index] for index in columns],
    )
