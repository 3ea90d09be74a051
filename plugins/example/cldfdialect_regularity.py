"""An example of a third-party metric plugin for cldfdialect."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

import cldfdialect as cd


@dataclass(frozen=True)
class Regularity:
    """How nearly x : y is a sound law: the share of the words with y outside that have x inside.

    Words with the reverse, y : x, count against it. `prior` words without the pair are added, so
    that a law needs many words.
    """

    name: ClassVar[str] = "regularity"

    prior: float = 5.0

    def score(self, counts: cd.Counts) -> cd.Floats:
        word_counts = counts.cross / (counts.sites_inside.sum() * counts.sites_outside.sum())
        outside_totals = word_counts.sum(axis=0)
        return (word_counts - word_counts.T) / np.maximum(outside_totals + self.prior, 1)


@cd.hookimpl
def dialect_plugins() -> list[type]:
    return [Regularity]
