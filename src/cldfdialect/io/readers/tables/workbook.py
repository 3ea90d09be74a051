"""Reader that converts the cells of a spreadsheet to text."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from cldfdialect.exceptions import DialectError, format_count, format_list
from cldfdialect.io.readers.archives import open_zip
from cldfdialect.io.readers.tables.cells import format_cell
from cldfdialect.io.readers.tables.layout import Grid


def read_workbook(
    path: Path, sheet_name: str | None, select_sheet: Callable[[Sequence[Grid]], Grid]
) -> Grid:
    """Read the sheet `sheet_name`, or the visible sheet that `select_sheet` chooses."""
    try:
        sheets = _read_sheets(path, include_hidden=sheet_name is not None)
    except (CalamineError, OSError) as error:
        raise DialectError(f"Cannot read the workbook {path}: {error}.") from error
    if not sheets:
        raise DialectError(f"{path} is empty.")
    if sheet_name is not None:
        key = sheet_name.strip().casefold()
        for sheet in sheets:
            if sheet.name.strip().casefold() == key:
                return _convert_sheet(path, sheet)
        raise DialectError(
            f'`sheet`: {path} has no sheet "{sheet_name}" with data. '
            f"The sheets are: {format_list([sheet.name for sheet in sheets], 20)}."
        )
    if len(sheets) == 1:
        return replace(_convert_sheet(path, sheets[0]), sheet=None)
    tables = [sheet for sheet in sheets if min(sheet.height, sheet.width) > 1] or sheets[:1]
    grid = select_sheet([_convert_sheet(path, sheet) for sheet in tables])
    others = format_list([sheet.name for sheet in sheets if sheet.name != grid.sheet])
    note = f'{path.name}: only the sheet "{grid.sheet}" is read, and not: {others}.'
    return replace(grid, notes=(note, *grid.notes))


def _convert_sheet(path: Path, sheet: Any) -> Grid:
    notes = []
    rows, row_numbers, formula_errors = [], [], []
    for row_number, cells in enumerate(sheet.to_python(False, preserve_errors=True), 1):
        row = [cell.strip() if type(cell) is str else _format_cell(cell) for cell in cells]
        formula_errors += [
            f"{cell.value} in row {row_number}" for cell in cells if type(cell) is CellError
        ]
        is_comment = row[0].partition(" ")[0] == "#" and not any(row[1:])
        if any(row) and not is_comment:
            rows.append(row)
            row_numbers.append(row_number)
    if formula_errors:
        notes.append(
            f"{path.name}: read as missing, {format_count(len(formula_errors), 'formula error')}: "
            f"{format_list(formula_errors, 3)}. "
            "Type an apostrophe before a form that starts with = or -."
        )
    return Grid(path, rows, row_numbers, tuple(notes), sheet.name)


def _read_sheets(path: Path, include_hidden: bool) -> list[Any]:
    if path.suffix.lower() != ".xls":
        with open_zip(path):
            pass  # Opening the archive checks its integrity and unpacked size.
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if include_hidden or sheet.visible == SheetVisibleEnum.Visible
        ]
    return [sheet for sheet in sheets if sheet.height]


def _format_cell(cell: object) -> str:
    return "" if isinstance(cell, CellError) else format_cell(cell)
