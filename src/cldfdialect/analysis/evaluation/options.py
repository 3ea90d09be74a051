"""The options of `evaluate`."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from cldfdialect._utils.options import (
    Pathlike,
    declare_option,
    options_dataclass,
)
from cldfdialect.analysis.clustering.options import AreaOptions, GoldOptions
from cldfdialect.analysis.distances.options import RegionOptions
from cldfdialect.io.writers.options import CldfOptions

if TYPE_CHECKING:
    from cldfdialect.model.distances import Distances

type DistanceSource = Pathlike | Distances
type Alternative = DistanceSource | Mapping[str, Any]
"""A plugin or preset, options such as `"measure=levenshtein tokens=characters"`, or distances."""


@options_dataclass
class EvaluateOptions(CldfOptions, GoldOptions, AreaOptions, RegionOptions):
    section = "evaluation"

    compare: Alternative | Iterable[Alternative] = declare_option(
        'Further measures to evaluate. Each is a plugin or preset, "option=value ...", or a '
        "distance matrix.",
        (),
        action="append",
        metavar="MEASURE",
    )
    mantel: DistanceSource | None = declare_option(
        "Correlate each measure with this distance matrix, or with geography.",
        metavar="FILE|geography",
    )
    permutations: int = declare_option(
        "The number of permutations of the Mantel tests.", 999, minimum=0
    )
    borrowings: int = declare_option("The number of candidate borrowings to list.", 10, minimum=0)
    layers: bool = declare_option(
        "For recordings, also evaluate each layer of the speech model.", False
    )
    table: str | None = declare_option(
        "Show only this table: measures, borrowings or layers.", metavar="NAME"
    )
