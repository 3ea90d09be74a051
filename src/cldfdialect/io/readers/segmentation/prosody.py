"""Placement of stress marks and boundaries among the segments of a form."""

from collections.abc import Iterable
from functools import lru_cache

from cldfdialect.io.readers.segmentation.symbols import classify_characters
from cldfdialect.model.forms import STRESS_MARKS
from cldfdialect.model.transcription import BOUNDARY_SYMBOL, Transcription

_STRESS_BY_MARK = {mark: stress for stress, mark in STRESS_MARKS.items()}


def normalize_stress_marks(marks: str) -> str:
    """Return the value of `STRESS_MARKS` that the sequence `marks` denotes."""
    return "ˈ" * min(classify_characters(marks).count("!"), 2) or "ˌ"


def build_transcription(tokens: Iterable[str]) -> Transcription:
    """Build a transcription from `tokens`: segments, boundaries and stress marks in input order.

    A boundary is kept only between two segments. Stress is assigned to the next nucleus in the
    word or, if there is none, to the segment after the mark.
    """
    segments: list[str] = []
    marks: dict[int, int] = {}
    for token in tokens:
        if token in _STRESS_BY_MARK:
            marks[len(segments)] = _STRESS_BY_MARK[token]
        elif token and (token != BOUNDARY_SYMBOL or (segments and segments[-1] != BOUNDARY_SYMBOL)):
            segments.append(token)
    if segments and segments[-1] == BOUNDARY_SYMBOL:
        segments.pop()
    if not marks:
        return Transcription(tuple(segments), ())

    stress = [0] * len(segments)
    for start, level in marks.items():
        if start < len(segments):
            stress[
                _find_stressed_segment(
                    segments, start + (segments[start] == BOUNDARY_SYMBOL), marks
                )
            ] = level
    return Transcription(tuple(segments), tuple(stress) if any(stress) else ())


def _find_stressed_segment(segments: list[str], start: int, marks: dict[int, int]) -> int:
    """Return the index of the segment that carries a stress mark at index `start`."""
    for index in range(start, len(segments)):
        if segments[index] == BOUNDARY_SYMBOL or (index > start and index in marks):
            break
        if _is_nucleus(segments[index]):
            return index
    return start


@lru_cache(maxsize=1 << 16)
def _is_nucleus(segment: str) -> bool:
    classes = classify_characters(segment)
    return "{" not in classes and ("y" in classes or classes.count("V") > classes.count("w"))
