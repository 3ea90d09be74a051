"""The inputs and the result of a comparison of regions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import nan, sqrt
from typing import Self
from zlib import crc32

import numpy as np

from cldfdialect_acoustic.classifier.balance import permute_within_strata

Z_95 = 1.959964


@dataclass(frozen=True)
class TrainingConfig:
    """The hyperparameters for training and testing a network."""

    components: int
    epochs: int
    learning_rate: float
    batch: int
    tested: int


@dataclass(frozen=True)
class Region:
    """The speakers of a region. Each array has one row per speaker."""

    name: str
    vectors: np.ndarray
    strata: np.ndarray
    measures: np.ndarray  # the targets of the probes; no columns if probes are disabled

    def take_speakers(self, rows: np.ndarray) -> Self:
        return replace(
            self, vectors=self.vectors[rows], strata=self.strata[rows], measures=self.measures[rows]
        )


@dataclass(frozen=True)
class PooledRegions:
    """The speakers of the regions of one classification problem, concatenated by region."""

    vectors: np.ndarray
    labels: np.ndarray
    strata: np.ndarray
    measures: np.ndarray
    rng: np.random.Generator

    @classmethod
    def from_regions(cls, regions: Sequence[Region], seed: int, shuffle: bool) -> Self:
        rng = make_generator(seed, *(region.name for region in regions))
        strata = np.concatenate([region.strata for region in regions])
        vectors = np.vstack([region.vectors for region in regions])
        return cls(
            vectors[permute_within_strata(strata, rng)] if shuffle else vectors,
            np.repeat(np.arange(len(regions)), [len(region.strata) for region in regions]),
            strata,
            np.vstack([region.measures for region in regions]),
            rng,
        )


@dataclass(frozen=True)
class Score:
    """The test accuracy for a pair of regions, or NaN if they cannot be compared."""

    accuracy: float = nan
    test_count: int = 0
    effective_size: float = nan  # Kish's effective sample size
    probes: np.ndarray | None = None  # adjusted R² of each measure, at the input and last layer

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, with speakers as the trials."""
        margin = Z_95**2 / self.effective_size
        centre = self.accuracy + margin / 2
        half_width = sqrt(margin * self.accuracy * (1 - self.accuracy) + margin**2 / 4)
        return (centre - half_width) / (1 + margin), (centre + half_width) / (1 + margin)


def make_generator(seed: int, *names: str) -> np.random.Generator:
    """Return a generator seeded by `seed` and the region `names`, not by the regions' indices."""
    return np.random.default_rng([seed, *(crc32(name.encode()) for name in names)])


def score_margins(margins: np.ndarray) -> np.ndarray:
    """Return 1 where the true region's margin is positive, 0 where negative, and 0.5 for a tie."""
    return np.asarray(0.5 + 0.5 * np.sign(np.round(margins, 9)))
