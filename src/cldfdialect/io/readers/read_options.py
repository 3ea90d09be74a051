"""Options that control how a dataset is read."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self

from cldfdialect._utils.options import Selection
from cldfdialect._utils.paths import expand_user_path
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.options import LoadOptions
from cldfdialect.model.wordlist import DataKind

LAYOUT_OPTION_NAMES = (
    "site_column",
    "concept_column",
    "form_column",
    "ignore_columns",
    "sheet",
    "missing",
)


@dataclass(frozen=True)
class ReadOptions:
    """The options of `load` that the readers use."""

    data: DataKind | None = None
    """The kind of data in the cells. None means transcriptions, unless another kind is detected."""
    speech: Literal["embeddings", "recordings"] | None = None
    """Read a table as embeddings, or read the recordings of a CLDF dataset instead of its forms."""
    transpose: bool = False
    encoding: str | None = None
    xsampa: bool = False
    profile: Path | None = None
    sites: Path | None = None
    merge: str | None = None
    """The site metadata column by which speakers are pooled. It is not read as an item."""
    site_column: str | None = None
    concept_column: str | None = None
    form_column: str | None = None
    ignore_columns: tuple[str, ...] = ()
    sheet: str | None = None
    missing: tuple[str, ...] | None = None
    """Further markers of a missing value. If set, even to (), ambiguous markers are forms."""

    @classmethod
    def from_load_options(cls, options: LoadOptions) -> Self:
        data_kind: Any = options.data
        is_speech = data_kind in ("embeddings", "recordings")
        return cls(
            None if is_speech else data_kind,
            data_kind if is_speech else None,
            options.transpose,
            options.encoding,
            options.xsampa,
            None if options.profile is None else expand_user_path(options.profile),
            expand_user_path(options.sites) if isinstance(options.sites, str | PathLike) else None,
            options.merge,
            site_column=_format_name(options.site_column),
            concept_column=_format_name(options.concept_column),
            form_column=_format_name(options.form_column),
            ignore_columns=_split_names(options.ignore_columns or ()),
            sheet=_format_name(options.sheet),
            missing=None if options.missing is None else _split_names(options.missing),
        )

    @property
    def is_transcribed(self) -> bool:
        """Whether the cells are transcriptions, in any notation."""
        return self.data in (None, "transcriptions")

    @property
    def has_ipa(self) -> bool:
        """Whether the cells are IPA transcriptions."""
        return self.is_transcribed and not (self.xsampa or self.profile)

    def reject_layout_options(self, source: str, *allowed_names: str) -> None:
        """Raise `DialectError` for a table option that is set, unless it is in `allowed_names`."""
        for name in LAYOUT_OPTION_NAMES:
            if getattr(self, name) and name not in allowed_names:
                raise DialectError(f"`{name}` applies to a table of forms, not to {source}.")


def _format_name(name: object) -> str | None:
    """Return `name` as text, since a column can be given as an integer."""
    return None if name is None else str(name)


def _split_names(names: Selection) -> tuple[str, ...]:
    """Return the non-empty items of a list or a comma-separated string."""
    items = (
        names
        if isinstance(names, Iterable) and not isinstance(names, str)
        else str(names).split(",")
    )
    return tuple(filter(None, (str(item).strip() for item in items)))
