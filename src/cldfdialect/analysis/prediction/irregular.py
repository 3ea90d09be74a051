"""Ranking of the attested forms by how unexpected they are."""

from functools import partial

import numpy as np

from cldfdialect.analysis.prediction.columns import END, MISSING, ColumnMatrix, encode_rows
from cldfdialect.analysis.prediction.model import Prediction
from cldfdialect.analysis.prediction.predictor import Predictor, Query, find_slots
from cldfdialect.analysis.prediction.site_view import SiteView
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import Floats, Ints, compute_offsets, expand_runs
from cldfdialect.model.transcription import GAP
from cldfdialect.parallel.execution import ExecutionConfig

PSEUDOCOUNT = 0.01
MIN_PROBABILITY = 1e-12


def rank_attested_forms(
    alignments: Alignments, matrix: ColumnMatrix, predictor: Predictor, run: ExecutionConfig
) -> list[Prediction]:
    """Return each response whose concept another site has, with the prediction for its cell, in
    descending order of irregularity: the largest base-2 log ratio, over its columns, of the
    label's probability as a random error to its predicted probability.
    """
    is_shared = matrix.attested.sum(0) > 1
    uses = np.flatnonzero(is_shared[alignments.wordlist.responses.concept])
    uses = uses[np.argsort(alignments.use_site[uses], kind="stable")]
    blocks = np.split(uses, np.flatnonzero(np.diff(alignments.use_site[uses])) + 1)
    score = partial(_score_site, alignments, matrix, predictor, _count_alternations(matrix))
    rows = [row for block in run.map(score, blocks, "Predicting") for row in block]
    return sorted(rows, key=lambda row: -(row.irregularity or 0))


def _count_alternations(matrix: ColumnMatrix) -> Floats:
    """Return, for sounds a and b, the summed share of a over the columns in which b occurs."""
    counts = matrix.sound_counts.astype(np.float32)
    return (counts / counts.sum(1, keepdims=True)).T @ np.minimum(counts, 1)


def _score_site(
    alignments: Alignments,
    matrix: ColumnMatrix,
    predictor: Predictor,
    alternations: Floats,
    uses: Ints,
) -> list[Prediction]:
    """Return the rows for `uses`, which are the responses of one site."""
    wordlist, site = alignments.wordlist, int(alignments.use_site[uses[0]])
    concepts = wordlist.responses.concept[uses]
    distinct, cells = np.unique(concepts, return_inverse=True)
    view = SiteView.from_matrix(matrix, site)
    query = Query.from_view(view, distinct)
    probabilities, decoding = predictor.predict_forms(query)

    sounds = encode_rows(alignments, alignments.cognates.use_row[uses], matrix.inventory)
    labels, rows = view.encode_labels(concepts, sounds), expand_runs(query.starts, cells)
    slots = find_slots(query.candidates[rows], labels)
    likelihoods = probabilities[rows, slots].astype(np.float64)
    other = np.flatnonzero(query.candidates[rows, slots] == MISSING)
    likelihoods[other] *= _compute_label_shares(
        view,
        alternations,
        np.flatnonzero(view.is_active)[expand_runs(view.column_starts, concepts)][other],
        decoding.labels[rows[other]],
        labels[other],
    )
    likelihoods /= _compute_error_probabilities(view)[labels]
    starts = compute_offsets(np.diff(query.starts)[cells])
    irregularities = np.maximum.reduceat(
        -np.log2(np.maximum(likelihoods, MIN_PROBABILITY)), starts[:-1]
    )
    return [
        Prediction(
            wordlist.sites.ids[site],
            wordlist.concepts.ids[distinct[cell]],
            matrix.format_form(decoding.forms[cell]),
            float(decoding.probabilities[cell]),
            " ".join(wordlist.get_form(form)),
            irregularity,
        )
        for cell, form, irregularity in zip(
            cells.tolist(),
            wordlist.responses.form[uses].tolist(),
            irregularities.tolist(),
            strict=True,
        )
    ]


def _compute_error_probabilities(view: SiteView) -> Floats:
    """Return, for each label, the probability that a random error in a column produces it.

    A deletion has one outcome. A wrong or inserted segment is drawn from an equal mixture of the
    segment frequencies and the uniform distribution.
    """
    counts = view.matrix.sound_counts.sum(0, np.float64)
    probabilities = (counts / counts[END + 1 :].sum() + 1 / len(counts)) / 2
    probabilities[GAP] = 1
    return probabilities[_get_first_sounds(view)]


def _get_first_sounds(view: SiteView) -> Ints:
    """Return the first sound of each label; that of a sequence is an insertion."""
    return np.array([(*codes, GAP)[0] for codes in view.get_label_sequences()])


def _compute_label_shares(
    view: SiteView, alternations: Floats, columns: Ints, predicted: Ints, attested: Ints
) -> Floats:
    """Return each `attested` label's share of the probability of all non-candidates.

    The share is proportional to how often the label alternates with the `predicted` one in other
    columns.
    """
    matrix, first_sounds = view.matrix, _get_first_sounds(view)
    expected = np.where(attested < len(matrix.inventory), first_sounds[predicted], GAP)
    observed, counts = first_sounds[attested], matrix.sound_counts[columns]
    indices = np.arange(len(columns))
    own = counts[indices, expected] / counts.sum(1) * (counts[indices, observed] > 0)
    matches = np.maximum(alternations[expected, observed] - own, 0)
    totals = (alternations.sum(1) - alternations.diagonal())[expected]
    return np.minimum((matches + PSEUDOCOUNT) / (totals + PSEUDOCOUNT * len(alternations)), 1)
