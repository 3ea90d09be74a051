"""Profiles of aligned forms, and the optimal alignment of two profiles.

A column's score is the sum over all pairs of its segments, divided by the square root of its
mass. A cost is subtracted for each distinct label in a column, and for each distinct link
between two columns. Masses and scores are integers, so profiles add and subtract exactly.

Numba compiles these functions into `search.py`, and invalidates its cache only when that file
changes.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from cldfdialect import Floats, Ints
from cldfdialect.kernels.allocation import allocate_zeros
from cldfdialect.kernels.compiled import compiled_internal

NONE = -1


class Forms(NamedTuple):
    """The forms of one set. Form `f` has the segments `starts[f]:starts[f + 1]`."""

    labels: Ints
    """For each segment, its label on every tier."""
    starts: Ints
    masses: Ints


class Scores(NamedTuple):
    pairs: Floats
    """The score of each pair of sounds. Sounds are the first labels."""
    same: Floats
    """For each label, the score of two segments that both have it."""
    label_costs: Floats
    link_cost: float


class Profile(NamedTuple):
    """Aligned forms, with a row for each of their columns. A column may be empty."""

    counts: Floats
    """The mass of each label, followed by the total mass."""
    affinity: Floats
    """For each sound, the summed score of pairing it with the column's segments."""
    links: Floats
    """For each other column, the mass of the forms in which it directly precedes this one."""


@compiled_internal
def create_profile(width: int | np.int64, scores: Scores) -> Profile:
    return Profile(
        allocate_zeros((width, len(scores.same) + 1), np.float64),
        allocate_zeros((width, len(scores.pairs)), np.float64),
        allocate_zeros((width, width), np.float64),
    )


@compiled_internal
def fill_profile(
    profile: Profile, members: Ints, columns: Ints, forms: Forms, scores: Scores
) -> None:
    """Add the forms `members` to an empty `profile`, given the column of each segment."""
    counts, affinity, links = profile
    labels, starts, masses = forms
    for form in members:
        for segment in range(starts[form], starts[form + 1]):
            column = columns[segment]
            counts[column, -1] += masses[form]
            for tier in range(labels.shape[1]):
                counts[column, labels[segment, tier]] += masses[form]
            if segment > starts[form]:
                links[column, columns[segment - 1]] += masses[form]
    pairs = scores.pairs
    for column in range(len(counts)):
        for sound in range(len(pairs)):
            count = counts[column, sound]
            if count > 0:
                for other in range(len(pairs)):
                    affinity[column, other] += count * pairs[sound, other]


@compiled_internal
def add_profile(target: Profile, part: Profile, column_map: Ints, sign: float) -> None:
    """Add `sign` times `part` to `target`, mapping its columns by `column_map`."""
    counts, affinity, links = part
    for column in range(len(counts)):
        if counts[column, -1] > 0:
            target_column = column_map[column]
            for label in range(counts.shape[1]):
                target.counts[target_column, label] += sign * counts[column, label]
            for sound in range(affinity.shape[1]):
                target.affinity[target_column, sound] += sign * affinity[column, sound]
            for predecessor in range(column):
                if links[column, predecessor] > 0:
                    target.links[target_column, column_map[predecessor]] += (
                        sign * links[column, predecessor]
                    )


# The terms are integers, so reassociation does not change the sum.
@partial(compiled_internal, fastmath={"reassoc"})
def sum_pair_scores(profile: Profile, column: int, same: Floats) -> float:
    """Return the summed score of all segment pairs in `column`."""
    counts, affinity, _ = profile
    total = 0.0
    for sound in range(affinity.shape[1]):
        total += counts[column, sound] * affinity[column, sound]
    for label in range(len(same)):
        total += counts[column, label] * counts[column, label] * same[label]
    return total


@compiled_internal
def compute_column_gains(rest: Profile, part: Profile, scores: Scores) -> Floats:
    """Return the gain of joining each column of `part` with each of `rest`, excluding links."""
    height, width = len(part.counts), len(rest.counts)
    gains, saved_costs = (
        allocate_zeros((height, width), np.float64),
        allocate_zeros((height + 1, width), np.float64),
    )
    sums = saved_costs[height]
    for i in range(width):
        sums[i] = sum_pair_scores(rest, i, scores.same)
    for j in range(height):
        mass = part.counts[j, -1]
        if mass == 0:
            continue
        for label in range(len(scores.same)):
            count = part.counts[j, label]
            if count > 0 and label < len(scores.pairs):
                for i in range(width):
                    gains[j, i] += count * rest.affinity[i, label]
            elif count > 0:
                same, cost = count * scores.same[label], scores.label_costs[label]
                for i in range(width):
                    gains[j, i] += same * rest.counts[i, label]
                    saved_costs[j, i] += cost * (rest.counts[i, label] > 0)
        part_sum = sum_pair_scores(part, j, scores.same)
        for i in range(width):
            rest_mass = rest.counts[i, -1]
            separate_score = part_sum / np.sqrt(mass) + sums[i] / np.sqrt(rest_mass)
            joined_score = (part_sum + sums[i] + 2 * gains[j, i]) / np.sqrt(mass + rest_mass)
            gains[j, i] = (
                joined_score - separate_score + saved_costs[j, i] if rest_mass > 0 else -np.inf
            )
    return gains


@compiled_internal
def find_best_partners(rest: Profile, part: Profile, gains: Floats, link_cost: float) -> Ints:
    """Return, for each column of `part`, the column of `rest` to join, or NONE.

    Uses dynamic programming, in which two successive joins that share a link save `link_cost`.
    """
    height, width = gains.shape
    # A path is identified by its last join, as 1 + j * width + i; the empty path is 0.
    best, last = (
        allocate_zeros((height + 1, width + 1), np.float64),
        allocate_zeros((height + 1, width + 1), np.int64),
    )
    joined, previous = (
        allocate_zeros((height, width), np.float64),
        allocate_zeros((height, width), np.int64),
    )
    sources = allocate_zeros((width, width + 1), np.int64)  # the linked columns, then their count
    for i in range(width):
        for predecessor in range(i):
            if rest.links[i, predecessor] > 0:
                sources[i, sources[i, width]] = predecessor
                sources[i, width] += 1
    for j in range(height):
        for i in range(width):
            joined[j, i], previous[j, i] = best[j, i], last[j, i]
        for earlier in range(j):
            if part.links[j, earlier] > 0:
                for i in range(width):
                    for n in range(sources[i, width]):
                        linked = joined[earlier, sources[i, n]] + link_cost
                        if linked > joined[j, i]:
                            joined[j, i] = linked
                            previous[j, i] = 1 + earlier * width + sources[i, n]
        for i in range(width):
            joined[j, i] += gains[j, i]
            score, path = best[j, i + 1], last[j, i + 1]
            if best[j + 1, i] > score:
                score, path = best[j + 1, i], last[j + 1, i]
            if joined[j, i] > score and part.counts[j, -1] > 0:
                score, path = joined[j, i], 1 + j * width + i
            best[j + 1, i + 1], last[j + 1, i + 1] = score, path
    partners, path = allocate_zeros(height, np.int64), last[height, width]
    for j in range(height - 1, -1, -1):
        partners[j] = NONE
        if path > j * width:
            partners[j] = path - 1 - j * width
            path = previous[j, partners[j]]
    return partners


@compiled_internal
def compute_join_gain(
    rest: Profile, part: Profile, partners: Ints, gains: Floats, link_cost: float
) -> float:
    """Return the score gain of joining the profiles by `partners` over keeping them separate."""
    total = 0.0
    for j in range(len(partners)):
        i = partners[j]
        if i != NONE and part.counts[j, -1] > 0 and rest.counts[i, -1] > 0:
            total += gains[j, i]
            for earlier in range(j):
                if part.links[j, earlier] > 0 and partners[earlier] != NONE:
                    total += link_cost * (rest.links[i, partners[earlier]] > 0)
    return total
