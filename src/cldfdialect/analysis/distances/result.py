"""The results of `distances`: the matrix and its auxiliary tables."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from cldfdialect.analysis.distances.cldf import build_distance_contents
from cldfdialect.analysis.distances.tables import (
    ITEM_COLUMNS,
    format_distances,
    iter_item_tables,
    iter_item_tsv,
)
from cldfdialect.exceptions import DialectError, check_choice
from cldfdialect.io.result import PlotInputs, Result, Writer
from cldfdialect.io.writers import matrices
from cldfdialect.io.writers.cldf.contents import MAX_DISTANCE_TABLE_SITE_COUNT, CldfContents
from cldfdialect.model.distances import Distances, Items
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.sites import Sites
from cldfdialect.model.table import Table

if TYPE_CHECKING:
    import pandas

MAX_ITEM_ROW_COUNT = 2_000_000


class DistancesResult(Result, Distances):
    """The result of `distances`: a symmetric matrix of distances between sites.

    Besides the common formats, `write` supports RuG/L04 (.l04, .dif), PHYLIP (.phy, .phylip,
    .dst) and NEXUS (.nex, .nexus).

    Attributes
    ----------
    sites : Sites
        The sites of the rows and columns.
    matrix : ndarray of float
        The distances, with NaN where two sites share no concept.
    coverage : ndarray of int or None
        The number of concepts at each site, if known.
    items : Items or None
        The per-concept distances; None for a matrix read from a file.
    tables : mapping of str to Table
        Additional tables that the measure produced; see `part`.
    provenance : Provenance
        The dataset, options and warnings.
    """

    command: ClassVar[str] = "distances"

    def to_table(self) -> Table:
        return matrices.build_square_table(self.sites.ids, self.matrix)

    def get_plot_inputs(self) -> PlotInputs:
        return PlotInputs(self, ("heatmap",))

    def get_tables(self) -> Mapping[str, Table]:
        return {self.command: self.to_table(), **self.tables}

    def to_dict(self) -> Mapping[str, Any]:
        return {
            "sites": self.sites.ids,
            "matrix": self.matrix,
            "coverage": self.coverage,
            "latitude": self.sites.latitude,
            "longitude": self.sites.longitude,
            "tables": {name: table.to_records() for name, table in self.tables.items()},
        }

    def to_text(self) -> str:
        return format_distances(self)

    def render(self, format: str = "table") -> Iterable[str]:
        return matrices.iter_square_tsv_lines(self) if format == "tsv" else super().render(format)

    def get_writers(self) -> dict[str, Writer]:
        return super().get_writers() | {
            "l04": partial(self._write_lines, matrices.iter_l04_lines),
            "phylip": partial(self._write_lines, matrices.iter_phylip_lines),
            "nexus": partial(self._write_lines, matrices.iter_nexus_lines),
        }

    def to_pandas(self) -> pandas.DataFrame:
        """Convert the matrix to pandas.

        Returns
        -------
        pandas.DataFrame
            A copy of the matrix, with the site IDs as its index and its columns.
        """
        import pandas

        ids = list(self.sites.ids)
        return pandas.DataFrame(self.matrix, index=ids, columns=ids, copy=True)

    def part(self, name: str) -> Result:
        """Return an auxiliary table as a result.

        Parameters
        ----------
        name : str
            "concepts", "segments", "dialectality", or the name of a table that a plugin
            produced.

        Returns
        -------
        Result
            The table, which can be printed, converted and written.

        Raises
        ------
        DialectError
            If these distances have no table called `name`.
        """
        tables = dict(self.tables)
        if self.costs is not None:
            tables["segments"] = matrices.build_square_table(self.costs.segments, self.costs.matrix)
        check_choice("table", name, [*(["concepts"] if self.items else []), *tables])
        if name in tables or self.items is None:
            return TableResult(name, tables[name], self.provenance)
        return ItemsResult(self.sites, self.items, self.provenance)

    def _build_cldf_contents(self) -> CldfContents:
        if len(self.sites) > MAX_DISTANCE_TABLE_SITE_COUNT:
            raise DialectError(
                f"CLDF output supports distances of up to {MAX_DISTANCE_TABLE_SITE_COUNT:,} sites, "
                f"got {len(self.sites):,}. Write a .json or .tsv file instead."
            )
        return build_distance_contents(self)

    def _write_lines(self, iter_lines: Callable[[Distances], Iterator[str]], path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(iter_lines(self))


@dataclass(frozen=True, eq=False, repr=False)
class TableResult(Result):
    """An auxiliary table of a distance computation.

    Attributes
    ----------
    name : str
        The name of the table.
    content : Table
        The table.
    provenance : Provenance
        The dataset, options and warnings.
    """

    command: ClassVar[str] = "distances-table"

    name: str
    content: Table
    provenance: Provenance

    def to_table(self) -> Table:
        return self.content

    def get_tables(self) -> Mapping[str, Table]:
        return {self.name: self.content}


@dataclass(frozen=True, eq=False, repr=False)
class ItemsResult(Result):
    """The distance for each concept and pair of sites. TSV output is streamed and has no row
    limit.

    Attributes
    ----------
    sites : Sites
        The sites.
    items : Items
        The per-concept distances.
    provenance : Provenance
        The dataset, options and warnings.
    """

    command: ClassVar[str] = "distances-table"

    sites: Sites
    items: Items
    provenance: Provenance

    def to_table(self) -> Table:
        row_count = len(self.items.names) * len(self.sites) * (len(self.sites) - 1) // 2
        if row_count > MAX_ITEM_ROW_COUNT:
            raise DialectError(
                f"The per-concept table has up to {row_count:,} rows, and only TSV supports more "
                f"than {MAX_ITEM_ROW_COUNT:,}. Write TSV (--format tsv), or restrict `concepts`."
            )
        chunks = iter_item_tables(self.sites, self.items)
        return Table(ITEM_COLUMNS, [row for chunk in chunks for row in chunk.rows])

    def render(self, format: str = "table") -> Iterable[str]:
        return iter_item_tsv(self.sites, self.items) if format == "tsv" else super().render(format)
