"""The Mantel test of correlation between two distance matrices."""

import math
from dataclasses import replace

import numpy as np

from cldfdialect._utils.limits import check_memory
from cldfdialect.analysis.evaluation.model import Mantel
from cldfdialect.kernels.trees import compute_correlation, to_condensed
from cldfdialect.model.arrays import Floats, Ints
from cldfdialect.parallel.blas import limit_blas_threads
from cldfdialect.parallel.execution import ExecutionConfig, split_into_blocks

CELLS_PER_BAND = 20_000
TIE_TOLERANCE = 1e-6


@limit_blas_threads()
def run_mantel_test(
    first: Floats, second: Floats, permutations: int, run: ExecutionConfig
) -> Mantel:
    """Test Pearson's r between the complete square matrices `first` and `second`.

    Each matrix is permuted about √`permutations` times, and all pairs of permutations are
    correlated in one matrix product. The pairs are uniform and pairwise independent, so p has
    the same mean and variance as with independent permutations, at a much lower cost.
    """
    site_count = len(first)
    x, y = to_condensed(first), to_condensed(second)
    r = compute_correlation(x, y)
    if np.isnan(r) or not permutations:
        return Mantel(r, np.nan, permutations, site_count)
    check_memory(24 * permutations, "The Mantel test", "Reduce `permutations`.")
    row_count = math.isqrt(permutations + 1)
    column_count = math.ceil((permutations + 1) / row_count)
    orders = (
        _draw_permutations(site_count, row_count, run.random(0)),
        _draw_permutations(site_count, column_count, run.random(1)),
    )
    standardised = _standardise_matrix(first, x), _standardise_matrix(second, y)

    def multiply_band(band: slice) -> Floats:
        a, b = (
            _permute_band(matrix, order, band)
            for matrix, order in zip(standardised, orders, strict=True)
        )
        a[:, :, band] *= np.tri(band.stop - band.start, k=-1, dtype=np.float32)
        return a.reshape(row_count, -1) @ b.reshape(column_count, -1).T

    bands = split_into_blocks(np.arange(site_count), max(CELLS_PER_BAND, 8 * site_count))
    sums = sum(
        replace(run, scheduler=None).map(multiply_band, bands, "Shuffling"),
        np.zeros((row_count, column_count)),
    )
    permuted_r = sums.ravel()[: permutations + 1] / len(x)
    return Mantel(
        r, float(np.mean(permuted_r >= permuted_r[0] - TIE_TOLERANCE)), permutations, site_count
    )


def _standardise_matrix(matrix: Floats, pairs: Floats) -> Floats:
    return ((matrix - pairs.mean()) / pairs.std()).astype(np.float32)


def _draw_permutations(site_count: int, permutation_count: int, rng: np.random.Generator) -> Ints:
    """Return `permutation_count` site orders: the identity, followed by random permutations."""
    orders = np.tile(np.arange(site_count), (permutation_count, 1))
    orders[1:] = rng.permuted(orders[1:], axis=1)
    return orders


def _permute_band(matrix: Floats, orders: Ints, band: slice) -> Floats:
    """Return the rows `band`, up to column `band.stop`, of `matrix` under each of `orders`."""
    permuted = np.empty((len(orders), band.stop - band.start, band.stop), np.float32)
    for order, rows in zip(orders, permuted, strict=True):
        matrix.take(order[band], axis=0).take(order[: band.stop], axis=1, out=rows, mode="clip")
    return permuted
