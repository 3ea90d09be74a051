"""The options of `align`."""

from collections.abc import Sequence
from typing import Any

from cldfdialect._utils.options import (
    PLUGIN_METAVAR,
    PluginSpec,
    declare_option,
    options_dataclass,
)
from cldfdialect.analysis.distances.options import DistanceOptions, MeasureOptions
from cldfdialect.exceptions import DialectError
from cldfdialect.io.writers.options import CldfOptions

ALIGNMENT_MEASURE_OPTIONS = ("cognates", "concepts", "segment_distance")
"""The options of `distances` that also affect alignments."""


@options_dataclass
class AlignerOptions(DistanceOptions):
    """Options of every step that aligns forms."""

    section = "alignment"

    aligner: PluginSpec | None = declare_option(
        "The aligner: progressive, sca (LingPy's), or another plugin.",
        fallback="progressive",
        metavar=PLUGIN_METAVAR,
    )

    def get_alignment_options(self) -> dict[str, Any]:
        """Return the explicit options that affect alignments."""
        names = ("aligner", *ALIGNMENT_MEASURE_OPTIONS)
        return {name: value for name, value in self.get_explicit().items() if name in names}

    def reject_distance_options(self, requirement: str) -> None:
        """Reject the options that affect only distances, which are computed with `requirement`."""
        for name in self.get_explicit(MeasureOptions):
            if name not in ALIGNMENT_MEASURE_OPTIONS:
                raise DialectError(
                    f"`{name}` affects distances, which are computed only with {requirement}."
                )


@options_dataclass
class AlignOptions(AlignerOptions, CldfOptions):
    section = "alignment"

    pair: Sequence[str] | None = declare_option(
        "Two sites. Return the pairwise alignments and costs that make up their distance.",
        nargs=2,
        metavar="SITE",
    )
