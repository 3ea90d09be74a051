"""Unsupervised fitting of the edit costs and the distance threshold that identify cognates."""

from typing import NamedTuple

import numpy as np

from cldfdialect.analysis.cognates.stems import SoundClass, Stems
from cldfdialect.kernels.edit_alignment import align_form_pairs
from cldfdialect.model.arrays import Floats, Ints, compute_offsets, compute_run_ids, sum_by_key

CONSONANT_INDEL_COST, VOWEL_INDEL_COST = 0.5, 0.4
CONSONANT_COSTS, VOWEL_COSTS = (1, 0.45, 0.2), (0.7, 0.7, 0.4)
"""Prior substitution costs: no shared class, the same Dolgopolsky class, the same SCA class."""
MAX_SUBSTITUTION_DISCOUNT, MAX_INDEL_DISCOUNT = 0.9, 0.5
SMOOTHING_CONCEPT_COUNT = 10
ITERATION_COUNT = 2
MAX_TRAINING_DISTANCE = 0.45

FALSE_DISCOVERY_RATE = 0.01
MAX_NULL_QUANTILE = 0.25
MIN_THRESHOLD, DEFAULT_THRESHOLD, MAX_THRESHOLD = 0.35, 0.45, 0.6
MIN_CALIBRATION_CONCEPT_COUNT = 10

TRAINING_PAIRS_PER_CONCEPT = 40
CALIBRATION_PAIR_COUNT = 6000
SAMPLING_SEED = 0
"""Fixed, so that cognate sets do not depend on the `seed` option."""


class CognateModel(NamedTuple):
    costs: Floats
    """The edit costs between sound class codes. Code 0 is the gap."""
    threshold: float
    """The maximum mean distance between two clusters that are merged."""


def fit_cognate_model(stems: Stems) -> CognateModel:
    """Alternate between selecting the probable cognate pairs and discounting the costs of their
    recurrent correspondences, then calibrate the threshold.
    """
    rng = np.random.default_rng(SAMPLING_SEED)
    costs = prior = _build_prior_costs(stems.classes)
    pairs, concepts = _sample_training_pairs(stems, rng)
    for _ in range(ITERATION_COUNT):
        columns, distances = _align_pairs(stems, costs, pairs)
        first, second, pair = columns[:, distances[columns[2]] <= MAX_TRAINING_DISTANCE]
        costs = _discount_costs(prior, _count_concepts(first, second, concepts[pair], len(prior)))
    return CognateModel(costs, _calibrate_threshold(stems, costs, rng))


def normalise_costs(costs: Floats, first_deletion: Floats, second_deletion: Floats) -> Floats:
    """Divide alignment `costs` by the cost of deleting both sequences."""
    return costs / np.maximum(first_deletion + second_deletion, np.finfo(float).tiny)


def _build_prior_costs(classes: list[SoundClass]) -> Floats:
    is_vowel = np.array([entry.is_vowel for entry in classes], bool)
    dolgo, sca = np.array([e.dolgo for e in classes]), np.array([e.sca for e in classes])
    level = np.where(sca[:, None] == sca, 2, dolgo[:, None] == dolgo)
    substitutions = np.where(is_vowel, np.take(VOWEL_COSTS, level), np.take(CONSONANT_COSTS, level))
    costs = np.zeros((len(classes) + 1, len(classes) + 1))
    costs[1:, 1:] = np.where(is_vowel[:, None] == is_vowel, substitutions, np.inf)
    costs[0, 1:] = costs[1:, 0] = np.where(is_vowel, VOWEL_INDEL_COST, CONSONANT_INDEL_COST)
    np.fill_diagonal(costs, 0)
    return costs


def _sample_training_pairs(stems: Stems, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Return pairs of distinct sequences of one concept, and the concept of each pair. Sampling
    ignores frequency, so that the correspondences of a single site are represented.
    """
    sizes = np.diff(stems.concept_starts)
    pair_counts = np.minimum(sizes * (sizes - 1), TRAINING_PAIRS_PER_CONCEPT)
    concepts = compute_run_ids(compute_offsets(pair_counts))
    size = sizes[concepts]
    first = np.arange(len(concepts)) % size
    first = (first + rng.integers(np.maximum(sizes, 1))[concepts]) % size
    second = (first + rng.integers(1, size)) % size
    return np.stack([first, second], axis=1) + stems.concept_starts[concepts, None], concepts


def _align_pairs(stems: Stems, costs: Floats, pairs: Ints) -> tuple[Ints, Floats]:
    """Return the alignment columns of `pairs`, and the normalised distance of each pair."""
    first, second, pair = columns = align_form_pairs(stems.codes, stems.starts, costs, pairs)
    totals = sum_by_key(pair, costs[first, second], len(pairs))
    return columns, normalise_costs(totals, *stems.sum_by_sequence(costs[0])[pairs.T])


def _count_concepts(first: Ints, second: Ints, concepts: Ints, code_count: int) -> Ints:
    """Return the symmetric matrix of the number of concepts in which two codes are aligned."""
    cell_count = code_count**2
    cells = np.minimum(first, second) * code_count + np.maximum(first, second)
    keys = np.sort(concepts * cell_count + cells)
    counts = np.bincount(keys[np.diff(keys, prepend=-1) > 0] % cell_count, minlength=cell_count)
    upper = counts.reshape(code_count, code_count)
    return np.maximum(upper, upper.T)


def _discount_costs(prior: Floats, concept_counts: Ints) -> Floats:
    """Reduce each of the `prior` costs in proportion to the recurrence of its correspondence."""
    # One concept is subtracted, so that a pair of forms is not evidence for its own cognacy.
    recurrences = np.maximum(concept_counts - 1, 0)
    match_counts = concept_counts.diagonal() + SMOOTHING_CONCEPT_COUNT
    shares = recurrences / np.sqrt(np.outer(match_counts, match_counts))
    discounts = MAX_SUBSTITUTION_DISCOUNT * np.minimum(shares, 1)
    indel_shares = recurrences[0] / match_counts
    discounts[0] = discounts[:, 0] = MAX_INDEL_DISCOUNT * np.minimum(indel_shares, 1)
    return prior * (1 - discounts)


def _calibrate_threshold(stems: Stems, costs: Floats, rng: np.random.Generator) -> float:
    """Return the distance below which about `FALSE_DISCOVERY_RATE` of the pairs are unrelated.

    Pairs from different concepts give the null distribution. The share of unrelated pairs within
    concepts is twice the share above the null median (Storey 2002).
    """
    if len(stems.concept_starts) <= MIN_CALIBRATION_CONCEPT_COUNT:
        return DEFAULT_THRESHOLD
    concepts = compute_run_ids(stems.concept_starts)
    null_pairs = rng.integers(len(concepts), size=(CALIBRATION_PAIR_COUNT, 2))
    null_pairs = null_pairs[concepts[null_pairs[:, 0]] != concepts[null_pairs[:, 1]]]
    _, null_distances = _align_pairs(stems, costs, null_pairs)

    cumulative = np.append(0, np.cumsum(stems.weights))
    totals = cumulative[stems.concept_starts]
    first = np.searchsorted(cumulative, rng.uniform(0, totals[-1], CALIBRATION_PAIR_COUNT)) - 1
    draws = rng.uniform(totals[concepts[first]], totals[concepts[first] + 1])
    second = np.searchsorted(cumulative, draws) - 1
    _, distances = _align_pairs(stems, costs, np.stack([first, second], axis=1))

    null_distances.sort()
    null_median = null_distances[len(null_distances) // 2]
    unrelated_share = np.clip(2 * np.mean(distances > null_median), 1 / len(distances), 1)
    quantile = min(FALSE_DISCOVERY_RATE * (1 / unrelated_share - 1), MAX_NULL_QUANTILE)
    threshold = null_distances[int(quantile * len(null_distances))]
    return float(np.clip(threshold, MIN_THRESHOLD, MAX_THRESHOLD))
