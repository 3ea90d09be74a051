"""The p-values and cautions of ranked words and variants."""

import math
from dataclasses import replace

import numpy as np

from cldfdialect.analysis.groups.significance import (
    CHANCE,
    FEW_SITES,
    MINORITY,
    SIGNIFICANCE_LEVEL,
    UNTESTED,
)
from cldfdialect.analysis.shibboleths.model import GroupShibboleths, HeldOutTest, Variant, Word

SCALE_MARGIN = 1.4
"""Widens the fitted null distribution by about two standard errors of its estimated scale."""

_CAUTION_RANKS = {None: 0, CHANCE: 1, UNTESTED: 1, MINORITY: 2, FEW_SITES: 3}


def assess_shibboleths(
    ranking: GroupShibboleths, group_count: int, concept_count: int, held_out: HeldOutTest | None
) -> GroupShibboleths:
    """Return `ranking` with p-values and cautions, as one of `group_count` groups.

    `held_out` is the result of cross-validation, for an area that was found in the same data.
    """
    family_count = group_count * (2 if ranking.variants else 1)

    def assess_row[R: (Word, Variant)](row: R, null_maxima: tuple[float, ...]) -> R:
        p: float | None = min(row.p or 1.0, compute_p_value(row.score, null_maxima, family_count))
        if held_out is not None and not held_out.passed:
            p = None if held_out.error else 1.0
        subset_count = math.comb(row.sites_inside + row.sites_outside, row.sites_inside)
        has_power = subset_count > family_count * concept_count / SIGNIFICANCE_LEVEL
        caution = None
        if row.thin:
            caution = FEW_SITES
        elif isinstance(row, Variant) and row.representativeness <= 0.5:
            caution = MINORITY
        elif p is None or p >= SIGNIFICANCE_LEVEL:
            caution = CHANCE if has_power and p is not None else UNTESTED
        return row._replace(p=p, caution=caution)

    def assess_rows[R: (Word, Variant)](
        rows: tuple[R, ...], null_maxima: tuple[float, ...]
    ) -> tuple[R, ...]:
        assessed = (assess_row(row, null_maxima) for row in rows)
        return tuple(
            sorted(assessed, key=lambda row: (_CAUTION_RANKS[row.caution], -round(row.score, 9)))
        )

    return replace(
        ranking,
        words=assess_rows(ranking.words, ranking.word_maxima),
        variants=assess_rows(ranking.variants, ranking.variant_maxima),
        held_out=held_out,
    )


def compute_p_value(score: float, null_maxima: tuple[float, ...], family_count: int) -> float:
    """Return the p-value of `score` against the best scores of random groups.

    It is the larger of the permutation p-value, and the tail of a Gumbel distribution with the
    moments of `null_maxima`, times `family_count`. NaN is a random group with no valid score.
    """
    maxima = np.array(null_maxima)
    rank_p = (1 + int((maxima >= score - 1e-9).sum())) / (1 + len(maxima))
    if len(maxima := maxima[~np.isnan(maxima)]) < 2:
        return rank_p
    scale = max(SCALE_MARGIN * float(maxima.std(ddof=1)) * math.sqrt(6) / math.pi, 1e-9)
    reduced = (score - float(maxima.mean())) / scale + np.euler_gamma
    tail = -math.expm1(-math.exp(min(-reduced, 50)))
    return min(max(rank_p, family_count * tail), 1.0)
