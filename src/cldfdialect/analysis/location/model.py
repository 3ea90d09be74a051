"""The located speakers and the questionnaire."""

from dataclasses import dataclass
from typing import NamedTuple

from cldfdialect.model.arrays import Floats
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.sites import Sites

COVERAGE = 0.9
MIN_CONCEPT_COUNT = 3
MAX_MAPPED_SPEAKER_COUNT = 5000
ELSEWHERE = "elsewhere"


class Location(NamedTuple):
    """The estimate for one speaker. With too few concepts, the numbers are NaN."""

    speaker: str
    latitude: float
    longitude: float
    radius: float
    """The radius in kilometres of the circle that contains the origin nine times in ten."""
    area: str
    """The most probable area, or `ELSEWHERE` for a speaker who resembles no site."""
    probability: float
    """The probability of `area`."""
    nearest_sites: tuple[str, ...]
    """The sites at the places nearest to the point, the nearest first."""
    concept_count: int
    words: tuple[str, ...]
    """The answers that favour the most probable places most, as `concept: form`."""
    is_elsewhere: bool


@dataclass(frozen=True, eq=False, repr=False)
class Locations:
    sites: Sites
    rows: list[Location]
    probabilities: Floats
    errors: Floats | None
    provenance: Provenance


class Question(NamedTuple):
    concept: str
    name: str
    correlation: float
    """Pearson's r between the distances over the concepts so far and over all concepts."""


@dataclass(frozen=True, eq=False, repr=False)
class Questionnaire:
    questions: list[Question]
    concept_count: int
    provenance: Provenance
