"""A form as a sequence of segments, before integer encoding."""

from typing import NamedTuple

GAP, BOUNDARY = 0, 1
"""The codes of the gap and the boundary in every inventory."""
GAP_SYMBOL, BOUNDARY_SYMBOL = "-", "+"

UNSTRESSED, PRIMARY_STRESS, SECONDARY_STRESS, SECOND_TONEME = range(4)


class Transcription(NamedTuple):
    segments: tuple[str, ...]
    stress: tuple[int, ...] = ()
    """The stress level of each segment, nonzero on stressed vowels; empty if none is stressed."""
