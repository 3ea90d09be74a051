"""Detection of the header and the data rows among the cells of a file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain, compress
from operator import itemgetter
from pathlib import Path
from statistics import median_high

import numpy as np

from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.tables.cells import normalize_label
from cldfdialect.io.readers.tables.plain_rows import PlainRows
from cldfdialect.model.arrays import Column

SAMPLE_ROW_COUNT = 50
TITLE_NOTE_SUFFIX = "the rows above it are skipped."
# The names that pandas and readr give to an unnamed column.
_PLACEHOLDER_NAME = re.compile(r"^(?:Unnamed: \d+(?:\.\d+)?|\.\.\.\d+)$")

# Common names of the site, audio file and concept columns, in order of priority.
SITE_COLUMNS = (
    *("doculect", "language_id", "site", "site_id", "location", "locality", "place", "village"),
    *("variety", "dialect", "language", "taxon", "taxa", "speaker", "speaker_id", "informant"),
)
FILE_COLUMNS = ("file", "path", "audio", "recording", "filename", "wav", "audio_file", "url")
CONCEPT_COLUMNS = (
    *("concept", "parameter_id", "concept_id", "item", "gloss", "meaning", "parameter"),
    *("variable", "feature", "question", "word"),
)


@dataclass(frozen=True)
class Grid:
    """The non-empty rows of a file, with whitespace stripped from each cell."""

    path: Path
    rows: Sequence[list[str]]
    row_numbers: list[int]
    """The 1-based number of each row, as shown by an editor or a spreadsheet."""
    notes: tuple[str, ...] = ()
    sheet: str | None = None
    """The name of the sheet, if the workbook has several."""


@dataclass(frozen=True)
class TextTable(Grid):
    """A header and its data rows, each padded to the length of the header."""

    header: list[str] = field(kw_only=True)
    column_numbers: list[int] = field(kw_only=True)
    header_row_numbers: tuple[int, ...] = field(default=(), kw_only=True)
    title_row: Sequence[str] = field(default=(), kw_only=True)
    """The cells of the skipped row directly above the header, by column number minus 1."""

    def take_rows(self, rows: Sequence[int]) -> TextTable:
        """Return the table with only `rows`, which are ascending indices."""
        if len(rows) == len(self.rows):
            return self
        numbers = [self.row_numbers[row] for row in rows]
        return replace(self, rows=[self.rows[row] for row in rows], row_numbers=numbers)

    def take_columns(self, columns: Sequence[int]) -> TextTable:
        """Return the table with only `columns`, without the rows that are empty in them."""
        if len(columns) == len(self.header):
            return self
        table = replace(
            self,
            rows=[[row[column] for column in columns] for row in self.rows],
            header=[self.header[column] for column in columns],
            column_numbers=[self.column_numbers[column] for column in columns],
        )
        return table.take_rows([index for index, row in enumerate(table.rows) if any(row)])

    def get_column_reference(self, column: int) -> str:
        """Return the name or else the number by which an option selects `column`."""
        name, number = self.header[column], str(self.column_numbers[column])
        is_unique = bool(name) and "," not in name and self.header.count(name) == 1
        return name if is_unique or number in self.header else number

    def format_column_name(self, column: int) -> str:
        name = self.header[column]
        return f'"{name}"' if name else f"column {self.column_numbers[column]}"

    def find_column(self, *names: str) -> int | None:
        """Return the column index of the first of `names` that is in the header, or None.

        Matching ignores case, whitespace, `_`, `#` and `-`. Duplicate columns must have equal
        cells.
        """
        for name in names:
            matches = self._columns_by_key.get(normalize_column_name(name), [])
            for duplicate in matches[1:]:
                if self.get_cells(duplicate) != self.get_cells(matches[0]):
                    raise DialectError(
                        f"{self.format_column_location(duplicate)}: "
                        f'the name "{self.header[duplicate]}" '
                        f"is also on column {self.column_numbers[matches[0]]}. "
                        "Rename or remove one of them."
                    )
            if matches:
                return matches[0]
        return None

    def has_column(self, *names: str) -> bool:
        """Return whether any of `names` is in the header."""
        return any(normalize_column_name(name) in self._columns_by_key for name in names)

    @cached_property
    def _columns_by_key(self) -> dict[str, list[int]]:
        columns: dict[str, list[int]] = {}
        for column, name in enumerate(self.header):
            columns.setdefault(normalize_column_name(name), []).append(column)
        return columns

    def get_cells(self, column: int) -> list[str]:
        if not isinstance(self.rows, PlainRows):
            return list(map(itemgetter(column), self.rows))
        if column == 0:  # Avoid encoding the unique cells of a distance matrix to get its labels.
            return self.rows.get_first_cells()
        return self.encode_column(column).tolist()

    def encode_column(self, column: int) -> Column[str]:
        """Return the cells of `column`, dictionary-encoded."""
        cells = self.all_cells
        return drop_unused_values(Column(cells.values, cells.codes[column :: len(self.header)]))

    @cached_property
    def all_cells(self) -> Column[str]:
        """All cells in row-major order, dictionary-encoded."""
        if isinstance(self.rows, PlainRows):
            return self.rows.encode_cells()
        return Column.from_rows(list(chain.from_iterable(self.rows)))

    def get_labels(self, column: int, label_kind: str) -> Column[str]:
        """Return the normalized labels in `column`.

        `label_kind` names them in the error message for an empty cell.
        """
        cells = self.get_cells(column)
        if "" in cells:
            raise DialectError(
                f"{self.format_location(cells.index(''))}: the row has no {label_kind}. "
                "Add it or remove the row."
            )
        return Column.from_rows(cells).map(normalize_label)

    def format_location(self, row: int) -> str:
        return f"{self.path}, row {self.row_numbers[row]}"

    def format_column_location(self, column: int) -> str:
        return f"{self.path}, column {self.column_numbers[column]}"


def drop_unused_values(cells: Column[str]) -> Column[str]:
    """Return `cells` without the values that no row references."""
    is_used = np.bincount(cells.codes, minlength=len(cells.values)) > 0
    new_codes = np.cumsum(is_used, dtype=np.int32) - 1
    return Column(list(compress(cells.values, is_used.tolist())), new_codes.take(cells.codes))


@lru_cache(maxsize=1 << 12)
def normalize_column_name(name: str) -> str:
    """Return `name` in lower case, without whitespace, `_`, `#`, `-` and a final full stop."""
    return re.sub(r"[\s_#-]|\.$", "", name).casefold()


def find_table(grid: Grid) -> TextTable:
    """Return the table in `grid`, without title rows and empty columns."""
    if not grid.rows:
        raise DialectError(f"{grid.path} is empty, apart from any comments.")
    header_index = _find_header_row(grid)
    header, rows, numbers = (
        grid.rows[header_index],
        grid.rows[header_index + 1 :],
        grid.row_numbers[header_index + 1 :],
    )
    if _lacks_corner(header, rows):
        header = ["", *header]
    width = _get_used_width(header)
    if width > 4 and not (header[width - 2] or header[width - 4]):
        # Each name spans two columns, so the last is followed by an unnamed one.
        header, width = [*header[:width], ""], width + 1
    if not (isinstance(rows, PlainRows) and rows.has_width(width)):
        rows = list(rows)
        for number, row in zip(numbers, rows, strict=True):
            if any(row[width:]):
                raise DialectError(
                    f"{grid.path}, row {number}: the row has {_get_used_width(row)} cells, but "
                    f"the header (row {grid.row_numbers[header_index]}) has {width}. "
                    "Name every column, and quote a cell that contains the delimiter."
                )
        rows = [row if len(row) == width else (row + [""] * width)[:width] for row in rows]
    used_columns = [n for n in range(width) if header[n] or any(map(itemgetter(n), rows))]
    if len(used_columns) < width:
        rows = [[row[n] for n in used_columns] for row in rows]
    header_number = grid.row_numbers[header_index]
    notes = [f"{grid.path.name}: the header is row {header_number}; {TITLE_NOTE_SUFFIX}"]
    return TextTable(
        grid.path,
        rows,
        numbers,
        (*grid.notes, *notes[:header_index]),
        grid.sheet,
        header=[_PLACEHOLDER_NAME.sub("", normalize_label(header[n])) for n in used_columns],
        header_row_numbers=(header_number,),
        title_row=grid.rows[header_index - 1]
        if header_number - 1 in grid.row_numbers[:header_index]
        else (),
        column_numbers=[n + 1 for n in used_columns],
    )


def _find_header_row(grid: Grid) -> int:
    """Return the index of the first row that is not a title.

    A title has far fewer non-empty cells than the rows below it.
    """
    sample = list(grid.rows[:SAMPLE_ROW_COUNT])
    cell_counts = [len(row) - row.count("") for row in sample]
    if max(cell_counts) < 2:
        return 0
    median_count = median_high(count for count in cell_counts if count > 1)
    for index, row in enumerate(sample[:-1]):
        next_row = sample[index + 1]
        if row[0]:
            is_separated = (
                grid.row_numbers[index + 1] > grid.row_numbers[index] + 1 or not next_row[0]
            )
            is_title = cell_counts[index] == 1 or (
                is_separated and _get_used_width(row) < _get_used_width(next_row)
            )
        else:
            # The cell below the header's empty corner contains a row label.
            has_corner_below = not next_row[0] and any(
                later_row[0] for later_row in sample[index + 2 :]
            )
            is_title = has_corner_below and _get_used_width(row) < _get_used_width(next_row)
        # A header that names every second column spans the table, unlike a title.
        is_spanning = (
            cell_counts[index] > 2 and _get_used_width(row) >= _get_used_width(next_row) - 1
        )
        is_sparse = cell_counts[index] * (3 if is_spanning else 2) < median_count
        if not (is_title or is_sparse):
            return index
    return len(sample) - 1


def _lacks_corner(header: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Return whether `header` omits the cell above the row labels, as R and Gabmap allow."""
    if not (header[0] and header[-1]) or normalize_column_name(header[0]) in map(
        normalize_column_name, ("id", "name", *SITE_COLUMNS)
    ):
        return False
    return all(len(row) == len(header) + 1 for row in rows) and any(row[-1] for row in rows)


def _get_used_width(row: Sequence[str]) -> int:
    """Return the length of `row` without its trailing empty cells."""
    return next(n for n in range(len(row), 0, -1) if row[n - 1])
