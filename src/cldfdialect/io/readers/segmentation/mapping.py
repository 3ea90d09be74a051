"""Replacement of the segments of a wordlist."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from cldfdialect.model.arrays import Column, compute_run_ids
from cldfdialect.model.build import build_wordlist
from cldfdialect.model.forms import STRESS_MARKS
from cldfdialect.model.packed import PackedForms
from cldfdialect.model.transcription import BOUNDARY_SYMBOL
from cldfdialect.model.wordlist import Wordlist


def map_segments(wordlist: Wordlist, convert: Callable[[str], str]) -> Wordlist:
    """Return `wordlist` with `convert` applied to every segment.

    Segment indices are unchanged, so stress and partial cognate judgements remain valid.
    """
    inventory = list(map(convert, wordlist.inventory))
    is_changed = np.array(inventory, object) != np.array(wordlist.inventory, object)
    if not is_changed.any():
        return wordlist
    forms = PackedForms(
        Column.from_rows(inventory).take(wordlist.segments), wordlist.stress, wordlist.form_starts
    )
    responses = wordlist.responses
    changed_forms = np.unique(compute_run_ids(forms.starts)[is_changed[wordlist.segments]])
    # Tables and typed tokens use the spelling, so it must agree with the segments.
    spellings = [*responses.spelling.values, *_format_forms(forms.take(changed_forms))]
    code_by_form = np.full(len(forms), -1)
    code_by_form[changed_forms] = len(responses.spelling.values) + np.arange(len(changed_forms))
    codes = code_by_form[responses.form]
    return build_wordlist(
        wordlist.sites,
        wordlist.concepts,
        site=Column(wordlist.sites.ids, responses.site),
        concept=Column(wordlist.concepts.ids, responses.concept),
        transcription=Column(forms, responses.form),
        spelling=Column.from_rows(spellings).take(
            np.where(codes < 0, responses.spelling.codes, codes)
        ),
        value=responses.value,
        details=responses.details,
        judgements=wordlist.judgements,
        provenance=wordlist.provenance,
    )


def _format_forms(forms: PackedForms) -> list[str]:
    """Return each of `forms` as unsegmented text, with a stress mark before a stressed segment."""
    symbols = [
        STRESS_MARKS.get(level, "") + (" " if symbol == BOUNDARY_SYMBOL else symbol)
        for symbol, level in zip(forms.segments.tolist(), forms.stress.tolist(), strict=True)
    ]
    return ["".join(symbols[start:stop]) for start, stop in pairwise(forms.starts.tolist())]
