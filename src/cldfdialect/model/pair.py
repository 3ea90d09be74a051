"""The distance between two sites, broken down by concept, form pair and edit."""

from dataclasses import dataclass
from typing import NamedTuple

from cldfdialect.model.provenance import Provenance


class Edit(NamedTuple):
    """One column of an alignment; the gap is `-`."""

    first: str
    second: str
    cost: float


class FormPair(NamedTuple):
    """The comparison of two forms."""

    first: tuple[str, ...]
    second: tuple[str, ...]
    distance: float
    edits: list[Edit] | None
    """The alignment, or None if the measure does not align."""


class ConceptPair(NamedTuple):
    """The comparison of two sites for one concept."""

    concept: str
    weight: float
    distance: float
    forms: list[FormPair]
    """The compared pairs of a form of the first site and a form of the second."""


@dataclass(frozen=True, eq=False, repr=False)
class SitePair:
    """The comparison of two sites.

    Attributes
    ----------
    first, second : str
        The site IDs.
    concepts : list of ConceptPair
        The concepts that both sites have, in descending order of distance.
    provenance : Provenance
        The dataset, options and warnings.
    """

    first: str
    second: str
    concepts: list[ConceptPair]
    provenance: Provenance

    @property
    def distance(self) -> float:
        """The weighted mean of the concept distances."""
        total = sum(concept.weight * concept.distance for concept in self.concepts)
        return total / sum(concept.weight for concept in self.concepts)
