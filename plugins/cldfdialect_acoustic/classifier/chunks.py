"""The paper's rules for segmenting a long recording into chunks of a few seconds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

LONG_PAUSE = 2.0  # seconds, like all below: a longer pause always ends a chunk
TARGET_LENGTH = 6.0  # after this duration, any pause ends a chunk
MAX_LENGTH = 10.0
MAX_PADDING = 0.5  # the maximum silence that a chunk keeps at each end
MIN_PAUSE = 0.001  # a shorter gap between intervals is a rounding error


@dataclass(frozen=True, order=True)
class SpeechInterval:
    """An interval of speech without a pause, in seconds."""

    start: float
    end: float
    text: str = ""


@dataclass(frozen=True)
class Chunk:
    """A speech interval, padded with the surrounding silence."""

    start: float
    end: float
    speech: SpeechInterval

    @property
    def is_too_long(self) -> bool:
        return self.end - self.start > MAX_LENGTH

    @property
    def has_silent_margins(self) -> bool:
        return min(self.speech.start - self.start, self.end - self.speech.end) >= MIN_PAUSE / 2


def split_into_chunks(
    speech: Sequence[SpeechInterval], start: float, end: float
) -> Iterator[Chunk]:
    """Yield chunks that cover all `speech` between `start` and `end`.

    A short pause is divided between the adjacent chunks.
    """
    intervals = sorted(speech)
    first_index, last_end = 0, start
    if intervals:
        start = max(start, intervals[0].start - MAX_PADDING)
    for next_index, interval in enumerate(intervals, start=1):
        last_end = max(last_end, interval.end)
        is_last = next_index == len(intervals)
        pause = (end if is_last else intervals[next_index].start) - last_end
        has_target_length = last_end - start > TARGET_LENGTH and pause >= MIN_PAUSE
        if is_last or pause > LONG_PAUSE or has_target_length:
            padding = min(MAX_PADDING, pause if is_last else pause / 2)
            text = " ".join(part.text for part in intervals[first_index:next_index] if part.text)
            yield Chunk(
                start,
                last_end + padding,
                SpeechInterval(intervals[first_index].start, last_end, text),
            )
            first_index, start = next_index, last_end + pause - padding
