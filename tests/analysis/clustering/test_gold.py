import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

import cldfdialect as cd
from cldfdialect.analysis.clustering.agreement import compute_cdistance
from cldfdialect.kernels.agreement import compute_adjusted_rand_index
from support.simulation import make_distances, make_random_matrix, simulate_distances


def solve_transport_problem(a, b, costs):
    sums = np.vstack([np.kron(np.eye(len(a)), np.ones(len(b))), np.tile(np.eye(len(b)), len(a))])
    return linprog(costs.ravel(), A_eq=sums, b_eq=np.concatenate([a / a.sum(), b / b.sum()])).fun


@pytest.mark.parametrize("seed", range(3))
def test_cdistance_matches_linear_program(seed):
    rng = np.random.default_rng(seed)
    points, first, second = rng.random((20, 2)), rng.permutation(20) % 3, np.arange(20) // 8
    first_areas, second_areas = ([points[p == area] for area in range(3)] for p in (first, second))
    costs = np.array(
        [
            [
                solve_transport_problem(np.ones(len(a)), np.ones(len(b)), cdist(a, b))
                for b in second_areas
            ]
            for a in first_areas
        ]
    )
    a, b = np.bincount(first) / 20, np.bincount(second) / 20
    expected = solve_transport_problem(a, b, costs) / (a @ costs @ b)
    latitude, longitude = points.T
    assert compute_cdistance(first, second, latitude, longitude) == pytest.approx(expected)
    antimeridian_longitude = (longitude + 359.5) % 360 - 180
    assert compute_cdistance(first, second, latitude, antimeridian_longitude) == pytest.approx(
        expected
    )
    assert compute_cdistance(first, 2 - first, latitude, longitude) == pytest.approx(0)


@pytest.mark.parametrize("seed", range(30))
def test_adjusted_rand_index_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    first, second = rng.integers(rng.integers(1, 6), size=(2, rng.integers(1, 12)))
    assert compute_adjusted_rand_index(first, second) == pytest.approx(
        adjusted_rand_score(first, second)
    )


def test_subsamples_are_seeded_and_vary():
    distances = simulate_distances("plane", 0)
    gold = cd.cluster(distances, areas=3, gold="Truth", subsamples=6).gold
    assert gold == cd.cluster(distances, areas=3, gold="Truth", subsamples=6).gold
    assert len(set(gold.subsamples)) == 6
    assert gold.mean.ari == pytest.approx(np.mean([subsample.ari for subsample in gold.subsamples]))


def test_gold_does_not_affect_area_count():
    distances = simulate_distances("areas", 0)
    result = cd.cluster(distances, gold={"s000": "a", "s001": "b", "s002": "a"})
    assert (len(result.labels), result.gold.sites, result.gold.groups) == (3, 3, 2)
    assert "--areas 2" in result.provenance.notes[0]


def test_cdistance_is_null_without_coordinates():
    distances = make_distances(make_random_matrix(0, 12))
    result = cd.cluster(distances, areas=3, gold=cd.cluster(distances, areas=3))
    assert result.gold.agreement.ari == 1
    assert '"cdistance": null' in "".join(result.render("json"))
    assert "CDistance needs coordinates" in result.provenance.notes[-1]
