"""The options of `distances`."""

from collections.abc import Mapping

from cldfdialect._utils.options import (
    PLUGIN_METAVAR,
    Options,
    Pathlike,
    PluginSpec,
    Selection,
    declare_option,
    options_dataclass,
)
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.options import LoadOptions, PartitionSpec
from cldfdialect.io.writers.options import CldfOptions
from cldfdialect.model.response_rules import DEFAULT_RESPONSE_RULE, RESPONSE_RULES
from cldfdialect.parallel.options import DeviceOptions

type ConceptWeights = Pathlike | Mapping[str, float]

PRESET_OPTIONS = ("measure", "segment_distance", "tokens")
PRESETS = {
    "gabmap": ("levenshtein:normalisation=sum", "gabmap", "typed-letters"),
    "gabmap-plain": ("levenshtein:normalisation=sum", "unit:substitution=2", "typed-characters"),
}
"""For each preset, the values of `PRESET_OPTIONS`."""


@options_dataclass
class MeasureOptions(Options):
    """Options that determine the distances of a wordlist."""

    section = "distances"

    measure: PluginSpec | None = declare_option(
        "The measure: levenshtein, seguy, goebl, numeric, dialectality, or another plugin. "
        "Default: levenshtein for transcriptions, seguy for categories, numeric for numbers.",
        metavar=PLUGIN_METAVAR,
    )
    segment_distance: PluginSpec | None = declare_option(
        "The costs between segments: vowel-consonant (the default), unit, sca, features, lamsas, "
        "pmi, table:file=FILE, or another plugin.",
        metavar=PLUGIN_METAVAR,
    )
    preset: str | None = declare_option(
        "One of Gabmap's string measures. It sets `measure`, `segment_distance` and `tokens`.",
        choices=tuple(PRESETS),
    )
    responses: str | None = declare_option(
        "How cells with several forms are compared.",
        fallback=DEFAULT_RESPONSE_RULE,
        choices=RESPONSE_RULES,
    )
    tokens: str | None = declare_option(
        "The units that are compared.",
        fallback="segments",
        choices=("segments", "characters", "typed-letters", "typed-characters"),
    )
    prosody: str | None = declare_option(
        "Which prosody counts: tones but not stress, neither, both, or nothing else.",
        fallback="tones",
        choices=("tones", "ignore", "include", "only"),
    )
    tones: str | None = declare_option(
        "How tones are compared: as symbols that are equal or not, or by the pitch of their "
        "contours, so that ³⁵ is nearer to ³⁴ than to ²¹.",
        fallback="symbols",
        choices=("symbols", "contours"),
    )
    only: str | None = declare_option(
        "Compare only these segments.", choices=("vowels", "consonants")
    )
    cognates: str | None = declare_option(
        "Which forms are related: those that the dataset judges cognate, all forms of a concept, "
        "or those of an estimate. By default distances compare all forms, and alignments use the "
        "dataset's judgements, or an estimate if it has none.",
        choices=("dataset", "concept", "auto"),
    )
    concepts: Selection | None = declare_option(
        "Use only these concepts: a,b,c or @FILE.", metavar="CONCEPTS"
    )
    weights: ConceptWeights | None = declare_option(
        "A table of concepts and their weights.", metavar="FILE"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.preset and any(getattr(self, name) for name in PRESET_OPTIONS):
            raise DialectError(
                "`preset` sets `measure`, `segment_distance` and `tokens`, so it conflicts with "
                f"them: {self.preset} stands for {', '.join(PRESETS[self.preset])}."
            )


@options_dataclass
class DistanceOptions(MeasureOptions, LoadOptions, DeviceOptions):
    """Options of every step that computes distances."""

    section = "distances"

    acoustic: PluginSpec | None = declare_option(
        "The method for recordings and embeddings: dtw, classifier, or another plugin.",
        metavar=PLUGIN_METAVAR,
    )
    control: str | None = declare_option(
        "Remove from the distances what this column of the sites explains, such as the "
        "fieldworker, and test groups only among sites that agree in it. Separate several columns "
        "with commas.",
        metavar="COLUMN",
    )


@options_dataclass
class RegionOptions(DistanceOptions):
    """Distance options of the commands that have no `groups` of their own."""

    section = "distances"

    groups: PartitionSpec | None = declare_option(
        "The speakers' regions, for `acoustic='classifier'`.", metavar="COLUMN|FILE"
    )


@options_dataclass
class DistancesCommandOptions(CldfOptions, RegionOptions):
    section = "output"

    table: str | None = declare_option(
        "Return this table instead of the matrix: concepts (the distances for each concept), "
        "segments (the costs), dialectality (the distances to `reference`), or a plugin's table.",
        metavar="NAME",
    )
