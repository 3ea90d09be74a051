"""Mel-frequency cepstral coefficients with their first and second differences."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cldfdialect.audio.decoding import SAMPLE_RATE
from cldfdialect.model.arrays import Floats

WINDOW_SAMPLES, HOP_SAMPLES, FFT_SIZE = 400, 160, 512  # 25 ms every 10 ms
FILTER_COUNT, COEFFICIENT_COUNT = 26, 13
#: In hertz. Above `MAX_FREQUENCY`, resamplers and lossy formats differ from one another.
MIN_FREQUENCY, MAX_FREQUENCY = 60, 7_200
PRE_EMPHASIS = 0.97
#: The lower bound of energy relative to the maximum, so that digital silence is no outlier.
ENERGY_FLOOR = 1e-7


def compute_mfcc(samples: Floats) -> Floats:
    """Return 39 coefficients per frame of `samples`, independent of the recording's gain."""
    emphasised = np.append(0, samples[1:] - PRE_EMPHASIS * samples[:-1])
    frames = sliding_window_view(emphasised, WINDOW_SAMPLES)[::HOP_SAMPLES] * np.hamming(
        WINDOW_SAMPLES
    )
    energy = np.abs(np.fft.rfft(frames, FFT_SIZE)) ** 2 @ _build_mel_filters()
    cepstra = np.log(np.maximum(energy / (energy.max() or 1), ENERGY_FLOOR)) @ _build_dct_matrix()
    deltas = _compute_deltas(cepstra)
    return np.hstack([cepstra, deltas, _compute_deltas(deltas)]).astype(np.float32)


@cache
def _build_mel_filters() -> Floats:
    edges = np.geomspace(700 + MIN_FREQUENCY, 700 + MAX_FREQUENCY, FILTER_COUNT + 2) - 700
    frequencies = np.fft.rfftfreq(FFT_SIZE, 1 / SAMPLE_RATE)
    return np.stack(
        [np.interp(frequencies, edges[n : n + 3], [0, 1, 0]) for n in range(FILTER_COUNT)], 1
    )


@cache
def _build_dct_matrix() -> Floats:
    return np.cos(
        np.pi / FILTER_COUNT * np.outer(np.arange(FILTER_COUNT) + 0.5, np.arange(COEFFICIENT_COUNT))
    )


def _compute_deltas(frames: Floats) -> Floats:
    """Return the least-squares slope over a window of five frames centred on each of `frames`."""
    padded = np.pad(frames, ((2, 2), (0, 0)), "edge")
    return (padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / 10
