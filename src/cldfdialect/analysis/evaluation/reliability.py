"""Cronbach's alpha: the internal consistency of the per-concept distances."""

import math
from dataclasses import replace
from functools import partial
from itertools import combinations_with_replacement

import numpy as np

from cldfdialect.analysis.evaluation.model import Reliability
from cldfdialect.kernels.item_pairs import count_pairs_per_row, gather_item_distances
from cldfdialect.model.arrays import Floats
from cldfdialect.model.distances import Distances, ItemDistances
from cldfdialect.parallel.blas import limit_blas_threads
from cldfdialect.parallel.execution import ExecutionConfig, split_into_blocks, track_progress

ItemBatch = list[ItemDistances]

TARGET_ALPHAS = (0.7, 0.8, 0.9, 0.95)
MAX_SITE_COUNT = 1000
"""Larger datasets are subsampled: 500,000 site pairs suffice to estimate alpha."""
PAIRS_PER_BAND = 4_000
CONCEPTS_PER_BATCH = 600
MIN_RELATIVE_VARIANCE = 1e-5
"""A variance below this fraction of the mean square is float32 rounding error."""


@limit_blas_threads()
def compute_reliability(distances: Distances, run: ExecutionConfig) -> Reliability | None:
    """Return Cronbach's alpha, or None if fewer than two concepts can be compared.

    α = mC / (V + (m − 1)C), where V and C are the mean variance and covariance of the m
    concepts, each over the site pairs that have them.
    """
    sample = run.random().permutation(len(distances.sites)) < MAX_SITE_COUNT
    items = distances.take_sites(sample).items
    if items is None or len(items.weights) < 2:
        return None
    batch = [_drop_unused_cells(item) for item in items]
    diagonal, covariance, correlation = _compute_mean_moments(batch, items.weights, run)
    (concept_count, varying_count), variances = (
        np.isfinite(diagonal).sum(axis=1).tolist(),
        diagonal[0],
    )
    if concept_count < 2 or not np.nanmean(variances) > 0 or np.isnan(covariance):
        return None
    alpha = _compute_alpha(concept_count, covariance / np.nanmean(variances))
    required_counts = {
        target_alpha: _compute_required_concept_count(alpha, concept_count, target_alpha)
        for target_alpha in TARGET_ALPHAS
    }
    return Reliability(
        alpha, _compute_alpha(varying_count, correlation), concept_count, required_counts
    )


def _compute_alpha(concept_count: int, correlation: float) -> float:
    variance = 1 + (concept_count - 1) * correlation
    return float(concept_count * correlation / variance) if variance > 0 else np.nan


def _compute_required_concept_count(
    alpha: float, concept_count: int, target_alpha: float
) -> int | None:
    """Return the concept count that reaches `target_alpha`, by the Spearman-Brown formula."""
    if not alpha > 0:
        return None
    return max(
        1, math.ceil(concept_count * target_alpha * (1 - alpha) / (alpha * (1 - target_alpha)))
    )


def _compute_mean_moments(
    items: ItemBatch, weights: Floats, run: ExecutionConfig
) -> tuple[Floats, float, float]:
    """Return the diagonals and the off-diagonal means of the covariances and correlations."""
    batches = [items[n : n + CONCEPTS_PER_BATCH] for n in range(0, len(items), CONCEPTS_PER_BATCH)]
    tiles = list(combinations_with_replacement(batches, 2))
    diagonal: list[Floats] = []
    totals, counts = np.zeros((2, 2))
    for first, second in track_progress(tiles, len(tiles), "Cronbach's alpha"):
        moments = _compute_pairwise_moments(first, second, run)
        moments[0] *= np.outer(
            *(weights[[item.item for item in batch]] for batch in (first, second))
        )
        is_finite = np.isfinite(moments)
        if first is second:
            diagonal.append(moments.diagonal(axis1=1, axis2=2).copy())
            is_finite = np.triu(is_finite, 1)
        totals += moments.sum(axis=(1, 2), where=is_finite)
        counts += is_finite.sum(axis=(1, 2))
    covariance, correlation = (totals / np.where(counts, counts, np.nan)).tolist()
    return np.hstack(diagonal), covariance, correlation


def _compute_pairwise_moments(first: ItemBatch, second: ItemBatch, run: ExecutionConfig) -> Floats:
    """Return the covariances and correlations of the items, with pairwise deletion."""
    bands = split_into_blocks(count_pairs_per_row(len(first[0].cell)), PAIRS_PER_BAND)
    by_band = replace(run, scheduler=None).map(
        partial(_compute_band_sums, first, second), bands, "Correlating concepts"
    )
    count, products, a, b, squares_a, squares_b = sum(
        by_band, np.zeros((6, len(first), len(second)))
    )
    count[count < 2] = np.nan
    scatter_a, scatter_b = squares_a - a**2 / count, squares_b - b**2 / count
    constant = scatter_a <= MIN_RELATIVE_VARIANCE * squares_a
    constant |= scatter_b <= MIN_RELATIVE_VARIANCE * squares_b
    cross_products = np.where(constant, 0, products - a * b / count)
    scatter_a[constant] = np.nan
    return np.array([cross_products / (count - 1), cross_products / np.sqrt(scatter_a * scatter_b)])


def _compute_band_sums(first: ItemBatch, second: ItemBatch, rows: slice) -> Floats:
    """Return the sums of 1, ab, a, b, a² and b² for each pair of items a and b.

    Each sum is over the site pairs in `rows` that have both items.
    """
    a, has_a = gather_item_distances(first, rows)
    b, has_b = (a, has_a) if first is second else gather_item_distances(second, rows)
    sums, squares = a @ has_b.T, a**2 @ has_b.T
    other, other_squares = (sums.T, squares.T) if first is second else (has_a @ b.T, has_a @ b.T**2)
    return np.array([has_a @ has_b.T, a @ b.T, sums, other, squares, other_squares])


def _drop_unused_cells(item: ItemDistances) -> ItemDistances:
    if len(item.matrix) <= MAX_SITE_COUNT:
        return item
    used = np.unique(item.cell[item.cell >= 0])
    cell = np.where(item.cell < 0, -1, np.searchsorted(used, item.cell))
    return replace(item, cell=cell, matrix=item.matrix[np.ix_(used, used)])
