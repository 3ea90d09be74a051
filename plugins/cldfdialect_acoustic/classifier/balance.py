"""Balancing and splitting of speakers, so that only speech, not metadata, predicts the region.

A stratum is a combination of values of the balanced columns, such as one gender.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

# The paper's speaker counts per region: 230 for training, 58 for validation and 33 for testing.
PAPER_SPEAKER_COUNT, PAPER_VALIDATION_COUNT, PAPER_TEST_COUNT = 321, 58, 33


def compute_balanced_weights(
    labels: np.ndarray, strata: np.ndarray, included: np.ndarray
) -> np.ndarray:
    """Return speaker weights that give both `labels` equal totals and the same `strata`
    distribution.

    A stratum is weighted by the harmonic mean of its two sizes, which retains the most
    information: a single speaker cannot represent half a region, and a stratum that one region
    lacks gets 0. Each row of the mask `included` gives a row of weights that sums to 1 (or 0).
    """
    cells = 2 * strata + labels
    sizes = included.astype(float) @ np.eye(2 * strata.max() + 2)[cells]
    own_sizes, opposite_sizes = sizes[..., cells], sizes[..., cells ^ 1]
    weights = included * opposite_sizes / np.maximum(own_sizes + opposite_sizes, 1)
    total = weights.sum(axis=-1, keepdims=True)
    return np.asarray(weights / np.where(total > 0, total, 1))


def make_test_masks(
    labels: np.ndarray,
    strata: np.ndarray,
    fold_count: int,
    repeat_count: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return the test mask of each repeat and fold, stratified by `labels` and `strata`."""
    fold_indices = np.empty((repeat_count, len(labels)), dtype=int)
    for row in fold_indices:
        row[np.lexsort((rng.random(len(labels)), strata, labels))] = (
            np.arange(len(labels)) % fold_count
        )
    return np.asarray(fold_indices[:, None, :] == np.arange(fold_count)[:, None]).reshape(
        -1, len(labels)
    )


def permute_within_strata(strata: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return a random permutation of the speaker indices within each of `strata`."""
    permutation = np.empty(len(strata), dtype=int)
    permutation[np.argsort(strata, kind="stable")] = np.lexsort((rng.random(len(strata)), strata))
    return permutation


def match_speakers(regions: Sequence[np.ndarray], rng: np.random.Generator) -> np.ndarray:
    """Sample equally many speakers per region, and return their indices with one row per region.

    `regions` holds the strata of each region's speakers. The speakers of a column share a
    stratum, and each stratum is distributed evenly along the row.
    """
    columns, positions = [], []
    for stratum in np.unique(regions[0]):
        members = [np.flatnonzero(strata == stratum) for strata in regions]
        size = min(map(len, members))
        columns.append(np.stack([rng.permutation(speakers)[:size] for speakers in members]))
        positions.append((np.arange(size) + 0.5) / max(size, 1))
    return np.hstack(columns)[:, np.argsort(np.concatenate(positions), kind="stable")]


@dataclass(frozen=True)
class Split:
    """Column indices of the matched speakers for training, validation and testing."""

    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray


def make_splits(speaker_count: int, min_test_count: int) -> list[Split]:
    """Return splits of `speaker_count` speakers in the paper's proportions.

    The test set rotates until it has covered `min_test_count` speakers, or too few remain to
    fill it.
    """
    test_size = max(1, round(speaker_count * PAPER_TEST_COUNT / PAPER_SPEAKER_COUNT))
    validation_size = max(1, round(speaker_count * PAPER_VALIDATION_COUNT / PAPER_SPEAKER_COUNT))
    splits = []
    for split_index in range(min(ceil(min_test_count / test_size), speaker_count // test_size)):
        columns = np.roll(np.arange(speaker_count), -split_index * test_size)
        splits.append(
            Split(
                columns[test_size + validation_size :],
                columns[test_size : test_size + validation_size],
                columns[:test_size],
            )
        )
    return splits
