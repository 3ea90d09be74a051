"""An integer-encoded wordlist: segment inventory, distinct forms per concept, and responses."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from cldfdialect.model.arrays import (
    Column,
    Floats,
    Ints,
    Mask,
    compute_offsets,
    compute_run_ids,
    expand_runs,
    sum_by_key,
)
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.sites import Sites

DataKind = Literal["transcriptions", "categories", "numbers"]


@dataclass(frozen=True, eq=False)
class Concepts:
    """The items of the questionnaire, sorted by ID.

    Attributes
    ----------
    ids, names : tuple of str
        The unique IDs and the display names.
    weights : ndarray of float
        The weight of each concept in a site distance.
    columns : mapping of str to tuple of str
        Additional columns of a CLDF ParameterTable, such as `Concepticon_ID`.
    """

    ids: tuple[str, ...]
    names: tuple[str, ...]
    weights: Floats
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, selection: Ints | Mask) -> Self:
        indices = np.arange(len(self))[selection].tolist()
        ids, names, *cells = (
            tuple(labels[index] for index in indices)
            for labels in (self.ids, self.names, *self.columns.values())
        )
        columns = dict(zip(self.columns, cells, strict=True))
        return replace(self, ids=ids, names=names, weights=self.weights[selection], columns=columns)


@dataclass(frozen=True, eq=False)
class Responses:
    """One row per form given at a site, sorted by concept, site and segments.

    Attributes
    ----------
    site, concept, form : ndarray of int
        The index of each response's site, concept and distinct form.
    spelling : Column of str
        The form as written in the source.
    value : Column of str
        The complete source cell, which may contain several forms.
    details : mapping of str to Column of str
        Additional columns of a long table, such as speaker or comment. Only CLDF output uses them.
    """

    site: Ints
    concept: Ints
    form: Ints
    spelling: Column[str]
    value: Column[str]
    details: Mapping[str, Column[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.site)

    @cached_property
    def cell_starts(self) -> Ints:
        """Offsets of the cells: the runs of responses with one concept and one site."""
        changes = (np.diff(self.site, prepend=-1) != 0) | (np.diff(self.concept, prepend=-1) != 0)
        return np.append(np.flatnonzero(changes), len(self))

    @cached_property
    def weight(self) -> Floats:
        """1/n for each of the n responses in a cell, so that every cell has total weight 1."""
        sizes = np.diff(self.cell_starts)
        return np.repeat(1 / sizes, sizes)


@dataclass(frozen=True, eq=False)
class Judgements:
    """The cognate judgements supplied by a dataset, one per row."""

    response: Ints
    cognate_set: Column[str]
    part: Column[tuple[int, ...]]
    """The positions of the judged segments in the form; empty for the whole form."""
    has_alignments: bool = False
    """Whether the dataset also supplies alignments."""

    def take(self, rows: Ints | Mask, new_response: Ints) -> "Judgements":
        """Return the selected `rows`, with response indices mapped through `new_response`."""
        return replace(
            self,
            response=new_response[self.response[rows]],
            cognate_set=self.cognate_set.take(rows),
            part=self.part.take(rows),
        )


@dataclass(frozen=True, eq=False, repr=False)
class Wordlist:
    """An integer-encoded wordlist. For categories and numbers, each form is a single segment.

    Attributes
    ----------
    sites : Sites
        The sites, sorted by ID.
    concepts : Concepts
        The concepts, sorted by ID.
    inventory : tuple of str
        The gap symbol, the boundary symbol, then every segment in sorted order.
    segments, stress : ndarray of int
        The inventory codes and stress levels of all distinct forms, concatenated.
    form_starts : ndarray of int
        Segment offsets: form `f` is `segments[form_starts[f]:form_starts[f + 1]]`.
    concept_starts : ndarray of int
        Form offsets: concept `c` has the forms `concept_starts[c]:concept_starts[c + 1]`, which
        differ in segments or stress.
    responses : Responses
        One row per form given at a site.
    judgements : Judgements or None
        The dataset's cognate judgements, if any.
    kind : {"transcriptions", "categories", "numbers"}
        The kind of data.
    provenance : Provenance
        The dataset, options and warnings.
    """

    sites: Sites
    concepts: Concepts
    inventory: tuple[str, ...]
    segments: Ints
    stress: Ints
    form_starts: Ints
    concept_starts: Ints
    responses: Responses
    judgements: Judgements | None
    kind: DataKind
    provenance: Provenance
    saved: object = field(default=None, kw_only=True)
    """The results that were loaded with the data. Read them with `get_saved_results`."""

    @cached_property
    def response_starts(self) -> Ints:
        """Offsets of each concept's responses."""
        return compute_offsets(np.bincount(self.responses.concept, minlength=len(self.concepts)))

    @cached_property
    def form_counts(self) -> Floats:
        """The total response weight of each distinct form."""
        return sum_by_key(self.responses.form, self.responses.weight, len(self.form_starts) - 1)

    @cached_property
    def frequencies(self) -> Ints:
        """The token frequency of each inventory segment over all responses."""
        use_counts = np.bincount(self.responses.form)[compute_run_ids(self.form_starts)]
        return np.bincount(self.segments, use_counts, len(self.inventory)).astype(np.int64)

    @property
    def has_supplied_alignments(self) -> bool:
        """Whether the source has alignments, in its CognateTable or in a column of that name."""
        has_column = "alignment" in map(str.casefold, self.responses.details)
        return has_column or (self.judgements is not None and self.judgements.has_alignments)

    def get_form(self, form: int) -> tuple[str, ...]:
        """Return the segments of the distinct form with index `form`."""
        codes = self.segments[self.form_starts[form] : self.form_starts[form + 1]]
        return tuple(self.inventory[code] for code in codes.tolist())

    def take_sites(self, mask: Mask) -> Self:
        """Return the wordlist for the sites selected by `mask`, with the same inventory."""
        return self._take(mask, np.ones(len(self.concepts), bool))

    def take_concepts(self, mask: Mask) -> Self:
        """Return the wordlist for the concepts selected by `mask`, with the same inventory."""
        return self._take(np.ones(len(self.sites), bool), mask)

    def _take(self, site_mask: Mask, concept_mask: Mask) -> Self:
        if site_mask.all() and concept_mask.all():
            return self
        responses = self.responses
        response_mask = site_mask[responses.site] & concept_mask[responses.concept]
        form_mask = (
            np.bincount(responses.form[response_mask], minlength=len(self.form_starts) - 1) > 0
        )
        forms = np.flatnonzero(form_mask)
        positions = expand_runs(self.form_starts, forms)
        forms_per_concept = np.diff(compute_offsets(form_mask)[self.concept_starts])
        judgements = self.judgements
        return replace(
            self,
            sites=self.sites.take(site_mask),
            concepts=self.concepts.take(concept_mask),
            segments=self.segments[positions],
            stress=self.stress[positions],
            form_starts=compute_offsets(np.diff(self.form_starts)[forms]),
            concept_starts=compute_offsets(forms_per_concept[concept_mask]),
            responses=Responses(
                _compute_new_indices(site_mask)[responses.site[response_mask]],
                _compute_new_indices(concept_mask)[responses.concept[response_mask]],
                _compute_new_indices(form_mask)[responses.form[response_mask]],
                responses.spelling.take(response_mask),
                responses.value.take(response_mask),
                {name: cells.take(response_mask) for name, cells in responses.details.items()},
            ),
            judgements=judgements
            and judgements.take(
                response_mask[judgements.response], _compute_new_indices(response_mask)
            ),
        )

    def __repr__(self) -> str:
        return (
            f"<Wordlist {self.provenance.title}: {len(self.sites):,} sites, "
            f"{len(self.concepts):,} concepts, {len(self.responses):,} forms>"
        )


def _compute_new_indices(mask: Mask) -> Ints:
    """Return the new index of each element after filtering by `mask`."""
    return np.cumsum(mask, dtype=np.int32) - 1
