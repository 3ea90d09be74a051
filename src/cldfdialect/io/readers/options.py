"""The options of `load`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Self

from cldfdialect._utils.options import (
    Options,
    Pathlike,
    Selection,
    declare_option,
    options_dataclass,
)
from cldfdialect.exceptions import DialectError
from cldfdialect.parallel.options import ExecutionOptions

if TYPE_CHECKING:
    import pandas

    from cldfdialect.model.areas import Areas

type PartitionSpec = Pathlike | Mapping[str, object] | Areas | pandas.Series | pandas.DataFrame
"""A column of the sites, a file, a mapping or Series from site to group, a DataFrame, or the
result of `cluster`."""

type SiteTable = Pathlike | pandas.DataFrame | pandas.Series
"""A file or a pandas object that describes the sites."""

SITE_SYNTAX = "a,b,c, @FILE, Column=value, or a GeoJSON or KML file with a polygon"


@options_dataclass
class SiteOptions(Options):
    """Options that also apply to a dataset that is already loaded."""

    section = "sites"

    sites: SiteTable | None = declare_option(
        "A table, KML, KMZ or GeoJSON file with coordinates and further columns.", metavar="FILE"
    )
    exclude: Selection | None = declare_option(
        f"Sites to leave out: {SITE_SYNTAX}.", metavar="SITES"
    )
    reference: Selection | None = declare_option(
        "Sites that are a standard or a proto-language. They are not counted or mapped.",
        metavar="SITES",
    )
    merge: str | None = declare_option(
        "Pool the speakers that share a value of this column into one site.", metavar="COLUMN"
    )


@options_dataclass
class TableOptions(Options):
    """Options that determine how a file is parsed."""

    section = "reading tables"

    data: str | None = declare_option(
        "What the cells contain. Default: transcriptions. With recordings, a CLDF dataset's "
        "recordings are read instead of its forms.",
        choices=("transcriptions", "categories", "numbers", "embeddings", "recordings"),
    )
    transpose: bool = declare_option("The sites are the columns of the table.", False)
    site_column: str | None = declare_option(
        "The name or number of the column with the sites.", metavar="COLUMN"
    )
    concept_column: str | None = declare_option(
        "The column with the concepts. Alone, it means that the other columns are sites.",
        metavar="COLUMN",
    )
    form_column: str | None = declare_option(
        "The column with the forms, in a table with one form a row.", metavar="COLUMN"
    )
    ignore_columns: Selection | None = declare_option("Columns to skip.", metavar="A,B")
    sheet: str | None = declare_option("The sheet of a workbook.", metavar="NAME")
    missing: Selection | None = declare_option("Further markers of a missing value.", metavar="A,B")
    encoding: str | None = declare_option(
        "The text encoding, such as cp1252. Default: UTF-8. A byte-order mark takes precedence.",
        metavar="NAME",
    )
    xsampa: bool = declare_option("The transcriptions are X-SAMPA.", False)
    profile: Pathlike | None = declare_option(
        "An orthography profile, with the columns Grapheme and IPA.", metavar="FILE"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.transpose and (self.site_column is not None or self.form_column is not None):
            raise DialectError(
                "`transpose=True` means that the columns are sites, so it conflicts with "
                "`site_column` and `form_column`."
            )
        if self.xsampa and self.profile:
            raise DialectError("`xsampa=True` and `profile` conflict. Pass only one of them.")
        if (self.xsampa or self.profile) and self.data not in (None, "transcriptions"):
            raise DialectError(
                f"`xsampa=True` and `profile` apply to transcriptions, not to `data={self.data!r}`."
            )


@options_dataclass
class TranscriptionOptions(Options):
    """Options that transform the forms. They also apply to a dataset that is already loaded."""

    section = "transcriptions"

    diacritics: str | None = declare_option(
        "With strip, broad transcriptions are analysed: letters, tones and stress, without "
        "diacritics or length.",
        fallback="keep",
        choices=("keep", "strip"),
    )


@options_dataclass
class LoadOptions(SiteOptions, TranscriptionOptions, TableOptions, ExecutionOptions):
    def reset_loading(self) -> Self:
        """Return the options that remain to be applied after the dataset is loaded."""
        return self.reset_options(SiteOptions, TranscriptionOptions, TableOptions)
