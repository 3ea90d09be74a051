import numpy as np
import pytest

from cldfdialect_acoustic.classifier.balance import (
    compute_balanced_weights,
    make_splits,
    make_test_masks,
    match_speakers,
    permute_within_strata,
)


@pytest.fixture(params=range(5))
def rng(request):
    return np.random.default_rng(request.param)


def test_weights_equalise_stratum_distributions(rng):
    labels, strata = rng.integers(2, size=50), rng.integers(3, size=50)
    strata[np.flatnonzero(labels)[:2]] = 3
    included = rng.random((4, 50)) < 0.8
    weights = compute_balanced_weights(labels, strata, included)
    assert weights.sum(axis=1) == pytest.approx(1)
    assert not weights[~included].any()
    assert not weights[:, strata == 3].any()
    for stratum in range(3):
        first, second = (weights[:, (labels == a) & (strata == stratum)].sum(1) for a in (0, 1))
        assert first == pytest.approx(second)


def test_folds_are_stratified_and_test_each_speaker_once_per_repeat(rng):
    labels, strata = rng.integers(2, size=43), rng.integers(2, size=43)
    test_masks = make_test_masks(labels, strata, 5, 3, rng).reshape(3, 5, 43)
    assert (test_masks.sum(axis=1) == 1).all()
    assert np.ptp(test_masks[..., labels == 1].sum(axis=2)) <= 1


def test_permutation_preserves_strata(rng):
    strata = rng.integers(3, size=40)
    permutation = permute_within_strata(strata, rng)
    assert sorted(permutation) == list(range(40)) != permutation.tolist()
    assert (strata[permutation] == strata).all()


def test_matched_regions_have_equal_sizes_and_strata(rng):
    regions = [rng.permutation(np.repeat([0, 1], sizes)) for sizes in ([10, 30], [25, 20])]
    rows = match_speakers(regions, rng)
    first, second = (strata[indices] for strata, indices in zip(regions, rows, strict=True))
    assert (first == second).all()
    assert np.bincount(first).tolist() == [10, 20]
    assert np.bincount(first[:9]).tolist() == [3, 6]
    assert all(len(set(indices)) == 30 for indices in rows)


def test_split_sizes_match_paper():
    (split,) = make_splits(321, 33)
    assert (len(split.train), len(split.validation), len(split.test)) == (230, 58, 33)


@pytest.mark.parametrize("size", [5, 17, 40, 150, 1000])
def test_subsets_are_disjoint_and_no_speaker_is_tested_twice(size):
    splits = make_splits(size, 33)
    for split in splits:
        assert sorted([*split.train, *split.validation, *split.test]) == list(range(size))
    test_indices = np.concatenate([split.test for split in splits])
    assert len(set(test_indices)) == len(test_indices) >= min(33, size - 1)
