"""Comparison of the sites' responses, concept by concept."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np

from cldfdialect.analysis.distances.cells import CognateColumn, ConceptCells, iter_concept_cells
from cldfdialect.model.arrays import Column, Floats, Mask
from cldfdialect.model.distances import ItemDistances
from cldfdialect.model.wordlist import Responses, Wordlist
from cldfdialect.registry.measure import Measure, MeasureInput
from cldfdialect.registry.resolve import make_output_error, wrap_plugin_errors


@dataclass(frozen=True, eq=False)
class Comparison:
    """The data and the measure for comparing a set of concepts. Picklable, so that a block can
    be sent to a worker.
    """

    wordlist: Wordlist
    measure: Measure
    costs: Floats | None
    rule: str
    cognate_sets: CognateColumn | None = None
    """If set, only responses that share a cognate set are compared."""
    first_item: int = 0
    cached_items: tuple[ItemDistances, ...] | None = None
    """If set, the distances of each concept, which `iter_items` then does not recompute."""

    @cached_property
    def data(self) -> MeasureInput:
        return MeasureInput(self.wordlist, self.costs)

    def __getstate__(self) -> dict[str, Any]:
        """Pickle only the strings in use; a block references those of the full wordlist."""
        source_responses = self.wordlist.responses
        responses = replace(
            source_responses,
            spelling=source_responses.spelling.sort_values(),
            value=source_responses.value.sort_values(),
        )
        return vars(replace(self, wordlist=replace(self.wordlist, responses=responses)))

    def take(self, sites: Mask | None = None, concepts: Mask | None = None) -> Self:
        """Return the comparison restricted to the masks `sites` and `concepts`."""
        source, sets = self.wordlist, self.cognate_sets
        sites = np.ones(len(source.sites), bool) if sites is None else sites
        concepts = np.ones(len(source.concepts), bool) if concepts is None else concepts
        if sets is not None:
            sets = sets.take(sites[source.responses.site] & concepts[source.responses.concept])
        wordlist = source.take_sites(sites).take_concepts(concepts)
        # A measure may depend on the frequencies of forms, and so on which sites are included.
        items = self.cached_items if sites.all() else None
        items = items and tuple(compress(items, concepts))
        return replace(self, wordlist=wordlist, cognate_sets=sets, cached_items=items)

    def take_block(self, concepts: slice) -> Self:
        """Return the comparison restricted to the slice `concepts`."""
        source, source_responses = self.wordlist, self.wordlist.responses
        concept_starts = source.concept_starts[concepts.start : concepts.stop + 1]
        form_starts = source.form_starts[concept_starts[0] : concept_starts[-1] + 1]
        positions = slice(form_starts[0], form_starts[-1])
        bounds = np.array([concepts.start, concepts.stop], source_responses.concept.dtype)
        rows = slice(*np.searchsorted(source_responses.concept, bounds).tolist())
        wordlist = replace(
            source,
            concepts=source.concepts.take(np.arange(concepts.start, concepts.stop)),
            segments=source.segments[positions],
            stress=source.stress[positions],
            form_starts=form_starts - form_starts[0],
            concept_starts=concept_starts - concept_starts[0],
            responses=Responses(
                source_responses.site[rows],
                source_responses.concept[rows] - concepts.start,
                source_responses.form[rows] - int(concept_starts[0]),
                Column(source_responses.spelling.values, source_responses.spelling.codes[rows]),
                Column(source_responses.value.values, source_responses.value.codes[rows]),
            ),
            judgements=None,
        )
        sets = self.cognate_sets
        sets = None if sets is None else Column(sets.values, sets.codes[rows])
        return replace(
            self,
            wordlist=wordlist,
            cognate_sets=sets,
            first_item=concepts.start,
            cached_items=self.cached_items and self.cached_items[concepts],
        )

    def iter_form_distances(self) -> Iterator[Floats]:
        """Yield, for each concept, the measure's validated matrix over its distinct forms."""
        with wrap_plugin_errors(self.measure):
            matrices = iter(self.measure.compare(self.data))
            for concept, size in enumerate(np.diff(self.wordlist.concept_starts).tolist()):
                matrix = np.ascontiguousarray(next(matrices, ()), np.float32)
                # Check symmetry once per block; checking every matrix would double the work.
                if defect := _find_matrix_defect(matrix, size, check_symmetry=concept == 0):
                    name = self.wordlist.concepts.ids[concept]
                    raise make_output_error(self.measure, f'{defect} for the concept "{name}"')
                yield matrix

    def iter_concepts(self) -> Iterator[tuple[ConceptCells, Floats]]:
        """Yield, for each concept, its cells and the distances between its forms."""
        cells = iter_concept_cells(self.wordlist, self.cognate_sets)
        return zip(cells, self.iter_form_distances(), strict=True)

    def iter_items(self) -> Iterator[ItemDistances]:
        """Yield, for each concept, the distances between its cells."""
        if self.cached_items is not None:
            for item, cached in enumerate(self.cached_items, self.first_item):
                yield replace(cached, item=item)
            return
        for item, (cells, form_distances) in enumerate(self.iter_concepts(), self.first_item):
            yield ItemDistances(
                item, cells.cell, cells.compute_distances(form_distances, self.rule)
            )


def _find_matrix_defect(matrix: Floats, size: int, check_symmetry: bool) -> str | None:
    """Describe the first defect of `matrix`, or return None if it is valid."""
    if matrix.shape != (size, size):
        return f"a matrix of shape {matrix.shape} instead of {(size, size)}"
    if np.fmin.reduce(matrix, None, initial=0) < 0:
        return "a negative distance"
    if check_symmetry and (matrix > 1.00001 * matrix.T).any():
        return "a matrix that is not symmetric"
    return None
