"""Moran's I and the Getis–Ord Gi*, with permutation tests."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from cldfdialect.model.arrays import Floats, Ints

FALSE_DISCOVERY_RATE = 0.05
LOCAL_SAMPLE_FACTOR = 20
"""Gi* draws this many random neighbourhoods for each permutation of the test of Moran's I."""
BLOCK_ELEMENT_COUNT = 250_000
TIE_TOLERANCE = 1e-6


class MoranTest(NamedTuple):
    """Arrays with an element for each variable."""

    statistic: Floats
    p: Floats
    """One-sided: the probability of at least this much positive autocorrelation."""


class HotSpotTest(NamedTuple):
    """Arrays of shape (sites, variables)."""

    z: Floats
    p: Floats
    """Two-sided."""
    q: Floats
    """`p`, adjusted over the sites for the false discovery rate."""

    @property
    def signs(self) -> Ints:
        """1 for a hot spot, -1 for a cold spot, and otherwise 0."""
        return (np.sign(self.z) * (self.q <= FALSE_DISCOVERY_RATE)).astype(np.intp)


def adjust_p_values(p_values: Floats) -> Floats:
    """Return the Benjamini–Hochberg adjustment of `p_values` along the first axis."""
    from scipy.stats import false_discovery_control

    return np.asarray(false_discovery_control(p_values, axis=0))


def run_moran_test(
    values: Floats, neighbours: sparse.csr_array, permutation_count: int, rng: np.random.Generator
) -> MoranTest:
    """Test each non-constant column of `values`, with row-standardised `neighbours` as weights."""
    site_count = len(values)
    scores = _standardise(values)
    weights = sparse.diags_array(1 / neighbours.sum(axis=1)) @ neighbours / site_count
    statistics = np.einsum("ij,ij->j", scores, weights @ scores)

    # The quadratic form needs each pair only once.
    triangle = sparse.triu(weights + weights.T, format="csr").astype(np.float32)
    columns = np.ascontiguousarray(scores.T, np.float32)
    exceedance_counts = np.zeros(len(statistics))
    block_size = max(1, BLOCK_ELEMENT_COUNT // site_count)
    for start in range(0, permutation_count, block_size):
        count = min(block_size, permutation_count - start)
        orders = np.ascontiguousarray(_draw_permutations(site_count, count, rng).T)
        for variable, column in enumerate(columns):
            permuted = column.take(orders)
            null = np.einsum("ij,ij->j", permuted, triangle @ permuted)
            exceedance_counts[variable] += np.sum(null >= statistics[variable] - TIE_TOLERANCE)
    return MoranTest(statistics, (exceedance_counts + 1) / (permutation_count + 1))


def run_hot_spot_test(
    values: Floats, neighbours: sparse.csr_array, permutation_count: int, rng: np.random.Generator
) -> HotSpotTest:
    """Compute Gi* (Ord & Getis 1995) for each non-constant column of `values`, with binary weights.

    Under permutation, the sum over a neighbourhood depends only on its size. So all sites share
    one sample of random neighbourhoods. The normal approximation would fail for rare variants.
    """
    site_count, scores = len(values), _standardise(values)
    sizes, sums = np.diff(neighbours.indptr) + 1, neighbours @ scores + scores
    variances = (sizes * (site_count - sizes) / (site_count - 1))[:, None]
    z = np.divide(sums, np.sqrt(variances), out=np.zeros_like(sums), where=variances > 0)

    sample_count, max_size = LOCAL_SAMPLE_FACTOR * (permutation_count + 1) - 1, int(sizes.max())
    samples_per_order = site_count // max_size
    block_size = samples_per_order * max(1, BLOCK_ELEMENT_COUNT // site_count)
    sites_by_size = {size: np.flatnonzero(sizes == size) for size in np.unique(sizes).tolist()}
    lower_counts, upper_counts = np.zeros((2, *sums.shape))
    for start in range(0, sample_count, block_size):
        count = min(block_size, sample_count - start)
        orders = _draw_permutations(site_count, -(-count // samples_per_order), rng)
        samples = orders[:, : samples_per_order * max_size].reshape(-1, max_size)[:count].T.copy()
        for variable, column in enumerate(scores.T):
            sampled = column.take(samples)
            for size, sites in sites_by_size.items():
                null, observed = np.sort(sampled[:size].sum(axis=0)), sums[sites, variable]
                lower_counts[sites, variable] += null.searchsorted(observed + TIE_TOLERANCE)
                upper_counts[sites, variable] += count - null.searchsorted(observed - TIE_TOLERANCE)
    p = np.minimum(2 * (np.minimum(lower_counts, upper_counts) + 1) / (sample_count + 1), 1)
    return HotSpotTest(z, p, adjust_p_values(p))


def _standardise(values: Floats) -> Floats:
    scores: Floats = (values - values.mean(axis=0)) / values.std(axis=0)
    return scores


def _draw_permutations(length: int, count: int, rng: np.random.Generator) -> Ints:
    return rng.permuted(np.broadcast_to(np.arange(length), (count, length)), axis=1)
