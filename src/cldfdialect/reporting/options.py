"""The options of `report`."""

from cldfdialect._utils.options import (
    Pathlike,
    declare_option,
    options_dataclass,
)
from cldfdialect.analysis.alignment.options import AlignerOptions
from cldfdialect.analysis.clustering.options import AreaOptions
from cldfdialect.analysis.correspondences.options import ScoringOptions
from cldfdialect.analysis.groups.options import DEFAULT_TOP
from cldfdialect.analysis.regression.options import PredictorOptions
from cldfdialect.io.readers.options import PartitionSpec


@options_dataclass
class ReportOptions(PredictorOptions, ScoringOptions, AreaOptions, AlignerOptions):
    section = "report"

    output: Pathlike | None = declare_option(
        "The .html file to write. The command's default is report.html, or an unused name.",
        metavar="PATH",
    )
    title: str | None = declare_option("The heading. Default: the dataset's name.", metavar="TEXT")
    groups: PartitionSpec | None = declare_option(
        "Your own groups, to open on and to explain beside the areas.", metavar="COLUMN|FILE"
    )
    audio: bool = declare_option(
        "For recordings: embed typical takes of each area's most distinctive words, to be played. "
        "Everyone who gets the file can then hear those speakers.",
        default=False,
    )
    top: int | None = declare_option(
        "The number of correspondences and shibboleths for each area.",
        fallback=DEFAULT_TOP,
        minimum=1,
        maximum=100,
    )
