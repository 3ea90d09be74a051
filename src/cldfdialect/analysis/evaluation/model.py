"""Quality statistics for distances."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cldfdialect.analysis.clustering.model import GoldScores
from cldfdialect.analysis.distances.geography import GeographicFits


class Reliability(NamedTuple):
    """Cronbach's alpha over the concepts, with the pairs of sites as cases."""

    alpha: float
    standardised: float
    concepts: int
    concepts_needed: Mapping[float, int | None]
    """For each target alpha, the number of concepts predicted to reach it."""


class Mantel(NamedTuple):
    """The result of a Mantel test."""

    r: float
    p: float
    """The one-sided permutation p-value of `r`."""
    permutations: int
    sites: int


class Quality(NamedTuple):
    """The statistics of one measure. A statistic that is undefined for the data is None or NaN."""

    name: str
    reliability: Reliability | None
    local_incoherence: float
    geography: GeographicFits | None
    with_first: Mantel | None
    """The Mantel test against the first measure."""
    mantel: Mantel | None
    """The Mantel test against the user's criterion matrix."""
    gold: GoldScores | None

    @property
    def alpha(self) -> float:
        return self.reliability.alpha if self.reliability else np.nan


class Borrowing(NamedTuple):
    """A form, and the sites of one area that use it."""

    concept: str
    form: str | None
    sites: tuple[str, ...]
    area: str
    usual_form: str | None
    """The most typical form of the site's own area."""
    source: str
    source_form: str | None
    """The most similar form of the source area."""
    to_area: float
    to_source: float
