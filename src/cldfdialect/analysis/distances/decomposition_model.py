"""The mean distance between a group and the other sites, decomposed into additive terms."""

from dataclasses import dataclass
from typing import NamedTuple

from cldfdialect.model.provenance import Provenance


class CorrespondenceShare(NamedTuple):
    inside: str
    outside: str
    distance: float
    concepts: int
    main_concept: str
    """The concept with the largest contribution to `distance`."""


class ConceptShare(NamedTuple):
    concept: str
    distance: float


class GroupDecomposition(NamedTuple):
    """The terms of one group. Each list is in decreasing order and sums to `distance`."""

    label: str
    sites_inside: int
    sites_outside: int
    distance: float
    correspondences: list[CorrespondenceShare]
    """Empty if the measure does not align segments."""
    concepts: list[ConceptShare]


@dataclass(frozen=True, eq=False, repr=False)
class Decomposition:
    groups: list[GroupDecomposition]
    top: int
    """The number of rows to output from each list; 0 for all."""
    provenance: Provenance
