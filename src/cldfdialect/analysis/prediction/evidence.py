"""The four groups of features that describe the evidence for a candidate label."""

import numpy as np

from cldfdialect.analysis.prediction.columns import END, MISSING
from cldfdialect.analysis.prediction.counts import (
    sum_counts,
)
from cldfdialect.analysis.prediction.feature_layout import (
    CANDIDATE_COUNT,
    CONTEXT_COUNT,
    EPSILON,
    KERNEL_COUNT,
    MIN_SIMILARITY,
    NEIGHBOURS,
    PHONOTACTICS,
    SLOT_COUNT,
    VOTES,
)
from cldfdialect.kernels.compiled import compiled
from cldfdialect.model.arrays import Floats, Ints
from cldfdialect.model.transcription import GAP


@compiled(error_model="numpy")
def add_correspondences(
    counts: Floats,
    sound: int,
    share: float,
    candidates: Ints,
    tables: tuple[Floats, Floats, Floats],
    features: Floats,
) -> None:
    """Add one source's estimates of P(label | sound, context), weighted by `share`. Each context
    backs off to a more general one. `counts` is overwritten with the estimates.
    """
    pooled, _, totals = tables
    sizes = np.empty(CONTEXT_COUNT)
    for context in range(CONTEXT_COUNT):
        sizes[context] = sum_counts(counts[context])
    pooled_size, remainder = sum_counts(pooled[sound]) + 2, 1.0
    for slot, label in enumerate(candidates):
        if label == MISSING and slot != CANDIDATE_COUNT:
            continue
        values, estimates = features[slot], counts[:, slot]
        extra = values[2 * CONTEXT_COUNT :]
        prior = max(remainder, 0.0)
        if label != MISSING:
            prior = (pooled[sound, label] + 2 * (label == sound)) / pooled_size
            remainder -= prior
            extra[0] += share * np.log((estimates[0] + prior + 0.05) / (totals[label] + 2))
        extra[1] += share * prior
        extra[2] += share * np.log(1 + sizes[0])
        estimates[0] = (estimates[0] + 2 * prior) / (sizes[0] + 2)
        for context in range(1, CONTEXT_COUNT):
            general = (
                (estimates[3] + estimates[4]) / 2
                if context == 5
                else estimates[max(context - 2, 0)]
            )
            estimates[context] = (estimates[context] + 2 * general) / (sizes[context] + 2)
        extra[3] = max(extra[3], estimates[5])
        for context in range(CONTEXT_COUNT):
            values[2 * context] += share * estimates[context]
            values[2 * context + 1] += share * np.log(np.float32(estimates[context] + EPSILON))


@compiled(error_model="numpy")
def add_votes(
    sounds: Ints,
    sources: Ints,
    weights: Floats,
    classes: Ints,
    types: Ints,
    candidates: Ints,
    features: Floats,
) -> None:
    """Add the shares of the `sources` that have each candidate, its class and its type."""
    total, cubed_total = weights.sum(), 0.0
    for weight in weights:
        cubed_total += weight**3
    for slot, label in enumerate(candidates):
        if label != MISSING:
            votes = features[slot, VOTES:]
            for index, source in enumerate(sources):
                sound, share = GAP if sounds[source] == END else sounds[source], weights[index]
                if sound == label:
                    votes[0] += share / total
                    votes[1] += share**3 / cubed_total
                    votes[2] += 1 / len(sources)
                    votes[3] = max(votes[3], share)
                votes[4] += share / total * (classes[sound] == classes[label])
                votes[5] += share / total * (types[sound] == types[label])


@compiled(error_model="numpy")
def add_neighbours(
    similarities: Floats, scales: Floats, labels: Ints, slots: Ints, features: Floats
) -> None:
    """Add each candidate's kernel-weighted share among similar columns, and the total kernel
    mass. Reset `similarities` to zero.
    """
    masses = np.zeros((SLOT_COUNT, KERNEL_COUNT))
    for column in range(len(labels)):
        plain = np.float64(similarities[0, column] * scales[column])
        if plain > MIN_SIMILARITY:
            contextual = np.float64(similarities[1, column] * scales[column])
            plain, contextual = plain**3, contextual**6
            slot = slots[labels[column]]
            masses[slot, 0] += plain
            masses[slot, 1] += plain**3
            masses[slot, 2] += contextual
            masses[slot, 3] += contextual**2
    similarities.fill(0)
    for kernel in range(KERNEL_COUNT):
        total = masses[:, kernel].sum() + 1e-5
        for slot in range(SLOT_COUNT):
            features[slot, NEIGHBOURS + 2 * kernel] = masses[slot, kernel] / total
            features[slot, NEIGHBOURS + 2 * kernel + 1] = np.log(masses[slot, kernel] + 0.01)


@compiled(error_model="numpy")
def add_phonotactics(candidates: Ints, bigrams: Floats, totals: Floats, features: Floats) -> None:
    """Add how well each candidate of one form fits the target site's bigrams, in expectation
    over a first estimate of the labels before and after it.
    """
    column_count, size = len(candidates), totals.sum() - totals[GAP] + 1
    for side in range(2):
        # The distribution of the nearest segment on this side.
        neighbours = np.zeros(len(totals))
        neighbours[END] = 1
        for step in range(column_count):
            column = column_count - 1 - step if side else step
            present = np.flatnonzero(neighbours > 0.01)
            estimates = np.zeros(CANDIDATE_COUNT)
            for slot in range(CANDIDATE_COUNT):
                label, values = candidates[column, slot], features[column, slot]
                if label == MISSING:
                    break
                estimates[slot] = (
                    values[2 * CONTEXT_COUNT - 2] + values[NEIGHBOURS + 4]
                ) ** 2 + 1e-6
                values[PHONOTACTICS] = np.log((totals[label] + 0.2) / size)
                values[PHONOTACTICS + 1] = totals[label] == 0
                for other in present if label != GAP else present[:0]:
                    count = bigrams[label, other] if side else bigrams[other, label]
                    expected = totals[label] * totals[other] / size
                    ratio = np.log((count + 0.5) / (expected + 0.5))
                    values[PHONOTACTICS + 2 + side] += neighbours[other] * ratio
            gap_probability, total = 0.0, estimates.sum()
            for slot in range(CANDIDATE_COUNT):
                if candidates[column, slot] == GAP:
                    gap_probability = estimates[slot] / total
            for slot in range(SLOT_COUNT):
                adjacent = column - 1 if side else column + 1
                if 0 <= adjacent < column_count:
                    features[adjacent, slot, PHONOTACTICS + 4 + side] = gap_probability
            neighbours *= gap_probability
            for slot in range(CANDIDATE_COUNT):
                if candidates[column, slot] > GAP:
                    neighbours[candidates[column, slot]] += estimates[slot] / total
