"""A sparse index of alignments, for counting segment pairs in any group of sites."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from cldfdialect._utils.limits import check_memory
from cldfdialect.kernels.pair_counts import add_by_site, add_products, sum_rows
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import Floats, Ints, Mask, compute_offsets, expand_runs
from cldfdialect.model.transcription import BOUNDARY, GAP

RARE_SEGMENT_LABEL = "(rare)"


def get_default_min_frequency(form_count: int) -> int:
    return min(max(form_count // 1000, 2), 50)


def count_distinct(keys: Ints, values: Ints, key_count: int) -> Ints:
    """Return the number of distinct `values` of each of `keys`."""
    value_count = int(values.max(initial=0)) + 1
    combined = np.sort(keys * value_count + values)
    distinct = combined[np.diff(combined, prepend=-1) > 0]
    return np.bincount(distinct // value_count, minlength=key_count)


class CooccurrenceIndex:
    """The entries and slots of a set of alignments.

    An entry is one segment in one column. A slot is an ordered pair of segments that co-occur in
    some column. Segments below `min_frequency` are merged into one, except for `kept_codes`;
    this preserves all totals and marginals and bounds the matrix size.
    """

    def __init__(
        self, alignments: Alignments, min_frequency: int, kept_codes: Sequence[int] = ()
    ) -> None:
        self.alignments = alignments
        wordlist = alignments.wordlist.take_sites(~alignments.wordlist.sites.excluded)
        frequent = wordlist.frequencies >= max(min_frequency, 1)
        frequent[[GAP, BOUNDARY, *kept_codes]] = True
        self.codes = np.flatnonzero(frequent)
        self.segments = (*(wordlist.inventory[code] for code in self.codes), RARE_SEGMENT_LABEL)
        self.size = size = len(self.segments)
        check_memory(100 * size**2, f"Counting {size:,} sounds", "Raise `min_frequency`.")
        segment_index = np.where(frequent, np.cumsum(frequent) - 1, size - 1)

        keys = alignments.cell_column * size + segment_index[alignments.cells]
        entries, self.cell_entry = np.unique(keys, return_inverse=True)
        self.entry_column, self.entry_segment = np.divmod(entries, size)
        self.entry_starts = compute_offsets(np.bincount(self.entry_column))
        self.entry_concept = alignments.column_concept[self.entry_column]

        # Every ordered pair of entries in one column, an entry with itself included.
        pair_count = int((np.diff(self.entry_starts) ** 2).sum())
        check_memory(48 * pair_count, f"Pairing {size:,} sounds", "Raise `min_frequency`.")
        self.first = np.repeat(
            np.arange(len(entries)), np.diff(self.entry_starts)[self.entry_column]
        )
        self.second = expand_runs(self.entry_starts, self.entry_column)
        flat_indices = self.entry_segment[self.first] * size + self.entry_segment[self.second]
        cooccurs = np.bincount(flat_indices, minlength=size**2) > 0
        self.pair_slot = (np.cumsum(cooccurs) - 1)[flat_indices]
        self.slot_cell = np.flatnonzero(cooccurs)
        self.slot_segments = np.column_stack(np.divmod(self.slot_cell, size))

    @cached_property
    def listable(self) -> Ints:
        """The slots of two distinct segments, excluding the boundary and the rare segments."""
        first, second = self.slot_segments.T
        excluded = np.isin(self.slot_segments, (BOUNDARY, self.size - 1)).any(axis=1)
        return np.flatnonzero((first != second) & ~excluded)

    def count_entries(self, sites: Mask) -> Floats:
        """Return the count of each entry at the sites `sites[:, k]`, with shape `[entry, k]`."""
        alignments = self.alignments
        rows = sum_rows(
            len(alignments.cognates.row_set),
            alignments.cognates.use_row,
            sites.astype(float),
            self._use_site,
            alignments.use_weight,
        )
        return sum_rows(len(self.entry_segment), self.cell_entry, rows, alignments.cell_row)

    def count_concepts(self, is_attested: Mask) -> Ints:
        """Return, for each slot, the number of concepts in which both entries are attested."""
        key = is_attested.tobytes()
        if key not in self._concept_counts:
            pairs = np.flatnonzero(is_attested[self.first] & is_attested[self.second])
            self._concept_counts[key] = count_distinct(
                self.pair_slot[pairs], self.entry_concept[self.first[pairs]], len(self.slot_cell)
            )
        return self._concept_counts[key]

    def get_entry_pairs(self, first: Ints, second: Ints) -> Ints:
        """Return the index of each pair of entries `first`, `second` of one column."""
        return (
            np.searchsorted(self.first, first)
            + second
            - self.entry_starts[self.entry_column[first]]
        )

    def find_entry_pairs(self, slots: Ints) -> tuple[Ints, Ints]:
        """Return the pairs of entries of the distinct `slots`, and their positions in `slots`."""
        positions = np.full(len(self.slot_cell), -1)
        positions[slots] = np.arange(len(slots))
        entry_pairs = np.flatnonzero((positions >= 0)[self.pair_slot])
        return entry_pairs, positions[self.pair_slot[entry_pairs]]

    def sum_by_site(
        self, row_count: int, rows: Ints, entries: Ints, coefficients: Floats | None = None
    ) -> Floats:
        """Return a `[row, site]` matrix, with each site's count of `entries[n]`, times
        `coefficients[n]`, added to row `rows[n]`.
        """
        target = np.zeros((row_count, len(self.alignments.wordlist.sites)))
        coefficients = np.ones(len(entries)) if coefficients is None else coefficients
        add_by_site(target, rows, entries, coefficients, *self._uses_by_entry)
        return target

    def compute_products(self, a: Floats, b: Floats) -> Floats:
        """Return AᵀB with shape `[slot, k]`, from the entry counts `a` and `b`."""
        slots = np.zeros((len(self.slot_cell), a.shape[1]))
        add_products(slots, self.entry_starts, self.pair_slot, a, b)
        return slots

    def expand_to_matrix(self, slot_values: Floats) -> Floats:
        """Return `slot_values` as a dense segment-by-segment matrix."""
        matrix = np.zeros(self.size**2)
        matrix[self.slot_cell] = slot_values
        return matrix.reshape(self.size, self.size)

    @cached_property
    def derived(self) -> dict[type, Any]:
        """Objects that other modules compute from this index, cached by their class."""
        return {}

    @cached_property
    def _concept_counts(self) -> dict[bytes, Ints]:
        return {}

    @cached_property
    def _uses_by_entry(self) -> tuple[Ints, Ints, Ints, Ints, Floats]:
        alignments, use_row = self.alignments, self.alignments.cognates.use_row
        uses = np.argsort(use_row, kind="stable")
        return (
            compute_offsets(np.bincount(self.cell_entry)),
            alignments.cell_row[np.argsort(self.cell_entry, kind="stable")],
            compute_offsets(np.bincount(use_row, minlength=len(alignments.cognates.row_set))),
            self._use_site[uses],
            alignments.use_weight[uses],
        )

    @cached_property
    def _use_site(self) -> Ints:
        return self.alignments.use_site.astype(np.int64)
