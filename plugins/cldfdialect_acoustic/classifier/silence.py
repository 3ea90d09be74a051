"""Energy-based voice activity detection."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from cldfdialect_acoustic.classifier.chunks import SpeechInterval

FRAME_SECONDS = 0.01  # seconds
MIN_PAUSE = 0.15  # a shorter gap is the closure of a stop
MIN_SPEECH = 0.05  # a shorter sound is a click
MARGIN = 0.03  # weak onsets and releases lie within this many seconds of detected speech
SILENCE_LEVEL = -90.0  # dB below full scale: the least significant bit of 16-bit audio
MAX_RANGE = 60.0  # dB; digital silence must not lower the threshold below the noise floor
MIN_RANGE = 6.0  # dB; a recording with less dynamic range has no detectable pause
THRESHOLD = 0.25  # as a fraction of the range from the quiet level to the loud level


def compute_frame_levels(blocks: Iterable[np.ndarray], sample_rate: int) -> np.ndarray:
    """Return the level in dB of each frame of a recording, given as `blocks` of whole frames."""
    powers = [_split_into_frames(block, sample_rate).var(axis=1) for block in blocks]
    return np.asarray(10 * np.log10(np.concatenate([[], *powers]) + 1e-20))


def detect_speech(levels: np.ndarray, start_time: float = 0) -> list[SpeechInterval]:
    """Return the speech intervals in `levels`, whose first frame is at `start_time`."""
    audible = levels[levels > SILENCE_LEVEL]
    if not len(audible):
        return []
    loud_level = np.percentile(audible, 99)
    quiet_level = max(np.percentile(levels, 5), loud_level - MAX_RANGE)
    threshold = (
        quiet_level + THRESHOLD * (loud_level - quiet_level)
        if loud_level - quiet_level > MIN_RANGE
        else SILENCE_LEVEL
    )
    is_active = levels > max(threshold, SILENCE_LEVEL)
    edges = (
        start_time + np.flatnonzero(np.diff(is_active, prepend=False, append=False)) * FRAME_SECONDS
    )
    starts, ends = edges[::2], edges[1::2]
    is_pause = starts[1:] - ends[:-1] >= MIN_PAUSE
    starts, ends = starts[np.r_[True, is_pause]], ends[np.r_[is_pause, True]]
    return [
        SpeechInterval(float(start), float(end))
        for start, end in zip(starts, ends, strict=True)
        if end - start >= MIN_SPEECH
    ]


def find_pauses(
    speech: Sequence[SpeechInterval], start: float, end: float
) -> Iterator[tuple[float, float]]:
    """Yield the start and end of each silence, at least `MARGIN` away from `speech`."""
    for interval in [*sorted(speech), SpeechInterval(end + MARGIN, end + MARGIN)]:
        if interval.start - MARGIN - start >= FRAME_SECONDS:
            yield start, interval.start - MARGIN
        start = max(start, interval.end + MARGIN)


def compute_noise_spectra(pause: np.ndarray, sample_rate: int) -> np.ndarray:
    """Return the spectrum in dB of each frame of `pause`.

    The level is not normalised, because any gain would leak information about the speech.
    """
    frames = _split_into_frames(pause, sample_rate)
    frames = (frames - frames.mean(axis=1, keepdims=True)) * np.hanning(frames.shape[1])
    return 10 * np.log10(np.abs(np.fft.rfft(frames)) ** 2 + 1e-14)


def _split_into_frames(samples: np.ndarray, sample_rate: int) -> np.ndarray:
    size = round(FRAME_SECONDS * sample_rate)
    return samples[: len(samples) // size * size].reshape(-1, size)
