"""Wideband spectrograms, for display."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cldfdialect.audio.decoding import SAMPLE_RATE
from cldfdialect.audio.mfcc import PRE_EMPHASIS
from cldfdialect.model.arrays import Floats

WINDOW_SAMPLES, HOP_SAMPLES, FFT_SIZE = 128, 32, 256  # 8 ms every 2 ms
MAX_KILOHERTZ = SAMPLE_RATE / 2000
DYNAMIC_RANGE = 50  # dB


def compute_spectrogram(samples: Floats) -> Floats:
    """Return the levels of `samples`, of shape (frequencies, times), from 0 to `MAX_KILOHERTZ`.

    The loudest cell is 1, and those at least `DYNAMIC_RANGE` below it are 0.
    """
    emphasised = np.pad(samples[1:] - PRE_EMPHASIS * samples[:-1], WINDOW_SAMPLES // 2)
    windows = sliding_window_view(emphasised, WINDOW_SAMPLES)[::HOP_SAMPLES]
    power = np.abs(np.fft.rfft(windows * np.hanning(WINDOW_SAMPLES), FFT_SIZE)).T ** 2
    levels = 10 * np.log10((power / (power.max() or 1)).clip(min=10 ** (-DYNAMIC_RANGE / 10)))
    return np.asarray(1 + levels / DYNAMIC_RANGE)
