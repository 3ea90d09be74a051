"""Unquoted rows that are split into cells on demand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cldfdialect.model.arrays import Column, Ints

_ENCODING = ("utf-8", "surrogatepass")
_KEY_SIZE = 16
_BYTE_MASKS = np.array([256**size - 1 for size in range(9)], np.uint64)
_HASH_MULTIPLIERS = (0xC2B2AE3D27D4EB4F, 0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class PlainRows(Sequence[list[str]]):
    """A lazy sequence of rows over `lines` that contain no quotation marks.

    Rows are not stored as lists, so a large matrix can be parsed one row at a time.
    """

    lines: list[str]
    delimiter: str

    def has_width(self, width: int) -> bool:
        return all(line.count(self.delimiter) == width - 1 for line in self.lines)

    def get_first_cells(self) -> list[str]:
        return [line.partition(self.delimiter)[0].strip() for line in self.lines]

    def encode_cells(self) -> Column[str]:
        """Return all cells in row-major order, dictionary-encoded."""
        if not self.lines:
            return Column.from_rows([])
        # Most cells repeat another. Comparing their bytes avoids creating a string for each.
        text = self.delimiter.join([*self.lines, "\0" * _KEY_SIZE]).encode(*_ENCODING)
        octets = np.frombuffer(text, np.uint8)
        starts = np.append(0, np.flatnonzero(octets == ord(self.delimiter)) + 1)
        representatives = _find_representatives(text, starts)
        is_kept = representatives == np.arange(len(representatives))
        kept = octets[: starts[-1]][np.repeat(is_kept, np.diff(starts))]
        cells = kept[:-1].tobytes().decode(*_ENCODING).split(self.delimiter)
        kept_indices = np.cumsum(is_kept, dtype=np.int32) - 1
        return Column.from_rows(list(map(str.strip, cells))).take(kept_indices[representatives])

    def _split_line(self, line: str) -> list[str]:
        return list(map(str.strip, line.split(self.delimiter)))

    def __getitem__(self, row: Any) -> Any:
        if isinstance(row, slice):
            return PlainRows(self.lines[row], self.delimiter)
        return self._split_line(self.lines[row])

    def __iter__(self) -> Iterator[list[str]]:
        return map(self._split_line, self.lines)

    def __len__(self) -> int:
        return len(self.lines)


def _find_representatives(text: bytes, starts: Ints) -> Ints:
    """Return, for each cell of `text` at offsets `starts`, the index of an identical cell.

    Identical cells share a hash table slot. A cell represents itself if it is longer than
    `_KEY_SIZE` bytes or collides with a different cell.

    On a table of 340,000 cells this saves 0.04 s over a dictionary, about a fifth of `load`.
    """
    lengths, starts = np.diff(starts), starts[:-1]
    words: Ints = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
    low = words[starts] & _BYTE_MASKS.take(lengths, mode="clip")
    high = words[starts + 8] & _BYTE_MASKS.take(lengths - 8, mode="clip")
    bit_count = len(starts).bit_length() + 1
    hashes = (low ^ (high * _HASH_MULTIPLIERS[0])) * _HASH_MULTIPLIERS[1]
    slots = (hashes >> (64 - bit_count)).view(np.int64)
    indices = np.arange(len(starts), dtype=np.int32)
    table = np.empty(1 << bit_count, np.int32)
    table[slots] = indices
    candidates = table.take(slots).astype(np.intp)
    # A key includes the delimiter, so equal keys imply equal lengths.
    is_equal = (
        (low.take(candidates) == low) & (high.take(candidates) == high) & (lengths <= _KEY_SIZE)
    )
    return np.where(is_equal, candidates, indices)
