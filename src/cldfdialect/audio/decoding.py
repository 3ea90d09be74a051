"""Decoding of any recording to mono samples at 16 kHz."""

import math
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile
import soxr

from cldfdialect._utils.cache import create_cache_entry, get_cache_directory
from cldfdialect.audio.array_cache import compute_content_hash
from cldfdialect.audio.media import UnusableAudioError, resolve_local_path
from cldfdialect.model.arrays import Floats
from cldfdialect.model.recordings import Recording

SAMPLE_RATE = 16_000
#: Annotation tools round their times, so an interval may end this many seconds after its file.
END_TOLERANCE = 0.05
#: A streaming recorder writes a placeholder length of at least this value into the header.
UNKNOWN_LENGTH = 0x7FFF0000
#: Seeking is exact in these encodings, which include FLAC's.
SEEKABLE_SUBTYPES = ("PCM_", "FLOAT", "DOUBLE", "ULAW", "ALAW")
DECODING_BLOCK_FRAMES = 2**18

_DECODING_LOCK = threading.Lock()

# libsndfile reads a truncated WAV or AIFF file without error, and reports it only in its log.
_LENGTH_MISMATCH_PATTERN = re.compile(
    r"^\s*(?:data|SSND) : (\d+) \(should be (\d+)\)", re.MULTILINE
)


class _SoundFile(soundfile.SoundFile):
    def seekable(self) -> bool:
        """Return False for lossy encodings. Otherwise soundfile seeks after every read, which
        makes the MP3 decoder print errors and lose samples.
        """
        return bool(self.subtype.startswith(SEEKABLE_SUBTYPES) and super().seekable())


def read_audio(recording: Recording) -> Floats:
    """Return the float32 samples of the interval of `recording`, or raise `UnusableAudioError`."""
    with open_audio(recording) as file:
        start_index, stop_index = _get_sample_range(recording, file)
        if start_index:
            file.seek(start_index)
        samples = file.read(stop_index - start_index, "float32", always_2d=True).mean(axis=1)
        rate = file.samplerate
        if stop_index - start_index - len(samples) > END_TOLERANCE * rate or (
            recording.is_whole_file and _is_truncated(file)
        ):
            raise UnusableAudioError(recording, "truncated")
    if not np.isfinite(samples).all():
        raise UnusableAudioError(recording, "damaged")
    return samples if rate == SAMPLE_RATE else soxr.resample(samples, rate, SAMPLE_RATE)


def read_duration(recording: Recording) -> float:
    """Return the duration of `recording` in seconds, reading only the file header."""
    with open_audio(recording) as file:
        start_index, stop_index = _get_sample_range(recording, file)
        return (stop_index - start_index) / file.samplerate


def read_file_duration(recording: Recording) -> float:
    """Return the duration in seconds of the whole file that contains `recording`."""
    with open_audio(recording) as file:
        return float(file.frames / file.samplerate)


@contextmanager
def open_audio(recording: Recording) -> Iterator[soundfile.SoundFile]:
    """Open the whole file that contains `recording`.

    For an interval of a file that cannot seek, open a decoded copy in the cache instead.
    """
    path = resolve_local_path(recording)
    # libsndfile opens the file in C, so audit hooks would otherwise not see it.
    sys.audit("open", path, "rb", os.O_RDONLY)
    try:
        with _open_file(path) as file:
            if recording.is_whole_file or file.seekable():
                yield file
            else:
                with _open_file(_decode_once(path, file)) as decoded_file:
                    yield decoded_file
    except soundfile.SoundFileError as error:
        raise UnusableAudioError(recording, "not readable as audio") from error


def _open_file(path: Path, *arguments: object, **options: object) -> soundfile.SoundFile:
    # A bytes path also works in a locale that is not UTF-8.
    return _SoundFile(path if os.name == "nt" else os.fsencode(path), *arguments, **options)


def _decode_once(path: Path, file: soundfile.SoundFile) -> Path:
    """Return the path of a mono 16 kHz copy of `file`, which is open at the start of `path`."""
    status = path.stat()
    key = compute_content_hash(repr((path.resolve(), status.st_mtime_ns, status.st_size)))
    decoded_path = get_cache_directory("media") / f"{key}.w64"
    with _DECODING_LOCK:
        if not decoded_path.exists():
            resampler = soxr.ResampleStream(file.samplerate, SAMPLE_RATE, 1)
            with (
                create_cache_entry(decoded_path) as temporary_path,
                _open_file(temporary_path, "w", SAMPLE_RATE, 1, "FLOAT", format="W64") as output,
            ):
                is_last = False
                while not is_last:
                    block = file.read(DECODING_BLOCK_FRAMES, "float32", always_2d=True)
                    is_last = len(block) < DECODING_BLOCK_FRAMES
                    output.write(resampler.resample_chunk(block.mean(axis=1), is_last))
    return decoded_path


def _get_sample_range(recording: Recording, file: soundfile.SoundFile) -> tuple[int, int]:
    seconds = file.frames / file.samplerate
    end = seconds if math.isinf(recording.end) else recording.end
    if max(recording.start, end) > seconds + END_TOLERANCE:
        raise UnusableAudioError(recording, "past the end of its file")
    start_index, stop_index = (
        round(min(time, seconds) * file.samplerate) for time in (recording.start, end)
    )
    return start_index, stop_index


def _is_truncated(file: soundfile.SoundFile) -> bool:
    match = _LENGTH_MISMATCH_PATTERN.search(file.extra_info)
    if not match:
        return False
    declared_length, actual_length = map(int, match.groups())
    # Some programs include the header in the length, so 100 bytes are tolerated.
    return actual_length + 100 < declared_length < UNKNOWN_LENGTH
