"""Readers for TSV, CSV and workbooks that may contain titles, comments and empty rows."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from pathlib import Path

from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.tables.cells import (
    MISSING_NUMBER_MARKERS,
    normalize_label,
    parse_number,
)
from cldfdialect.io.readers.tables.delimited import parse_delimited_text
from cldfdialect.io.readers.tables.layout import Grid, TextTable, find_table
from cldfdialect.io.readers.text import read_text

__all__ = [
    "MISSING_NUMBER_MARKERS",
    "WORKBOOK_SUFFIXES",
    "Grid",
    "TextTable",
    "find_table",
    "normalize_label",
    "parse_number",
    "read_grid",
    "read_rows",
    "read_table",
]

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")


def read_grid(
    path: Path,
    encoding: str | None = None,
    sheet: str | None = None,
    select_sheet: Callable[[Sequence[Grid]], Grid] = itemgetter(0),
) -> Grid:
    """Read the non-empty rows of the workbook or delimited text file at `path`.

    Without a `sheet` name, `select_sheet` chooses among the visible sheets that hold a table.
    """
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        from cldfdialect.io.readers.tables.workbook import read_workbook

        return read_workbook(path, sheet, select_sheet)
    if sheet is not None:
        raise DialectError(f"`sheet` applies to a workbook, and {path} is a text file.")
    return parse_delimited_text(path, read_text(path, encoding))


def read_table(path: Path, encoding: str | None = None) -> TextTable:
    """Read the file at `path` and locate its header and data rows."""
    return find_table(read_grid(path, encoding))


def read_rows(path: Path, encoding: str | None = None) -> list[list[str]]:
    """Read a delimited text file or a workbook.

    Parameters
    ----------
    path : pathlib.Path
        The file.
    encoding : str, optional
        The text encoding, as for `read_text`.

    Returns
    -------
    list of list of str
        The header and the data rows, all of equal length.

    Examples
    --------
    >>> import pathlib, cldfdialect as cd
    >>> path = pathlib.Path("costs.csv")
    >>> _ = path.write_text("Segment;Cost" + chr(10) + "a;1")
    >>> cd.read_rows(path)
    [['Segment', 'Cost'], ['a', '1']]
    """
    table = read_table(path, encoding)
    return [table.header, *table.rows]
