"""Segmentation of recordings into chunks and pauses. Long files are read in blocks."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from math import ceil, inf

import numpy as np

from cldfdialect import ExecutionConfig, Recording, format_count, format_list
from cldfdialect.audio.array_cache import compute_content_hash
from cldfdialect.audio.decoding import SAMPLE_RATE, read_audio, read_duration
from cldfdialect.audio.media import UnusableAudioError, download_recordings
from cldfdialect_acoustic.classifier.chunks import (
    LONG_PAUSE,
    MAX_LENGTH,
    Chunk,
    SpeechInterval,
    split_into_chunks,
)
from cldfdialect_acoustic.classifier.measures import compute_speaking_rate
from cldfdialect_acoustic.classifier.silence import (
    SILENCE_LEVEL,
    compute_frame_levels,
    compute_noise_spectra,
    detect_speech,
    find_pauses,
)
from cldfdialect_acoustic.classifier.speakers import Speaker

READ_BLOCK_SECONDS = 30
MIN_SECONDS = 0.05
MAX_SILENT_FRAME_COUNT = 3000  # 30 s of pauses suffice for a speaker's noise spectrum


@dataclass(frozen=True)
class Excerpt:
    """A chunk of a recording, and the hash of its samples."""

    span: Recording
    key: str
    speaking_rate: float

    @property
    def seconds(self) -> float:
        return self.span.end - self.span.start


@dataclass
class Segmentation:
    """The segmentation of one speaker's recordings."""

    chunks: list[Excerpt] = field(default_factory=list)
    silence: np.ndarray | None = None
    """The mean spectrum of the pauses."""
    discarded: Counter[str] = field(default_factory=Counter)
    unusable: list[tuple[str, str]] = field(default_factory=list)


@dataclass(frozen=True)
class _Turn:
    """An interval of a file in which no other speaker is labelled, with its labelled speech."""

    span: Recording
    labelled: tuple[SpeechInterval, ...] = ()


def segment_recordings(
    speakers: Sequence[Speaker], all_takes: Sequence[Recording], run: ExecutionConfig
) -> list[Segmentation]:
    """Return the segmentation of each of `speakers`.

    `all_takes` includes excluded speakers, because they also delimit the turns of the included
    ones.
    """
    download_recordings(take for speaker in speakers for take in speaker.takes)
    local_run = replace(run, scheduler=None)  # the files are local
    return list(local_run.map(_segment_turns, _find_turns(speakers, all_takes), "Finding chunks"))


def report_exclusions(segmentations: Sequence[Segmentation], warn: Callable[[str], None]) -> None:
    """Pass a warning to `warn` for each kind of unusable recording and discarded chunk."""
    faults = defaultdict(list)
    for fault, name in (entry for segmentation in segmentations for entry in segmentation.unusable):
        faults[fault].append(name)
    for fault, names in sorted(faults.items()):
        warn(f"Left out as {fault}: {format_list(list(dict.fromkeys(names)))}.")
    discarded = sum((segmentation.discarded for segmentation in segmentations), Counter[str]())
    total = discarded.total() + sum(len(segmentation.chunks) for segmentation in segmentations)
    for reason, count in sorted(discarded.items()):
        warn(f"Discarded {count:,} of {format_count(total, 'chunk')}: {reason}.")


def _find_turns(speakers: Sequence[Speaker], takes: Sequence[Recording]) -> list[list[_Turn]]:
    """Return the turns of each of `speakers` in `takes`."""
    speaker_indices = {
        take: index for index, speaker in enumerate(speakers) for take in speaker.takes
    }
    turns: dict[int, list[_Turn]] = defaultdict(list)
    labelled = defaultdict(list)
    for take in sorted(takes, key=lambda take: (take.source, take.member, take.start, take)):
        if take.item and take.end < inf:
            labelled[take.source, take.member].append(take)
        else:
            turns[speaker_indices.get(take, -1)].append(_Turn(take))
    for file_takes in labelled.values():
        runs = [
            list(run) for _, run in groupby(file_takes, lambda take: speaker_indices.get(take, -1))
        ]
        starts, ends = [run[0].start for run in runs], [max(t.end for t in run) for run in runs]
        for run, start, end, previous_end, next_start in zip(
            runs, starts, ends, [0.0, *ends[:-1]], [*starts[1:], inf], strict=True
        ):
            span = replace(
                run[0], item="", start=min(previous_end, start), end=max(next_start, end)
            )
            speech = tuple(SpeechInterval(take.start, take.end, take.item) for take in run)
            turns[speaker_indices.get(run[0], -1)].append(_Turn(span, speech))
    return [turns[index] for index in range(len(speakers))]


def _segment_turns(turns: Sequence[_Turn]) -> Segmentation:
    segmentation, spectra = Segmentation(), list[np.ndarray]()
    for turn in turns:
        span = turn.span
        try:
            end = span.start + read_duration(span)
            levels = compute_frame_levels(map(read_audio, _split_span(span, end)), SAMPLE_RATE)
            if not (detected := detect_speech(levels, span.start)):
                raise UnusableAudioError(
                    span, "silent" if end > span.start + MIN_SECONDS else "too short"
                )
            _add_chunks(turn, detected, end, segmentation)
            for start, stop in find_pauses([*detected, *turn.labelled], span.start, end):
                if len(spectra) < MAX_SILENT_FRAME_COUNT:
                    pause = replace(span, start=start, end=min(stop, start + LONG_PAUSE))
                    spectra.extend(compute_noise_spectra(read_audio(pause), SAMPLE_RATE))
        except UnusableAudioError as error:
            segmentation.unusable.append((error.fault, str(replace(span, start=0, end=inf))))
    segmentation.silence = np.mean(spectra, axis=0) if spectra else None
    return segmentation


def _add_chunks(
    turn: _Turn, detected: Sequence[SpeechInterval], end: float, segmentation: Segmentation
) -> None:
    for chunk in split_into_chunks(turn.labelled or detected, turn.span.start, end):
        # Labelled speech at a chunk boundary indicates a misaligned TextGrid.
        if turn.labelled and not chunk.has_silent_margins:
            segmentation.discarded["the TextGrid leaves no silence at their start or end"] += 1
        elif chunk.is_too_long:
            segmentation.discarded[f"longer than {MAX_LENGTH:g} s, with no pause to cut at"] += 1
        elif excerpt := _make_excerpt(turn.span, chunk):
            segmentation.chunks.append(excerpt)
        else:
            segmentation.discarded["silent"] += 1


def _split_span(span: Recording, end: float) -> Iterator[Recording]:
    """Divide `span`, which ends at time `end`, into intervals of `READ_BLOCK_SECONDS`."""
    block_count = ceil((end - span.start) / READ_BLOCK_SECONDS)
    for index in range(block_count):
        start = span.start + index * READ_BLOCK_SECONDS
        yield replace(
            span,
            start=start,
            end=start + READ_BLOCK_SECONDS if index < block_count - 1 else span.end,
        )


def _make_excerpt(recording: Recording, chunk: Chunk) -> Excerpt | None:
    """Return the excerpt of `chunk` in `recording`, or None if it is too short or silent."""
    span, speech = replace(recording, start=chunk.start, end=chunk.end), chunk.speech
    samples = read_audio(span)
    if len(samples) < MIN_SECONDS * SAMPLE_RATE or samples.var() < 10 ** (SILENCE_LEVEL / 10):
        return None
    return Excerpt(
        span,
        compute_content_hash(samples),
        compute_speaking_rate(speech.text, speech.end - speech.start),
    )
