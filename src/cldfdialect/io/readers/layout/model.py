"""The description of how a table is read, and the error for a table with several readings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from cldfdialect._utils.log import log
from cldfdialect.exceptions import DialectError, format_count
from cldfdialect.io.readers.tables import TextTable
from cldfdialect.model.provenance import Provenance

Orientation = Literal["sites in rows", "sites in columns", "long", "matrix", "pairs"]
ColumnRole = Literal[
    "site",
    "concept",
    "form",
    "segments",
    "value",
    "cognates",
    "distance",
    "site metadata",
    "concept metadata",
    "form metadata",
    "ignored",
]
RowRole = Literal["header", "data", "site metadata", "ignored"]


@dataclass(frozen=True)
class TableLayout:
    """The orientation of `table`, and the role of each of its columns and rows.

    Row and column numbers are 1-based, as in a spreadsheet. Indices refer to `table`.
    """

    table: TextTable
    """The header and the data rows, without the columns in `ignore_columns`."""
    orientation: Orientation
    roles: Sequence[ColumnRole]
    """The role of each column of `table`."""
    metadata_rows: Mapping[int, tuple[str, Sequence[str]]] = field(default_factory=dict)
    """The name and the cells of each row that describes the sites in the columns, by row number."""

    def get_columns(self, role: ColumnRole) -> list[int]:
        """Return the indices of the columns with `role`."""
        return [column for column, other in enumerate(self.roles) if other == role]

    def find_column(self, role: ColumnRole) -> int | None:
        """Return the index of the first column with `role`, or None."""
        return self.roles.index(role) if role in self.roles else None

    def get_column_roles(self, column_count: int) -> list[ColumnRole]:
        """Return the roles of the file's columns 1 to `column_count`."""
        roles = dict(zip(self.table.column_numbers, self.roles, strict=True))
        return [roles.get(number, "ignored") for number in range(1, column_count + 1)]

    def get_row_roles(self, row_numbers: Sequence[int]) -> list[RowRole]:
        """Return the role of each of the file's rows in `row_numbers`."""
        roles: dict[int, RowRole] = dict.fromkeys(self.table.row_numbers, "data")
        roles.update(dict.fromkeys(self.table.header_row_numbers, "header"))
        roles.update(dict.fromkeys(self.metadata_rows, "site metadata"))
        return [roles.get(number, "ignored") for number in row_numbers]

    def describe(self, site_count: int, concept_count: int = 0) -> str:
        """Return one line such as `27 sites in columns, 205 concepts from "English"`."""
        sites, concepts = format_count(site_count, "site"), format_count(concept_count, "concept")
        sources = {role: self._format_columns(role) for role in set(self.roles) - {"form"}}
        match self.orientation:
            case "sites in rows":
                text = f"{sites} in rows from {sources['site']}, {concepts} in columns"
            case "sites in columns":
                text = f"{sites} in columns, {concepts} from {sources['concept']}"
            case "long":
                forms = sources.get("segments") or self._format_columns("form")
                text = (
                    f"{sites} from {sources['site']}, {concepts} from {sources['concept']}, "
                    f"one form a row from {forms}"
                )
            case "matrix":
                text = f"a matrix of the distances between {sites}"
            case "pairs":
                text = f"{sites}, one pair a row, distances from {sources['distance']}"
        return f'sheet "{self.table.sheet}", {text}' if self.table.sheet else text

    def get_record(self) -> dict[str, Any]:
        """Return the orientation and the column names by role, for provenance."""
        data_role = {"long": None, "pairs": None, "matrix": "distance"}.get(
            self.orientation, "form"
        )
        columns: dict[str, list[str]] = {}
        for column, role in enumerate(self.roles):
            if role != data_role:
                columns.setdefault(role, []).append(self.table.get_column_reference(column))
        return {
            "orientation": self.orientation,
            "sheet": self.table.sheet,
            "header_rows": list(self.table.header_row_numbers),
            "columns": columns,
        }

    def _format_columns(self, role: ColumnRole) -> str:
        return self.table.format_column_name(self.roles.index(role))


def record_layout(
    provenance: Provenance, path: Path, description: str, **details: Any
) -> Provenance:
    """Log how `path` is read, and return `provenance` with that as the step `layout`."""
    log.info("%s: %s.", path.name, description)
    return provenance.add_step("layout", description=description, **details)


class Reading(NamedTuple):
    """One plausible reading of a file, and the options of `load` that select it."""

    description: str
    options: Mapping[str, str]


class AmbiguousLayoutError(DialectError):
    """The layout of a table cannot be decided. `readings` lists the alternatives."""

    def __init__(self, problem: str, readings: Sequence[Reading] = ()) -> None:
        self.readings = tuple(readings)
        alternatives = (
            f" For {description}, use "
            + " ".join(f"`{name}={value!r}`" for name, value in options.items())
            + "."
            for description, options in readings
        )
        super().__init__(problem + "".join(alternatives))
