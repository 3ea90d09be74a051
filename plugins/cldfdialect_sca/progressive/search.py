"""The search for a high-scoring alignment: add the forms one by one, then realign groups."""

import numpy as np

from cldfdialect import Floats, Ints
from cldfdialect.kernels.allocation import allocate_zeros
from cldfdialect.kernels.compiled import compiled, compiled_internal
from cldfdialect_sca.progressive.labels import TIERS
from cldfdialect_sca.progressive.profiles import (
    NONE,
    Forms,
    Profile,
    Scores,
    add_profile,
    compute_column_gains,
    compute_join_gain,
    create_profile,
    fill_profile,
    find_best_partners,
)

MANNER = TIERS.index("manner")
MIN_GAIN = 1e-3
MAX_REFINEMENT_CELLS = 20_000_000
"""The limit on dynamic programming cells for refining one set. Single words need far fewer."""


@compiled
def align_set(
    labels: Ints,
    starts: Ints,
    masses: Ints,
    orders: Ints,
    pairs: Floats,
    same: Floats,
    label_costs: Floats,
    link_cost: float,
) -> Ints:
    """Return the column of each segment in the best alignment found from any of `orders`."""
    forms, scores = Forms(labels, starts, masses), Scores(pairs, same, label_costs, link_cost)
    best, best_score = allocate_zeros(len(labels), np.int64), -np.inf
    for start in range(len(orders)):
        columns = allocate_zeros(len(labels), np.int64)
        for segment in range(len(columns)):
            columns[segment] = NONE
        # A literal 0 would compile a second specialization.
        profile, score = create_profile(np.int64(0), scores), 0.0
        for n in range(len(masses)):
            profile, gain = _realign_forms(
                profile, orders[start, n : n + 1], columns, forms, scores
            )
            score += gain
        cell_count, improved = 0, len(masses) > 2
        keys, members = allocate_zeros(len(masses), np.int64), allocate_zeros(len(masses), np.int64)
        while improved:
            improved, step = False, 0
            while step < 2 * len(profile.counts) and cell_count < MAX_REFINEMENT_CELLS:
                _compute_group_keys(step // 2, step % 2, columns, forms, keys)
                for form in range(len(masses)):
                    size = _take_group(form, keys, members)
                    if 0 < size < len(masses):
                        profile, gain = _realign_forms(
                            profile, members[:size], columns, forms, scores
                        )
                        score += gain
                        improved |= gain > 0
                        cell_count += len(profile.counts) * len(profile.counts)
                step += 1
        if score > best_score + MIN_GAIN:
            best, best_score = columns, score
    return best


@compiled_internal
def _compute_group_keys(
    column: int, by_manner: int, columns: Ints, forms: Forms, keys: Ints
) -> None:
    """Write to `keys` each form's manner in `column` (if `by_manner`) or the column of its next
    segment, plus 1. Forms with a gap keep the key 0.
    """
    for form in range(len(keys)):
        stop = forms.starts[form + 1]
        for segment in range(forms.starts[form], stop):
            if columns[segment] == column:
                next_column = columns[segment + 1] if segment + 1 < stop else 0
                keys[form] = 1 + (forms.labels[segment, MANNER] if by_manner else next_column)


@compiled_internal
def _take_group(first: int, keys: Ints, members: Ints) -> int:
    """Move the forms with the key of `first` to `members`, clear their keys, and count them."""
    key, size = keys[first], 0
    for form in range(first, len(keys) if key else 0):
        if keys[form] == key:
            members[size], keys[form] = form, 0
            size += 1
    return size


@compiled_internal
def _realign_forms(
    profile: Profile, members: Ints, columns: Ints, forms: Forms, scores: Scores
) -> tuple[Profile, float]:
    """Align the new form or existing group `members` to the rest of `profile`. Return the
    updated profile and the score gain.
    """
    first, stop = forms.starts[members[0]], forms.starts[members[0] + 1]
    is_new = columns[first] == NONE
    part = create_profile(stop - first if is_new else len(profile.counts), scores)
    identity_map = allocate_zeros(len(part.counts), np.int64)
    for j in range(len(identity_map)):
        identity_map[j] = j
        if is_new:
            columns[first + j] = j
    fill_profile(part, members, columns, forms, scores)
    sign = np.float64(1)
    if not is_new:
        add_profile(profile, part, identity_map, -sign)
    gains = compute_column_gains(profile, part, scores)
    partners = find_best_partners(profile, part, gains, scores.link_cost)
    gain = compute_join_gain(profile, part, partners, gains, scores.link_cost)
    if not is_new:
        gain -= compute_join_gain(profile, part, identity_map, gains, scores.link_cost)
        if gain < MIN_GAIN:
            add_profile(profile, part, identity_map, sign)
            return profile, 0.0

    column_map, width, rest_moves = _merge_columns(profile, part, partners)
    part_column_map = column_map[len(profile.counts) :]
    offset = len(profile.counts) if rest_moves else 0
    for form in members:
        for segment in range(forms.starts[form], forms.starts[form + 1]):
            columns[segment] = (
                columns[segment] + offset if rest_moves else part_column_map[columns[segment]]
            )
    if rest_moves:
        for segment in range(len(columns)):
            if columns[segment] != NONE:
                columns[segment] = column_map[columns[segment]]
        rest, profile = profile, create_profile(width, scores)
        add_profile(profile, rest, column_map, sign)
    add_profile(profile, part, part_column_map, sign)
    return profile, gain


@compiled_internal
def _merge_columns(rest: Profile, part: Profile, partners: Ints) -> tuple[Ints, int, bool]:
    """Return the new index of each column of `rest` and then of `part`, the new width, and
    whether the columns of `rest` move.
    """
    old_width = len(rest.counts)
    column_map = allocate_zeros(old_width + len(partners), np.int64)
    width = i = 0
    rest_moves = False
    for j in range(len(partners) + 1):
        while i < (old_width if j == len(partners) else partners[j] + 1):
            if rest.counts[i, -1] > 0:
                column_map[i] = width
                rest_moves |= i != width
                width += 1
            i += 1
        if j < len(partners) and part.counts[j, -1] > 0:
            width += partners[j] == NONE
            column_map[old_width + j] = width - 1
    return column_map, width, rest_moves or width != old_width
