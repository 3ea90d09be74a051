"""The alignments of all concepts as one matrix of sites by columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from cldfdialect._utils.limits import check_memory
from cldfdialect.kernels.sounds import get_sound_types, sound_class
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import (
    Column,
    Ints,
    Mask,
    compute_offsets,
    compute_run_ids,
    expand_runs,
)
from cldfdialect.model.transcription import BOUNDARY_SYMBOL, GAP_SYMBOL

MISSING = -1
END = 2
"""The code of the sentinel column that follows each concept's alignment."""
SPECIAL_SYMBOLS = (GAP_SYMBOL, BOUNDARY_SYMBOL, "")


@dataclass(frozen=True, eq=False)
class ColumnMatrix:
    """The aligned form of each site for each concept. The training concepts come first.

    Attributes
    ----------
    inventory : tuple of str
        `SPECIAL_SYMBOLS`, then the segments of the training data, then all others.
    sounds : ndarray of int
        The `[site, column]` inventory codes, or `MISSING` where the site has no form. Of several
        responses, a cell holds the one that is most frequent over all sites.
    column_starts : ndarray of int
        Column offsets of the concepts. The last column of each concept holds `END`.
    training_concept_count : int
        The number of concepts from which correspondences are counted.
    """

    inventory: tuple[str, ...]
    sounds: Ints
    column_starts: Ints
    training_concept_count: int

    @classmethod
    def from_alignments(cls, training: Alignments, targets: Alignments | None = None) -> Self:
        """Build the matrix for the sites of `training`. Each concept must be one cognate set."""
        parts = [training] if targets is None else [training, targets]
        symbols = (symbol for part in parts for symbol in part.wordlist.inventory)
        inventory = tuple(dict.fromkeys([*SPECIAL_SYMBOLS, *symbols]))
        starts = compute_offsets(np.concatenate([np.diff(p.column_starts) + 1 for p in parts]))
        sites = training.wordlist.sites
        check_memory(
            16 * len(sites) * int(starts[-1]),
            f"Predicting from {len(sites):,} sites and {starts[-1]:,} alignment columns",
            "Select fewer with `concepts` or `exclude`.",
        )
        sounds = np.full((len(sites), starts[-1]), MISSING, np.int32)
        first_concept = 0
        for part in parts:
            uses = _select_most_frequent_uses(part)
            rows = part.cognates.use_row[uses]
            site = np.array([sites.index[name] for name in part.wordlist.sites.ids])
            site, concept = site[part.use_site[uses]], part.cognates.row_set[rows] + first_concept
            widths = np.diff(starts)[concept]
            sounds[np.repeat(site, widths), expand_runs(starts, concept)] = encode_rows(
                part, rows, inventory
            )
            first_concept += len(part.column_starts) - 1
        return cls(inventory, sounds, starts, len(training.column_starts) - 1)

    def format_form(self, codes: Sequence[int]) -> str:
        """Join the segments with the inventory `codes` by spaces."""
        return " ".join([self.inventory[code] for code in codes])

    @cached_property
    def column_concept(self) -> Ints:
        return compute_run_ids(self.column_starts)

    @cached_property
    def attested(self) -> Mask:
        """The `[site, concept]` mask of the cells that have a form."""
        return self.sounds[:, self.column_starts[:-1]] != MISSING

    @cached_property
    def sound_classes(self) -> Ints:
        """The SCA class code of each segment. Each special symbol is a class of its own."""
        classes = [sound_class(segment) for segment in self.inventory[END + 1 :]]
        return np.append(np.arange(END + 1), Column.from_rows(classes).codes + END + 1)

    @cached_property
    def sound_types(self) -> Ints:
        """The `SoundType` of each segment; that of `END` is the gap's."""
        return get_sound_types([symbol or GAP_SYMBOL for symbol in self.inventory])

    @cached_property
    def sound_counts(self) -> Ints:
        """The `[column, sound]` site counts."""
        size = len(self.inventory)
        return np.array(
            [np.bincount(column + 1, minlength=size + 1)[1:] for column in self.sounds.T],
            np.min_scalar_type(len(self.sounds)),
        )


def encode_rows(alignments: Alignments, rows: Ints, inventory: Sequence[str]) -> Ints:
    """Return the concatenated codes in `inventory` of the aligned `rows`, each followed by END."""
    index = {symbol: code for code, symbol in enumerate(inventory)}
    codes = np.array([index[symbol] for symbol in alignments.wordlist.inventory], np.int32)
    cells = codes[alignments.cells[expand_runs(alignments.cell_starts, rows)]]
    return np.insert(cells, np.cumsum(np.diff(alignments.cell_starts)[rows]), END)


def _select_most_frequent_uses(alignments: Alignments) -> Ints:
    """Return, for each cell, the index of the use whose form is most frequent over all sites."""
    responses = alignments.wordlist.responses
    counts = alignments.wordlist.form_counts[responses.form]
    order = np.lexsort((-counts, compute_run_ids(responses.cell_starts)))
    return order[responses.cell_starts[:-1]]
