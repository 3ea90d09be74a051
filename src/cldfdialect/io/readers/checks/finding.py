"""The record of a probable data error, and helpers that locate its first occurrence."""

from typing import NamedTuple

import numpy as np

from cldfdialect.model.arrays import Ints, compute_run_ids
from cldfdialect.model.wordlist import Wordlist


class Finding(NamedTuple):
    """A probable data error: one row of the columns Kind, Subject, Count, Place and Fix."""

    kind: str
    subject: str
    occurrences: int
    place: str
    fix: str


def format_response_location(wordlist: Wordlist, response: int) -> str:
    responses = wordlist.responses
    site = wordlist.sites.ids[responses.site[response]]
    concept = wordlist.concepts.ids[responses.concept[response]]
    return f'site "{site}", concept "{concept}": {responses.spelling[response][:40]}'


def find_first_indices(codes: Ints, size: int) -> Ints:
    """Return the first index in `codes` of each code below `size`, or `len(codes)` if absent."""
    first_indices = np.full(size, len(codes))
    np.minimum.at(first_indices, codes, np.arange(len(codes)))
    return first_indices


def find_first_responses(wordlist: Wordlist) -> Ints:
    """Return, for each segment in use, the index of the first response that contains it."""
    response_by_form = find_first_indices(wordlist.responses.form, len(wordlist.form_starts) - 1)
    segment_indices = find_first_indices(wordlist.segments, len(wordlist.inventory))
    return response_by_form[
        compute_run_ids(wordlist.form_starts)[segment_indices.clip(max=len(wordlist.segments) - 1)]
    ]
