"""Per-site segment counts, computed on demand for the metrics that use them."""

from collections.abc import Callable

import numpy as np

from cldfdialect._utils.limits import check_memory
from cldfdialect.analysis.correspondences.cooccurrences import CooccurrenceIndex
from cldfdialect.kernels.pair_counts import sum_rows
from cldfdialect.model.arrays import Floats, Ints, Mask

CELLS_PER_BATCH = 4_000_000
MAX_CACHE_SIZE = 4


class SiteCounts:
    """The count of each entry and each column of `index` at each site."""

    def __init__(self, index: CooccurrenceIndex) -> None:
        alignments, entry_count = index.alignments, len(index.entry_segment)
        self._index, self._site_count = index, len(alignments.wordlist.sites)
        column_count = len(index.entry_starts) - 1
        self._check_memory(entry_count + column_count)
        entries = np.arange(entry_count)
        self._entries = index.sum_by_site(entry_count, entries, entries)
        self._columns = sum_rows(
            column_count, index.entry_column, self._entries, np.arange(entry_count)
        )
        self._cache: dict[object, Ints] = {}

    @classmethod
    def from_index(cls, index: CooccurrenceIndex) -> SiteCounts:
        """Return the site counts of `index`, which are computed once."""
        if cls not in index.derived:
            index.derived[cls] = cls(index)
        return index.derived[cls]

    def count_by_site(self, column_weights: Floats | None, slots: Ints) -> Floats:
        """Return counts with shape `[3, slot, site]`, over the columns in which each slot
        occurs.

        The first axis holds the counts of the first segment, the second segment and all
        segments.
        """
        index = self._index
        self._check_memory(6 * len(slots))
        pairs, target_rows = index.find_entry_pairs(slots)
        first = index.first[pairs]
        columns = index.entry_column[first]
        weights = None if column_weights is None else column_weights[columns]
        parts = (
            (self._entries, first),
            (self._entries, index.second[pairs]),
            (self._columns, columns),
        )
        return np.stack(
            [
                sum_rows(len(slots), target_rows, source, source_rows, weights)
                for source, source_rows in parts
            ]
        )

    def evaluate_predicate(
        self, predicate: Callable[[Floats], Mask], column_weights: Floats | None, slots: Ints
    ) -> Ints:
        """Return `predicate` of the counts as bit sets of sites, cached across permutations."""
        key = (
            predicate,
            None if column_weights is None else column_weights.tobytes(),
            slots.tobytes(),
        )
        if (site_bits := self._cache.get(key)) is None:
            batches = np.array_split(slots, 1 + len(slots) * self._site_count // CELLS_PER_BATCH)
            site_bits = np.concatenate(
                [
                    pack_bits(predicate(self.count_by_site(column_weights, batch)))
                    for batch in batches
                ],
                -2,
            )
            if len(self._cache) >= MAX_CACHE_SIZE:
                self._cache = {}
            self._cache[key] = site_bits
        return site_bits

    def _check_memory(self, row_count: int) -> None:
        check_memory(
            8 * row_count * self._site_count, "Counting by site", "Choose another `metric`."
        )


def pack_bits(masks: Mask) -> Ints:
    """Pack `masks` into 64-bit words along the last axis."""
    padding = [(0, 0)] * (masks.ndim - 1) + [(0, -masks.shape[-1] % 64)]
    return np.packbits(np.pad(masks, padding), axis=-1).view(np.uint64)
