"""The options of `locate`."""

from typing import TYPE_CHECKING

from cldfdialect._utils.options import declare_option, options_dataclass
from cldfdialect.analysis.clustering.options import AreaOptions
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.options import PartitionSpec

if TYPE_CHECKING:
    from cldfdialect.io.readers.load import Dataset

type Speakers = Dataset
"""A path, a DataFrame, or the result of `load`."""


@options_dataclass
class LocateOptions(AreaOptions):
    section = "location"

    speakers: Speakers | None = declare_option(
        "The answers of the speakers to locate, in any format that an atlas can have. They are "
        "read with the same options as the atlas.",
        metavar="FILE",
    )
    cross_validate: bool = declare_option(
        "Locate the atlas's own sites, each without the data of its place, and report the errors.",
        False,
    )
    questionnaire: int | None = declare_option(
        "List the N concepts that together locate speakers best.", minimum=1, metavar="N"
    )
    groups: PartitionSpec | None = declare_option(
        "The areas to report: a column of the sites, or a file. Default: the areas that "
        "dialect.cluster finds.",
        metavar="COLUMN|FILE",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        modes = (self.speakers is not None, self.cross_validate, self.questionnaire is not None)
        if sum(modes) != 1:
            raise DialectError(
                "Pass exactly one of `speakers`, `cross_validate=True` and `questionnaire`."
            )
        if self.control is not None:
            raise DialectError(
                "`control` adjusts distances between sites, but speakers are located by their "
                "forms. To report adjusted areas, pass the result of dialect.cluster as `groups`."
            )
        if self.groups is not None and (self.areas is not None or self.clusterer is not None):
            raise DialectError("`groups` conflicts with `areas` and `clusterer`.")
