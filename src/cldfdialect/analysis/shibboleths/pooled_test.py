"""False discovery rates of words and variants, from permutations pooled over the concepts.

With few sites, some row of a random group always reaches the maximum score, so no row can exceed
the null maxima. The number of rows that reach it is informative all the same.
"""

import math
import zlib

import numpy as np

from cldfdialect.analysis.shibboleths.design import GroupDesign
from cldfdialect.analysis.shibboleths.scores import VariantScores, WordScores
from cldfdialect.model.arrays import Floats

MAX_SITE_COUNT = 100
"""Above this number of sites, the test against the null maxima has enough power alone."""
POOL_SIZE, SAMPLE_SIZE = 1999, 99
"""The number of permutations in total, and of those that each concept uses."""

_TOLERANCE = 1e-9


class PooledTest:
    """Collects the observed and the permuted statistics of one kind of row, by concept."""

    def __init__(self, pool: GroupDesign, row_count: int) -> None:
        self._pool = pool
        self._observed = np.full((row_count, pool.group_count), np.nan)
        self._min_p_values = np.ones(self._observed.shape)
        self._null: list[list[Floats]] = [[np.zeros(0)] for _ in range(pool.group_count)]

    def sample_design(self, concept_id: str) -> GroupDesign:
        """Return the permutations of `concept_id`, which do not depend on the concept order."""
        start = zlib.crc32(concept_id.encode()) % (POOL_SIZE - SAMPLE_SIZE + 1)
        return self._pool.take_permutations(start, SAMPLE_SIZE)

    def add_scores(
        self, first_row: int, design: GroupDesign, scores: WordScores | VariantScores
    ) -> None:
        """Add the `scores` of one concept under `design`, as the rows from `first_row` on."""
        values = scores.score if isinstance(scores, WordScores) else _compute_z_scores(scores)
        statistics = np.where(design.is_eligible(scores), values, np.nan)
        statistics = statistics.reshape(-1, 1 + SAMPLE_SIZE, design.group_count)
        rows = slice(first_row, first_row + len(statistics))
        self._observed[rows] = statistics[:, 0]
        for group, parts in enumerate(self._null):
            null = statistics[:, 1:, group]
            parts.append(null[~np.isnan(null)])
            if len(statistics):
                inside_count = round(scores.sites_inside.flat[group])
                site_count = inside_count + round(scores.sites_outside.flat[group])
                self._min_p_values[rows, group] = 1 / math.comb(site_count, inside_count)

    def compute_q_values(self) -> Floats:
        """Return the q-values with shape `[row, group]`; 1 for a row that is not eligible."""
        q_values = np.ones(self._observed.shape)
        for group, parts in enumerate(self._null):
            values, null = self._observed[:, group], np.sort(np.concatenate(parts))
            rows = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
            thresholds = values[rows] - _TOLERANCE
            null_counts = len(null) - np.searchsorted(null, thresholds)
            observed_counts = len(rows) - np.searchsorted(values[rows], thresholds)
            rates = (1 + null_counts) / SAMPLE_SIZE / observed_counts
            q_values[rows, group] = np.minimum.accumulate(np.minimum(rates, 1))
        # Sampling error must not take a row below the smallest p-value that its sites allow.
        return np.maximum(q_values, self._min_p_values)


def standardise_observed(scores: WordScores, group_count: int) -> tuple[Floats, Floats]:
    """Return each observed group's z-score among its permutations, and that z-score's variance.

    The variance is 1, or 0 if the scores are constant. An undefined score counts as 0.
    """
    values = np.nan_to_num(scores.score).reshape(-1, group_count)
    deviations = values.std(axis=0)
    varies = deviations > 1e-6
    z_scores = (values[0] - values.mean(axis=0)) / np.where(varies, deviations, np.inf)
    return z_scores, varies.astype(float)


@np.errstate(divide="ignore", invalid="ignore")
def _compute_z_scores(scores: VariantScores) -> Floats:
    """Return the hypergeometric z-score of `users_inside`, which allows for missing sites."""
    site_counts = scores.sites_inside + scores.sites_outside
    shares = (scores.users_inside + scores.users_outside) / site_counts
    variances = (
        shares * (1 - shares) * scores.sites_inside * scores.sites_outside / (site_counts - 1)
    )
    return (scores.users_inside - shares * scores.sites_inside) / np.sqrt(variances)
