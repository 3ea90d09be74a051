"""The sound correspondences that characterise groups of sites."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from cldfdialect.analysis.groups.significance import count_distinct_comparisons
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import Floats
from cldfdialect.model.groups import Group, Groups
from cldfdialect.model.pattern import SoundPattern, format_side
from cldfdialect.model.provenance import Provenance

CONFOUNDED = "confounded"
MIN_CONCEPT_COUNT = 3
MIN_CLEAR_SEPARATION = 0.9
"""The AUC of the sites' rates at which a pair needs no significant site test."""
MIN_DIVIDED_SHARE = 0.25
"""The share of the other sites that must have the second sound, if the first is exclusive."""
MIN_EXCLUSIVE_RATE = 0.75
"""The minimum relative frequency, inside the group, of a sound that is exclusive to it."""

COMMON_OUTSIDE, FEW_CONCEPTS = "common outside", "few concepts"
MIXED_OUTSIDE, WEAK_SPLIT = "mixed outside", "weak split"


class Word(NamedTuple):
    """An alignment column that contains a pair, with the most frequent form inside and outside."""

    concept: str
    inside: tuple[str, ...]
    outside: tuple[str, ...]
    position: int
    """The index of the column in the two aligned forms."""
    rate_inside: float
    rate_outside: float
    width: int = 1
    """The number of columns from `position` that a pattern spans."""


class Context(NamedTuple):
    """An environment such as `V_V`, with the rate of a pair within it and elsewhere.

    A rate is the share of the occurrences of one of the segments that show the pair.
    """

    environment: str
    rate_within: float
    rate_elsewhere: float


@dataclass(frozen=True)
class Correspondence:
    """The segment `inside` in a group, aligned with the segment `outside` at the other sites."""

    inside: str
    outside: str
    distinctiveness: float
    representativeness: float
    characteristicness: float
    npmi: float
    """The characteristicness under the metric `npmi`."""
    concepts: int
    """The number of concepts in which the pair alternates or, if there is none, occurs."""
    rate_inside: float
    """The relative frequency of `inside` within the group, in those columns."""
    rate_outside: float
    sites_inside: float
    """The share of the group's sites that have `inside` in those columns."""
    sites_outside: float
    """The share of the other sites that have `outside` in those columns."""
    example: Word
    p: float
    """The p-value of the regularity test, adjusted over all pairs and groups."""
    p_sites: float | None
    """The adjusted p-value of the site test; None if it was not run."""
    cautions: tuple[str, ...]
    """The reasons why the pair is no finding; empty for a finding."""
    low: float | None = None
    high: float | None = None
    context: Context | None = None

    @property
    def pair(self) -> str:
        return f"{self.inside} : {self.outside}"


@dataclass(frozen=True, eq=False)
class GroupCorrespondences:
    group: Group
    pairs: tuple[Correspondence, ...]
    """The findings and then the other correspondences, each in order of decreasing score."""
    compute_chance: Callable[[], float] = field(repr=False)

    @cached_property
    def chance(self) -> float:
        """The mean of the maximum scores of random groups of the same size. No test uses it."""
        return self.compute_chance()


@dataclass(frozen=True, eq=False, repr=False)
class Correspondences:
    alignments: Alignments
    groups: Groups
    by_group: tuple[GroupCorrespondences, ...]
    shuffles: int
    null: str
    held_out: bool
    """Whether the p-values allow for the areas having been found in the same data."""
    resampled: bool
    with_context: bool
    provenance: Provenance

    @property
    def distinct_groups(self) -> tuple[GroupCorrespondences, ...]:
        """`by_group`, without the larger of two groups if it only mirrors the other's findings."""
        if len(self.by_group) != 2 or count_distinct_comparisons(self.groups.members) == 2:
            return self.by_group
        first, second = sorted(self.by_group, key=lambda entry: entry.group.inside.sum())
        mirrored = {(pair.outside, pair.inside) for pair in first.pairs}
        findings = {(pair.inside, pair.outside) for pair in second.pairs if not pair.cautions}
        return (first,) if findings <= mirrored else self.by_group


@dataclass(frozen=True, eq=False, repr=False)
class Evidence:
    """The example words and the per-site rates of one sound pattern."""

    alignments: Alignments
    pattern: SoundPattern
    pattern_text: str
    site_p_values: dict[str, float]
    """For each named group that is large enough, the p-value against random groups of sites."""
    words: dict[str, tuple[Word, ...]]
    """For each group, the columns that show the pair, in order of decreasing contrast."""
    groups: Groups
    site_rates: Floats
    """For each site, the relative frequency of `inside` in the columns in which the pair
    alternates; NaN if the site has no form there.
    """
    provenance: Provenance

    @property
    def inside(self) -> str:
        return format_side(self.pattern.inside)

    @property
    def outside(self) -> str:
        return format_side(self.pattern.outside)
