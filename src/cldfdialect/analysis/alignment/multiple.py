"""Multiple alignment of each cognate set with an `aligner` plugin."""

from itertools import pairwise

import numpy as np

from cldfdialect.analysis.distances.costs import compute_segment_costs
from cldfdialect.model.alignments import Alignments, Cognates
from cldfdialect.model.arrays import (
    Column,
    Ints,
    compute_offsets,
    compute_run_ids,
    expand_runs,
    factorize_keys,
    sum_by_key,
)
from cldfdialect.model.transcription import GAP
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.parallel.execution import ExecutionConfig
from cldfdialect.registry.aligner import Aligner, CognateSets
from cldfdialect.registry.resolve import format_plugin_spec, make_output_error, wrap_plugin_errors


def align_sets(
    wordlist: Wordlist,
    cognates: Cognates,
    aligner: Aligner,
    segment_distance: object | None,
    run: ExecutionConfig,
) -> Alignments:
    """Align the sets of `cognates`. Rows that differ only in stress, or in the word that
    contains them, are passed to `aligner` as one form.
    """
    codes = wordlist.segments[cognates.positions].astype(np.int32)
    buffer = codes.tobytes()
    sequences = Column.from_rows(
        [buffer[a:b] for a, b in pairwise((cognates.row_starts * 4).tolist())]
    )
    first_rows, row_form = factorize_keys(cognates.row_set * len(sequences) + sequences.codes)
    form_set, lengths = cognates.row_set[first_rows], np.diff(cognates.row_starts)[first_rows]
    sizes = np.bincount(form_set)
    counts = sum_by_key(
        row_form[cognates.use_row], wordlist.responses.weight[cognates.use_response]
    )

    needs_alignment = sizes[form_set] > 1
    sets = CognateSets(
        wordlist.inventory,
        codes[expand_runs(cognates.row_starts, first_rows[needs_alignment])],
        compute_offsets(lengths[needs_alignment]),
        compute_offsets(sizes[sizes > 1]),
        counts[needs_alignment],
        run,
        lambda spec: compute_segment_costs(wordlist, spec or segment_distance, run),
        costs_chosen=segment_distance is not None,
    )
    widths = lengths[compute_offsets(sizes)[:-1]]
    widths[sizes > 1], aligned = run_aligner(aligner, sets)

    form_cells = compute_offsets(widths[form_set])
    filled = np.ones(form_cells[-1], bool)
    filled[np.repeat(needs_alignment, widths[form_set])] = aligned != GAP
    filled = filled[expand_runs(form_cells, row_form)]
    origin = np.full(len(filled), -1)
    origin[filled] = cognates.positions
    provenance = wordlist.provenance.add_step(
        "align", aligner=format_plugin_spec(aligner), cognates=cognates.mode
    )
    return Alignments(wordlist, cognates, compute_offsets(widths), origin, provenance)


def run_aligner(aligner: Aligner, sets: CognateSets) -> tuple[Ints, Ints]:
    """Call `aligner.align(sets)` and validate the result. Return the width of each alignment,
    and the concatenated cells in row-major order.
    """
    sizes = np.diff(sets.set_starts)
    if not len(sizes):
        return sizes, sizes
    with wrap_plugin_errors(aligner):
        matrices = [np.asarray(matrix) for matrix in aligner.align(sets)]
    if [matrix.shape[:-1] for matrix in matrices] != [(size,) for size in sizes.tolist()]:
        raise make_output_error(
            aligner, "a result that is not one matrix per set with one row per form"
        )
    widths = np.array([matrix.shape[1] for matrix in matrices])
    cells = np.concatenate([matrix.ravel() for matrix in matrices])
    rows = compute_run_ids(compute_offsets(np.repeat(widths, sizes)))
    filled = cells != GAP
    if not (
        np.array_equal(cells[filled], sets.segments)
        and np.array_equal(rows[filled], compute_run_ids(sets.form_starts))
    ):
        raise make_output_error(aligner, "rows that are not the forms with gaps inserted")
    if not all(matrix.any(axis=0).all() for matrix in matrices):
        raise make_output_error(aligner, "a column that contains only gaps")
    return widths, cells
