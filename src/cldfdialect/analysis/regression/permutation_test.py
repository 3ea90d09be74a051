"""Permutation tests that preserve spatial autocorrelation and the grouping of speakers."""

from collections.abc import Callable

import numpy as np
from scipy.special import stdtr

from cldfdialect.analysis.regression.basis import SpatialBasis, orthonormalise, residualise
from cldfdialect.analysis.regression.mixed_model import MixedModel, fit_mixed_model
from cldfdialect.model.arrays import Floats, Ints, Mask
from cldfdialect.parallel.execution import ExecutionConfig

FIRST_STRATUM_SIZE = 4
BATCH_SIZE = 50
TIE_TOLERANCE = 1e-5
RIDGE = 0.01
"""The fraction of a column's variance that `compute_shrinkage` treats as noise."""


def assign_strata(basis: SpatialBasis) -> Ints:
    """Return the stratum of each contrast of a `MixedModel`, ascending.

    A stratum is a band of similar spatial scales, twice as large as the one before. The contrasts
    within locations form the last stratum.
    """
    between_count = len(basis.eigenvalues) - basis.smooth_dimension
    between = np.log2(np.arange(between_count) // FIRST_STRATUM_SIZE + 1).astype(np.intp)
    within = np.full(basis.within_contrasts.shape[0], between.max(initial=-1) + 1)
    return np.concatenate([between, within])


def compute_shrinkage(basis: SpatialBasis, columns: Floats) -> float:
    """Return the factor of the observed statistic of `columns`: near 1 unless geography explains
    almost all of their variance.

    The remainder is then the approximation error of the geographic term, which has nearly the
    same shape for every smooth column, and must not count as evidence.
    """
    smooth = np.column_stack([np.ones(len(columns)), basis.smooth[basis.location]])
    span = orthonormalise(columns - columns.mean(axis=0))
    remainder = float(np.sum(residualise(span, orthonormalise(smooth)) ** 2)) / span.shape[1]
    return (1 + RIDGE) * remainder / (remainder + RIDGE)


def run_term_test(
    basis: SpatialBasis,
    predictors: Floats,
    is_tested: Mask,
    response: Floats,
    permutation_count: int,
    execution: ExecutionConfig,
) -> float:
    """Return the p-value of the predictor columns in `is_tested`, given the other columns.

    The contrasts are whitened under the null model and permuted within strata, and their signs
    are flipped at random.
    """
    strata, model = (
        assign_strata(basis),
        fit_mixed_model(basis, predictors[:, ~is_tested], response),
    )

    def permute(columns: Floats, rng: np.random.Generator, count: int) -> Floats:
        order = np.argsort(strata + rng.random((count, len(strata))), axis=1)
        return columns[order] * rng.choice(np.array([-1, 1], columns.dtype), (*order.shape, 1))

    tested = basis.rotate(predictors[:, is_tested])[basis.smooth_dimension :]
    tested, nuisance = tested / np.sqrt(model.variances)[:, None], orthonormalise(model.predictors)
    shrinkage = compute_shrinkage(basis, predictors[:, is_tested])
    return _run_test(
        tested, nuisance, model.response, permute, permutation_count, execution, shrinkage
    )


def run_geography_test(
    basis: SpatialBasis,
    predictors: Floats,
    response: Floats,
    permutation_count: int,
    execution: ExecutionConfig,
) -> float:
    """Return the p-value of the geographic term, by permuting whole locations."""

    def permute(columns: Floats, rng: np.random.Generator, count: int) -> Floats:
        return columns[np.argsort(rng.random((count, len(columns))), axis=1)]

    means = basis.averaging @ np.column_stack([np.ones(len(predictors)), predictors])
    nuisance, response = orthonormalise(means), basis.averaging @ response
    return _run_test(basis.smooth, nuisance, response, permute, permutation_count, execution)


def approximate_p_values(basis: SpatialBasis, model: MixedModel, shrinkages: Floats) -> Floats:
    """Return, for one response, the p-value of each predictor column without permuting.

    The score is divided by its standard deviation under the permutations of `run_term_test`.
    """
    strata, (row_count, column_count) = assign_strata(basis), model.predictors.shape
    residual_df, statistics = row_count - column_count, np.zeros(column_count)
    for column in range(column_count):
        nuisance = orthonormalise(np.delete(model.predictors, column, axis=1))
        x = residualise(model.predictors[:, column], nuisance)
        y = residualise(model.response[:, 0], nuisance)
        # Residuals have a variance of 1 - leverage, so that is what each contrast counts for.
        sizes = np.bincount(strata, 1 - (nuisance**2).sum(axis=1))
        variance = np.bincount(strata, x**2) @ (np.bincount(strata, y**2) / np.maximum(sizes, 1e-9))
        statistics[column] = x @ y / np.sqrt(variance) if variance > 0 else 0
    return 2 * stdtr(residual_df, -np.abs(statistics) * np.sqrt(shrinkages))


def _run_test(
    tested: Floats,
    nuisance: Floats,
    response: Floats,
    permute: Callable[[Floats, np.random.Generator, int], Floats],
    permutation_count: int,
    execution: ExecutionConfig,
    shrinkage: float = 1,
) -> float:
    """Permute the residuals of `tested` on the orthonormal `nuisance`, and compare the sums of
    squares that they explain, which are monotonic in the partial F statistic.

    Return NaN without permutations or residual degrees of freedom.
    """
    tested = orthonormalise(residualise(tested, nuisance), float(np.linalg.norm(tested)))
    row_count, df = tested.shape
    if not (permutation_count and 0 < df < row_count - nuisance.shape[1]):
        return np.nan
    response = residualise(response, nuisance)
    # Single precision halves the time of the product that dominates the test.
    residuals = (response / (np.linalg.norm(response) or 1)).astype(np.float32)

    def compute_sums_of_squares(samples: Floats) -> Floats:
        rows = np.ascontiguousarray(samples.mT)
        overlaps = rows @ nuisance
        information = (1 + 1e-9) * np.eye(df) - overlaps @ overlaps.mT
        scores = rows.reshape(-1, row_count).astype(np.float32) @ residuals
        scores = scores.reshape(len(samples), df, -1)
        return np.einsum("bij,bij->b", np.linalg.inv(information), scores @ scores.mT)

    threshold = compute_sums_of_squares(tested[None])[0] * shrinkage * (1 - TIE_TOLERANCE)

    def count_extreme(start: int) -> int:
        count = min(BATCH_SIZE, permutation_count - start)
        samples = permute(tested, execution.random(start), count)
        return int(np.sum(compute_sums_of_squares(samples) >= threshold))

    counts = execution.map(count_extreme, range(0, permutation_count, BATCH_SIZE), "Permuting")
    return (1 + sum(counts)) / (1 + permutation_count)
