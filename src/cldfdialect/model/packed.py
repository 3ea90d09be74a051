"""Transcriptions packed into flat arrays, for vectorized sorting and encoding."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from cldfdialect.model.arrays import Column, Ints, compute_offsets, expand_runs
from cldfdialect.model.transcription import Transcription


@dataclass(frozen=True, eq=False)
class PackedForms(Sequence[Transcription]):
    """Form `f` has the rows `starts[f]:starts[f + 1]` of `segments` and `stress`."""

    segments: Column[str]
    stress: Ints
    starts: Ints

    @staticmethod
    def from_transcriptions(forms: Sequence[Transcription]) -> "PackedForms":
        if isinstance(forms, PackedForms):
            return forms
        lengths = [len(form.segments) for form in forms]
        segments = Column.from_rows(list(chain.from_iterable(form.segments for form in forms)))
        stress = np.zeros(len(segments), np.int8)
        stressed = np.array([bool(form.stress) for form in forms], bool)
        stress[np.repeat(stressed, lengths)] = list(chain.from_iterable(f.stress for f in forms))
        return PackedForms(segments, stress, compute_offsets(lengths))

    @property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    def take(self, forms: Ints) -> "PackedForms":
        rows = expand_runs(self.starts, forms)
        return PackedForms(
            self.segments.take(rows), self.stress[rows], compute_offsets(self.lengths[forms])
        )

    def merge(self, other: "PackedForms") -> "PackedForms":
        """Return these forms followed by those of `other`."""
        symbols = Column.from_rows([*self.segments.values, *other.segments.values])
        codes = np.append(self.segments.codes, other.segments.codes + len(self.segments.values))
        return PackedForms(
            symbols.take(codes),
            np.append(self.stress, other.stress),
            np.append(self.starts, other.starts[1:] + self.starts[-1]),
        )

    def compute_ranks(self) -> Ints:
        """Return, for each form, the number of forms that sort before it by segments, then
        stress.
        """
        ranks = np.zeros(len(self), np.int64)
        _refine_ranks(ranks, self.segments.sort_values().codes, self.starts)
        if self.stress.any():
            _refine_ranks(ranks, self.stress, self.starts)
        return ranks

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, form: int) -> Transcription:  # type: ignore[override]
        start, stop = self.starts[form], self.starts[form + 1]
        stress = tuple(self.stress[start:stop].tolist())
        segments = self.segments.take(np.arange(start, stop))
        return Transcription(tuple(segments.tolist()), stress if any(stress) else ())


def _refine_ranks(ranks: Ints, codes: Ints, starts: Ints) -> None:
    """Break ties in `ranks` in place by comparing the runs of `codes` lexicographically.

    Each iteration packs as many codes as fit into one 64-bit sort key.
    """
    bits_per_code = int(codes.max(initial=0) + 1).bit_length()
    codes_per_key = (63 - len(ranks).bit_length()) // bits_per_code
    padded = np.append(codes + 1, 0)
    tied, offset = np.arange(len(ranks)), 0
    while len(tied):
        keys, first, stop = ranks[tied], starts[tied] + offset, starts[tied + 1]
        for position in range(codes_per_key):
            keys = (keys << bits_per_code) | padded[
                np.where(first + position < stop, first + position, -1)
            ]
        order = np.argsort(keys)
        tied, keys, has_more_codes = (
            tied[order],
            keys[order],
            (first + codes_per_key <= stop)[order],
        )
        group_starts, group_stops = (
            np.searchsorted(keys, keys),
            np.searchsorted(keys, keys, "right"),
        )
        ranks[tied] += group_starts - np.searchsorted(ranks[tied], ranks[tied])
        tied, offset = (
            tied[(group_stops - group_starts > 1) & has_more_codes],
            offset + codes_per_key,
        )
