"""A CLDF table as text columns, parsed with its declared CSV dialect."""

import csv
import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pycldf
from csvw import Dialect
from csvw.utils import is_url
from pycldf.terms import term_uri

from cldfdialect._utils.download import read_bytes
from cldfdialect.exceptions import DialectError, format_count
from cldfdialect.io.readers.download import check_unpacked_size
from cldfdialect.io.readers.text import decode_text
from cldfdialect.model.arrays import Column


def make_cell_splitter(schema: Any) -> Callable[[str], tuple[str, ...]]:
    """Return a function that splits a cell at the separator of `schema` and drops null values."""
    separator = schema.inherit("separator") if schema else None
    nulls = {"", *(schema.inherit_null() if schema else ())}

    def split_cell(cell: str) -> tuple[str, ...]:
        items = map(str.strip, cell.split(separator) if separator else [cell])
        return tuple(item for item in items if item not in nulls)

    return split_cell


class CldfTable:
    """A CLDF table whose columns are addressed by CLDF property or name. Nulls are empty
    strings.
    """

    def __init__(self, dataset: pycldf.Dataset, component: str) -> None:
        self._dataset = dataset
        self._table = dataset[component]
        self._dialect = self._table.dialect or dataset.tablegroup.dialect or Dialect()
        self._header_rows = self._dialect.headerRowCount if self._dialect.header else 0
        self.location = str(self._table.url.resolve(self._table.base))
        encoding = self._dialect.python_encoding
        self._text = decode_text(
            self._read_bytes(), self.location, None if encoding == "utf-8" else encoding
        )
        self._comment_count = 0
        self.header, self._cells = self._parse_cells()

    @property
    def notes(self) -> list[str]:
        """The warning about comment rows that have several cells, like data, if any."""
        if not self._comment_count:
            return []
        return [
            f"Skipped {format_count(self._comment_count, 'row')} of {Path(self.location).name} "
            f'starting with "{self._dialect.commentPrefix}", the commentPrefix of the dataset. '
            'To read such rows, set "dialect": {"commentPrefix": null} in its metadata.'
        ]

    @classmethod
    def read_optional(cls, dataset: pycldf.Dataset, component: str) -> CldfTable | None:
        """Read the table `component`, or return None if `dataset` does not have it."""
        return cls(dataset, component) if component in dataset else None

    def __len__(self) -> int:
        return len(self._cells) // len(self.header)

    def get_row(self, row_index: int) -> list[str]:
        start = row_index * len(self.header)
        return self._cells[start : start + len(self.header)]

    def get_schema(self, term: str) -> Any:
        """Return the csvw description of the column with property or name `term`, or None."""
        # pycldf alone would take an earlier column that merely has the property's name.
        return self._table.get_column(term_uri(term)) or self._dataset.get((self._table, term))

    def get_column_index(self, term: str) -> int | None:
        schema = self.get_schema(term)
        names = [schema.header, *chain(*(schema.titles or {}).values())] if schema else [term]
        # Two columns' names may differ in case alone, so an exact match comes first.
        for fold in (str, str.casefold):
            headers = [fold(name.strip()) for name in self.header]
            for name in map(fold, names):
                if name in headers:
                    return headers.index(name)
        return None

    def get_cells(self, term: str) -> list[str]:
        """Return the raw cells of a column, or empty strings if it does not exist."""
        column_index = self.get_column_index(term)
        return (
            [""] * len(self)
            if column_index is None
            else self._cells[column_index :: len(self.header)]
        )

    def get_column(self, term: str) -> Column[str]:
        """Return a column with whitespace stripped and its default and null values applied."""
        schema = self.get_schema(term)
        default = (schema.inherit("default") if schema else "") or ""
        nulls = set(schema.inherit_null()) if schema else set()

        def parse_cell(cell: str) -> str:
            text = cell.strip() or default
            return "" if text in nulls else text

        return Column.from_rows(self.get_cells(term)).map(parse_cell)

    def get_list_column(self, term: str) -> Column[tuple[str, ...]]:
        """Return a column with each cell split at the declared separator."""
        return self.get_column(term).map(make_cell_splitter(self.get_schema(term)))

    def get_source_columns(self) -> dict[str, Column[str]]:
        """Return the references of each row as the column `Source`, or {} if there are none."""
        column = self.get_list_column("source").map(";".join)
        return {"Source": column} if any(column.values) else {}

    def get_required_column(self, term: str, description: str) -> Column[str]:
        """Return a column, raising if it or any cell is missing. Errors call it `description`."""
        if self.get_column_index(term) is None:
            raise DialectError(
                f"{self.location} has no column for the {description} (CLDF: {term})."
            )
        column = self.get_column(term)
        if "" in column.values:
            raise self.make_value_error(column, "", f"the {description} is missing. Fill it in.")
        return column

    def get_referenced_column(self, term: str) -> str:
        """Return the name of the column that the foreign key `term` refers to; by default "id"."""
        schema = self.get_schema(term)
        for key in self._table.tableSchema.foreignKeys:
            if schema and key.columnReference == [schema.name]:
                return str(key.reference.columnReference[0])
        return "id"

    def get_separator(self, term: str) -> str | None:
        schema = self.get_schema(term)
        return schema.inherit("separator") if schema else None

    def make_row_error(self, row: int, message: str) -> DialectError:
        return DialectError(f"{self.location}, line {self.line_numbers[row]}: {message}")

    def make_value_error(self, column: Column[Any], value: Any, message: str) -> DialectError:
        """Return an error located at the first row in which `column` has `value`."""
        return self.make_row_error(column.tolist().index(value), message)

    @cached_property
    def line_numbers(self) -> list[int]:
        """The last line number of each row. Only errors need it, so it is computed lazily by
        reparsing.
        """
        reader = self._make_csv_reader()
        lines = [reader.line_num for _ in self._filter_rows(reader)]
        return lines[self._header_rows :]

    def _read_bytes(self) -> bytes:
        path, archive = Path(self.location), Path(f"{self.location}.zip")
        try:
            if is_url(self.location) or path.exists() or not archive.exists():
                return read_bytes(self.location)
            with zipfile.ZipFile(archive) as zip_file:
                check_unpacked_size(zip_file, str(archive))
                names = {Path(name).name: name for name in zip_file.namelist()}
                return zip_file.read(names.get(path.name, path.name))
        except (OSError, zipfile.BadZipFile, KeyError) as error:
            reason = getattr(error, "strerror", None) or error
            raise DialectError(f"Cannot read the table {self.location}: {reason}.") from error

    def _make_csv_reader(self) -> Any:
        csv.field_size_limit(max(csv.field_size_limit(), min(len(self._text), 2**31 - 1)))
        settings = self._dialect.as_python_formatting_parameters()
        if settings["quotechar"] is None:
            settings["quoting"] = csv.QUOTE_NONE
        # StringIO would copy the text at four bytes per character.
        lines = io.TextIOWrapper(io.BytesIO(self._text.encode()), "utf-8", newline="")
        return csv.reader(lines, **settings)

    def _filter_rows(self, reader: Iterator[list[str]]) -> Iterator[list[str]]:
        dialect = self._dialect
        for _ in range(dialect.skipRows):
            next(reader, None)
        rows: Iterator[list[str]] = (
            row for row in reader if row and (row[0].strip() or any(map(str.strip, row)))
        )
        if (prefix := dialect.commentPrefix) and prefix in self._text:
            rows = self._skip_comments(rows, prefix)
        return (row[dialect.skipColumns :] for row in rows) if dialect.skipColumns else rows

    def _skip_comments(self, rows: Iterable[list[str]], prefix: str) -> Iterator[list[str]]:
        self._comment_count = 0
        for row in rows:
            if row[0].startswith(prefix):
                self._comment_count += len(row) > 1
            else:
                yield row

    def _parse_cells(self) -> tuple[list[str], list[str]]:
        """Return the header, and the cells of all rows in one list, in row-major order."""
        reader = self._make_csv_reader()
        rows = self._filter_rows(reader)
        cells: list[str] = []
        try:
            header = self._read_header(rows)
            column_count = len(header)
            for row in rows:
                if len(row) != column_count:
                    if any(row[column_count:]):
                        raise DialectError(
                            f"{self.location}, line {reader.line_num}: the row has {len(row)} "
                            f"cells and the header {column_count}. "
                            "Use quotation marks around cells that contain the delimiter."
                        )
                    row = row[:column_count] + [""] * (column_count - len(row))
                cells += row
        except csv.Error as error:
            raise DialectError(
                f"{self.location}, line {reader.line_num}: {error}. Check its quotation marks."
            ) from None
        return header, cells

    def _read_header(self, rows: Iterator[list[str]]) -> list[str]:
        columns = self._table.tableSchema.columns
        header_rows = list(islice(rows, self._header_rows))
        header = (
            header_rows[0]
            if header_rows
            else [column.header for column in columns if not column.virtual]
        )
        declared_header = [column.header for column in columns]
        if len(header) == 1 < len(declared_header) and header[0].strip() not in declared_header:
            raise DialectError(
                f"{self.location} must start with its column names, with "
                f'"{self._dialect.delimiter}" between them, but starts with "{header[0][:40]}".'
            )
        return header or [""]
