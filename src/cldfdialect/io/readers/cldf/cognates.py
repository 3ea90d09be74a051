"""Reader for full and partial cognate judgements in a CLDF dataset."""

import re
from functools import cache

import numpy as np
import pycldf

from cldfdialect.exceptions import format_count
from cldfdialect.io.readers.cldf.table import CldfTable
from cldfdialect.io.readers.segmentation import parse_segments
from cldfdialect.model.arrays import Column
from cldfdialect.model.transcription import BOUNDARY_SYMBOL
from cldfdialect.model.wordlist import Judgements

Tokens = tuple[str, ...]
Ranges = tuple[tuple[int, int], ...]

# A segment slice nearly always ends beyond the morpheme count. If at least this fraction of the
# slices ends within it, the slices index morphemes.
_MIN_MORPHEME_SLICE_FRACTION = 0.9


def read_judgements(
    dataset: pycldf.Dataset, forms: CldfTable, form_tokens: Column[Tokens]
) -> tuple[Judgements | None, list[str]]:
    """Return the cognate judgements for the rows of `forms`, and warnings. `form_tokens` holds
    the Segments column.
    """
    table = CldfTable.read_optional(dataset, "CognateTable")
    if table is not None and len(table):
        reference = table.get_required_column("formReference", "form")
        keys = forms.get_cells(table.get_referenced_column("formReference"))
        row_by_id = {name.strip(): row for row, name in enumerate(keys)}
        for name in reference.values:
            if name not in row_by_id:
                message = f'the form "{name}" is not in {forms.location}.'
                raise table.make_value_error(reference, name, message)
        rows = reference.lookup(row_by_id.__getitem__)
    elif forms.get_column_index("cognatesetReference") is not None:
        table, rows = forms, np.arange(len(forms))
    else:
        return None, []
    cognate_set = table.get_column("cognatesetReference")
    parts = _resolve_slices(
        _parse_slices(table), form_tokens.take(rows), _has_morpheme_slices(table, forms)
    )
    is_out_of_range = parts.lookup(lambda part: part is None, bool)
    is_valid = cognate_set.lookup(bool, bool) & ~is_out_of_range
    judgements = Judgements(
        rows[is_valid],
        cognate_set.take(is_valid),
        parts.take(is_valid).map(lambda indices: indices or ()),
        has_alignments=any(table.get_cells("alignment")),
    )
    notes = table.notes
    if ignored_count := int((is_out_of_range & form_tokens.lookup(bool, bool)[rows]).sum()):
        formatted_count = format_count(ignored_count, "cognate judgement")
        notes.append(f"Ignored {formatted_count} whose Segment_Slice lies outside the form.")
    return judgements, notes


def _parse_slices(table: CldfTable) -> Column[Ranges]:
    # Several Lexibank datasets have the column without declaring its property.
    term = "segmentSlice" if table.get_column_index("segmentSlice") is not None else "Segment_Slice"
    cells = table.get_column(term)
    separator = table.get_separator(term) or " "

    def parse_slice(cell: str) -> Ranges:
        ranges = []
        for item in cell.replace(separator, " ").split():
            if not (match := re.fullmatch(r"(\d+)(?::(\d+))?", item)):
                raise table.make_value_error(
                    cells, cell, f'"{cell}" is not a Segment_Slice such as 2 or 1:3.'
                )
            ranges.append((int(match[1]) - 1, int(match[2] or match[1])))
        return tuple(ranges)

    return cells.map(parse_slice)


def _has_morpheme_slices(table: CldfTable, forms: CldfTable) -> bool | None:
    """Return whether slices index morphemes according to the metadata, or None if unspecified."""
    if BOUNDARY_SYMBOL in (forms.get_separator("segments") or ""):
        return True
    schema = table.get_schema("segmentSlice")
    return False if schema and schema.common_props.get("dc:type") == "segments" else None


@cache
def _is_boundary(token: str) -> bool:
    """Return whether `token` is read as a morpheme or word boundary, such as `+` or `_`."""
    return parse_segments(("a", token, "a")).segments == ("a", BOUNDARY_SYMBOL, "a")


def _resolve_slices(
    slices: Column[Ranges], tokens: Column[Tokens], by_morpheme: bool | None
) -> Column[tuple[int, ...] | None]:
    """Return the segment indices of each slice, or None for a slice that is out of range."""
    if not any(slices.values):
        return Column([()], np.zeros(len(slices), np.int32))
    has_slice = slices.lookup(bool, bool) & tokens.lookup(bool, bool)
    max_stops = slices.lookup(
        lambda ranges: min(max((stop for _, stop in ranges), default=0), 10**6)
    )
    morpheme_counts = tokens.lookup(lambda form: sum(map(_is_boundary, form)) + 1)
    in_range_count = (max_stops <= morpheme_counts)[has_slice].sum()
    if by_morpheme is None:
        by_morpheme = in_range_count >= _MIN_MORPHEME_SLICE_FRACTION * has_slice.sum()

    @cache
    def compute_indices(ranges: Ranges, form: Tokens) -> tuple[int, ...] | None:
        # Start and stop token index of each unit (morpheme or segment).
        if by_morpheme:
            boundaries = [index for index, token in enumerate(form) if _is_boundary(token)]
            starts, stops = (
                [0, *(boundary + 1 for boundary in boundaries)],
                [*boundaries, len(form)],
            )
        else:
            starts, stops = list(range(len(form))), list(range(1, len(form) + 1))
        indices: set[int] = set()
        for start, stop in ranges:
            if not 0 <= start < stop <= len(starts):
                return None
            # Parsing drops some tokens, such as a leading boundary, so indices are recomputed.
            end = len(parse_segments(form[: stops[stop - 1]]).segments)
            length = len(parse_segments(form[starts[start] : stops[stop - 1]]).segments)
            indices.update(range(end - length, end))
        return tuple(sorted(indices)) if indices or not ranges else None

    return Column.from_rows(
        list(map(compute_indices, slices.tolist(), tokens.tolist(), strict=False))
    )
