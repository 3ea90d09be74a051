"""The options that select groups of sites."""

from cldfdialect._utils.options import (
    Options,
    Selection,
    declare_option,
    options_dataclass,
)
from cldfdialect.analysis.clustering.options import AreaOptions
from cldfdialect.io.readers.options import SITE_SYNTAX, PartitionSpec

DEFAULT_TOP = 10


@options_dataclass
class NamedGroupOptions(Options):
    section = "groups (default: the areas that dialect.cluster finds)"

    group: Selection | None = declare_option(f"One group: {SITE_SYNTAX}.", metavar="SITES")
    against: Selection | None = declare_option(
        "The sites that `group` is compared with. Default: all others.", metavar="SITES"
    )
    groups: PartitionSpec | None = declare_option(
        "Each group in this column of the sites, or in this file.", metavar="COLUMN|FILE"
    )


@options_dataclass
class GroupOptions(NamedGroupOptions, AreaOptions):
    """Options of every step that compares named groups or, by default, areas."""


@options_dataclass
class RankingOptions(Options):
    section = "output"

    top: int | None = declare_option(
        "The number of rows for each group. 0 lists all.", fallback=DEFAULT_TOP, minimum=0
    )
