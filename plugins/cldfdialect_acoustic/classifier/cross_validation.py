"""Logistic regression with repeated cross-validation, for small and medium corpora."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from cldfdialect_acoustic.classifier.balance import compute_balanced_weights, make_test_masks
from cldfdialect_acoustic.classifier.comparison import PooledRegions, Region, Score, score_margins
from cldfdialect_acoustic.classifier.logistic import compute_fold_logits
from cldfdialect_acoustic.classifier.probes import compute_adjusted_r2

FOLD_COUNT = 5
MAX_REPEAT_COUNT = 20
TARGET_PREDICTION_COUNT = 600  # over all repeats, so more speakers need fewer repeats
MIN_COMPARABLE_COUNT = 3  # speakers per region in strata that both regions have


def cross_validate_pairs(
    pairs: Sequence[Sequence[Region]], seed: int, shuffle: bool
) -> list[Score]:
    """Return the score of each of `pairs`. With `shuffle`, labels are permuted within strata."""
    return [_score_pair(PooledRegions.from_regions(pair, seed, shuffle)) for pair in pairs]


def _score_pair(pool: PooledRegions) -> Score:
    labels, strata = pool.labels, pool.strata
    in_shared_stratum = np.isin(strata, np.intersect1d(strata[labels == 0], strata[labels == 1]))
    if np.bincount(labels[in_shared_stratum], minlength=2).min() < MIN_COMPARABLE_COUNT:
        return Score()
    vectors, labels, strata = (
        pool.vectors[in_shared_stratum],
        labels[in_shared_stratum],
        strata[in_shared_stratum],
    )
    repeat_count = min(MAX_REPEAT_COUNT, ceil(TARGET_PREDICTION_COUNT / len(labels)))
    test_masks = make_test_masks(labels, strata, FOLD_COUNT, repeat_count, pool.rng)
    train_weights = compute_balanced_weights(labels, strata, ~test_masks)
    logits = compute_fold_logits(
        vectors, labels, train_weights * np.count_nonzero(train_weights, axis=1)[:, None]
    )

    correct = (score_margins(logits * (2 * labels - 1)) * test_masks).sum(axis=0) / repeat_count
    weights = compute_balanced_weights(labels, strata, np.ones(len(labels), dtype=bool))
    probes = None
    if pool.measures.size:
        decisions = (logits * test_masks).sum(axis=0)[:, None]  # a linear model's only "layer"
        probes = np.stack(
            [compute_adjusted_r2(x, pool.measures[in_shared_stratum]) for x in (vectors, decisions)]
        )
    accuracy = round(float(correct @ weights), 12)
    return Score(accuracy, len(labels), float(1 / (weights @ weights)), probes)
