"""Cognate judgements, or alignments, as the columns of a CognateTable."""

from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from cldfdialect.io.writers.cldf.tables import Columns, make_cldf_ids
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import Column
from cldfdialect.model.forms import format_segments
from cldfdialect.model.transcription import Transcription
from cldfdialect.model.wordlist import Judgements


def build_judgement_columns(judgements: Judgements) -> Columns:
    """Return the CognateTable columns for a dataset's own cognate judgements."""
    sets = judgements.cognate_set
    set_ids = Column(make_cldf_ids(sets.values, "set"), sets.codes)
    slices = judgements.part.map(_format_slice).tolist()
    rows = sorted(zip((judgements.response + 1).tolist(), slices, set_ids.tolist(), strict=True))
    return {
        "ID": range(1, len(rows) + 1),
        "Form_ID": [form for form, _, _ in rows],
        "Segment_Slice": [part for _, part, _ in rows],
        "Cognateset_ID": [name for _, _, name in rows],
    }


def build_alignment_columns(alignments: Alignments, forms: Column[Transcription]) -> Columns:
    """Return the CognateTable columns: one row per form or, for partial cognates, per part."""
    wordlist, cognates = alignments.wordlist, alignments.cognates
    row_form = np.zeros(len(cognates.row_set), int)
    row_form[cognates.use_row] = forms.codes[cognates.use_response]
    is_partial = np.zeros(len(row_form), bool)
    is_partial[cognates.use_row[np.bincount(cognates.use_response)[cognates.use_response] > 1]] = 1
    stress = np.where(alignments.origin >= 0, wordlist.stress[alignments.origin], 0).tolist()

    row_forms, parts, aligned = Column(forms.values, row_form).tolist(), [], []
    for row, (start, stop) in enumerate(pairwise(alignments.cell_starts.tolist())):
        positions = cognates.positions[cognates.row_starts[row] : cognates.row_starts[row + 1]]
        part = (positions - wordlist.form_starts[row_form[row]]).tolist()
        parts.append(part if is_partial[row] or len(part) < len(row_forms[row].segments) else [])
        aligned.append(
            format_segments(Transcription(alignments.get_row(row), tuple(stress[start:stop])))
        )
    # Zero-pad the IDs, so that lexicographic order equals numeric order.
    digit_count = len(str(len(cognates.set_concept)))
    set_ids = [f"{set_index + 1:0{digit_count}}" for set_index in cognates.row_set.tolist()]
    columns_by_row = {
        "Cognateset_ID": set_ids,
        "Segment_Slice": list(map(_format_slice, parts)),
        "Alignment": aligned,
    }
    return {
        "ID": range(1, len(cognates.use_row) + 1),
        "Form_ID": (cognates.use_response + 1).tolist(),
        **{
            name: Column(cells, cognates.use_row).tolist() for name, cells in columns_by_row.items()
        },
    }


def _format_slice(positions: Sequence[int]) -> str:
    """Format 0-based `positions` as CLDF's 1-based ranges: (0, 1, 2, 4) gives `1:3 5`."""
    runs = groupby(enumerate(positions), lambda pair: pair[1] - pair[0])
    ranges = ([position + 1 for _, position in run] for _, run in runs)
    return " ".join(f"{run[0]}:{run[-1]}" if len(run) > 1 else str(run[0]) for run in ranges)
