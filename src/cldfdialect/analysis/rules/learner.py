"""Greedy selection of the rules that most shorten the description of a group's differences."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator

import numpy as np

from cldfdialect.analysis.patterns.changes import (
    CHANGE_COST,
    DIFFERENCE_COST,
    RULE_COST,
    Change,
    Differences,
    Direction,
    Fit,
)
from cldfdialect.analysis.patterns.classes import get_change_keys, get_sort_key
from cldfdialect.model.arrays import Ints
from cldfdialect.model.pattern import Side, SoundPattern

MIN_CONCEPT_COUNT = 3
MIN_MEMBER_CONCEPT_COUNT = 2
MIN_MEMBER_RATE_RATIO = 0.6
"""The minimum rate of each change of a class-wide rule, relative to the rule's rate."""
MIN_SEQUENCE_GAIN_RATIO = 0.5
FOLD_COUNT = 5


def iter_rules(differences: Differences) -> Iterator[Fit]:
    """Yield the rules with a positive gain. Each closes the columns that it accounts for."""
    # The keys of the heap are upper bounds of the gains, which are refitted lazily.
    heap = [
        (RULE_COST - DIFFERENCE_COST * sum(stop - start for start, stop in windows), change)
        for change, windows in differences.windows.items()
        if len(windows) >= MIN_MEMBER_CONCEPT_COUNT
    ]
    heapq.heapify(heap)
    families = _Families([change for _, change in sorted(heap)])
    fits: dict[Change, Fit] = {}
    while heap:
        change = heapq.heappop(heap)[1]
        if _count_open_windows(differences, change) < MIN_CONCEPT_COUNT:
            continue
        if change not in fits:
            fits[change] = differences.fit_change(change)
            if fits[change].saving > 0:
                heapq.heappush(heap, (-_get_priority(fits[change]), change))
            continue
        fit = _generalize_rule(differences, fits.pop(change), families)
        if rival := _find_enclosing_sequence(differences, fit):
            rival_fit = _generalize_rule(differences, differences.fit_change(rival), families)
            # A frequent insertion or deletion must not take half of a more regular substitution.
            is_indel = not all(fit.changes[0]) and rival_fit.rate >= fit.rate
            if rival_fit.gain > fit.gain * (MIN_SEQUENCE_GAIN_RATIO if is_indel else 1):
                fit = rival_fit
        if fit.gain > 0 and count_concepts(fit) >= MIN_CONCEPT_COUNT:
            yield fit
            differences.directions |= dict.fromkeys(fit.changes, fit.direction)
            differences.close_windows(list(iter_hit_windows(differences, fit)))
            fits.clear()
            heapq.heappush(heap, (-fit.gain, change))  # It may have a second environment.


def count_concepts(fit: Fit, change_index: int | None = None) -> int:
    """Return the number of concepts that follow `fit`, or its change at `change_index`."""
    mask = fit.cases.is_hit & fit.is_in_scope
    if change_index is not None:
        mask &= fit.cases.changes == change_index
    return len(set(fit.cases.concepts[mask].tolist()))


def compute_held_out_regularity(fit: Fit, concept_folds: Ints) -> float:
    """Return the share of correct predictions in cross-validation over concepts.

    The environment is searched again without each fold. A prediction is wrong, too, if the other
    folds have no evidence for its change.
    """
    cases, direction = fit.cases, fit.direction
    hit_count = case_count = 0
    for fold in range(FOLD_COUNT):
        is_held_out = concept_folds[cases.concepts] == fold
        trained = direction.fit_cases(fit.changes, cases.take(~is_held_out))
        test = cases.take(is_held_out)
        string = direction.search.string
        is_predicted = string.match_environment(trained.environment, test.starts, test.stops)
        known_changes = trained.cases.changes[trained.cases.is_hit & trained.is_in_scope]
        hit_count += int((is_predicted & test.is_hit & np.isin(test.changes, known_changes)).sum())
        case_count += int(is_predicted.sum())
    return hit_count / case_count if case_count else 0.0


def build_pattern(fit: Fit) -> SoundPattern:
    """Return `fit` in the notation of patterns, with the sets sorted by the outside."""
    inventory = fit.direction.search.string.inventory

    def build_side(sequences: tuple[tuple[int, ...], ...]) -> Side:
        positions = zip(*sequences, strict=True)
        return tuple(
            tuple(inventory[code] for code in (codes if len(set(codes)) > 1 else codes[:1]))
            for codes in positions
        )

    def get_change_order(change: Change) -> list[tuple[object, ...]]:
        return [get_sort_key(inventory[code]) for code in change.outside + change.inside]

    changes = sorted(fit.changes, key=get_change_order)
    inside, outside = map(build_side, zip(*changes, strict=True))
    return SoundPattern(inside, outside, fit.environment)


class _Families:
    """The changes of single segments, indexed by the keys that parallel changes share."""

    def __init__(self, changes: list[Change]) -> None:
        self._changes = changes
        self._indices: dict[bool, dict[Hashable, list[Change]]] = {}

    def iter_families(self, direction: Direction, change: Change) -> Iterator[list[Change]]:
        if direction.is_reverse not in self._indices:
            index = self._indices[direction.is_reverse] = defaultdict(list)
            for other in self._changes:
                for key in _get_keys(direction, other):
                    index[key].append(other)
        for key in _get_keys(direction, change):
            yield self._indices[direction.is_reverse][key]


def _get_keys(direction: Direction, change: Change) -> tuple[Hashable, ...]:
    inventory = direction.search.string.inventory
    source, target = direction.get_source(change), direction.get_target(change)
    if len(source) != 1 or len(target) > 1:
        return ()
    return get_change_keys(inventory[source[0]], inventory[target[0]] if target else None)


def _generalize_rule(differences: Differences, fit: Fit, families: _Families) -> Fit:
    """Add to `fit` the parallel changes for which one rule is shorter than two."""
    candidates = [(0.0, fit)]
    directions = [fit.direction]
    if differences.reverse and not fit.environment and fit.changes[0] not in differences.directions:
        directions.append(differences.forward if fit.direction.is_reverse else differences.reverse)
    for direction in directions:
        for family in families.iter_families(direction, fit.changes[0]):
            current, separate_gain = fit, fit.gain
            for change in family:
                sources = {direction.get_source(member) for member in current.changes}
                has_other_direction = differences.directions.get(change, direction) is not direction
                if direction.get_source(change) in sources or has_other_direction:
                    continue
                if _count_open_windows(differences, change) < MIN_MEMBER_CONCEPT_COUNT:
                    continue
                joint = direction.fit_changes([*current.changes, change])
                if joint.gain <= current.gain or not _has_regular_members(joint):
                    continue
                own = differences.fit_change(change)
                if own.gain > 0 and own.environment and own.direction is not direction:
                    continue  # Its condition does not show in this direction.
                own_gain = max(direction.fit_changes([change]).gain, 0)
                if joint.gain > current.gain + own_gain:
                    current, separate_gain = joint, separate_gain + own_gain
            candidates.append((current.gain - separate_gain, current))
    return max(candidates, key=lambda candidate: round(candidate[0], 6))[1]


def _find_enclosing_sequence(differences: Differences, fit: Fit) -> Change | None:
    """Return the change of several columns that most often includes a column of `fit`."""
    counts = Counter(
        change
        for start, stop in iter_hit_windows(differences, fit)
        if stop == start + 1
        for change in differences.changes_by_column[start]
        if change not in fit.changes
    )
    return next((c for c, count in counts.most_common(1) if count >= MIN_CONCEPT_COUNT), None)


def _has_regular_members(fit: Fit) -> bool:
    cases = fit.cases.take(fit.is_in_scope)
    return all(
        count_concepts(fit, index) >= MIN_MEMBER_CONCEPT_COUNT
        and cases.is_hit[cases.changes == index].mean() >= MIN_MEMBER_RATE_RATIO * fit.rate
        for index in range(len(fit.changes))
    )


def _get_priority(fit: Fit) -> float:
    """Return the gain, with a bonus that prefers `ɛ i : i` to the equivalent `ɛ : - / _i`."""
    return fit.gain + (CHANGE_COST if all(fit.changes[0]) else 0)


def _count_open_windows(differences: Differences, change: Change) -> int:
    return int((differences.measure_windows(change)[1] > 0).sum())


def iter_hit_windows(differences: Differences, fit: Fit) -> Iterator[tuple[int, int]]:
    cell_token, cases = fit.direction.search.string.cell_token, fit.cases
    for index, change in enumerate(fit.changes):
        hits = set(cases.starts[cases.is_hit & fit.is_in_scope & (cases.changes == index)].tolist())
        yield from (w for w in differences.windows[change] if cell_token[w[0]] in hits)
