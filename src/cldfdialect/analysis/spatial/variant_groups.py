"""Grouping of similar transcriptions, so that a few colours can represent many variants."""

import unicodedata
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from cldfdialect.model.arrays import Floats, Ints

MAX_DISTANCE = 0.45
DIACRITIC_WEIGHT = 0.25
MAX_CANDIDATE_COUNT = 1000


def group_variants(variants: Sequence[str], weights: Floats, max_count: int) -> tuple[Ints, Ints]:
    """Return the indices of up to `max_count` medoids, and the group of each variant.

    `variants` are sorted by decreasing `weights`, and so are the groups. The medoids greedily
    minimise the weighted distance to the nearest medoid, truncated at `MAX_DISTANCE`. A variant
    that is at least that far from all of them has group -1.
    """
    base_forms = [_extract_base_letters(variant) for variant in variants]
    distances = DIACRITIC_WEIGHT * _compute_edit_distances(variants)
    distances += (1 - DIACRITIC_WEIGHT) * _compute_edit_distances(base_forms)
    medoids: list[int] = []
    costs = np.full(len(variants), MAX_DISTANCE)
    for _ in range(max_count):
        gains = np.maximum(costs - distances, 0) @ weights
        if gains.max() <= 0:
            break
        medoids.append(int(gains.argmax()))
        costs = np.minimum(costs, distances[medoids[-1]])
    is_grouped, nearest = costs < MAX_DISTANCE, distances[medoids].argmin(axis=0)
    order = np.argsort(-np.bincount(nearest[is_grouped], weights[is_grouped]), kind="stable")
    return np.array(medoids)[order], np.where(is_grouped, np.argsort(order)[nearest], -1)


def _compute_edit_distances(forms: Sequence[str]) -> Floats:
    """Return the normalised distances from the leading `forms`, the candidate medoids, to all."""
    scorer = Levenshtein.normalized_distance
    return np.asarray(cdist(forms[:MAX_CANDIDATE_COUNT], forms, scorer=scorer), float)


def _extract_base_letters(form: str) -> str:
    """Return the letters of `form`, without diacritics, modifier letters and tone marks."""
    characters = unicodedata.normalize("NFD", form)
    return "".join(c for c in characters if unicodedata.category(c) in ("Ll", "Lu", "Lo")) or form
