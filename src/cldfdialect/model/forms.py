"""Decoding of a wordlist's distinct forms to text, and splitting of forms into morphemes."""

from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from cldfdialect.model.arrays import Column
from cldfdialect.model.transcription import (
    BOUNDARY_SYMBOL,
    PRIMARY_STRESS,
    SECOND_TONEME,
    SECONDARY_STRESS,
    Transcription,
)
from cldfdialect.model.wordlist import Wordlist

STRESS_MARKS = {PRIMARY_STRESS: "ˈ", SECONDARY_STRESS: "ˌ", SECOND_TONEME: "ˈˈ"}


def decode_transcriptions(wordlist: Wordlist) -> list[Transcription]:
    """Return the transcription of each distinct form of `wordlist`."""
    segments = [wordlist.inventory[code] for code in wordlist.segments.tolist()]
    stress = wordlist.stress.tolist()
    return [
        Transcription(
            tuple(segments[start:stop]),
            tuple(stress[start:stop]) if any(stress[start:stop]) else (),
        )
        for start, stop in pairwise(wordlist.form_starts.tolist())
    ]


def get_spellings(wordlist: Wordlist) -> Column[str]:
    """Return the source spelling of the first occurrence of each distinct form.

    An excluded site's spelling is used only for a form that no other site has.
    """
    responses = wordlist.responses
    order = np.argsort(wordlist.sites.excluded[responses.site], kind="stable")
    return responses.spelling.take(order[np.unique(responses.form[order], return_index=True)[1]])


def format_segments(form: Transcription) -> str:
    """Return the segments of `form` separated by spaces, each prefixed with its stress mark."""
    if not form.stress:
        return " ".join(form.segments)
    marks = (STRESS_MARKS.get(level, "") for level in form.stress)
    return " ".join(mark + segment for mark, segment in zip(marks, form.segments, strict=True))


def find_morpheme_positions(segments: Sequence[str]) -> list[tuple[int, ...]]:
    """Return the segment indices of each morpheme or word in `segments`."""
    runs = groupby(range(len(segments)), lambda position: segments[position] == BOUNDARY_SYMBOL)
    return [tuple(positions) for is_boundary, positions in runs if not is_boundary]
