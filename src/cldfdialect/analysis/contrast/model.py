"""The contrast between two sets of sites in one recorded word."""

from dataclasses import dataclass, replace

from cldfdialect.model.arrays import Floats
from cldfdialect.model.recordings import Recording


@dataclass(frozen=True, eq=False)
class Example:
    """A typical take. Times are seconds in its file."""

    take: Recording
    intervals: Floats
    """The start and the end of each step of the alignment, of shape (steps, 2)."""
    stretch: tuple[float, float]

    @property
    def word_interval(self) -> tuple[float, float]:
        return float(self.intervals[0, 0]), float(self.intervals[-1, 1])

    def read_samples(self) -> Floats:
        """Return the samples in `word_interval`, at 16 kHz."""
        from cldfdialect.audio.decoding import read_audio

        start, end = self.word_interval
        return read_audio(replace(self.take, start=start, end=end))


@dataclass(frozen=True, eq=False)
class Contrast:
    """Where the sites of `group` differ from the compared sites in the word `concept`."""

    group: str
    concept: str
    profile: Floats
    """For each step of the alignment, the share of variance that the two sides explain."""
    steps: range
    """The steps of the stretch."""
    p_value: float | None
    inside_examples: tuple[Example, ...]
    outside_examples: tuple[Example, ...]

    @property
    def r2(self) -> float:
        return float(self.profile.max())

    @property
    def position(self) -> tuple[float, float]:
        """The start and the end of the stretch, as fractions of the word."""
        return self.steps.start / len(self.profile), self.steps.stop / len(self.profile)
