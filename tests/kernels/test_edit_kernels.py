import numpy as np
import pytest
from rapidfuzz.distance import OSA, Indel, Levenshtein
from rapidfuzz.process import cdist

from cldfdialect.kernels.edit_alignment import align_pair, count_aligned_segments
from cldfdialect.kernels.edit_distance import compute_edit_distances
from cldfdialect.kernels.sequences import find_distinct_sequences
from support.reference_distances import find_optimal_alignment

SYMBOL_COUNT = 6
UNIT_COSTS = 1 - np.eye(SYMBOL_COUNT)


def make_random_forms(rng, count, max_length):
    return [
        rng.integers(1, SYMBOL_COUNT, rng.integers(0, max_length + 1)).tolist()
        for _ in range(count)
    ]


def make_random_costs(rng):
    """Return a cost matrix with few distinct values, so that many alignments tie."""
    costs = rng.choice([0.1, 0.2, 0.3, 0.7, 1.5, np.inf], (SYMBOL_COUNT, SYMBOL_COUNT))
    costs[0] = rng.choice([0.1, 0.2, 0.5], SYMBOL_COUNT)
    return np.triu(costs, 1) + np.triu(costs, 1).T


def flatten_forms(forms):
    return np.array([x for form in forms for x in form], int), np.cumsum([0, *map(len, forms)])


def compute_matrix(forms, costs, *options):
    return next(
        compute_edit_distances(*flatten_forms(forms), np.array([0, len(forms)]), costs, *options)
    )


@pytest.mark.parametrize("order", [list, sorted])
@pytest.mark.parametrize(
    "count, max_length",
    [
        (1, 3),
        (32, 5),
        (33, 9),
        (150, 7),
        pytest.param(40, 120, marks=pytest.mark.slow),
        pytest.param(3, 1000, marks=pytest.mark.slow),
    ],
)
def test_unit_costs_agree_with_rapidfuzz(count, max_length, order):
    forms = order(make_random_forms(np.random.default_rng(count), count, max_length))
    indels = np.where(np.arange(SYMBOL_COUNT)[:, None] * np.arange(SYMBOL_COUNT), 2, 1) * UNIT_COSTS
    for costs, options, scorer in [
        (UNIT_COSTS, ["none"], Levenshtein.distance),
        (UNIT_COSTS, ["longer"], Levenshtein.normalized_distance),
        (UNIT_COSTS, ["none", 1], OSA.distance),
        (indels, ["sum"], Indel.normalized_distance),
    ]:
        expected = cdist(forms, forms, scorer=scorer)
        assert compute_matrix(forms, costs, *options) == pytest.approx(expected, rel=1e-6, abs=1e-6)


@pytest.mark.parametrize("swap", [None, 0.2])
@pytest.mark.parametrize("seed, scale", [(0, 1), (1, 1), (2, 1), (3, 1000)])
def test_weighted_costs_match_reference_implementation(seed, scale, swap):
    rng = np.random.default_rng(seed)
    forms, costs = sorted(make_random_forms(rng, 36, 6)), make_random_costs(rng) * scale
    totals, normalised = (
        compute_matrix(forms, costs, normalisation, swap) for normalisation in ("none", "alignment")
    )
    for i, j in rng.integers(0, len(forms), (150, 2)):
        cost, length = find_optimal_alignment(forms[i], forms[j], costs, swap)
        assert totals[i, j] == pytest.approx(cost)
        assert normalised[i, j] == pytest.approx(cost / max(length, 1))

        columns = align_pair(np.array(forms[i]), np.array(forms[j]), costs, swap)
        assert (sum(c.cost for c in columns), len(columns)) == (pytest.approx(cost), length)
        assert [c.first for c in columns if c.first] == forms[i]
        assert [c.second for c in columns if c.second] == forms[j]


def test_one_matrix_is_yielded_per_concept():
    forms = [[1, 2], [1], [3, 3, 3], [3], [4]]
    matrices = compute_edit_distances(
        *flatten_forms(forms), np.array([0, 2, 2, 5]), UNIT_COSTS, "none"
    )
    assert [m.tolist() for m in matrices] == [
        [[0, 1], [1, 0]],
        [],
        [[0, 2, 3], [2, 0, 1], [3, 1, 0]],
    ]


def test_counts_are_the_weighted_columns_of_the_alignments():
    rng = np.random.default_rng(4)
    forms, costs = make_random_forms(rng, 20, 7), make_random_costs(rng)
    pairs, weights = rng.integers(0, 20, (50, 2)), rng.random(50)
    expected = np.zeros_like(costs)
    for (i, j), weight in zip(pairs, weights, strict=True):
        for column in align_pair(np.array(forms[i]), np.array(forms[j]), costs):
            expected[column.first, column.second] += weight
    assert count_aligned_segments(*flatten_forms(forms), costs, (pairs, weights)) == pytest.approx(
        expected
    )


def test_distinct_sequences_are_sorted_within_their_groups():
    forms = make_random_forms(np.random.default_rng(5), 200, 3)
    groups = [0, 90, 90, 91, 200]
    representatives, indices, offsets = find_distinct_sequences(
        *flatten_forms(forms), np.array(groups)
    )
    assert [forms[representatives[number]] for number in indices] == forms
    for group in range(4):
        actual = [tuple(forms[e]) for e in representatives[offsets[group] : offsets[group + 1]]]
        assert actual == sorted(set(map(tuple, forms[groups[group] : groups[group + 1]])))
