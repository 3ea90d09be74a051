"""Cognate sets for the three values of the `cognates` option."""

from itertools import chain

import numpy as np

from cldfdialect.exceptions import DialectError, check_choice
from cldfdialect.model.alignments import Cognates
from cldfdialect.model.arrays import Column, Ints, compute_offsets, expand_runs, factorize_keys
from cldfdialect.model.wordlist import Wordlist

Parts = Column[tuple[int, ...]]


def build_cognate_sets(
    wordlist: Wordlist, mode: str | None = None, training: Wordlist | None = None
) -> Cognates:
    """Return the cognate sets for `mode`: "dataset", "concept" or "auto". None selects "dataset"
    if `wordlist` has judgements, and otherwise "auto". If `wordlist` is a subset of the concepts
    of `training`, "auto" fits its model to `training`, so that the subset has the same sets.
    """
    mode = mode or ("auto" if wordlist.judgements is None else "dataset")
    check_choice("cognates", mode, ("dataset", "concept", "auto"))
    if mode == "dataset":
        uses = _read_judgements(wordlist)
    elif mode == "auto":
        from cldfdialect.analysis.cognates.estimation import estimate_cognate_sets

        uses = estimate_cognate_sets(wordlist, training or wordlist)
    else:
        zeros = np.zeros(len(wordlist.responses), np.int32)
        uses = np.arange(len(zeros)), zeros, Column([()], zeros)
    return _encode_cognates(wordlist, mode, *uses)


def _read_judgements(wordlist: Wordlist) -> tuple[Ints, Ints, Parts]:
    """Return the response index, set label and part of each use in the dataset's judgements."""
    judgements, response_count = wordlist.judgements, len(wordlist.responses)
    if judgements is None:
        raise DialectError(
            f"{wordlist.provenance.dataset} has no cognate judgements. "
            "Use `cognates='auto'`, or `cognates='concept'` if all forms of a concept are related."
        )
    # Partial judgements override a whole-form judgement, and each part is in only one set.
    is_partial = judgements.part.lookup(bool, bool)
    has_parts = np.bincount(judgements.response[is_partial], minlength=response_count) > 0
    labels = judgements.cognate_set.sort_values()
    parts = Column([*judgements.part.values, ()], judgements.part.codes).map(tuple)
    rows = np.flatnonzero(is_partial | ~has_parts[judgements.response])
    rows = rows[np.argsort(labels.codes[rows], kind="stable")]
    keys = judgements.response[rows].astype(np.int64) * len(parts.values) + parts.codes[rows]
    rows = rows[np.unique(keys, return_index=True)[1]]

    unjudged = np.flatnonzero(np.bincount(judgements.response, minlength=response_count) == 0)
    whole_form_codes = np.full(len(unjudged), parts.values.index(()))
    response = np.concatenate([judgements.response[rows], unjudged])
    label = np.concatenate([labels.codes[rows], len(labels.values) + unjudged])
    part = Column(parts.values, np.concatenate([parts.codes[rows], whole_form_codes])).sort_values()
    order = np.lexsort((part.codes, response))
    return response[order], label[order], part.take(order)


def _encode_cognates(
    wordlist: Wordlist, mode: str, response: Ints, label: Ints, part: Parts
) -> Cognates:
    """Build `Cognates` from uses sorted by `response`. `label` identifies a set within its
    concept.
    """
    concept, form = wordlist.responses.concept[response], wordlist.responses.form[response]
    label_count = int(label.max(initial=0)) + 1
    set_keys, use_set = np.unique(
        concept.astype(np.int64) * label_count + label, return_inverse=True
    )
    _, part_ids = np.unique(
        form.astype(np.int64) * len(part.values) + part.codes, return_inverse=True
    )
    first, use_row = factorize_keys(use_set * len(response) + part_ids)
    set_order = np.argsort(use_set[first], kind="stable")
    first, use_row = first[set_order], np.argsort(set_order)[use_row]

    row_form, row_part = form[first], part.codes[first]
    part_starts = compute_offsets([len(positions) for positions in part.values])
    part_lengths = np.diff(part_starts)[row_part]
    lengths = np.where(part_lengths > 0, part_lengths, np.diff(wordlist.form_starts)[row_form])
    row_starts = compute_offsets(lengths)
    offsets = np.arange(row_starts[-1]) - np.repeat(row_starts[:-1], lengths)
    part_positions = np.fromiter(chain.from_iterable(part.values), np.int64)
    offsets[np.repeat(part_lengths > 0, lengths)] = part_positions[
        expand_runs(part_starts, row_part)
    ]
    return Cognates(
        mode,
        set_keys // label_count,
        compute_offsets(np.bincount(use_set[first])),
        row_starts,
        offsets + np.repeat(wordlist.form_starts[row_form], lengths),
        response,
        use_row,
    )
