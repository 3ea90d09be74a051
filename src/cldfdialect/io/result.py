"""The base class of all results."""

import html
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from cldfdialect._utils.paths import expand_user_path
from cldfdialect.exceptions import DialectError, check_choice
from cldfdialect.io.writers.cldf.contents import MAX_DISTANCE_TABLE_SITE_COUNT, CldfContents
from cldfdialect.io.writers.cldf.output import write_cldf
from cldfdialect.io.writers.files import write_atomically
from cldfdialect.io.writers.formats import map_suffixes_to_formats
from cldfdialect.io.writers.serialization import iter_json_chunks, iter_tsv_lines
from cldfdialect.io.writers.text import format_table, replace_control_characters
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.groups import Groups
from cldfdialect.model.provenance import Provenance, emit_warnings
from cldfdialect.model.table import Table
from cldfdialect.parallel.execution import track_progress

if TYPE_CHECKING:
    import pandas

Writer = Callable[[Path], None]


class PlotInputs(NamedTuple):
    """What a result provides to `cldfdialect.map` and `cldfdialect.plot`."""

    data: Any
    """The wordlist, distances or embeddings from which further results are computed."""
    kinds: tuple[str, ...] = ()
    """The default figure kind, then optionally a fallback for sites without coordinates."""
    groups: Groups | None = None
    alignments: Alignments | None = None
    correspondence: str | None = None
    """The default for the `correspondence` option."""


class Result:
    """The base class of all results, which can be printed, converted, written and plotted.

    It is mixed into a model class, as in `class DistancesResult(Result, Distances)`, so a result
    is also the input of later analyses. A subclass implements `to_table`, and may override
    `get_tables`, `to_dict`, `to_text`, `get_writers` and `_build_cldf_contents`.

    Attributes
    ----------
    command : str
        The name of the command that produces this type of result.
    provenance : Provenance
        The dataset, the options of each step, and the warnings.
    """

    command: ClassVar[str]
    provenance: Provenance

    @classmethod
    def from_model(cls, model: Any) -> Self:
        """Create a result that shares the fields of `model`.

        Parameters
        ----------
        model : object
            An instance of the model dataclass that this result class extends.

        Returns
        -------
        Result
            An instance of this class.
        """
        return cls(**{field.name: getattr(model, field.name) for field in fields(model)})

    @property
    def failed(self) -> bool:
        """Whether the command exits with a nonzero status after printing this result."""
        return False

    def to_table(self) -> Table:
        """Return the main table.

        Returns
        -------
        Table
            The table used for TSV output and for `to_pandas`.
        """
        raise NotImplementedError

    def get_tables(self) -> Mapping[str, Table]:
        """Return all tables.

        Returns
        -------
        mapping of str to Table
            The tables by name. Each is one worksheet of the XLSX output.
        """
        return {self.command: self.to_table()}

    def to_dict(self) -> Mapping[str, Any]:
        """Return the fields of the JSON output.

        Returns
        -------
        mapping of str to object
            All fields except `format_version`, `result` and `provenance`. Values may be arrays.
        """
        return {"rows": self.to_table().to_records()}

    def to_text(self) -> str:
        """Return the human-readable summary.

        Returns
        -------
        str
            The text that the command prints by default.
        """
        return format_table(self.to_table())

    def get_writers(self) -> dict[str, Writer]:
        """Return the file formats that this result supports.

        Returns
        -------
        dict of str to callable
            For each format name in `cldfdialect.io.writers.formats`, a function that writes the
            result to a path.
        """
        return {
            "tsv": partial(self._write_rendered, "tsv"),
            "json": partial(self._write_rendered, "json"),
            "text": partial(self._write_rendered, "table"),
            "xlsx": self._write_workbook,
        }

    def render(self, format: str = "table") -> Iterable[str]:
        """Serialize the result as text.

        Parameters
        ----------
        format : {"table", "tsv", "json"}
            The output format; "table" is the human-readable summary.

        Returns
        -------
        iterable of str
            Chunks whose concatenation is the output.
        """
        check_choice("format", format, ("table", "tsv", "json"))
        if format == "tsv":
            return iter_tsv_lines(self.to_table())
        if format == "json":
            return iter_json_chunks(self.command, self.to_dict(), self.provenance)
        return [f"{self}\n"]

    def write(self, path: str | Path) -> None:
        """Write the result to a file, atomically.

        Parameters
        ----------
        path : str or pathlib.Path
            The output file, whose suffix selects the format. Every result supports .tsv, .json,
            .xlsx and .txt, and some support further formats.

        Raises
        ------
        DialectError
            If the suffix is unsupported, or `path` is an input file or cannot be written.
        """
        path = expand_user_path(path)
        writers = self.get_writers()
        format_by_suffix = map_suffixes_to_formats(writers)
        if (format := format_by_suffix.get(path.suffix.lower())) is None:
            raise DialectError(
                f"Unsupported file suffix in {path}; expected one of {', '.join(format_by_suffix)}."
            )
        with write_atomically(path, self.provenance.files) as temporary_path:
            writers[format](temporary_path)

    def get_cldf_contents(self) -> CldfContents:
        """Return the data that `to_cldf` writes.

        Returns
        -------
        CldfContents
            This result and the results that it is derived from. A distance matrix with more than
            `MAX_DISTANCE_TABLE_SITE_COUNT` sites is omitted with a warning.
        """
        contents, provenance = self._build_cldf_contents(), self.provenance
        if contents.distances and len(contents.distances.sites) > MAX_DISTANCE_TABLE_SITE_COUNT:
            contents = replace(contents, distances=None)
            provenance = emit_warnings(
                provenance,
                "The CLDF has no table of distances: it takes up to "
                f"{MAX_DISTANCE_TABLE_SITE_COUNT:,} sites.",
            )
        return replace(contents, command=self.command, provenance=provenance)

    def to_cldf(self, output: str | PathLike[str]) -> Path:
        """Write the result, and the results that it is derived from, as CLDF.

        Parameters
        ----------
        output : str or path-like
            The output directory. It must be new, empty, or a previous CLDF output of an analysis.

        Returns
        -------
        pathlib.Path
            The path of the main metadata file.

        Raises
        ------
        DialectError
            If this type of result has no CLDF form, or `output` cannot be used.
        """
        return write_cldf(self.get_cldf_contents(), output)

    def to_pandas(self) -> pandas.DataFrame:
        """Convert the main table to pandas.

        Returns
        -------
        pandas.DataFrame
            The columns and rows of the TSV output.
        """
        import pandas

        table = self.to_table()
        return pandas.DataFrame(list(table.rows), columns=list(table.columns))

    def plot(self, kind: str | None = None, **options: Any) -> Any:
        """Plot the result.

        Parameters
        ----------
        kind : str, optional
            A figure kind of `cldfdialect.map`. The default depends on the type of result.
        **options
            Further keyword arguments of `cldfdialect.map`.

        Returns
        -------
        matplotlib.figure.Figure
            The figure.
        """
        from cldfdialect.plotting.dispatch import plot

        return plot(self, kind, **options)

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """The default map as a GeoJSON feature collection. A result without one lacks it."""
        from cldfdialect.plotting.dispatch import build_geo_interface

        return build_geo_interface(self)

    def get_plot_inputs(self) -> PlotInputs:
        """Return the inputs of this result's figures.

        Returns
        -------
        PlotInputs
            The data, and the default figure kinds. A result without kinds has no figure.
        """
        return PlotInputs(self)

    def _build_cldf_contents(self) -> CldfContents:
        """Return the parts of the CLDF output; `get_cldf_contents` adds the provenance."""
        raise DialectError(
            f"{type(self).__name__} has no CLDF form. CLDF output supports the results of align, "
            "distances, cluster, correspondences, shibboleths and evaluate."
        )

    def _write_rendered(self, format: str, path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(track_progress(self.render(format), None, "Writing"))

    def _write_figure(self, format: str, path: Path) -> None:
        from cldfdialect.plotting.dispatch import build_default_figure

        build_default_figure(self).get_writers()[format](path)

    def _write_workbook(self, path: Path) -> None:
        from cldfdialect.io.writers.xlsx import write_workbook

        write_workbook(path, self.get_tables())

    def __repr__(self) -> str:
        return replace_control_characters(self.to_text())

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"
