"""Reconstruction of `Alignments` from saved alignment rows."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from cldfdialect.analysis.cognates import build_cognate_sets
from cldfdialect.exceptions import DialectError
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import compute_offsets
from cldfdialect.model.saved import AlignedRows
from cldfdialect.model.transcription import GAP_SYMBOL
from cldfdialect.model.wordlist import Wordlist


def restore_alignments(
    wordlist: Wordlist, rows: AlignedRows, method: Mapping[str, Any]
) -> Alignments:
    """Rebuild alignments from `rows`, whose sets are the judgements of `wordlist`. `method`
    holds the options of the saved `align` step.
    """
    cognates, judgements = build_cognate_sets(wordlist, "dataset"), wordlist.judgements
    assert judgements is not None

    def make_error(message: str) -> DialectError:
        dataset = wordlist.provenance.dataset
        return DialectError(f"{dataset}: {message}. Correct its CognateTable, or set `aligner`.")

    concepts = wordlist.responses.concept[judgements.response].tolist()
    sets = sorted(set(zip(concepts, judgements.cognate_set.tolist(), strict=True)))
    if len(sets) != len(cognates.set_concept):
        raise make_error("some forms have no saved alignment")
    symbols = [wordlist.inventory[code] for code in wordlist.segments[cognates.positions].tolist()]
    widths: dict[int, int] = {}
    filled = []
    spans = pairwise(cognates.row_starts.tolist())
    for set_index, (start, stop) in zip(cognates.row_set.tolist(), spans, strict=True):
        label, segments = sets[set_index][1], tuple(symbols[start:stop])
        cells = rows.get((label, segments))
        if cells is None:
            raise make_error(
                f'no alignment in the set {label} has the segments "{" ".join(segments)}"'
            )
        if widths.setdefault(set_index, len(cells)) != len(cells):
            raise make_error(f"the alignments of the set {label} differ in length")
        filled += [cell != GAP_SYMBOL for cell in cells]
    origin = np.full(len(filled), -1)
    origin[filled] = cognates.positions
    return Alignments(
        wordlist,
        replace(cognates, mode=method.get("cognates", cognates.mode)),
        compute_offsets(list(widths.values())),
        origin,
        wordlist.provenance.add_step("align", **method),
    )
