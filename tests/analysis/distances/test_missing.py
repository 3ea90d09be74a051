import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path

import cldfdialect as cd
from cldfdialect.analysis.distances.missing import fill_missing
from support.simulation import make_atlas, make_distances, make_random_matrix, simulate_variants


def set_missing(matrix, pairs):
    for a, b in pairs:
        matrix[a, b] = matrix[b, a] = np.nan
    return matrix


@pytest.mark.parametrize("seed", range(5))
def test_missing_distances_are_imputed_by_shortest_path_with_warning(seed):
    pairs = np.transpose(np.triu_indices(30, 1))[np.random.default_rng(seed).permutation(435)[:21]]
    matrix = set_missing(make_random_matrix(seed, 30), pairs)
    result = cd.cluster(make_distances(matrix))
    assert result.distances.matrix == pytest.approx(shortest_path(np.nan_to_num(matrix)))
    assert "Filled 21 of 435 distances by the shortest path" in result.provenance.notes[0]


def test_shortest_path_includes_zero_length_edges():
    matrix = 1 - np.eye(8)
    matrix[0, 2] = matrix[2, 0] = 0
    assert fill_missing(make_distances(set_missing(matrix, [(0, 1)]))).matrix[0, 1] == 1


def test_too_many_missing_distances_raise_error_naming_sites():
    matrix = set_missing(make_random_matrix(0, 10), [(7, other) for other in range(3)])
    with pytest.raises(cd.DialectError, match=r"3 of 45 pairs.*lack the most: s007 \(3\)"):
        cd.cluster(make_distances(matrix))


def test_unreachable_site_raises_error_naming_it():
    matrix = set_missing(make_random_matrix(0, 50), [(49, other) for other in range(49)])
    with pytest.raises(cd.DialectError, match=r"leads to s049\."):
        cd.cluster(make_distances(matrix))


def test_low_coverage_site_is_assigned_without_affecting_tree():
    coordinates, area, variants = simulate_variants("areas", 0, sites=30, concepts=100, noise=0.01)
    presence = np.ones(variants.shape, bool)
    presence[4, 9:] = False
    atlas = make_atlas(coordinates, area, variants, presence)
    result = cd.cluster(atlas, gold="Truth", clusterer="noisy:runs=4")
    assert result.to_dict()["thin"] == result.to_dict()["outliers"] == ["s004"]
    assert "s004" in result.provenance.notes[0] and "s004" not in result.tree.leaves
    assert result.gold.agreement.ari == 1 and np.isnan(result.certainty[4])
    assert result.cophenetic == pytest.approx(cd.cluster(atlas, exclude="s004").cophenetic)
    assert cd.cluster(atlas, areas=30).sizes.tolist() == [1] * 30
