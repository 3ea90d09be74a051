from itertools import combinations

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from cldfdialect.kernels.trees import (
    LINKAGES,
    build_tree,
    compute_cophenetic_correlation,
    compute_cophenetic_distances,
    to_condensed,
    to_square,
)


def make_leaf_names(leaf_count):
    return tuple(map(str, range(leaf_count)))


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("leaf_count", [3, 4, 9, 40, 150])
def test_trees_match_scipy(linkage, leaf_count):
    rng = np.random.default_rng(leaf_count)
    euclidean = pdist(rng.normal(size=(leaf_count, 3)))
    for pairs in (euclidean, rng.random(len(euclidean))):
        original = pairs.copy()
        tree, expected = (
            build_tree(make_leaf_names(leaf_count), pairs, linkage),
            hierarchy.linkage(pairs, linkage),
        )
        expected_correlation, heights = hierarchy.cophenet(expected, pairs)
        assert tree.merges == pytest.approx(expected)
        assert compute_cophenetic_distances(tree) == pytest.approx(heights)
        assert compute_cophenetic_correlation(tree, squareform(pairs)) == pytest.approx(
            expected_correlation
        )
        assert (pairs == original).all()


@pytest.mark.parametrize(("linkage", "aggregate"), [("single", np.min), ("complete", np.max)])
@pytest.mark.parametrize("seed", range(10))
def test_ties_merge_lowest_leaf_indices_first(linkage, aggregate, seed):
    pairs = np.random.default_rng(seed).integers(0, 4, 14 * 13 // 2).astype(float)
    matrix, clusters = squareform(pairs), [[leaf] for leaf in range(14)]
    tree = build_tree(make_leaf_names(14), pairs, linkage)
    for merge in range(13):
        height, a, b = min(
            (aggregate(matrix[np.ix_(a, b)]), a, b) for a, b in combinations(clusters, 2)
        )
        assert sorted(sorted(side) for side in tree.get_child_leaves(merge)) == [a, b]
        assert tree.heights[merge] == height
        clusters = sorted([c for c in clusters if c not in (a, b)] + [sorted(a + b)])


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "weighted", "ward"])
def test_equal_distances_give_a_flat_tree_and_no_correlation(linkage):
    pairs = np.full(30 * 29 // 2, 0.1)
    tree = build_tree(make_leaf_names(30), pairs, linkage)
    assert hierarchy.is_valid_linkage(tree.merges)
    assert hierarchy.is_monotonic(tree.merges)
    assert tree.heights == pytest.approx(0.1)
    assert np.isnan(compute_cophenetic_correlation(tree, squareform(pairs)))


def test_length_mismatch_raises_value_error():
    with pytest.raises(ValueError, match="4 leaves"):
        build_tree(make_leaf_names(4), np.ones(3), "average")


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_non_finite_distances_raise_value_error(value):
    with pytest.raises(ValueError, match="finite"):
        build_tree(make_leaf_names(3), np.array([value, 1, 2]), "average")


@pytest.mark.parametrize("leaf_count", [1, 2, 3, 17])
def test_condensed_distances_are_in_the_order_of_scipy(leaf_count):
    pairs = np.random.default_rng(0).random(leaf_count * (leaf_count - 1) // 2)
    assert (to_square(pairs) == squareform(pairs)).all()
    assert (to_condensed(squareform(pairs)) == pairs).all()
