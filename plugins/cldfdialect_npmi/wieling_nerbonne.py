"""Wieling & Nerbonne's importance, with a correspondence as the variant."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cldfdialect import Counts, DialectError, Floats, Mask, Scores


@dataclass(frozen=True)
class WielingNerbonne:
    """The mean of how many of the group's sites have a variant, and how few others do.

    A site has the variant x : y if, in the columns where x and y meet, more than `threshold` of
    its uses of the two are x. Sites with no form there are not counted.
    """

    name: ClassVar[str] = "wieling-nerbonne"
    citation: ClassVar[str] = (
        "Wieling, M. & Nerbonne, J. (2011). Bipartite spectral graph partitioning for clustering "
        "dialect varieties and detecting their linguistic features. Computer Speech & Language 25."
    )

    threshold: float = 0.5

    def __post_init__(self) -> None:
        if not 0 <= self.threshold < 1:
            raise DialectError(
                f"{self.name}: threshold must be at least 0 and below 1, not {self.threshold}."
            )

    def score(self, counts: Counts) -> Scores:
        (inside, inside_total), (outside, outside_total) = counts.sites_where(
            self._has_variant_and_form
        )
        with np.errstate(divide="ignore", invalid="ignore"):
            relative_size = inside_total / (inside_total + outside_total)
            representativeness = inside / inside_total
            distinctiveness = (inside / (inside + outside) - relative_size) / (1 - relative_size)
        importance = np.where(distinctiveness > 1e-9, (representativeness + distinctiveness) / 2, 0)

        def expand_to_matrix(values: Floats) -> Floats:
            matrix = np.zeros((len(counts.segments),) * 2)
            matrix[tuple(counts.pairs.T)] = np.nan_to_num(values, posinf=0, neginf=0)
            return matrix

        return Scores(
            expand_to_matrix(importance),
            expand_to_matrix(distinctiveness),
            expand_to_matrix(representativeness),
        )

    def _has_variant_and_form(self, by_site: Floats) -> Mask:
        first, second, total = by_site
        return np.stack([first > self.threshold * (first + second) + 1e-9, total > 0])
