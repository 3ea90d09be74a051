"""Conversion of a pandas DataFrame or Series to text cells."""

import sys
from pathlib import Path
from typing import Any

from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.tables.cells import format_cell
from cldfdialect.io.readers.tables.layout import (
    CONCEPT_COLUMNS,
    SITE_COLUMNS,
    Grid,
    normalize_column_name,
)

DATAFRAME_NAME = "DataFrame"
_LABEL_NAMES = frozenset(
    map(normalize_column_name, ("id", "name", *SITE_COLUMNS, *CONCEPT_COLUMNS))
)


def is_pandas_object(value: object) -> bool:
    """Return whether `value` is a DataFrame or a Series, without importing pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def convert_to_grid(frame: Any) -> Grid:
    """Return the column names and cells of `frame`, preceded by its index if that holds labels.

    Missing values become empty cells, and a list becomes space-separated segments.
    """
    frame = frame.to_frame() if frame.ndim == 1 else frame
    if frame.empty:
        raise DialectError(f"The {DATAFRAME_NAME} is empty.")
    index_levels = range(frame.index.nlevels if _has_label_index(frame) else 0)
    header_rows = [
        [format_cell(frame.index.names[index] or "") for index in index_levels]
        + list(map(format_cell, frame.columns.get_level_values(level)))
        for level in range(frame.columns.nlevels)
    ]
    if len(header_rows) > 1:  # A level with one value is the name of a pivoted column.
        varying = [row for row in header_rows if len(set(row[len(index_levels) :])) > 1]
        header_rows = varying or header_rows[-1:]
    columns = [frame.index.get_level_values(level) for level in index_levels]
    columns += [column for _, column in frame.items()]
    rows = [*header_rows, *map(list, zip(*map(_format_column, columns), strict=True))]
    numbers = [number for number, row in enumerate(rows, 1) if any(row)]
    return Grid(Path(DATAFRAME_NAME), [rows[number - 1] for number in numbers], numbers)


def _has_label_index(frame: Any) -> bool:
    """Return False if the index of `frame` only numbers its rows."""
    index = frame.index
    if any(index.names) or index.dtype.kind not in "iu" or index.equals(frame.columns):
        return True
    has_label_column = any(normalize_column_name(str(name)) in _LABEL_NAMES for name in frame)
    return not (has_label_column or index.tolist() == list(range(len(index))))


def _format_column(column: Any) -> list[str]:
    return [
        ""
        if is_missing
        else format_cell(" ".join(map(str, cell)) if type(cell) in (list, tuple) else cell)
        for cell, is_missing in zip(column.tolist(), column.isna().tolist(), strict=True)
    ]
