"""A preview of a table, with the role that `load` gives to each row and column."""

from dataclasses import dataclass
from typing import Any

from cldfdialect._utils.options import Pathlike
from cldfdialect._utils.paths import expand_user_path
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.layout.model import AmbiguousLayoutError, ColumnRole, Reading, RowRole
from cldfdialect.io.readers.options import LoadOptions
from cldfdialect.io.readers.read_options import ReadOptions
from cldfdialect.io.readers.table_source import detect_layout, read_dataset_grid, read_grid_dataset
from cldfdialect.model.provenance import Provenance


@dataclass(frozen=True)
class TablePreview:
    """The first rows of a table and their interpretation. `dataclasses.asdict` gives JSON data."""

    rows: list[list[str]]
    """The cells of the first non-empty rows, padded to equal length."""
    row_numbers: list[int]
    row_roles: list[RowRole]
    column_roles: list[ColumnRole]
    """Both lists of roles are empty if the layout is undecided."""
    description: str | None
    """The line that commands print. None after an error, and for speech data."""
    notes: tuple[str, ...]
    error: str | None
    readings: tuple[Reading, ...]
    """The alternatives if the layout is ambiguous, each with the options that select it."""


def preview_table(path: Pathlike, max_row_count: int = 20, **options: Any) -> TablePreview:
    """Return the first `max_row_count` rows of `path` as `load(path, **options)` reads them.

    An error in the file is returned in the preview. Only invalid `options` raise `DialectError`.
    """
    read_options = ReadOptions.from_load_options(LoadOptions.from_mapping(options))
    grid = layout = error = None
    provenance = Provenance(expand_user_path(path).name)
    try:
        grid = read_dataset_grid(expand_user_path(path), read_options)
        layout = detect_layout(grid, read_options)
        provenance = read_grid_dataset(grid, read_options, provenance).provenance
    except DialectError as caught:
        error = caught
    rows = list(grid.rows[:max_row_count]) if grid else []
    row_numbers = grid.row_numbers[:max_row_count] if grid else []
    row_roles = layout.get_row_roles(row_numbers) if layout else []
    if layout and "header" in row_roles and not layout.table.header[0]:
        header = row_roles.index("header")
        if rows[header][0] and len(rows[header]) < len(layout.table.header):
            rows[header] = ["", *rows[header]]  # The file omits the corner cell.
    width = max(map(len, rows), default=0)
    return TablePreview(
        [row + [""] * (width - len(row)) for row in rows],
        row_numbers,
        row_roles,
        layout.get_column_roles(width) if layout else [],
        provenance.steps.get("layout", {}).get("description"),
        provenance.notes,
        None if error is None else str(error),
        error.readings if isinstance(error, AmbiguousLayoutError) else (),
    )
