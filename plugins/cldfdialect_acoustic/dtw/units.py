"""Representation of frames by their similarity to acoustic units: clusters of a word's frames.

Frames of one phone from two speakers can be as distant as two phones from one speaker. But they
are close to the same centroids, so their similarities to these centroids are compared instead.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from cldfdialect import Floats
from cldfdialect.audio.array_cache import compute_content_hash

#: An ensemble of clusterings depends less on the initialisation.
CLUSTERING_COUNT, ITERATION_COUNT = 4, 8
MAX_UNIT_COUNT, MAX_FRAME_COUNT = 256, 6_000
#: The softmax inverse temperature, relative to the mean distance between the word's frames.
INVERSE_TEMPERATURE = 6
#: The same during clustering. Hard assignment would be sensitive to rounding errors.
MEMBERSHIP_INVERSE_TEMPERATURE = 30


@dataclass(frozen=True, eq=False)
class Units:
    centroids: Floats
    mean_distance: float
    """The mean cosine distance between the word's frames, which differs from model to model."""

    @classmethod
    def fit(cls, takes: Sequence[Floats], rng: np.random.Generator) -> Self:
        """Fit soft spherical k-means to the frames of the distinct `takes` of one word."""
        takes = sorted(
            {compute_content_hash(take): take for take in takes}.values(), key=_compute_sort_key
        )
        takes = takes[:: math.ceil(sum(map(len, takes)) / MAX_FRAME_COUNT)]
        frames, lengths = normalise_rows(np.concatenate(takes)), list(map(len, takes))
        # More units would represent frames of single takes instead of shared phones.
        unit_count = min(math.isqrt(len(frames)), int(2 * np.median(lengths)), MAX_UNIT_COUNT)
        mean = frames.mean(axis=0)
        mean_distance = max(float(1 - mean @ mean), 1e-3)
        centroids = frames[rng.integers(len(frames), size=CLUSTERING_COUNT * unit_count)]
        for _ in range(ITERATION_COUNT):
            similarities = (frames @ centroids.T).reshape(len(frames), CLUSTERING_COUNT, unit_count)
            memberships = _compute_weights(
                similarities, MEMBERSHIP_INVERSE_TEMPERATURE / mean_distance
            )
            memberships /= memberships.sum(axis=-1, keepdims=True)
            centroids = normalise_rows(memberships.reshape(len(frames), -1).T @ frames)
        return cls(centroids, mean_distance)

    def encode_frames(self, frames: Floats) -> Floats:
        """Return the weights of each of `frames` on the units, as unit vectors."""
        return normalise_rows(
            _compute_weights(
                normalise_rows(frames) @ self.centroids.T, INVERSE_TEMPERATURE / self.mean_distance
            )
        )


def normalise_rows(rows: Floats) -> Floats:
    """Scale each of `rows` to Euclidean norm 1."""
    return rows / np.sqrt(np.vecdot(rows, rows)).clip(min=1e-30)[:, None]


def _compute_sort_key(take: Floats) -> tuple[int, float]:
    """Return a sort key for `take` that is independent of site names and rounding errors."""
    return len(take), float(np.linalg.norm(np.arange(1, len(take) + 1) @ take))


def _compute_weights(similarities: Floats, inverse_temperature: float) -> Floats:
    # The lower bound avoids subnormal numbers, which are very slow to multiply.
    return np.exp(
        (inverse_temperature * (similarities - similarities.max(axis=-1, keepdims=True))).clip(
            min=-30
        )
    )
