"""The aligner's weights, and the scores of sound pairs derived from them."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from cldfdialect import BOUNDARY, GAP, Floats, Ints
from cldfdialect_sca.progressive.labels import TIERS
from cldfdialect_sca.progressive.sounds import Sound

WEIGHTS_FILE = Path(__file__).with_name("weights.tsv")
SAME_LABEL_TERMS = [f"same {tier}" for tier in TIERS if tier not in ("sound", *Sound._fields)]
"""The terms that score two segments with the same label on a tier."""
DISTINCT_LABEL_TERMS = ["distinct sound_class", "distinct letter", "distinct link"]
"""The terms that penalise each distinct label in a column, or link between columns."""
FORBIDDEN_SCORE = -1e6
SCORE_OF_TWO_INDELS = 30


def read_weights() -> dict[str, float]:
    lines = WEIGHTS_FILE.read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {term: float(weight) for term, weight in rows}


def iter_pair_terms(sounds: Sequence[Sound]) -> Iterator[tuple[Ints, list[list[tuple[str, ...]]]]]:
    """Yield, for each field of `Sound`, the value code of each of `sounds` and the terms for
    each pair of values.
    """
    for name, values in zip(Sound._fields, zip(*sounds, strict=True), strict=True):
        distinct, codes = np.unique(values, return_inverse=True)
        names = distinct.tolist()
        yield codes, [[_get_terms(name, a, b) for b in names] for a in names]


def _get_terms(name: str, a: str, b: str) -> tuple[str, ...]:
    terms = ("any pair", f"{name} {a}", f"{name} {b}", f"{name} {min(a, b)} {max(a, b)}")
    return (*terms, f"{name} alike") if a == b else terms


def compute_sound_scores(sounds: Sequence[Sound], weights: Mapping[str, float]) -> Floats:
    """Return the score matrix of `sounds` under `weights`."""
    scores = np.zeros((len(sounds), len(sounds)))
    for codes, terms in iter_pair_terms(sounds):
        table = [[sum(weights.get(term, 0) for term in pair) for pair in row] for row in terms]
        scores += np.array(table)[np.ix_(codes, codes)]
    return scores


def convert_costs_to_scores(costs: Floats) -> Floats:
    """Convert `costs` to scores: the saving of a pair over two indels, on the scale of the
    weights.
    """
    indels = costs[GAP].copy()
    indels[GAP] = indels[BOUNDARY] = median_indel = np.median(indels[BOUNDARY + 1 :]) or 1
    savings = (indels[:, None] + indels - costs) / (2 * median_indel)
    return np.maximum(SCORE_OF_TWO_INDELS * savings, FORBIDDEN_SCORE)


def forbid_mixed_pairs(scores: Floats, sounds: Sequence[Sound]) -> Floats:
    """Set `scores` to `FORBIDDEN_SCORE` for a tone or a boundary against any other kind of
    sound.
    """
    kinds = np.array([(sound.role == "tone") + 2 * (sound.role == "boundary") for sound in sounds])
    return np.where(kinds[:, None] == kinds, scores, FORBIDDEN_SCORE)
