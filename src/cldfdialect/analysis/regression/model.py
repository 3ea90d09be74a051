"""The data classes of a regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cldfdialect.model.arrays import Floats
from cldfdialect.model.sites import Sites

GEOGRAPHY = "geography"
SIGNIFICANCE_LEVEL = 0.05


class Effect(NamedTuple):
    """A coefficient with its 95% interval: per unit, or of `level` against `baseline`."""

    level: str
    baseline: str
    estimate: float
    low: float
    high: float


class Term(NamedTuple):
    """One predictor, given all the others."""

    predictor: str
    share: float
    """The decrease of the adjusted R² without the predictor. Negative values count as 0."""
    p: float
    r2: float
    """The decrease of the unadjusted R²."""
    df: int
    overlap: float
    """The adjusted share of the predictor's own variance that the other predictors explain."""
    effects: tuple[Effect, ...] = ()


class Response(NamedTuple):
    """One number for each site."""

    label: str
    """A noun phrase, such as "the rate of θ"."""
    values: Floats
    definition: str = ""


class FeatureEffect(NamedTuple):
    """The effect of one predictor on one linguistic feature."""

    feature: str
    concept_count: int
    predictor: str
    effect: Effect
    p: float
    q: float
    """`p`, adjusted for the false discovery rate over the features."""


class Gravity(NamedTuple):
    """The regression of linguistic distance on log distance and the log product of populations."""

    column: str
    site_count: int
    r2: float
    estimates: tuple[float, float]
    shares: tuple[float, float]
    p_values: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Partitioning:
    """The variation that each predictor explains."""

    sites: Sites
    location_count: int
    terms: Sequence[Term]
    explained: float
    """The adjusted R² of all predictors; at least 0."""
    permutation_count: int
    response: Response | None = None
    surface: Floats | None = None
    """The geographic term of `response` at each site, as a deviation from its mean."""

    @property
    def shared(self) -> float:
        """The part of `explained` that is unique to no predictor."""
        return max(self.explained - sum(term.share for term in self.terms), 0.0)
