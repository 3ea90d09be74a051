import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linear_sum_assignment, linprog
from scipy.spatial.distance import cdist
from scipy.stats import wasserstein_distance

from cldfdialect.kernels.transport import compute_transport_cost


def solve_linear_program(a, b, costs):
    n, m = costs.shape
    sums = [
        sparse.kron(sparse.eye(n), np.ones((1, m))),
        sparse.kron(np.ones((1, n)), sparse.eye(m)),
    ]
    return linprog(costs.ravel(), A_eq=sparse.vstack(sums), b_eq=[*a / a.sum(), *b / b.sum()]).fun


@pytest.mark.slow
@pytest.mark.parametrize("tied", [False, True])
def test_cost_matches_linear_program(tied):
    rng = np.random.default_rng(1)
    for n, m in rng.integers(1, 14, (120, 2)):
        if tied:
            a, b, costs = rng.integers(0, 3, n), rng.integers(0, 3, m), rng.integers(0, 3, (n, m))
            a[0] = b[-1] = 1
        else:
            a, b, costs = rng.random(n), rng.random(m), rng.normal(size=(n, m))
        assert compute_transport_cost(a, b, costs) == pytest.approx(
            solve_linear_program(a, b, costs), abs=1e-9
        )


def test_uniform_masses_match_optimal_assignment():
    rng = np.random.default_rng(2)
    costs = cdist(rng.integers(0, 9, (400, 2)), rng.integers(0, 9, (400, 2)), "cityblock")
    expected = costs[linear_sum_assignment(costs)].mean()
    assert compute_transport_cost(np.ones(400), np.ones(400), costs) == pytest.approx(expected)


def test_one_dimensional_cost_matches_wasserstein_distance():
    rng = np.random.default_rng(3)
    x, y = rng.normal(size=1001), rng.random(700)
    cost = compute_transport_cost(np.ones(1001), np.ones(700), abs(x[:, None] - y))
    assert cost == pytest.approx(wasserstein_distance(x, y))


@pytest.mark.parametrize(
    "a, b, costs",
    [([1], [1], [[np.nan]]), ([1], [1, 1], [[1]]), ([0], [1], [[1]]), ([2, -1], [1], [[1], [1]])],
)
def test_malformed_problem_raises_value_error(a, b, costs):
    with pytest.raises(ValueError, match="must"):
        compute_transport_cost(a, b, costs)
