"""A log odds ratio with shrinkage towards 0 for small counts."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cldfdialect import Counts, DialectError, Floats


@dataclass(frozen=True)
class LogOdds:
    """The log odds of x against y inside, less those outside, shrunk towards 0.

    The odds ratio is pooled over the alignment columns. `prior` words are added for x : y and as
    many for y : x, so a pair needs several words to score well.
    """

    name: ClassVar[str] = "log-odds"

    prior: float = 1.0

    def __post_init__(self) -> None:
        if not self.prior > 0:
            raise DialectError(f"{self.name}: prior must be above 0, not {self.prior}.")

    def score(self, counts: Counts) -> Floats:
        words = counts.cross / (counts.sites_inside.sum() * counts.sites_outside.sum())
        return np.log((words + self.prior) / (words.T + self.prior))
