"""The options of `cluster`."""

from cldfdialect._utils.options import (
    PLUGIN_METAVAR,
    Options,
    PluginSpec,
    declare_option,
    options_dataclass,
)
from cldfdialect.analysis.distances.options import DistanceOptions, RegionOptions
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.options import PartitionSpec
from cldfdialect.io.writers.options import CldfOptions

DEFAULT_CLUSTERER = "cosine"


@options_dataclass
class ClustererOptions(Options):
    """Options that determine the areas of given distances."""

    section = "areas"

    areas: int | None = declare_option(
        "The number of areas. Default: the number from 2 to 10 with the best silhouette.",
        minimum=1,
        metavar="K",
    )
    clusterer: PluginSpec | None = declare_option(
        "The clusterer: cosine, cophenetic, cophenetic-published, single, complete, average, "
        "weighted, centroid, median, ward, noisy, bootstrap, bipartite-spectral, "
        "mixture, or another plugin.",
        fallback=DEFAULT_CLUSTERER,
        metavar=PLUGIN_METAVAR,
    )


@options_dataclass
class AreaOptions(ClustererOptions, DistanceOptions):
    """Options of every step that finds areas."""


@options_dataclass
class GoldOptions(Options):
    section = "comparison with a gold standard"

    gold: PartitionSpec | None = declare_option(
        "Score the areas against this partition: a column of the sites, or a file.",
        metavar="COLUMN|FILE",
    )
    subsamples: int = declare_option(
        "Also score the same analysis on this many random 90% subsamples of the sites.",
        0,
        minimum=0,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.subsamples and self.gold is None:
            raise DialectError("`subsamples` scores areas against a partition. Pass `gold` too.")


@options_dataclass
class OrdinationOptions(Options):
    section = "further analyses"

    mds: str | None = declare_option(
        "Also apply this multidimensional scaling.", choices=("classical", "metric", "nonmetric")
    )
    dimensions: int | None = declare_option(
        "The number of dimensions of the scaling. Default: 3.", minimum=1
    )
    factors: int | None = declare_option(
        "Also extract this many factors from the variants.", minimum=1
    )


@options_dataclass
class ClusterOptions(CldfOptions, OrdinationOptions, GoldOptions, AreaOptions, RegionOptions):
    section = "output"

    table: str | None = declare_option(
        "Show only this table: sites, areas, linkages, silhouettes, gold, mds, loadings, or one "
        "of the clusterer's own.",
        metavar="NAME",
    )
