"""The options of `rules`."""

from cldfdialect._utils.options import declare_option, options_dataclass
from cldfdialect.analysis.alignment.options import AlignerOptions
from cldfdialect.analysis.groups.options import GroupOptions, RankingOptions
from cldfdialect.io.writers.options import CldfOptions


@options_dataclass
class RuleTableOptions(RankingOptions):
    section = "output"

    table: str | None = declare_option(
        "The rules; each rule's words and exceptions; each rule's rate at each site; or what "
        "became of each sound of `reference` at each site.",
        fallback="rules",
        choices=("rules", "words", "sites", "reflexes"),
    )


@options_dataclass
class RuleOptions(RuleTableOptions, GroupOptions, AlignerOptions, CldfOptions):
    pass
