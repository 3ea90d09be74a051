"""The options of `map`."""

from collections.abc import Iterable, Mapping
from numbers import Real

from cldfdialect._utils.options import (
    Selection,
    declare_option,
    options_dataclass,
)
from cldfdialect.analysis.alignment.options import AlignerOptions
from cldfdialect.analysis.correspondences.options import MetricOptions
from cldfdialect.analysis.groups.options import GroupOptions
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.options import SITE_SYNTAX

type LandmarkSpec = Mapping[str, tuple[float, float]] | Iterable[str]
type ColourSpec = str | object
"""Matplotlib colours, as a list or separated by commas, or a colour map or its name."""


@options_dataclass
class MapOptions(GroupOptions, MetricOptions, AlignerOptions):
    section = "figure"

    kind: str | None = declare_option(
        "A map: areas, mds, beam, network, reference, variants, rate, isoglosses, hotspots or "
        "coverage; one of Goebl's maps: minimum, maximum, mean, standard-deviation, skewness or "
        "correlative; or a chart: dendrogram, heatmap, mds-plot, geography, correspondences, "
        "shibboleths, alignment, reflexes, "
        "autocorrelation or layers. Default: the kind that `concept`, "
        "`correspondence` or `site` implies, otherwise areas.",
        metavar="KIND",
    )
    concept: str | None = declare_option("Show the variants of this concept.")
    correspondence: str | None = declare_option(
        "Show the rate of this correspondence, such as θ:t or s k:s x / #_.", metavar="PATTERN"
    )
    site: str | None = declare_option("Show the distances from this site.")
    variant: str | None = declare_option("Show only this variant of `concept`.", metavar="FORM")
    group_variants: bool | None = declare_option(
        "Give similar forms of `concept` one colour. Default: for transcriptions whose ten "
        "commonest forms cover less than 90% of the responses."
    )
    smooth: bool = declare_option("Smooth the variants or the rate over space.", False)
    bandwidth: float | None = declare_option(
        "Smooth with a Gaussian kernel of this standard deviation, in kilometres. Default: chosen "
        "by cross-validation.",
        type=float,
        metavar="KM",
    )
    neighbours: int | None = declare_option(
        "The number of nearest sites in Moran's I and the hot spots.", fallback=8, minimum=1
    )
    permutations: int | None = declare_option(
        "The number of permutations behind their p-values.",
        fallback=999,
        minimum=19,
        maximum=99_999,
    )
    title: str | None = declare_option('The title. "" omits the heading.', metavar="TEXT")
    labels: Selection | None = declare_option(
        f"The sites to label: all, none, or {SITE_SYNTAX}.", metavar="SITES"
    )
    landmarks: LandmarkSpec = declare_option(
        "Further places to label, each as NAME=LATITUDE,LONGITUDE.",
        (),
        aliases=["--landmark"],
        action="append",
        metavar="NAME=LAT,LON",
    )
    symbols: bool | None = declare_option(
        "Draw sites as discs instead of cells. Default: only where cells would mislead."
    )
    colours: ColourSpec | None = declare_option(
        "The colours of the areas or variants, in the order of the legend, such as "
        "navy,gold,#1b9e77; or a qualitative matplotlib colour map, such as Set2.",
        aliases=["--colors"],
        metavar="A,B",
    )
    cmap: ColourSpec | None = declare_option(
        "The colours of a continuous scale: a matplotlib colour map, such as viridis, or colours "
        "from low to high, such as white,navy.",
        metavar="NAME",
    )
    style: str | None = declare_option(
        "greyscale uses only greys and hatching, for print.",
        fallback="colour",
        choices=["colour", "greyscale"],
    )
    layer: str | None = declare_option(
        "Export only this layer of a map, so that the GeoJSON has one geometry type.",
        choices=["sites", "lines"],
    )
    dpi: int = declare_option("The resolution of a PNG or TIFF.", 300, minimum=30, maximum=1200)
    top: int | None = declare_option(
        "The number of correspondences or shibboleths for each group, or of variables (25).",
        fallback=6,
        minimum=0,
    )
    resamples: int | None = declare_option(
        "The number of resamples behind the intervals. "
        "A third-party metric has intervals only if this is set.",
        fallback=200,
        minimum=1,
        maximum=100_000,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        bandwidth = self.bandwidth
        if bandwidth is not None and not (isinstance(bandwidth, Real) and 1e-3 <= bandwidth <= 1e5):
            raise DialectError(f"`bandwidth` must be from 0.001 to 100,000 km, not {bandwidth!r}.")
