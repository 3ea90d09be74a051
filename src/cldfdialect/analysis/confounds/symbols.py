"""The search for characters that only one block of areas uses."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection

import numpy as np

from cldfdialect.model.arrays import Floats, Ints, expand_runs
from cldfdialect.model.confounds import ArtefactSign
from cldfdialect.model.sites import Sites
from cldfdialect.model.transcription import BOUNDARY
from cldfdialect.model.wordlist import Wordlist

MIN_RATE_RATIO = 10
"""A character is exclusive to a block of areas if it is this many times as frequent there."""
MIN_TOKENS_PER_SITE = 1
MIN_BLOCK_SIZE = 8
DIACRITIC_CATEGORIES = ("Mn", "Lm", "Sk")
MIN_DIACRITIC_RATE = 0.005
DIACRITIC_WEIGHT = 3
"""The weight of a diacritic that reaches `MIN_DIACRITIC_RATE`. Other characters have weight 1."""
MIN_SCORE = 6


def find_symbol_sign(
    wordlist: Wordlist, sites: Sites, assignment: Ints, suspect_areas: Collection[int]
) -> ArtefactSign | None:
    """Return the division of the areas whose exclusive characters best suggest a transcriber.

    Sound changes also leave exclusive characters, so a division needs `MIN_SCORE`, unless one of
    its sides consists of `suspect_areas`.
    """
    characters, counts = _count_characters(wordlist)
    counts = counts[[wordlist.sites.index[site] for site in sites.ids]]
    members = (assignment == np.arange(assignment.max() + 1)[:, None]).astype(float)
    sizes, user_counts, token_counts = members.sum(axis=1), members @ (counts > 0), members @ counts
    totals = token_counts.sum(axis=1).clip(min=1)
    by_block: dict[frozenset[int], list[str]] = defaultdict(list)
    frequent_diacritics: set[str] = set()
    for index in np.argsort(-token_counts.sum(axis=0), kind="stable"):
        tokens = token_counts[:, index]
        rates = tokens / totals
        block = (rates > rates.max() / np.sqrt(MIN_RATE_RATIO)) & (
            user_counts[:, index] > sizes / 2
        )
        if (
            min(sizes[block].sum(), sizes[~block].sum()) >= MIN_BLOCK_SIZE
            and tokens[block].sum() >= MIN_TOKENS_PER_SITE * sizes[block].sum()
            and rates[block].min() >= MIN_RATE_RATIO * rates[~block].max()
        ):
            by_block[frozenset(np.flatnonzero(block).tolist())].append(characters[index])
            is_diacritic = unicodedata.category(characters[index]) in DIACRITIC_CATEGORIES
            if is_diacritic and rates.max() >= MIN_DIACRITIC_RATE:
                frequent_diacritics.add(characters[index])
    scores = {}
    for areas in by_block:
        others = frozenset(range(len(sizes))) - areas
        sides = sorted((areas, others), key=lambda side: (sizes[[*side]].sum(), min(side)))
        used, absent = (tuple(by_block.get(side, ())) for side in sides)
        # An unconditioned sound change leaves one exclusive letter on each side, and scores 0.
        surplus = len(set(used) - frequent_diacritics) - len(set(absent) - frequent_diacritics)
        score = DIACRITIC_WEIGHT * len(frequent_diacritics & {*used, *absent}) + abs(surplus)
        if score >= MIN_SCORE or any(side <= {*suspect_areas} for side in sides):
            scores[ArtefactSign("symbols", tuple(sorted(sides[0])), used, absent)] = score
    return max(scores, key=scores.__getitem__, default=None)


def _count_characters(wordlist: Wordlist) -> tuple[list[str], Floats]:
    """Return the letters and diacritics, and their token counts as `[site, character]`."""
    responses, segment_count = wordlist.responses, len(wordlist.inventory)
    segments = wordlist.segments[expand_runs(wordlist.form_starts, responses.form)]
    offsets = responses.site.astype(np.int64) * segment_count
    keys = np.repeat(offsets, np.diff(wordlist.form_starts)[responses.form]) + segments
    counts = np.bincount(keys, minlength=len(wordlist.sites) * segment_count)
    decomposed = [unicodedata.normalize("NFD", s) for s in wordlist.inventory[BOUNDARY + 1 :]]
    characters = sorted(set("".join(decomposed)))
    incidence = np.array([[c in segment for c in characters] for segment in decomposed], np.float32)
    by_segment = counts.reshape(-1, segment_count)[:, BOUNDARY + 1 :].astype(np.float32)
    return characters, by_segment @ incidence
