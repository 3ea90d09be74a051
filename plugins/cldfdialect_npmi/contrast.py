"""How sharply, and in how many concepts, a pair of segments separates a group from the others."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cldfdialect import Counts, DialectError, Scores


@dataclass(frozen=True)
class Contrast:
    """The mean contrast of the columns in which a pair alternates, discounted if they are few.

    A pair that alternates in n concepts keeps the share n / (n + `prior`) of its contrast. A
    concept counts by the share of the sites that have it.
    """

    name: ClassVar[str] = "contrast"

    prior: float = 10.0

    def __post_init__(self) -> None:
        if not self.prior > 0:
            raise DialectError(f"{self.name}: prior must be above 0, not {self.prior}.")

    def score(self, counts: Counts) -> Scores:
        first, second, contrast, weight = counts.alternations
        size = len(counts.segments)
        cells, pair = np.unique(first * size + second, return_inverse=True)
        concept_counts = np.bincount(pair, weight)
        distinctiveness = np.bincount(pair, weight * contrast) / concept_counts
        representativeness = concept_counts / (concept_counts + self.prior)
        scores = np.zeros((3, size * size))
        scores[:, cells] = distinctiveness * representativeness, distinctiveness, representativeness
        return Scores(*scores.reshape(3, size, size))
