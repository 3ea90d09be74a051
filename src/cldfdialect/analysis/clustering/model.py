"""The results of multidimensional scaling, factor analysis and gold-standard scoring."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cldfdialect.model.arrays import Floats
from cldfdialect.model.sites import Sites


@dataclass(frozen=True, eq=False)
class Scaling:
    """The result of multidimensional scaling."""

    sites: Sites
    method: str
    coordinates: Floats
    """Shape `[site, dimension]`, with dimensions in order of decreasing variance."""
    explained: Floats
    """For the first 1, 2, ... dimensions, the squared correlation between the embedded and the
    input distances, or the value for fewer dimensions if that is higher.
    """
    stress: float
    """Kruskal's stress-1."""


@dataclass(frozen=True, eq=False)
class Factors:
    """Latent factors of variants that co-occur at the same sites."""

    sites: Sites
    variants: tuple[str, ...]
    loadings: Floats
    """Shape `[variant, factor]`: the correlation of variant and factor over the sites."""
    scores: Floats
    """`[site, factor]`, in standard deviations."""
    explained: Floats
    """For each factor, the fraction of the variants' variance that it explains."""


class Agreement(NamedTuple):
    cdistance: float
    """NaN without coordinates."""
    ari: float


@dataclass(frozen=True)
class GoldScores:
    """The agreement of areas with a gold-standard partition."""

    sites: int
    groups: int
    agreement: Agreement
    geography: Agreement | None
    """The baseline: the best scores of as many areas, clustered from the coordinates only."""
    subsamples: tuple[Agreement, ...]
    """The agreement for each random subsample of 90% of the sites."""

    @property
    def mean(self) -> Agreement:
        """The mean over `subsamples`, or `agreement` if there are none."""
        return Agreement(*np.mean(self.subsamples or [self.agreement], axis=0).tolist())
