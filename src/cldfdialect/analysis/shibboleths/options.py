"""The options of `shibboleths`."""

from cldfdialect._utils.options import options_dataclass
from cldfdialect.analysis.groups.options import GroupOptions, RankingOptions
from cldfdialect.io.writers.options import CldfOptions


@options_dataclass
class ShibbolethOptions(GroupOptions, RankingOptions, CldfOptions):
    pass
