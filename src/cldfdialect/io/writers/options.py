"""The option that writes a result as CLDF."""

from cldfdialect._utils.options import (
    Options,
    Pathlike,
    declare_option,
    options_dataclass,
)


@options_dataclass
class CldfOptions(Options):
    section = "output"

    cldf: Pathlike | None = declare_option(
        "Also write the result as CLDF, into this directory.", metavar="DIR"
    )
