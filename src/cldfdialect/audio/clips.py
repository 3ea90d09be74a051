"""Validation of word recordings, and detection of the speech in them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cldfdialect.audio.array_cache import compute_content_hash
from cldfdialect.audio.decoding import SAMPLE_RATE, read_audio, read_duration, read_file_duration
from cldfdialect.audio.media import UnusableAudioError, download_recordings
from cldfdialect.audio.windows import find_window
from cldfdialect.exceptions import DialectError, format_count, format_list
from cldfdialect.model.arrays import Floats
from cldfdialect.model.recordings import Recording
from cldfdialect.parallel.execution import ExecutionConfig, split_into_blocks

MIN_SECONDS, MAX_SECONDS = 0.05, 60
WINDOW_SAMPLES, HOP_SAMPLES = 400, 160  # 25 ms every 10 ms
#: A recording whose loudest window is below -80 dB contains little more than quantization noise.
SILENT_POWER = 1e-8
#: Speech starts and ends within 25 dB of the loudest window.
SPEECH_POWER_RATIO = 10**-2.5
#: The samples of silence that the model input keeps on each side of a trimmed word.
CONTEXT_SAMPLES = SAMPLE_RATE // 4
#: At the edge of a marked word, a shorter quiet stretch is a weak consonant, and is not trimmed.
MIN_PAUSE_SAMPLES = SAMPLE_RATE * 15 // 100
TAKES_PER_BLOCK = 100


@dataclass(frozen=True)
class Clip:
    """A usable take. Ranges are sample indices into `span`, at 16 kHz."""

    recording: Recording
    span: Recording
    """The audio that is read: `recording`, or the window of a long file that contains it."""
    input_hash: str
    """The hash of the samples in `input_range`, which are the model's input."""
    input_range: range
    speech_range: range

    @property
    def key(self) -> str:
        """The cache key of the speech frames."""
        offset = self.speech_range.start - self.input_range.start
        return f"{self.input_hash}-{offset}-{len(self.speech_range)}"

    @property
    def speech_interval(self) -> tuple[float, float]:
        """The start and end of `speech_range` in the file, in seconds."""
        start = self.span.start + self.speech_range.start / SAMPLE_RATE
        return start, start + len(self.speech_range) / SAMPLE_RATE

    def read_samples(self) -> Floats:
        """Read the samples in `input_range`, and verify them against `input_hash`."""
        samples = read_audio(self.span)[self.input_range.start : self.input_range.stop]
        if compute_content_hash(samples) != self.input_hash:
            raise DialectError(f"{self.recording} changed while it was being read. Run again.")
        return samples

    def select_speech_frames(self, frames: Floats) -> Floats:
        """Return the `frames` that cover `speech_range`, given those of the whole `input_range`."""
        start, stop = (
            round((sample - self.input_range.start) / len(self.input_range) * len(frames))
            for sample in (self.speech_range.start, self.speech_range.stop)
        )
        return frames[min(start, len(frames) - 1) : max(stop, start + 1)]


def load_clips(
    takes: Sequence[Recording], trim: bool, run: ExecutionConfig, context: bool = False
) -> tuple[dict[Recording, Clip], list[str]]:
    """Download `takes`, and return their clips and warnings that name the unusable takes.

    Raise `DialectError` if no take is usable. With `trim`, leading and trailing silence is
    removed. With `context`, the model's input for an interval is a window of its file.
    """
    download_recordings(takes)
    clips, warnings = validate_takes(takes, trim, run, context)
    if not clips:
        raise DialectError(" ".join(["No recording is usable.", *warnings]))
    return clips, warnings


def validate_takes(
    takes: Sequence[Recording], trim: bool, run: ExecutionConfig, context: bool = False
) -> tuple[dict[Recording, Clip], list[str]]:
    """Like `load_clips`, for downloaded `takes`, and without an error if none is usable."""
    takes = sorted(takes, key=lambda take: (take.source, take.member, take.start))
    blocks = [takes[block] for block in split_into_blocks(np.ones(len(takes)), TAKES_PER_BLOCK)]
    clips, faults = {}, defaultdict(list)
    # The files are local, so they are never read on a cluster.
    local_run = replace(run, scheduler=None)
    for results in local_run.map(partial(_validate_block, trim, context), blocks, "Reading audio"):
        for result in results:
            if isinstance(result, Clip):
                clips[result.recording] = result
            else:
                faults[result.fault].append(str(result.recording))
    warnings = [
        f"Left out as {fault}: {format_count(len(names), 'recording')} ({format_list(names, 50)})."
        for fault, names in sorted(faults.items())
    ]
    return clips, warnings


def _validate_block(
    trim: bool, context: bool, takes: Sequence[Recording]
) -> list[Clip | UnusableAudioError]:
    results: list[Clip | UnusableAudioError] = []
    hash_window = lru_cache(maxsize=2)(_hash_window)  # Consecutive takes share their window.
    for take in takes:
        try:
            if context and not take.is_whole_file:
                results.append(_add_context(_make_clip(take, trim, MIN_PAUSE_SAMPLES), hash_window))
            else:
                results.append(_make_clip(take, trim))
        except UnusableAudioError as error:
            results.append(UnusableAudioError(take, error.fault))  # Its traceback retains audio.
    return results


def _hash_window(window: Recording) -> tuple[str, int]:
    """Return the hash and the number of the samples of `window`."""
    samples = read_audio(window)
    return compute_content_hash(samples), len(samples)


def _add_context(clip: Clip, hash_window: Callable[[Recording], tuple[str, int]]) -> Clip:
    take = clip.recording
    window = find_window(take, read_file_duration(take))
    input_hash, sample_count = hash_window(window)
    offset = round((take.start - window.start) * SAMPLE_RATE)
    speech_range = range(offset + clip.speech_range.start, offset + clip.speech_range.stop)
    return Clip(take, window, input_hash, range(sample_count), speech_range)


def _make_clip(take: Recording, trim: bool, min_pause_samples: int = 0) -> Clip:
    if (seconds := read_duration(take)) > MAX_SECONDS:
        raise DialectError(
            f"{take} lasts {seconds:.0f} s; the limit for a word is {MAX_SECONDS} s. Mark the "
            "words in a TextGrid beside it, or use `acoustic='classifier'` for running speech."
        )
    samples = read_audio(take)
    if len(samples) < MIN_SECONDS * SAMPLE_RATE:
        raise UnusableAudioError(take, f"too short (under {MIN_SECONDS * 1000:.0f} ms)")
    power = sliding_window_view(samples, WINDOW_SAMPLES)[::HOP_SAMPLES].var(axis=1)
    if power.max() < SILENT_POWER:
        raise UnusableAudioError(take, "silent")
    speech_range = range(len(samples))
    if trim:
        speech_windows = np.flatnonzero(power >= power.max() * SPEECH_POWER_RATIO)
        start = int(speech_windows[0]) * HOP_SAMPLES
        stop = int(speech_windows[-1]) * HOP_SAMPLES + WINDOW_SAMPLES
        speech_range = range(
            start if start >= min_pause_samples else 0,
            stop if len(samples) - stop >= min_pause_samples else len(samples),
        )
    input_range = range(
        max(0, speech_range.start - CONTEXT_SAMPLES),
        min(len(samples), speech_range.stop + CONTEXT_SAMPLES),
    )
    return Clip(
        take,
        take,
        compute_content_hash(samples[input_range.start : input_range.stop]),
        input_range,
        speech_range,
    )
