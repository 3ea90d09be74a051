"""The columns in which one pair of segments alternates, and each site's rate in them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from cldfdialect.analysis.correspondences.alternations import find_alternating_columns
from cldfdialect.analysis.correspondences.cooccurrences import (
    CooccurrenceIndex,
    get_default_min_frequency,
)
from cldfdialect.analysis.correspondences.evidence import ExampleIndex, get_segment_code
from cldfdialect.analysis.correspondences.model import Word
from cldfdialect.analysis.correspondences.pair_statistics import count_pairs_by_site
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import Floats, Ints
from cldfdialect.model.groups import Group

MAX_PROPOSAL_COUNT, ITERATION_COUNT = 50, 3


def build_pair_index(
    alignments: Alignments, segments: Sequence[str], min_frequency: int | None = None
) -> CooccurrenceIndex:
    """Return the index of `alignments` in which each of `segments` is counted, however rare."""
    if min_frequency is None:
        min_frequency = get_default_min_frequency(len(alignments.wordlist.responses))
    codes = [get_segment_code(alignments, segment) for segment in segments]
    return CooccurrenceIndex(alignments, min_frequency, codes)


class Alternation(ABC):
    """The columns, or ranges of columns, that contain both sides of a pattern.

    They are identified by the integers in `units`.
    """

    def __init__(self, alignments: Alignments, units: Ints) -> None:
        self._alignments, self._units = alignments, units

    @abstractmethod
    def find_alternating(self, group: Group) -> Ints:
        """Return the units in which one side prevails inside `group` and the other outside it."""

    @abstractmethod
    def count_concepts(self, units: Ints, /) -> int: ...

    @abstractmethod
    def compute_site_rates(self, units: Ints, /) -> Floats: ...

    @abstractmethod
    def find_examples(self, group: Group, max_count: int | None = None) -> tuple[Word, ...]: ...

    @abstractmethod
    def _count_minorities(self) -> Floats:
        """Return the count of the rarer side in each unit."""

    def select_columns(self, groups: Sequence[Group] = ()) -> Ints:
        """Return the columns that alternate for any of `groups` or, if there are none, for the
        split of the sites that the pair itself suggests.
        """
        by_group = [self.find_alternating(group) for group in groups]
        if any(map(len, by_group)):
            return np.unique(np.concatenate(by_group))
        units, minority = self._units, self._count_minorities()
        # Each of the most evenly divided columns proposes a split; stray forms recur in no other.
        order = np.argsort(-minority, kind="stable")[: np.count_nonzero(minority)]
        proposals = [self._refine(units[[column]]) for column in order[:MAX_PROPOSAL_COUNT]]
        best, support = max(proposals, key=lambda proposal: proposal[1], default=(order, 0))
        if support == 0:
            return units[order[minority[order] >= minority.max(initial=0) / 2]]
        for _ in range(ITERATION_COUNT):
            refined, support = self._refine(best)
            best = refined if support else best
        return np.sort(best)

    def select_variable(self, min_count: int) -> Ints:
        """Return the units in which each side has at least `min_count` forms."""
        return self._units[self._count_minorities() >= min_count]

    def _refine(self, units: Ints) -> tuple[Ints, float]:
        """Split the sites by their rates in `units`, and return the alternating columns of
        that split. Its support is their count, times the root of the smaller side's site count.
        """
        counted = self._alignments.wordlist.sites.counted
        rates = np.where(counted, self.compute_site_rates(units), np.nan)
        midpoint = (np.nanmin(rates) + np.nanmax(rates)) / 2
        group = Group("", rates > midpoint, rates <= midpoint)
        if not group.inside.any():
            return units, 0
        alternating = self.find_alternating(group)
        return alternating, len(alternating) * min(group.inside.sum(), group.outside.sum()) ** 0.5


class _GroupColumns:
    """The alternating columns and the examples of one group, which all segment pairs share."""

    def __init__(self, index: CooccurrenceIndex, group: Group) -> None:
        self.index, self.group = index, group

    @cached_property
    def ranked_entry_pairs(self) -> Ints:
        group = self.group
        counts = self.index.count_entries(np.column_stack([group.inside, group.outside])).T
        sizes = int(group.inside.sum()), int(group.outside.sum())
        columns = find_alternating_columns(self.index, counts, sizes)
        order = np.argsort(-(columns.contrast * columns.coverage).round(9), kind="stable")
        return columns.entry_pairs[order]

    @cached_property
    def examples(self) -> ExampleIndex:
        return ExampleIndex(self.index.alignments, self.group)


def _get_group_columns(index: CooccurrenceIndex, group: Group) -> _GroupColumns:
    """Return the columns of `group`. `index` caches those of the most recent group."""
    cached: _GroupColumns | None = index.derived.get(_GroupColumns)
    if cached is None or cached.group is not group:
        cached = index.derived[_GroupColumns] = _GroupColumns(index, group)
    return cached


class PairColumns(Alternation):
    """The columns that contain both `first` and `second`, as pairs of entries of `index`."""

    def __init__(self, index: CooccurrenceIndex, first: str, second: str) -> None:
        self._index = index
        self._segments = index.segments.index(first), index.segments.index(second)
        slots = np.flatnonzero((index.slot_segments == self._segments).all(axis=1))
        super().__init__(index.alignments, index.find_entry_pairs(slots)[0])

    def find_alternating(self, group: Group) -> Ints:
        """Return the columns in which `first` prevails inside `group` and `second` outside it."""
        ranked = _get_group_columns(self._index, group).ranked_entry_pairs
        return ranked[np.isin(ranked, self._units)]

    def _count_minorities(self) -> Floats:
        index = self._index
        totals = index.count_entries(index.alignments.wordlist.sites.counted[:, None])[:, 0]
        return np.minimum(totals[index.first[self._units]], totals[index.second[self._units]])

    def count_concepts(self, entry_pairs: Ints) -> int:
        return len(np.unique(self._index.entry_concept[self._index.first[entry_pairs]]))

    def compute_site_rates(self, entry_pairs: Ints) -> Floats:
        """Return each site's relative frequency of `first` in the columns; NaN with no form."""
        rows = np.zeros(len(entry_pairs), np.int64)
        first_counts, _, totals = count_pairs_by_site(self._index, entry_pairs, rows, 1)
        with np.errstate(invalid="ignore"):
            rates: Floats = first_counts[0] / totals[0]
        return rates

    def find_examples(self, group: Group, max_count: int | None = None) -> tuple[Word, ...]:
        """Return up to `max_count` alternating columns of `group`, by decreasing contrast.

        If there are none, return the columns that have `first` inside and `second` outside at all.
        """
        index, entry_pairs = self._index, self.find_alternating(group)
        if not len(entry_pairs):
            inside, outside = index.count_entries(np.column_stack([group.inside, group.outside])).T
            first, second = index.first[self._units], index.second[self._units]
            contrast = inside[first] * outside[second] - inside[second] * outside[first]
            order = np.argsort(-contrast.round(6), kind="stable")
            entry_pairs = self._units[order[(inside[first] * outside[second] > 0)[order]]]
        examples = _get_group_columns(index, group).examples
        codes = index.codes[list(self._segments)]
        columns = index.entry_column[index.first[entry_pairs[:max_count]]]
        return tuple(examples.get_example(column, *codes) for column in columns.tolist())
