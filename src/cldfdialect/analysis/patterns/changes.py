"""The differences between two consensus forms, and the rules that are fitted to them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cldfdialect.analysis.patterns.consensus import Consensus
from cldfdialect.kernels.sounds import SoundType
from cldfdialect.model.arrays import Ints, Mask
from cldfdialect.model.pattern import Environment
from cldfdialect.model.transcription import BOUNDARY, GAP

MAX_SEQUENCE_LENGTH = 3
DIFFERENCE_COST = 6.0
"""The bits that one differing column costs if no rule accounts for it."""
RULE_COST = 10.0
CHANGE_COST = 4.0
"""The bits for each pair of sequences in a rule."""
MIN_RATE = 0.3

MIN_CONDITIONED_RATE, MIN_CONDITIONED_COVERAGE, CLEAR_RATE = 0.5, 0.6, 0.85
MIN_REVERSE_GAIN_RATIO = 0.85


class Change(NamedTuple):
    """A sequence of inventory codes inside the group, and the sequence aligned with it outside."""

    inside: tuple[int, ...]
    outside: tuple[int, ...]


class Cases(NamedTuple):
    """The occurrences of the source sequences of some changes."""

    starts: Ints
    stops: Ints
    concepts: Ints
    changes: Ints
    """The index of each case's change."""
    is_hit: Mask
    is_informative: Mask
    """Whether the case counts in the search for an environment."""
    widths: Ints
    """The number of differing columns of a hit."""

    def take(self, mask: Mask) -> Cases:
        return Cases(*(array[mask] for array in self))  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False)
class Fit:
    """Some changes with their environment. `is_in_scope` masks the `cases` in that environment."""

    direction: Direction
    changes: tuple[Change, ...]
    cases: Cases
    environment: Environment
    is_in_scope: Mask
    saving: float
    """The bits that the rule saves on the data."""
    cost: float
    """The bits that the rule takes."""

    @property
    def gain(self) -> float:
        return self.saving - self.cost

    @property
    def rate(self) -> float:
        return float(
            self.cases.is_hit[self.is_in_scope].sum() / max(int(self.is_in_scope.sum()), 1)
        )

    @property
    def coverage(self) -> float:
        """The share of the hits that are in the environment."""
        return float(
            self.is_in_scope[self.cases.is_hit].sum() / max(int(self.cases.is_hit.sum()), 1)
        )


class Differences:
    """The changes in a consensus, and which columns no rule accounts for yet.

    Attributes
    ----------
    windows : dict
        For each change, the `(start, stop)` of the ranges of columns that show it.
    changes_by_column : dict
        For each column, the changes that include it.
    directions : dict
        The direction of each change that already has a rule. Its further rules keep it.
    is_open : ndarray of bool
        The columns that differ and that no rule accounts for.
    """

    def __init__(self, consensus: Consensus, is_reversible: bool = True) -> None:
        self.consensus = consensus
        self.differs = consensus.inside != consensus.outside
        self.is_open = self.differs.copy()
        self.forward = Direction(self, is_reverse=False)
        self.reverse = Direction(self, is_reverse=True) if is_reversible else None
        self.windows: dict[Change, list[tuple[int, int]]] = defaultdict(list)
        self.changes_by_column: dict[int, list[Change]] = defaultdict(list)
        self.directions: dict[Change, Direction] = {}
        inside, outside = consensus.inside.tolist(), consensus.outside.tolist()
        for start, stop in self._iter_windows():
            sides = (tuple(filter(None, cells[start:stop])) for cells in (inside, outside))
            if (change := Change(*sides)).inside != change.outside:
                self.windows[change].append((start, stop))
                for column in range(start, stop):
                    self.changes_by_column[column].append(change)

    def measure_windows(self, change: Change) -> tuple[Ints, Ints]:
        """Return the first column of each window of `change`, and its number of differing columns.

        That number is -1 if a rule accounts for one of them.
        """
        starts, stops = np.array(self.windows[change]).T
        counts = np.zeros((2, len(self.differs) + 1), int)
        np.cumsum([self.is_open, self.differs], axis=1, out=counts[:, 1:])
        open_counts, differing_counts = counts[:, stops] - counts[:, starts]
        return starts, np.where(open_counts == differing_counts, open_counts, -1)

    def close_windows(self, windows: Sequence[tuple[int, int]]) -> None:
        """Mark the columns of `windows` as accounted for, and discard the fits that used them."""
        stale: set[Change] = set()
        for start, stop in windows:
            self.is_open[start:stop] = False
            stale.update(*(self.changes_by_column[column] for column in range(start, stop)))
        for direction in filter(None, (self.forward, self.reverse)):
            direction.fits = {k: fit for k, fit in direction.fits.items() if stale.isdisjoint(k)}

    def fit_change(self, change: Change) -> Fit:
        """Fit `change` in both directions, and return the more informative rule.

        An unconditioned merger and a conditioned split are the two readings of one
        correspondence. The split is preferred if it is regular.
        """
        if change in self.directions:
            return self.directions[change].fit_changes([change])
        forward = self.forward.fit_changes([change])
        if self.reverse is None:
            return forward
        reverse = self.reverse.fit_changes([change])
        if forward.gain > 0 and forward.environment and not reverse.environment:
            is_common = forward.coverage >= MIN_CONDITIONED_COVERAGE
            if forward.rate >= (MIN_CONDITIONED_RATE if is_common else CLEAR_RATE):
                return forward
        is_split = reverse.gain > 0 and reverse.environment and not forward.environment
        if is_split and reverse.saving >= MIN_REVERSE_GAIN_RATIO * forward.saving:
            return reverse
        return reverse if reverse.gain > forward.gain + CHANGE_COST else forward

    def _iter_windows(self) -> Iterator[tuple[int, int]]:
        """Yield each run of differing columns, and each inserted or deleted segment together with
        an unchanged neighbour of its own type, as in `ɛ i : i`.
        """
        consensus, differs = self.consensus, self.differs.tolist()
        codes = np.maximum(consensus.inside, consensus.outside)
        types = self.forward.search.string.types[codes].tolist()
        has_gap = (np.minimum(consensus.inside, consensus.outside) == GAP).tolist()
        words = [*consensus.word.tolist(), -1]
        for start in np.flatnonzero(self.differs).tolist():
            yield start, start + 1
            if types[start] == SoundType.TONE:
                continue
            for last in range(start + 1, start + MAX_SEQUENCE_LENGTH):
                if words[last] != words[start] or not differs[last]:
                    break
                if types[last] == SoundType.TONE:
                    break
                yield start, last + 1
            for other in (start - 1, start + 1) if has_gap[start] else ():
                is_unchanged = words[other] == words[start] and not differs[other]
                if is_unchanged and types[other] == types[start] and codes[other] > BOUNDARY:
                    yield min(start, other), max(start, other) + 1


class Direction:
    """Rules that predict one side from the other, the source: the outside, unless `is_reverse`."""

    def __init__(self, differences: Differences, is_reverse: bool) -> None:
        self._differences, self.is_reverse = differences, is_reverse
        self.fits: dict[tuple[Change, ...], Fit] = {}
        consensus = differences.consensus
        source = consensus.inside if is_reverse else consensus.outside
        self.search = consensus.build_search(source)
        string = self.search.string
        # A separator belongs to the word before it, as the position at that word's end.
        token_word = np.cumsum(string.codes == GAP) - (string.codes == GAP) - 1
        word_columns = consensus.columns[np.unique(consensus.word, return_index=True)[1]]
        self.token_set = np.append(consensus.alignments.column_set[word_columns], 0)[token_word]
        self._token_concept = consensus.alignments.cognates.set_concept[self.token_set]
        self._is_changed = np.zeros(len(string.codes), bool)
        self._is_changed[string.cell_token[differences.differs & (source != GAP)]] = True

    def get_source(self, change: Change) -> tuple[int, ...]:
        return change.inside if self.is_reverse else change.outside

    def get_target(self, change: Change) -> tuple[int, ...]:
        return change.outside if self.is_reverse else change.inside

    def fit_changes(self, changes: Sequence[Change]) -> Fit:
        """Return the best rule that makes all `changes` in one environment."""
        if (key := tuple(changes)) not in self.fits:
            parts = [self._collect_cases(change, index) for index, change in enumerate(changes)]
            cases = Cases(*map(np.concatenate, zip(*parts, strict=True)))
            self.fits[key] = self.fit_cases(key, cases)
        return self.fits[key]

    def fit_cases(self, changes: tuple[Change, ...], cases: Cases) -> Fit:
        mask = cases.is_informative
        environment, cost = self.search.find_environment(
            cases.starts[mask], cases.stops[mask], cases.is_hit[mask]
        )
        is_in_scope = self.search.string.match_environment(environment, cases.starts, cases.stops)
        if environment and 2 * mask[~is_in_scope].sum() < (~is_in_scope).sum():
            # Elsewhere the source mostly takes part in other changes, so this one does not fail.
            environment, cost, is_in_scope = Environment(), 0, np.ones(len(mask), bool)
        is_hit = cases.is_hit & is_in_scope
        hit_count, case_count = int(is_hit.sum()), int(is_in_scope.sum())
        saving = 0.0
        if hit_count and hit_count >= MIN_RATE * case_count:
            # A concept counts once for each change.
            keys = (cases.concepts * len(changes) + cases.changes)[is_hit]
            distinct_share = len(set(keys.tolist())) / hit_count
            saving = distinct_share * DIFFERENCE_COST * float(cases.widths[is_hit].sum())
            counts = (hit_count, case_count - hit_count)
            saving += sum(count * math.log2(count / case_count) for count in counts if count)
        cost += RULE_COST + CHANGE_COST * len(changes)
        return Fit(self, changes, cases, environment, is_in_scope, saving, cost)

    def _collect_cases(self, change: Change, index: int) -> Cases:
        """Return the occurrences of the source of `change`, except the hits of earlier rules."""
        differences, string = self._differences, self.search.string
        source = self.get_source(change)
        starts = string.find_sequence(tuple((string.inventory[code],) for code in source))
        widths = np.zeros(len(string.codes), int)
        first_columns, open_widths = differences.measure_windows(change)
        widths[string.cell_token[first_columns]] = open_widths
        starts = starts[widths[starts] >= 0]
        is_hit = widths[starts] > 0
        is_informative = np.ones(len(starts), bool)
        if self.is_reverse and source:
            # If the group has its sound for yet another one outside, the change did not fail.
            is_informative = is_hit | ~self._is_changed[starts]
        return Cases(
            starts,
            starts + len(source),
            self._token_concept[starts],
            np.full(len(starts), index),
            is_hit,
            is_informative,
            widths[starts],
        )
