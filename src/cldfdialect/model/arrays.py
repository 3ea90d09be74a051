"""Array types, and integer coding of repeated values."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

BLOCK_ELEMENT_COUNT = 100_000
MIN_BLOCK_ROW_COUNT = 8


@dataclass(frozen=True, eq=False)
class Column[T: Hashable]:
    """A dictionary-encoded column: row `n` has the value `values[codes[n]]`."""

    values: Sequence[T]
    codes: Ints

    @staticmethod
    def from_rows[U: Hashable](rows: Sequence[U]) -> "Column[U]":
        """Encode `rows`, numbering the distinct values in order of first occurrence."""
        # A single pass: the defaultdict assigns the next code to each new value.
        index: dict[U, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(index.__getitem__, rows), np.int32, len(rows))
        return Column(list(index), codes)

    def map[U: Hashable](self, function: Callable[[T], U]) -> "Column[U]":
        """Apply `function` once to each distinct value."""
        mapped = Column.from_rows([function(value) for value in self.values])
        return Column(mapped.values, mapped.codes.take(self.codes))

    def lookup(self, function: Callable[[T], Any], dtype: type = np.int32) -> NDArray[Any]:
        """Return an array of `function(value)` per row, calling it once per distinct value."""
        return np.array([function(value) for value in self.values], dtype).take(self.codes, axis=0)

    def take(self, rows: Ints | Mask) -> "Column[T]":
        return Column(self.values, self.codes[rows])

    def sort_values(self) -> "Column[T]":
        """Return the same rows, with unused values dropped and codes in sorted order of value."""
        used = np.flatnonzero(np.bincount(self.codes)).tolist()
        values: Sequence[Any] = self.values
        used.sort(key=values.__getitem__)
        rank = np.zeros(len(self.values), np.int32)
        rank[used] = np.arange(len(used))
        return Column([self.values[code] for code in used], rank[self.codes])

    def tolist(self) -> list[T]:
        return [self.values[code] for code in self.codes.tolist()]

    def __getitem__(self, row: int) -> T:
        return self.values[self.codes[row]]

    def __len__(self) -> int:
        return len(self.codes)


def compute_offsets(lengths: ArrayLike) -> Ints:
    """Return the offsets of consecutive runs of `lengths`, followed by the total length."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def expand_runs(starts: Ints, runs: Ints) -> Ints:
    """Return the concatenated indices `starts[run]:starts[run + 1]` for each of `runs`."""
    lengths = starts[runs + 1] - starts[runs]
    ends = np.cumsum(lengths)
    return np.arange(lengths.sum()) + np.repeat(starts[runs] - (ends - lengths), lengths)


def compute_run_ids(starts: Ints) -> Ints:
    """Return, for each index below `starts[-1]`, the index of the run that contains it."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


def split_rows(rows: Ints, row_length: int) -> list[Ints]:
    """Split the indices `rows` into blocks whose matrix rows fit in the processor's cache."""
    block_size = max(MIN_BLOCK_ROW_COUNT, BLOCK_ELEMENT_COUNT // row_length)
    return np.array_split(rows, max(1, len(rows) // block_size))


def sum_by_key(keys: Ints, weights: ArrayLike, size: int = 0) -> Floats:
    """Return the sum of `weights` for each of `keys`, in an array of at least length `size`."""
    return np.bincount(keys, np.asarray(weights), size).astype(float, copy=False)


def factorize_keys(keys: Ints) -> tuple[Ints, Ints]:
    """Number the distinct `keys` in order of first occurrence.

    Return the index of the first occurrence of each distinct key, and the code of each key.
    """
    # np.unique needs a stable sort to find first occurrences, which is several times slower.
    order = _argsort_keys(keys)
    is_start = np.ones(len(keys), bool)
    is_start[1:] = np.diff(keys[order]) != 0
    first = np.minimum.reduceat(order, np.flatnonzero(is_start))
    first_order = np.argsort(first)
    ranks, codes = np.empty(len(first), np.int32), np.empty(len(keys), np.int32)
    ranks[first_order] = np.arange(len(first))
    codes[order] = ranks[np.cumsum(is_start) - 1]
    return first[first_order], codes


def _argsort_keys(keys: Ints) -> Ints:
    """Return `np.argsort(keys)`. Sorting keys with the index in their low bits is faster."""
    index_bits = len(keys).bit_length()
    if keys.min(initial=0) < 0 or int(keys.max(initial=0)).bit_length() + index_bits > 63:
        return np.argsort(keys)
    packed = keys.astype(np.int64) << index_bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= (1 << index_bits) - 1
    return packed
