"""The candidate labels of each column, and the evidence for them.

All counts omit the concept that is predicted, so an attested form never predicts itself.
"""

import numpy as np

from cldfdialect.analysis.prediction.columns import END, MISSING
from cldfdialect.analysis.prediction.counts import (
    build_postings,
    compute_overlap_scales,
    count_concept,
    count_matches,
    find_contexts,
    sum_counts,
)
from cldfdialect.analysis.prediction.evidence import (
    add_correspondences,
    add_neighbours,
    add_phonotactics,
    add_votes,
)
from cldfdialect.analysis.prediction.feature_layout import (
    CANDIDATE_COUNT,
    DESCRIPTION,
    FEATURE_COUNT,
    MIN_CANDIDATE_SCORE,
    SLOT_COUNT,
    VOTES,
)
from cldfdialect.kernels.compiled import compiled
from cldfdialect.model.arrays import Floats, Ints, Mask
from cldfdialect.model.transcription import GAP


@compiled(error_model="numpy")
def compute_features(
    sounds: Ints,
    labels: Ints,
    starts: Ints,
    is_source: Mask,
    distances: Floats,
    classes: Ints,
    types: Ints,
    sound_count: int,
    concepts: Ints,
) -> tuple[Ints, Floats]:
    """Return the `[column, slot]` candidates and `[column, slot, feature]` values of `concepts`.

    `sounds` is `[source, column]`. `classes` and `types` describe each label; the labels below
    `sound_count` are single sounds. An unused slot has the candidate `MISSING`.
    """
    label_count = len(classes)
    left, right = find_contexts(sounds)
    postings, posting_starts = build_postings(sounds, labels, sound_count)
    pooled = np.zeros((sound_count, label_count), np.float32)
    bigrams = np.zeros((label_count, label_count), np.float32)
    totals = np.zeros(label_count, np.float32)
    tables = pooled, bigrams, totals
    for concept in range(len(starts) - 1):
        count_concept(sounds, labels, starts, is_source, concept, 1, tables)

    row_count = 0
    for concept in concepts:
        row_count += starts[concept + 1] - starts[concept]
    candidates = np.full((row_count, SLOT_COUNT), MISSING, np.int32)
    features = np.zeros((row_count, SLOT_COUNT, FEATURE_COUNT), np.float32)
    slots = np.full(label_count, CANDIDATE_COUNT, np.uint32)
    similarities = np.zeros((2, len(labels)), np.float32)
    row = 0
    for concept in concepts:
        start, stop = starts[concept], starts[concept + 1]
        sources = np.flatnonzero(is_source[:, concept])
        weights = np.empty(len(sources))
        for index, source in enumerate(sources):
            weights[index] = (distances[sources[0]] / distances[source]) ** 2
        count_concept(sounds, labels, starts, is_source, concept, -1, tables)
        scales = compute_overlap_scales(sounds, starts, sources, weights)
        for column in range(start, stop):
            options, values = candidates[row], features[row]
            _select_candidates(sounds[:, column], sources, weights, pooled, options)
            for slot in range(CANDIDATE_COUNT):
                if options[slot] != MISSING:
                    slots[options[slot]] = slot
            for index, source in enumerate(sources):
                sound = sounds[source, column]
                first, last = posting_starts[source, sound], posting_starts[source, sound + 1]
                counts = count_matches(
                    postings[source, first:last],
                    (start, stop, column),
                    (left[source], right[source], classes),
                    labels,
                    slots,
                    weights[index],
                    similarities,
                )
                share = weights[index] / weights.sum()
                add_correspondences(counts, sound, share, options, tables, values)
            add_votes(sounds[:, column], sources, weights, classes, types, options, values)
            add_neighbours(similarities, scales, labels, slots, values)
            for slot in range(SLOT_COUNT):
                label, description = options[slot], values[slot, DESCRIPTION:]
                if label != MISSING:
                    slots[label] = CANDIDATE_COUNT
                    description[min(types[label], 4)] = 1
                    description[5] = label >= sound_count
                description[6] = slot == CANDIDATE_COUNT
                description[7] = np.log(len(sources))
                description[8] = distances[sources[0]]
                description[9] = column == start
                description[10] = column == stop - 1
                description[11] = values[0, VOTES]
                description[12] = np.log(stop - start)
            row += 1
        rows = slice(row - (stop - start), row)
        add_phonotactics(candidates[rows], bigrams, totals, features[rows])
        count_concept(sounds, labels, starts, is_source, concept, 1, tables)
    return candidates, features


@compiled(error_model="numpy")
def _select_candidates(
    sounds: Ints, sources: Ints, weights: Floats, pooled: Floats, candidates: Ints
) -> None:
    """Fill `candidates` with the labels that best correspond to, or equal, the source `sounds`."""
    shares = np.zeros(len(pooled), np.float32)
    for index, source in enumerate(sources):
        shares[sounds[source]] += weights[index] / weights.sum()
    scores = np.zeros(pooled.shape[1], np.float32)
    for sound, share in enumerate(shares):
        if share:
            scale = np.float32(share / (sum_counts(pooled[sound]) + 1))
            for index in range(len(scores)):
                scores[index] += scale * pooled[sound, index]
            scores[GAP if sound == END else sound] += 0.3 * share + 0.02
    scores[GAP] += 0.02
    eligible = np.flatnonzero(scores > MIN_CANDIDATE_SCORE)
    for slot in range(min(CANDIDATE_COUNT, len(eligible))):
        best = eligible[0]
        for label in eligible:
            if scores[label] > scores[best]:
                best = label
        candidates[slot], scores[best] = best, 0
