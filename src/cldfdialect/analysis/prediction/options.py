"""The options of `predict`."""

from typing import TYPE_CHECKING

from cldfdialect._utils.options import Pathlike, Selection, declare_option, options_dataclass
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.options import LoadOptions

if TYPE_CHECKING:
    from cldfdialect.model.wordlist import Wordlist

type Targets = Pathlike | Wordlist
"""A path, or the result of `load`."""


@options_dataclass
class PredictOptions(LoadOptions):
    section = "prediction"

    targets: Targets | None = declare_option(
        "A second wordlist of the same sites, read with the same options. Its gaps (empty or ?) "
        "are predicted, each concept on its own, and nothing is learned from it.",
        metavar="FILE",
    )
    table: str | None = declare_option(
        "What to list: a form for each gap, or the attested forms, the most irregular first.",
        fallback="gaps",
        choices=("gaps", "irregular"),
    )
    concepts: Selection | None = declare_option(
        "Use only these concepts of the dataset: a,b,c or @FILE.", metavar="CONCEPTS"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.targets is not None and self.table == "irregular":
            raise DialectError("Cannot combine `targets` with `table='irregular'`.")
        if self.scheduler is not None:
            raise DialectError("dialect.predict does not support `scheduler`. Use `jobs`.")
