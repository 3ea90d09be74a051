import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr
from sklearn.decomposition import PCA

import cldfdialect as cd
from cldfdialect.analysis.clustering.factors import compute_varimax_rotation
from cldfdialect.analysis.clustering.mds import compute_classical_mds, compute_mds
from cldfdialect.kernels import eigen
from support.simulation import make_atlas, make_distances, make_random_matrix, simulate_variants


@pytest.mark.parametrize("max_direct_row_count", [10, 1000])
def test_classical_mds_matches_pca(max_direct_row_count, monkeypatch):
    monkeypatch.setattr(eigen, "MAX_ROWS_FOR_DIRECT_SOLVER", max_direct_row_count)
    points = np.random.default_rng(0).random((50, 5)) * [5, 4, 3, 2, 1]
    expected = eigen.normalize_signs(PCA(3).fit_transform(points))
    scaling = compute_mds(make_distances(squareform(pdist(points))))
    assert scaling.coordinates == pytest.approx(expected)
    assert scaling.explained[1] == pytest.approx(
        np.corrcoef(pdist(points), pdist(expected[:, :2]))[0, 1] ** 2
    )


def test_dimensions_beyond_rank_are_zero():
    assert compute_classical_mds(np.array([[0, 2.0], [2, 0]])) == pytest.approx(
        np.array([[1, 0, 0], [-1, 0, 0]])
    )


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("method", ["classical", "metric", "nonmetric"])
@pytest.mark.parametrize("matrix", [np.zeros((4, 4)), 1 - np.eye(2), 1 - np.eye(7)])
def test_degenerate_distances_give_finite_coordinates(method, matrix):
    scaling = compute_mds(make_distances(matrix), method)
    assert np.isfinite(scaling.coordinates).all() and np.isfinite(scaling.stress)


def test_metric_mds_minimises_stress():
    matrix = make_random_matrix(1, 15)

    def compute_stress(flat):
        return np.sum((pdist(flat.reshape(15, 2)) - squareform(matrix)) ** 2)

    actual = compute_mds(make_distances(matrix), "metric", 2).coordinates.ravel()
    assert compute_stress(actual) < 0.8 * compute_stress(compute_classical_mds(matrix, 2))
    assert compute_stress(actual) == pytest.approx(minimize(compute_stress, actual).fun, rel=0.01)


def test_nonmetric_mds_is_invariant_to_monotone_transform():
    matrix = make_random_matrix(2, 30, dimensions=2)
    distorted = make_distances(1 - np.exp(-4 * matrix))
    nonmetric, metric = (compute_mds(distorted, method, 2) for method in ("nonmetric", "metric"))
    assert nonmetric.stress < 0.01 < metric.stress
    assert spearmanr(pdist(nonmetric.coordinates), squareform(matrix)).statistic > 0.999


def test_varimax_inverts_random_rotation():
    simple_structure = np.kron(np.eye(3), np.array([[0.9], [0.8], [0.7]]))
    rotated = simple_structure @ np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0]
    assert np.sort(np.abs(rotated @ compute_varimax_rotation(rotated))) == pytest.approx(
        np.sort(simple_structure), abs=1e-4
    )


def test_factors_recover_simulated_variant_groups():
    coordinates, area, variants = simulate_variants("none", 0, sites=80, concepts=24)
    east, north = (coordinates > 0.5).T
    variants[:, :10], variants[:, 10:16] = east[:, None], north[:, None]
    attested = np.random.default_rng(0).random(variants.shape) > 0.05
    result = cd.cluster(make_atlas(coordinates, area, variants, attested), factors=2)
    loadings = result.get_tables()["loadings"].to_records()
    for factor, (side, concepts) in enumerate([(east, range(10)), (north, range(10, 16))]):
        strong = [r for r in loadings if r["Factor"] == factor + 1 and abs(r["Loading"]) > 0.8]
        assert {r["Variant"] for r in strong} == {
            f"c{c:03}: {form}" for c in concepts for form in ("pata", "paθa")
        }
        assert abs(np.corrcoef(result.factors.scores[:, factor], side)[0, 1]) > 0.95
    assert result.factors.explained == pytest.approx([10 / 24, 6 / 24], abs=0.03)
    assert result.factors.scores.std(axis=0) == pytest.approx(1)


def test_factor_count_above_rank_raises_error():
    atlas = make_atlas(*simulate_variants("areas", 0, sites=20, concepts=10, noise=0))
    with pytest.raises(cd.DialectError, match="support only 2 factors"):
        cd.cluster(atlas, factors=3)
