"""Normalisation of speaker and channel effects in frames."""

from collections.abc import Iterable

import numpy as np

from cldfdialect import Floats

#: A take's mean frame encodes the speaker and the channel, but also its phones (entirely, if the
#: item is one vowel). So only this fraction of it is removed.
CENTRING_FRACTION = 0.5


def centre_frames(frames: Floats) -> Floats:
    return frames - CENTRING_FRACTION * frames.mean(axis=0)


def compute_mean_and_std(takes: Iterable[Floats]) -> tuple[Floats, Floats]:
    """Return the mean and standard deviation of each coefficient over `takes`."""
    frames = np.concatenate(list(takes))
    std = frames.std(axis=0)
    return frames.mean(axis=0), np.where(std > 1e-6, std, 1)
