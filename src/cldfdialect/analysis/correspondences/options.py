"""The options of `correspondences`."""

from cldfdialect._utils.options import (
    PLUGIN_METAVAR,
    Options,
    PluginSpec,
    declare_option,
    options_dataclass,
)
from cldfdialect.analysis.alignment.options import AlignerOptions
from cldfdialect.analysis.groups.options import GroupOptions, RankingOptions
from cldfdialect.exceptions import DialectError
from cldfdialect.io.writers.options import CldfOptions


@options_dataclass
class MetricOptions(Options):
    section = "correspondences"

    metric: PluginSpec | None = declare_option(
        "The score that ranks correspondences: contrast, npmi, npmi-published, wieling-nerbonne, "
        "log-odds, or another plugin.",
        fallback="contrast",
        metavar=PLUGIN_METAVAR,
    )
    resamples: int | None = declare_option(
        "Add intervals from this many resamples of the concepts, and print the p-values.",
        minimum=1,
        maximum=100_000,
    )


@options_dataclass
class ScoringOptions(MetricOptions):
    """Options that determine how correspondences are scored and tested."""

    min_frequency: int | None = declare_option(
        "List only sounds that occur this often. Default: a thousandth of the number of forms, "
        "between 2 and 50.",
        minimum=0,
    )
    null: str | None = declare_option(
        "The null model of the site test: random groups of sites, or random contiguous regions.",
        fallback="shuffle",
        choices=("shuffle", "spatial"),
    )


@options_dataclass
class CorrespondenceTableOptions(ScoringOptions, RankingOptions, GroupOptions, AlignerOptions):
    """Options that determine the table of correspondences."""

    context: bool = declare_option("Name the environment that conditions each pair.", False)


@options_dataclass
class CorrespondenceOptions(CorrespondenceTableOptions, CldfOptions):
    evidence: str | None = declare_option(
        "Return the words and sites behind one pattern, such as θ:t or s k:s x / #_, "
        "instead of the table.",
        metavar="PATTERN",
    )
    decompose: bool = declare_option(
        "Return each group's distance from the others, split by correspondence and concept, "
        "instead of the table.",
        False,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.evidence is not None and self.decompose:
            raise DialectError(
                "`evidence` and `decompose=True` each replace the table. Pass only one of them."
            )
