"""Cognate sets, and their alignments."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from cldfdialect.model.arrays import (
    Column,
    Floats,
    Ints,
    Mask,
    compute_offsets,
    compute_run_ids,
    sum_by_key,
)
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.transcription import GAP
from cldfdialect.model.wordlist import Wordlist


@dataclass(frozen=True, eq=False)
class Cognates:
    """Sets of related forms. A set belongs to one concept and has one row per distinct form or
    part.

    Attributes
    ----------
    mode : str
        The `cognates` option that produced the sets.
    set_concept : ndarray of int
        The concept index of each set.
    set_starts : ndarray of int
        Row offsets: set `s` has the rows `set_starts[s]:set_starts[s + 1]`.
    row_starts, positions : ndarray of int
        Row `r` consists of the wordlist's segments at `positions[row_starts[r]:row_starts[r +
        1]]`.
    use_response, use_row : ndarray of int
        The response index and the row index of each use. A use links a response to a row; a
        response with several morphemes can have several uses.
    """

    mode: str
    set_concept: Ints
    set_starts: Ints
    row_starts: Ints
    positions: Ints
    use_response: Ints
    use_row: Ints

    @cached_property
    def row_set(self) -> Ints:
        """The set index of each row."""
        return compute_run_ids(self.set_starts)

    def get_sets_by_response(self) -> Column[tuple[int, ...]]:
        """Return the sorted indices of the cognate sets of each response."""
        sets = self.row_set[self.use_row].tolist()
        starts = compute_offsets(np.bincount(self.use_response)).tolist()
        return Column.from_rows([tuple(sorted({*sets[a:b]})) for a, b in pairwise(starts)])


@dataclass(frozen=True, eq=False, repr=False)
class Alignments:
    """The rows of each cognate set, padded with gaps to equal length.

    Attributes
    ----------
    wordlist : Wordlist
        The wordlist whose forms are aligned.
    cognates : Cognates
        The cognate sets and their rows.
    column_starts : ndarray of int
        Column offsets: set `s` has the columns `column_starts[s]:column_starts[s + 1]`.
    origin : ndarray of int
        For each cell, its index in `wordlist.segments`, or -1 for a gap.
    provenance : Provenance
        The dataset, options and warnings.
    """

    wordlist: Wordlist
    cognates: Cognates
    column_starts: Ints
    origin: Ints
    provenance: Provenance

    @cached_property
    def cells(self) -> Ints:
        """The inventory code of each cell."""
        return np.where(self.origin >= 0, self.wordlist.segments[self.origin], GAP)

    @cached_property
    def cell_starts(self) -> Ints:
        """Cell offsets: row `r` has the cells `cell_starts[r]:cell_starts[r + 1]`."""
        return compute_offsets(np.diff(self.column_starts)[self.cognates.row_set])

    @cached_property
    def cell_row(self) -> Ints:
        return compute_run_ids(self.cell_starts)

    @cached_property
    def cell_column(self) -> Ints:
        shift = self.column_starts[self.cognates.row_set] - self.cell_starts[:-1]
        return np.arange(len(self.origin)) + shift[self.cell_row]

    @cached_property
    def column_set(self) -> Ints:
        return compute_run_ids(self.column_starts)

    @cached_property
    def column_concept(self) -> Ints:
        return self.cognates.set_concept[self.column_set]

    @cached_property
    def use_site(self) -> Ints:
        return self.wordlist.responses.site[self.cognates.use_response]

    @cached_property
    def use_weight(self) -> Floats:
        return self.wordlist.responses.weight[self.cognates.use_response]

    def compute_row_weights(self, sites: Mask) -> Floats:
        """Return, for each row, the total weight of its uses at the sites in the mask `sites`."""
        weights = self.use_weight * sites[self.use_site]
        return sum_by_key(self.cognates.use_row, weights, len(self.cognates.row_set))

    def get_row(self, row: int) -> tuple[str, ...]:
        """Return the segments and gaps of the row with index `row`."""
        codes = self.cells[self.cell_starts[row] : self.cell_starts[row + 1]].tolist()
        return tuple(self.wordlist.inventory[code] for code in codes)
