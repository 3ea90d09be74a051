"""The words and variants that characterise groups of sites."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from cldfdialect.model.distances import Distances
from cldfdialect.model.groups import Groups
from cldfdialect.model.provenance import Provenance


class Word(NamedTuple):
    """A concept whose forms are similar within a group and different outside it."""

    concept: str
    name: str
    score: float
    """`between` minus `within`, in standard deviations of the concept's distances."""
    within: float
    between: float
    form_inside: str | None
    """The most frequent form in the group; None for recordings and numbers."""
    form_outside: str | None
    sites_inside: int
    """The number of the group's sites that have the concept."""
    sites_outside: int
    thin: bool
    """Whether too few sites have the concept for the score to be representative."""
    p: float | None = None
    """The p-value, adjusted over all rows and groups; None if the test could not run."""
    caution: str | None = None
    """Why the row is no finding."""


class Variant(NamedTuple):
    """A form that is frequent inside a group and rare outside it."""

    concept: str
    name: str
    form: str
    score: float
    """The importance: the mean of `representativeness` and `distinctiveness`."""
    representativeness: float
    distinctiveness: float
    users_inside: int
    users_outside: int
    sites_inside: int
    sites_outside: int
    thin: bool
    p: float | None = None
    caution: str | None = None


class HeldOutTest(NamedTuple):
    """The cross-validation of an area that was found in the same data."""

    passed: bool
    error: str | None = None
    """Why the test could not run."""


@dataclass(frozen=True)
class GroupShibboleths:
    """A group's words and variants, by decreasing score: findings first and `thin` rows last."""

    label: str
    sites: tuple[str, ...]
    against: tuple[str, ...]
    words: tuple[Word, ...]
    variants: tuple[Variant, ...]
    word_maxima: tuple[float, ...]
    """The maximum word score of each random group of the same size; NaN if it has none."""
    variant_maxima: tuple[float, ...]
    held_out: HeldOutTest | None = None

    @property
    def rows(self) -> list[Word | Variant]:
        return [*self.words, *self.variants]

    @property
    def word_chance(self) -> float:
        """The maximum word score over the random groups; NaN if there is none."""
        return _compute_maximum(self.word_maxima)

    @property
    def variant_chance(self) -> float:
        return _compute_maximum(self.variant_maxima)


def _compute_maximum(values: tuple[float, ...]) -> float:
    return max((value for value in values if not math.isnan(value)), default=math.nan)


@dataclass(frozen=True, eq=False, repr=False)
class Shibboleths:
    by_group: tuple[GroupShibboleths, ...]
    """In the order of `groups.members`."""
    groups: Groups
    distances: Distances
    provenance: Provenance
