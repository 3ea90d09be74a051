"""The data classes that hold the contents of a report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cldfdialect.analysis.clustering.model import Scaling
from cldfdialect.analysis.contrast.model import Contrast
from cldfdialect.analysis.correspondences.model import Correspondences, Word
from cldfdialect.analysis.evaluation.model import Quality
from cldfdialect.analysis.regression.model import Partitioning
from cldfdialect.analysis.rules.model import Rules
from cldfdialect.analysis.shibboleths.model import Shibboleths
from cldfdialect.model.areas import Areas, Clustering
from cldfdialect.model.arrays import Floats, Ints, Mask
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.table import Table

SegmentPair = tuple[str, str]


@dataclass(frozen=True, eq=False)
class Partition:
    """A partition of the sites: a clustering into `area_count` areas, or user-defined groups."""

    areas: Areas
    area_count: int | None
    """The number of areas, or None for user-defined groups."""
    has_sharp_border: Mask | None = None
    """For each clustered area, whether its border is sharp."""
    correspondences: Correspondences | None = None
    shibboleths: Shibboleths | None = None
    rules: Rules | None = None
    """Only the initial partition has rules."""

    def get_area_key(self, area: int) -> bytes:
        """Return the membership mask of `area` as bytes: a key that is valid across partitions."""
        return (self.areas.assignment == area).tobytes()


@dataclass(frozen=True, eq=False)
class Evidence:
    """The evidence for the correspondences and shibboleths, keyed by `get_area_key`."""

    site_rates: dict[tuple[bytes, SegmentPair], Floats] = field(default_factory=dict)
    aligned_words: dict[tuple[bytes, SegmentPair], Sequence[Word]] = field(default_factory=dict)
    word_distances: dict[tuple[bytes, str], Floats] = field(default_factory=dict)
    """For recordings: each site's mean distance to an area in one of the area's shibboleths."""


class PairSample(NamedTuple):
    """A sample of site index pairs, and their geographic distances in kilometres."""

    first: Ints
    second: Ints
    km: Floats
    population_size: int
    """The number of pairs from which the sample was drawn."""


class ReproductionCommand(NamedTuple):
    """The command line that reproduces a report."""

    command: str
    remarks: tuple[str, ...]
    """Caveats for running `command`, such as options that it omits."""
    citations: Mapping[str, str]
    """The citation of each plugin, keyed by the option that selects it."""


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    title: str
    distances: Distances
    """The measured distances, without imputation of missing values."""
    clustering: Clustering
    partitions: tuple[Partition, ...]
    initial_partition: Partition
    evidence: Evidence
    scaling: Scaling
    quality: Quality | None
    """None if there are only two sites."""
    pair_sample: PairSample
    regression: Partitioning | None
    """None without the option `predictors`."""
    validation_table: Table
    """The issues that `check` finds."""
    contrasts: tuple[Contrast, ...] | None
    """The contrasts whose takes are embedded; None unless audio was requested."""
    reproduction: ReproductionCommand
    provenance: Provenance
    """With directory names and excluded sites redacted, since a report is shared with others."""
