"""For each cognate set, one aligned pair of forms that summarizes both sides of a group."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cldfdialect.analysis.patterns.environments import EnvironmentSearch
from cldfdialect.analysis.patterns.strings import TokenString
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import Floats, Ints, Mask, compute_offsets, sum_by_key
from cldfdialect.model.groups import Group
from cldfdialect.model.transcription import BOUNDARY, GAP

MIN_CONTRAST, MAX_CONTRAST = 0.25, 0.6
MIN_Z_SCORE = 2.0
"""A column differs if a segment's shares on the two sides differ by `MIN_Z_SCORE` standard errors,
clipped to the range from `MIN_CONTRAST` to `MAX_CONTRAST`.
"""
MIN_SET_SHARE = 0.2
"""The share of its concept's forms that a cognate set needs on each side."""


@dataclass(frozen=True, eq=False)
class Consensus:
    """Aligned consensus forms. Each array has one element per column that is not all gaps."""

    alignments: Alignments
    columns: Ints
    """The indices of the columns in `alignments`."""
    inside: Ints
    outside: Ints
    is_stressed: Mask

    @cached_property
    def word(self) -> Ints:
        """The index of each column's pair of forms."""
        return np.unique(self.alignments.column_set[self.columns], return_inverse=True)[1]

    def build_search(self, cells: Ints) -> EnvironmentSearch:
        """Return the environments in `cells`, which is `inside` or `outside`."""
        inventory = self.alignments.wordlist.inventory
        return EnvironmentSearch(TokenString(cells, self.word, self.is_stressed, inventory))


class ColumnIndex:
    """The distinct segments of each alignment column, called entries, sorted by column."""

    def __init__(self, alignments: Alignments) -> None:
        self.alignments = alignments
        size = len(alignments.wordlist.inventory)
        keys, self._cell_entry = np.unique(
            alignments.cell_column * size + alignments.cells, return_inverse=True
        )
        self._entry_column, self._entry_segment = np.divmod(keys, size)
        self._entry_starts = compute_offsets(np.bincount(self._entry_column))[:-1]

    def build_consensus(self, group: Group, is_contrastive: bool = True) -> Consensus:
        """Return the consensus forms of `group.inside` and `group.outside`.

        If `is_contrastive`, a column that differs has the segment that is most over-represented on
        each side, and any other has the group's most frequent segment on both. Otherwise each side
        has its most frequent segment.
        """
        alignments = self.alignments
        weights = [alignments.compute_row_weights(side) for side in (group.inside, group.outside)]
        (inside, inside_totals), (outside, outside_totals) = map(self._compute_shares, weights)
        inside_entries = self._find_maxima(inside)
        if is_contrastive:
            contrast = inside - outside
            first, second = self._find_maxima(contrast), self._find_maxima(-contrast)
            totals = inside_totals + outside_totals
            with np.errstate(invalid="ignore", divide="ignore"):
                pooled = (inside[first] * inside_totals + outside[first] * outside_totals) / totals
                error = np.sqrt(pooled * (1 - pooled) * totals / (inside_totals * outside_totals))
            threshold = np.clip(MIN_Z_SCORE * error, MIN_CONTRAST, MAX_CONTRAST)
            differs = contrast[first] >= threshold
            outside_entries = np.where(differs, second, inside_entries)
            inside_entries = np.where(differs, first, inside_entries)
        else:
            outside_entries = self._find_maxima(outside)
        cells = self._entry_segment[[inside_entries, outside_entries]]
        # A boundary is no sound, so a difference in boundaries is no change.
        has_boundary = (cells == BOUNDARY).any(axis=0)
        cells[:, has_boundary] = BOUNDARY
        is_attested = self._find_attested(inside_totals) & self._find_attested(outside_totals)
        columns = np.flatnonzero(is_attested & (cells != GAP).any(axis=0))
        is_stressed = self._find_stressed(weights[0] + weights[1])
        return Consensus(
            alignments, columns, cells[0, columns], cells[1, columns], is_stressed[columns]
        )

    def _compute_shares(self, row_weights: Floats) -> tuple[Floats, Floats]:
        """Return each entry's share of its column, and each column's total weight."""
        counts = sum_by_key(self._cell_entry, row_weights[self.alignments.cell_row])
        totals = sum_by_key(self._entry_column, counts)
        return counts / np.maximum(totals, 1e-9)[self._entry_column], totals

    def _find_maxima(self, values: Floats) -> Ints:
        """Return the first entry of each column that has the column's maximum of `values`."""
        maxima = np.maximum.reduceat(values, self._entry_starts)
        entries = np.flatnonzero(values >= maxima[self._entry_column] - 1e-9)
        return entries[np.searchsorted(entries, self._entry_starts)]

    def _find_attested(self, totals: Floats) -> Mask:
        concepts = self.alignments.column_concept
        maxima = np.zeros(len(self.alignments.wordlist.concepts))
        np.maximum.at(maxima, concepts, totals)
        return (totals > 0) & (totals >= MIN_SET_SHARE * maxima[concepts])

    def _find_stressed(self, row_weights: Floats) -> Mask:
        """Return the mask of the columns in which most segments are stressed."""
        alignments = self.alignments
        if not alignments.wordlist.stress.any():
            return np.zeros(len(self._entry_starts), bool)
        votes = np.where(alignments.wordlist.stress[alignments.origin] > 0, 1, -1)
        weights = row_weights[alignments.cell_row] * (alignments.origin >= 0)
        return sum_by_key(alignments.cell_column, votes * weights) > 0
