"""The options of `contrast`."""

from cldfdialect._utils.options import declare_option, options_dataclass
from cldfdialect.analysis.groups.options import GroupOptions, RankingOptions


@options_dataclass
class ContrastOptions(GroupOptions, RankingOptions):
    section = "contrast"

    concept: str | None = declare_option(
        "The word to examine. Default: all words, the most distinctive first.", metavar="CONCEPT"
    )
