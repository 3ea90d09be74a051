"""Counts over the columns in which the target site has a form."""

import numpy as np

from cldfdialect.analysis.prediction.columns import END, MISSING
from cldfdialect.analysis.prediction.feature_layout import (
    CONTEXT_COUNT,
    MIN_LEFT_LEVELS,
    MIN_RIGHT_LEVELS,
    SLOT_COUNT,
)
from cldfdialect.kernels.compiled import compiled
from cldfdialect.model.arrays import Floats, Ints, Mask
from cldfdialect.model.transcription import GAP


@compiled
def find_contexts(sounds: Ints) -> tuple[Ints, Ints]:
    """Return the segment before and the segment after each cell, or `END` at a word edge."""
    # Unsigned indices spare the inner loop Numba's check for negative ones.
    left, right = np.empty(sounds.shape, np.uint32), np.empty(sounds.shape, np.uint32)
    for source in range(len(sounds)):
        before = after = END
        for column in range(sounds.shape[1]):
            mirrored = sounds.shape[1] - 1 - column
            left[source, column], right[source, mirrored] = before, after
            if sounds[source, column] > GAP:
                before = sounds[source, column]
            if sounds[source, mirrored] > GAP:
                after = sounds[source, mirrored]
            if sounds[source, mirrored] == END:
                right[source, mirrored] = END
    return left, right


@compiled
def build_postings(sounds: Ints, labels: Ints, sound_count: int) -> tuple[Ints, Ints]:
    """Return, for each source, the labelled columns sorted by sound, and each sound's offset."""
    postings = np.empty(sounds.shape, np.uint32)
    starts = np.zeros((len(sounds), sound_count + 2), np.int64)
    for source, row in enumerate(sounds):
        for column, sound in enumerate(row):
            if sound != MISSING and labels[column] != MISSING:
                starts[source, sound + 2] += 1
        for index in range(1, sound_count + 2):
            starts[source, index] += starts[source, index - 1]
        for column, sound in enumerate(row):
            if sound != MISSING and labels[column] != MISSING:
                postings[source, starts[source, sound + 1]] = column
                starts[source, sound + 1] += 1
    return postings, starts


@compiled
def count_concept(
    sounds: Ints,
    labels: Ints,
    starts: Ints,
    is_source: Mask,
    concept: int,
    sign: int,
    tables: tuple[Floats, Floats, Floats],
) -> None:
    """Add `sign` times the counts of `concept` to `tables`: (source sound, label) pairs, the
    target site's bigrams, and its labels.
    """
    pooled, bigrams, totals = tables
    start, stop = starts[concept], starts[concept + 1]
    if start == stop or labels[start] == MISSING:
        return
    previous = END
    for column in range(start, stop):
        label = labels[column]
        totals[label] += sign
        for source in range(len(sounds)):
            if is_source[source, concept]:
                pooled[sounds[source, column], label] += sign
        if label != GAP:
            bigrams[previous, label] += sign
            previous = label
    bigrams[previous, END] += sign
    totals[END] += sign


@compiled(fastmath=True)
def sum_counts(counts: Floats) -> float:
    total = np.float32(0)
    for index in range(len(counts)):
        total += counts[index]
    return float(total)


@compiled(error_model="numpy")
def compute_overlap_scales(sounds: Ints, starts: Ints, sources: Ints, weights: Floats) -> Floats:
    """Return, for each column, the reciprocal of the smoothed weight of the `sources` that have a
    form in it.
    """
    scales, total = np.empty(sounds.shape[1], np.float32), weights.sum()
    for concept in range(len(starts) - 1):
        if starts[concept] < starts[concept + 1]:
            overlap = 0.0
            for index, source in enumerate(sources):
                overlap += weights[index] * (sounds[source, starts[concept]] != MISSING)
            scales[starts[concept] : starts[concept + 1]] = 1 / (0.75 * overlap + 0.25 * total)
    return scales


@compiled
def count_matches(
    matches: Ints,
    query: tuple[int, int, int],
    contexts: tuple[Ints, Ints, Ints],
    labels: Ints,
    slots: Ints,
    weight: float,
    similarities: Floats,
) -> Floats:
    """Return the `[context, slot]` counts over the columns `matches`, in which one source has the
    same sound as in the query column, and add to their `similarities` without and with context.

    `query` holds the first column of the concept, its end, and the query column.
    """
    start, stop, column = query
    left, right, classes = contexts
    before, after = left[column], right[column]
    before_class, after_class = classes[before], classes[after]
    levels = np.zeros((3, 3, SLOT_COUNT), np.int32)
    for match in matches:
        if not start <= match < stop:
            a = np.int64(classes[left[match]] == before_class) + (left[match] == before)
            b = np.int64(classes[right[match]] == after_class) + (right[match] == after)
            levels[np.uint32(a), np.uint32(b), slots[np.uint32(labels[match])]] += 1
            similarities[0, match] += np.float32(weight)
            similarities[1, match] += np.float32(weight * (0.5 + 0.125 * (a + b)))
    counts = np.zeros((CONTEXT_COUNT, SLOT_COUNT))
    for a in range(3):
        for b in range(3):
            for context in range(CONTEXT_COUNT):
                if a >= MIN_LEFT_LEVELS[context] and b >= MIN_RIGHT_LEVELS[context]:
                    for slot in range(SLOT_COUNT):
                        counts[context, slot] += levels[a, b, slot]
    return counts
