"""Tables as a workbook, with all text in text cells."""

import io
import math
import re
import tempfile
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from cldfdialect.exceptions import DialectError
from cldfdialect.model.table import Table
from cldfdialect.parallel.execution import track_progress

# Excel's own limits.
MAX_ROWS, MAX_COLUMNS, MAX_CELL_LENGTH, MAX_SHEET_NAME_LENGTH = 1_048_576, 16_384, 32_767, 31


def write_workbook(path: Path, sheets: Mapping[str, Table]) -> None:
    """Write one worksheet per table. Text is never converted to a formula, link, number or date."""
    for name, table in sheets.items():
        if len(table.rows) >= MAX_ROWS or len(table.columns) > MAX_COLUMNS:
            raise DialectError(
                f'Table "{name}" ({len(table.rows):,} × {len(table.columns):,}) exceeds the '
                f"worksheet limit of {MAX_ROWS:,} × {MAX_COLUMNS:,}. Write .tsv instead."
            )
    buffer = io.BytesIO()
    try:
        # XlsxWriter does not delete its temporary files on failure.
        with tempfile.TemporaryDirectory() as temporary_directory:
            _write_sheets(buffer, sheets, temporary_directory)
    except FileCreateError as error:
        raise error.args[0] from None  # The underlying OSError, such as a full disk.
    path.write_bytes(buffer.getbuffer())


def _write_sheets(
    buffer: io.BytesIO, sheets: Mapping[str, Table], temporary_directory: str
) -> None:
    with xlsxwriter.Workbook(
        buffer, {"constant_memory": True, "tmpdir": temporary_directory}
    ) as workbook:
        # A fixed creation date makes the file reproducible.
        workbook.set_properties({"created": datetime(2000, 1, 1)})
        # The format "@" keeps text from turning into a formula when someone edits the cell.
        text_format = workbook.add_format({"num_format": "@"})
        header_format = workbook.add_format({"num_format": "@", "bold": True})
        for name, table in sheets.items():
            sheet = workbook.add_worksheet(_sanitize_sheet_name(name, workbook))
            sheet.freeze_panes(1, 1)
            for column, title in enumerate(table.columns):
                sample = [title, *(row[column] for row in table.rows[:100])]
                max_width = max(len(cell) if isinstance(cell, str) else 9 for cell in sample)
                sheet.set_column(column, column, min(max(max_width, 6) + 2, 60))
            _write_row(sheet, 0, table.columns, header_format)
            for row_index, row in enumerate(
                track_progress(table.rows, len(table.rows), "Writing"), 1
            ):
                _write_row(sheet, row_index, row, text_format)


def _write_row(sheet: Any, row_index: int, row: Any, text_format: Any) -> None:
    for column, cell in enumerate(row):
        if isinstance(cell, str):
            if len(cell) > MAX_CELL_LENGTH:
                raise DialectError(
                    f'The text "{cell[:20]}…" has {len(cell):,} characters; the limit for a '
                    f"spreadsheet cell is {MAX_CELL_LENGTH:,}. Write .tsv instead."
                )
            if cell.startswith("<r>") and cell.endswith("</r>"):
                # XlsxWriter would interpret this as its own rich-text markup.
                sheet.write_rich_string(row_index, column, cell[0], cell[1], cell[2:], text_format)
            elif cell:
                sheet.write_string(row_index, column, cell, text_format)
        elif isinstance(cell, bool):
            sheet.write_boolean(row_index, column, cell)
        elif cell is not None and math.isfinite(cell):
            sheet.write_number(row_index, column, cell)


def _sanitize_sheet_name(name: str, workbook: Any) -> str | None:
    """Return `name` restricted to what Excel allows, or None for an automatically numbered name."""
    valid_name = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", name)[:MAX_SHEET_NAME_LENGTH].strip("' ")
    used_names = {sheet.name.lower() for sheet in workbook.worksheets()}
    return valid_name if valid_name and valid_name.lower() not in used_names else None
