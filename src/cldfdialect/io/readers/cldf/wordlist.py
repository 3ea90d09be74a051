"""Reader for CLDF Wordlists."""

from dataclasses import replace

import numpy as np
import pycldf

from cldfdialect.exceptions import DialectError, format_count
from cldfdialect.io.readers.atlas.forms import parse_supplied_segments
from cldfdialect.io.readers.cldf.cognates import read_judgements
from cldfdialect.io.readers.cldf.metadata import add_dataset_provenance
from cldfdialect.io.readers.cldf.references import read_concepts, read_sites
from cldfdialect.io.readers.cldf.table import CldfTable
from cldfdialect.io.readers.read_options import ReadOptions
from cldfdialect.model.arrays import Column, Ints, compute_offsets, expand_runs
from cldfdialect.model.build import build_wordlist
from cldfdialect.model.provenance import Provenance, emit_warnings
from cldfdialect.model.transcription import BOUNDARY_SYMBOL
from cldfdialect.model.wordlist import Wordlist


def read_wordlist(
    dataset: pycldf.Dataset,
    provenance: Provenance,
    reading: ReadOptions,
) -> Wordlist:
    """Read a CLDF Wordlist. Forms are segmented according to the read options if few have
    Segments.
    """
    forms = CldfTable(dataset, "FormTable")
    if not len(forms):
        raise DialectError(f"{forms.location} has no forms.")
    sites, site = read_sites(dataset, forms)
    concepts, row_concepts = read_concepts(dataset, forms)
    separator = forms.get_separator("segments") or " "
    form_tokens = forms.get_list_column("segments").map(
        lambda items: _split_tokens(items, separator)
    )
    spelling = forms.get_column("form")
    transcription, notes = parse_supplied_segments(form_tokens, spelling, reading)
    judgements, cognate_notes = read_judgements(dataset, forms, form_tokens)

    starts = compute_offsets(row_concepts.lookup(len))
    if unassigned_count := int(np.count_nonzero(np.diff(starts) == 0)):
        notes = [*notes, f"Left out {format_count(unassigned_count, 'form')} with no concept."]
    rows, concept = _expand_rows_by_concept(row_concepts)
    if judgements is not None:
        copy_counts = np.diff(starts)[judgements.response]
        source_indices = np.repeat(np.arange(len(copy_counts)), copy_counts)
        judgements = replace(
            judgements.take(source_indices, np.arange(len(forms))),
            response=expand_runs(starts, judgements.response),
        )
    return build_wordlist(
        sites,
        concepts,
        site=site.take(rows),
        concept=concept,
        transcription=transcription.take(rows),
        spelling=spelling.take(rows),
        value=None
        if forms.get_column_index("value") is None
        else forms.get_column("value").take(rows),
        details={name: cells.take(rows) for name, cells in forms.get_source_columns().items()},
        judgements=judgements,
        provenance=emit_warnings(
            add_dataset_provenance(dataset, provenance), *forms.notes, *notes, *cognate_notes
        ),
    )


def _split_tokens(items: tuple[str, ...], separator: str) -> tuple[str, ...]:
    # Some datasets declare " + " as the separator, which makes the items morphemes.
    delimiter = f" {BOUNDARY_SYMBOL} " if BOUNDARY_SYMBOL in separator else " "
    return tuple(delimiter.join(items).split())


def _expand_rows_by_concept(row_concepts: Column[tuple[str, ...]]) -> tuple[Ints, Column[str]]:
    """Return each row index repeated once per concept of the row, and those concepts."""
    flat = Column.from_rows([concept for concepts in row_concepts.values for concept in concepts])
    starts = compute_offsets([len(concepts) for concepts in row_concepts.values])
    rows = np.repeat(np.arange(len(row_concepts)), np.diff(starts)[row_concepts.codes])
    return rows, flat.take(expand_runs(starts, row_concepts.codes))
