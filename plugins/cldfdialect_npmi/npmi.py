"""The NPMI metric of Rubehn, Montemagni & Nerbonne, by its formula and by its tables."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cldfdialect import Counts, Floats, Scores


@dataclass(frozen=True)
class Npmi:
    """Normalised PMI across and within the groups, by the formula in the Tuscan paper."""

    name: ClassVar[str] = "npmi"
    citation: ClassVar[str] = (
        "Rubehn, A., Montemagni, S. & Nerbonne, J. (2024). Extracting Tuscan phonetic "
        "correspondences from dialect pronunciations automatically. Language Dynamics and Change."
    )

    def score(self, counts: Counts) -> Scores:
        # The matrix is sparse and this runs for every permutation, so score only nonzero cells.
        cooccurrences = counts.cross
        i, j = np.divmod(np.flatnonzero(cooccurrences > 0), len(cooccurrences))
        xy = cooccurrences[i, j]
        cross = np.zeros(cooccurrences.shape)
        cross[i, j] = pair_npmi = compute_npmi(
            xy, cooccurrences.sum(axis=1)[i], cooccurrences.sum(axis=0)[j], float(xy.sum())
        )

        distinctiveness = np.where(pair_npmi > 0, pair_npmi - self.compute_penalty(cross[j, i]), 0)
        representativeness = compute_harmonic_mean(
            compute_consistency(counts.inside)[i], compute_consistency(counts.outside)[j]
        )
        scores = np.zeros((3, *cooccurrences.shape))
        scores[:, i, j] = (
            compute_harmonic_mean(distinctiveness, representativeness),
            distinctiveness,
            representativeness,
        )
        return Scores(*scores)

    def compute_penalty(self, reverse: Floats) -> Floats:
        return np.maximum(0, reverse)


@dataclass(frozen=True)
class NpmiPublished(Npmi):
    """As `npmi`, but as the paper's tables were computed: without the max(0, ·)."""

    name: ClassVar[str] = "npmi-published"

    def compute_penalty(self, reverse: Floats) -> Floats:
        return reverse


def compute_npmi(xy: Floats, x: Floats, y: Floats, total: float) -> Floats:
    """Return ln(p(x,y) / (p(x) p(y))) / −ln p(x,y), for joint counts `xy` above 0."""
    information = np.log(total / xy)
    # If p(x,y) = 1, use the formula's limit, 1.
    return np.divide(
        np.log(xy * total / (x * y)), information, out=np.ones(len(xy)), where=information > 0
    )


def compute_consistency(within: Floats) -> Floats:
    """Return the NPMI of each segment with itself; 0 for a segment that does not occur."""
    totals = within.sum(axis=0)
    occurs, values = totals > 0, np.zeros(len(within))
    totals = totals[occurs]
    values[occurs] = compute_npmi(within.diagonal()[occurs], totals, totals, float(totals.sum()))
    return values


def compute_harmonic_mean(a: Floats, b: Floats) -> Floats:
    """Return the harmonic mean of `a` and `b`, or 0 where either is not positive."""
    return np.divide(2 * a * b, a + b, out=np.zeros(a.shape), where=(a > 0) & (b > 0))
