"""A plain table, the common input of the TSV, XLSX and pandas conversions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Cell = str | int | float | bool | None


@dataclass(frozen=True)
class Table:
    """A table of Python values.

    Attributes
    ----------
    columns : sequence of str
        The column names.
    rows : sequence of sequence
        The rows. Both None and NaN denote a missing value.
    """

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def to_records(self) -> list[dict[str, Any]]:
        """Return one dict per row, keyed by column name."""
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


def build_table(columns: Mapping[str, Sequence[Cell]]) -> Table:
    """Return a table from `columns`, which maps each column name to its cells."""
    return Table(list(columns), list(zip(*columns.values(), strict=True)))
