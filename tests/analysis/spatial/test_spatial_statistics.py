import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import cdist

from cldfdialect.analysis.spatial.autocorrelation import run_hot_spot_test, run_moran_test
from cldfdialect.analysis.spatial.points import find_neighbours
from cldfdialect.analysis.spatial.smoothing import smooth_values
from cldfdialect.analysis.spatial.variant_groups import group_variants


def make_points(rng, count):
    return rng.uniform(0, 100, (count, 3)) * (1, 1, 0)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_moran_and_getis_ord_match_pysal(seed):
    esda, libpysal = pytest.importorskip("esda"), pytest.importorskip("libpysal")
    rng = np.random.default_rng(seed)
    points = make_points(rng, 80)
    values = points[:, :1] / 200 + rng.uniform(size=(80, 1))
    neighbours = find_neighbours(points, 8)
    moran = run_moran_test(values, neighbours, 4999, rng)
    hot_spots = run_hot_spot_test(values, neighbours, 99, rng)

    np.random.seed(seed)  # noqa: NPY002 (esda.Moran uses the global generator)
    expected = esda.Moran(values[:, 0], libpysal.weights.KNN(points, 8), permutations=4999)
    assert moran.statistic[0] == pytest.approx(expected.I, abs=1e-12)
    assert moran.p[0] == pytest.approx(np.mean(expected.sim >= expected.I), abs=0.02)
    local = esda.G_Local(
        values[:, 0], libpysal.weights.KNN(points, 8), transform="B", star=True, permutations=0
    )
    # esda's variance for Gi* with binary weights is that of Ord & Getis (1995).
    assert hot_spots.z[:, 0] == pytest.approx(local.Zs, abs=1e-10)


def test_hot_spot_p_values_of_binary_variable_are_hypergeometric():
    rng = np.random.default_rng(0)
    points = make_points(rng, 60)
    values = (points[:, :1] < 20).astype(float)
    neighbours = find_neighbours(points, 8)
    sums, null = (neighbours @ values + values)[:, 0], stats.hypergeom(60, int(values.sum()), 9)
    expected = np.minimum(2 * np.minimum(null.cdf(sums), null.sf(sums - 1)), 1)
    result = run_hot_spot_test(values, neighbours, 999, rng)
    assert result.p[:, 0] == pytest.approx(expected, abs=0.02)
    is_significant = stats.false_discovery_control(expected) <= 0.05
    assert is_significant.any()
    assert result.signs[:, 0].tolist() == (is_significant * np.sign(sums - null.mean())).tolist()


@pytest.mark.parametrize("frequency", [0.05, 0.5])
def test_noise_has_few_false_discoveries(frequency):
    rng = np.random.default_rng(1)
    neighbours = find_neighbours(make_points(rng, 150), 8)
    values = (rng.uniform(size=(150, 200)) < frequency).astype(float)
    values = values[:, values.any(axis=0)]
    assert np.mean(run_moran_test(values, neighbours, 99, rng).p <= 0.05) < 0.09
    assert run_hot_spot_test(values, neighbours, 199, rng).signs.any(axis=0).mean() <= 0.05


def test_tied_neighbours_are_all_included():
    points = np.repeat([[0.0, 0, 0], [10, 0, 0], [30, 0, 0]], 4, axis=0)
    expected = np.kron(np.eye(3), np.ones((4, 4))) - np.eye(12)
    assert (find_neighbours(points, 2).toarray() == expected).all()


def test_smoothing_matches_direct_computation():
    rng = np.random.default_rng(0)
    points = make_points(rng, 120)
    signal = np.sin(points[:, :1] / 15)
    values = signal + rng.normal(0, 0.5, (120, 1))

    def predict(bandwidth, own_weight):
        weights = np.exp(-cdist(points, points, "sqeuclidean") / (2 * bandwidth**2))
        np.fill_diagonal(weights, own_weight)
        return weights @ values / weights.sum(axis=1, keepdims=True)

    def compute_error(bandwidth):
        return np.sum((predict(bandwidth, 0) - values) ** 2)

    result = smooth_values(points, values)
    assert result.values == pytest.approx(predict(result.bandwidth, 1))
    assert compute_error(result.bandwidth) < 1.01 * min(map(compute_error, range(2, 60)))
    assert result.explained == pytest.approx(
        1 - compute_error(result.bandwidth) / compute_error(np.inf)
    )
    assert np.std(result.values - signal) < 0.5 * np.std(values - signal)


def test_duplicated_sites_do_not_make_noise_predictable():
    rng = np.random.default_rng(0)
    points, values = make_points(rng, 100), rng.normal(size=(100, 1))
    assert smooth_values(points.repeat(3, axis=0), values.repeat(3, axis=0)).explained < 0.05


def test_smoothing_fills_missing_values_but_not_unlocated_sites():
    points = np.array([[0, 0, 0], [1, 0, 0], [2, 0, 0], [5000, 0, 0], [np.nan] * 3])
    values = np.array([[1], [2], [3], [np.nan], [9]])
    smoothed = smooth_values(points, values, 0.01).values[:, 0]
    assert smoothed == pytest.approx([1, 2, 3, 3, np.nan], nan_ok=True)


def test_variants_are_grouped_by_word_and_unrelated_ones_are_left_out():
    variants = ["hʊnt", "dɔɡ", "hʊ̃ntʰ", "dɔːɡ", "hʊnd", "d̪ɔ̞ɡ", "ʃjɛ̃"]
    medoids, groups = group_variants(variants, np.array([9.0, 8, 3, 2, 2, 1, 1]), 2)
    assert medoids.tolist() == [0, 1]
    assert groups.tolist() == [0, 1, 0, 1, 0, 1, -1]
