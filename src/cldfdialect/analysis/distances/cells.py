"""The distinct cells of each concept, and the derivation of cell distances from form distances."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cldfdialect.kernels.sequences import find_distinct_sequences
from cldfdialect.model.arrays import (
    Column,
    Floats,
    Ints,
    compute_offsets,
    compute_run_ids,
    expand_runs,
)
from cldfdialect.model.wordlist import Wordlist

CognateColumn = Column[tuple[int, ...]]
"""The cognate sets of each response."""


class CellSubset(NamedTuple):
    """A subset of cells with their forms: `cells[n]` has the next `sizes[n]` entries of `forms`."""

    cells: Ints
    forms: Ints
    sizes: Ints

    @property
    def pair_index(self) -> tuple[Ints, ...]:
        return np.ix_(self.cells, self.cells)

    def compute_distances(self, form_distances: Floats, rule: str) -> Floats:
        """Return the distances between these cells under the response `rule`."""
        if len(self.forms) == len(self.cells):
            return form_distances[np.ix_(self.forms, self.forms)]
        from cldfdialect.kernels.cells import compute_cell_distances

        return compute_cell_distances(form_distances, self.forms, compute_offsets(self.sizes), rule)


@dataclass(frozen=True, eq=False)
class ConceptCells:
    cell: Ints
    """The cell index of each site, or -1 for a site without a response."""
    subsets: list[CellSubset] | None = None
    """One subset with all cells, or one per cognate set. None if each cell is a single form."""

    def compute_distances(self, form_distances: Floats, rule: str) -> Floats:
        """Return the cell distances, averaged over the subsets that contain both cells."""
        if self.subsets is None:
            return form_distances
        if len(self.subsets) == 1:
            return self.subsets[0].compute_distances(form_distances, rule)
        shared_counts = self._count_shared_subsets(self.subsets)
        total = np.zeros(shared_counts.shape)
        for subset in self.subsets:
            total[subset.pair_index] += subset.compute_distances(form_distances, rule)
        with np.errstate(invalid="ignore"):
            return (total / shared_counts).astype(np.float32)

    def compute_form_weights(self, weights: Floats, form_distances: Floats, rule: str) -> Floats:
        """Convert the `weights` of cell pairs to form pair weights with the same weighted sum."""
        if self.subsets is None:
            return weights
        from cldfdialect.kernels.cells import add_form_weights

        weights = weights / np.maximum(self._count_shared_subsets(self.subsets), 1)
        form_weights = np.zeros(form_distances.shape)
        for subset in self.subsets:
            starts = compute_offsets(subset.sizes)
            add_form_weights(
                form_weights, weights[subset.pair_index], form_distances, subset.forms, starts, rule
            )
        return form_weights

    def _count_shared_subsets(self, subsets: list[CellSubset]) -> Floats:
        shared_counts = np.zeros((self.cell.max() + 1, self.cell.max() + 1))
        for subset in subsets:
            shared_counts[subset.pair_index] += 1
        return shared_counts


def iter_concept_cells(
    wordlist: Wordlist, cognate_sets: CognateColumn | None
) -> Iterator[ConceptCells]:
    """Yield the distinct cells of each concept, split by `cognate_sets` if given."""
    responses, starts = wordlist.responses, wordlist.responses.cell_starts
    cell = np.full((len(wordlist.concepts), len(wordlist.sites)), -1, np.int32)
    form = responses.form - wordlist.concept_starts[responses.concept]
    if len(starts) > len(responses) and cognate_sets is None:
        cell[responses.concept, responses.site] = form
        yield from map(ConceptCells, cell)
        return

    # Cells are equal if they have the same variants: the same forms, in the same cognate sets.
    variant = form
    if cognate_sets is not None:
        keys = form * len(cognate_sets.values) + cognate_sets.codes
        variant = np.unique(keys, return_inverse=True)[1]
    rows = np.argsort(compute_run_ids(starts) * len(responses) + variant)
    cell_concepts, cell_sites = responses.concept[starts[:-1]], responses.site[starts[:-1]]
    concept_starts = np.searchsorted(cell_concepts, np.arange(len(cell) + 1))
    representatives, indices, offsets = find_distinct_sequences(
        variant[rows], starts, concept_starts
    )
    cell[cell_concepts, cell_sites] = indices - offsets[cell_concepts]
    for concept, site_cells in enumerate(cell):
        cells = representatives[offsets[concept] : offsets[concept + 1]]
        members, sizes = rows[expand_runs(starts, cells)], starts[cells + 1] - starts[cells]
        all_cells = CellSubset(np.arange(len(cells)), form[members], sizes)
        if cognate_sets is None:
            yield ConceptCells(site_cells, [all_cells])
        else:
            yield ConceptCells(
                site_cells, list(_split_by_cognate_set(all_cells, cognate_sets.take(members)))
            )


def _split_by_cognate_set(
    all_cells: CellSubset, cognate_sets: CognateColumn
) -> Iterator[CellSubset]:
    positions_by_set: dict[int, list[int]] = {}
    for position, sets in enumerate(cognate_sets.tolist()):
        for cognate_set in sets:
            positions_by_set.setdefault(cognate_set, []).append(position)
    form_cells = np.repeat(all_cells.cells, all_cells.sizes)
    for positions in positions_by_set.values():
        cells, sizes = np.unique(form_cells[positions], return_counts=True)
        yield CellSubset(cells, all_cells.forms[positions], sizes)
