"""Layout-independent atlas cells and their conversion to a `Wordlist`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from cldfdialect.exceptions import DialectError, format_count
from cldfdialect.io.readers.atlas.cells import clear_missing_markers, remove_annotations
from cldfdialect.io.readers.atlas.forms import (
    LocationFormatter,
    Tokens,
    parse_forms,
    parse_supplied_segments,
)
from cldfdialect.io.readers.atlas.variants import split_variants
from cldfdialect.io.readers.read_options import ReadOptions
from cldfdialect.io.readers.tables import MISSING_NUMBER_MARKERS, parse_number
from cldfdialect.model.arrays import Column
from cldfdialect.model.build import build_wordlist
from cldfdialect.model.forms import find_morpheme_positions
from cldfdialect.model.provenance import Provenance, emit_warnings
from cldfdialect.model.sites import Sites
from cldfdialect.model.transcription import Transcription
from cldfdialect.model.wordlist import Concepts, Judgements, Wordlist


@dataclass(frozen=True)
class Entries:
    """The sites and concepts of an atlas, and parallel columns with one row per cell."""

    sites: Sites
    concepts: Concepts
    site: Column[str]
    concept: Column[str]
    cell: Column[str]
    format_location: LocationFormatter
    value: Column[str] | None = None
    """The original value in the source from which each cell was derived."""
    details: Mapping[str, Column[str]] = field(default_factory=dict)
    tokens: Column[Tokens] | None = None
    """The segments that the source supplies."""
    cognate_sets: Column[str] | None = None
    by_morpheme: bool = False
    """Whether `cognate_sets` lists one set for each morpheme."""
    has_variants: bool = True
    """Whether a cell can hold several forms."""
    notes: Sequence[str] = ()


def convert_to_wordlist(entries: Entries, options: ReadOptions, provenance: Provenance) -> Wordlist:
    """Build a wordlist from `entries`, splitting variants and parsing forms."""
    tokens = entries.tokens if options.data in (None, "transcriptions") else None
    if tokens is None and not (options.data or options.xsampa or options.profile):
        _reject_numeric_cells(entries.cell, provenance)
    cells = entries.cell
    cell_notes: list[str] = []
    if tokens is None and entries.has_variants:
        cells, cell_notes = clear_missing_markers(
            cells, entries.concept, options, provenance.dataset
        )
        if options.is_transcribed:
            cells, annotation_notes = remove_annotations(cells, options)
            cell_notes += annotation_notes
        rows, spelling, variant_notes = split_variants(cells, options)
        cell_notes += variant_notes
    else:
        rows, spelling = np.arange(len(cells)), cells
    if tokens is not None and entries.has_variants:
        # Supplied segments are not parsed as a cell, but the whole cell can be a marker.
        markers = {("NA",), ("NaN",), *((marker,) for marker in options.missing or ())}
        tokens = tokens.map(lambda segments: () if segments in markers else segments)
        spelling = spelling.map(lambda form: "" if (form,) in markers else form)
    if tokens is None:
        transcription, notes = parse_forms(
            spelling, options, lambda row: entries.format_location(rows[row])
        )
    else:
        transcription, notes = parse_supplied_segments(tokens, spelling, options)
    judgements = None
    if entries.cognate_sets is not None:
        sets = entries.cognate_sets.take(rows)
        judgements, cognate_notes = _parse_judgements(sets, transcription, entries.by_morpheme)
        notes += cognate_notes
    return build_wordlist(
        entries.sites,
        entries.concepts,
        site=entries.site.take(rows),
        concept=entries.concept.take(rows),
        transcription=transcription,
        spelling=spelling,
        value=(entries.value or entries.cell).take(rows),
        details={name: cells.take(rows) for name, cells in entries.details.items()},
        judgements=judgements,
        kind=options.data or "transcriptions",
        provenance=emit_warnings(provenance, *entries.notes, *cell_notes, *notes),
    )


def _reject_numeric_cells(cells: Column[str], provenance: Provenance) -> None:
    """Raise `DialectError` if all non-missing `cells` are numbers."""

    def iter_present_cells() -> Iterator[str]:
        return (cell for cell in cells.values if cell.lower() not in MISSING_NUMBER_MARKERS)

    if any(iter_present_cells()) and all(
        parse_number(cell.split(" / ")[0]) is not None for cell in iter_present_cells()
    ):
        raise DialectError(
            f"{provenance.dataset}: every cell is a number. Use `data='numbers'` for measurements, "
            "`data='categories'` for codes, or `data='embeddings'` for speaker vectors."
        )


def _parse_judgements(
    sets: Column[str], forms: Column[Transcription], by_morpheme: bool
) -> tuple[Judgements, list[str]]:
    """Return the cognate judgements in `sets`, and warnings. As in LingPy, set 0 means no
    judgement.
    """
    rows, names, parts, mismatch_count = [], [], [], 0
    for row, (cell, form) in enumerate(zip(sets.tolist(), forms.tolist(), strict=True)):
        set_ids = cell.split() if by_morpheme else [cell]
        morphemes = (
            find_morpheme_positions(form.segments) if len(set_ids) > 1 else [()] * len(set_ids)
        )
        if len(morphemes) != len(set_ids):
            mismatch_count += bool(form.segments)
            continue
        for name, positions in zip(set_ids, morphemes, strict=True):
            if name not in ("", "0"):
                rows.append(row)
                names.append(name)
                parts.append(positions)
    note = (
        f"Ignored the COGIDS of {format_count(mismatch_count, 'form')} "
        "with another number of morphemes."
    )
    judgements = Judgements(
        np.array(rows, np.int32), Column.from_rows(names), Column.from_rows(parts)
    )
    return judgements, [note] if mismatch_count else []
