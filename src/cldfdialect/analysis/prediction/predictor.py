"""Fitting of the predictor, and the prediction of one site's forms."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from cldfdialect.analysis.prediction.calibration import Calibration
from cldfdialect.analysis.prediction.columns import MISSING, ColumnMatrix
from cldfdialect.analysis.prediction.network import CandidateScorer
from cldfdialect.analysis.prediction.site_view import SiteView
from cldfdialect.exceptions import DialectError
from cldfdialect.model.arrays import Floats, Ints, Mask, compute_offsets, expand_runs
from cldfdialect.model.transcription import BOUNDARY, GAP
from cldfdialect.parallel.execution import ExecutionConfig

MIN_TRAINING_FORM_COUNT, MAX_TRAINING_FORM_COUNT = 20, 8000
MAX_TRAINING_SITE_COUNT = 50
MAX_TRAINING_COLUMN_COUNT = 50_000
GAP_WEIGHT = 0.7
"""Scales the probability of a gap in decoding. A spurious segment lengthens the alignment, so it
adds less to the normalised edit distance than an omitted one.
"""


class Decoding(NamedTuple):
    """The predicted label of each column, and the segment codes and probability of each form."""

    labels: Ints
    forms: list[tuple[int, ...]]
    probabilities: Floats


@dataclass(frozen=True, eq=False)
class Query:
    """The `[column, slot]` candidates of some concepts of one site, with their features."""

    view: SiteView
    concepts: Ints
    candidates: Ints
    features: Floats

    @classmethod
    def from_view(cls, view: SiteView, concepts: Ints) -> Self:
        return cls(view, concepts, *view.compute_candidates(concepts))

    @property
    def starts(self) -> Ints:
        """Offsets of each concept's columns."""
        return compute_offsets(np.diff(self.view.column_starts)[self.concepts])

    @property
    def is_valid(self) -> Mask:
        is_valid = self.candidates != MISSING
        is_valid[:, -1] = True
        return is_valid

    @property
    def attested_labels(self) -> Ints:
        return self.view.labels[expand_runs(self.view.column_starts, self.concepts)]

    def decode(self, probabilities: Floats) -> Decoding:
        """Select each column's most probable candidate, with at least one segment per form."""
        candidates, starts, rows = self.candidates, self.starts, np.arange(len(probabilities))
        scores = np.where(candidates == MISSING, -1, probabilities)
        slots = (scores * np.where(candidates == GAP, GAP_WEIGHT, 1)).argmax(1)
        has_segment = np.logical_or.reduceat(candidates[rows, slots] > BOUNDARY, starts[:-1])
        for form in np.flatnonzero(~has_segment):
            columns = slice(starts[form], starts[form + 1])
            options = np.where(candidates[columns] > BOUNDARY, scores[columns], -1)
            column, slot = divmod(int(options.argmax()), options.shape[1])
            if options[column, slot] >= 0:
                slots[starts[form] + column] = slot
        labels = candidates[rows, slots]
        form_probabilities = np.multiply.reduceat(probabilities[rows, slots], starts[:-1])
        return Decoding(labels, self.join_labels(labels), form_probabilities)

    def join_labels(self, labels: Ints) -> list[tuple[int, ...]]:
        """Return the segment codes of each form, without empty morphemes."""
        sequences, values, forms = self.view.get_label_sequences(), labels.tolist(), []
        for start, stop in pairwise(self.starts.tolist()):
            codes = [code for label in values[start:stop] for code in sequences[label]]
            if BOUNDARY in codes:
                codes = [b for a, b in pairwise([BOUNDARY, *codes]) if not a == b == BOUNDARY]
                codes = codes[:-1] if codes[-1:] == [BOUNDARY] else codes
            forms.append(tuple(codes))
        return forms


@dataclass(frozen=True, eq=False)
class Predictor:
    """The fitted scorer and calibration.

    Attributes
    ----------
    training_form_count : int
        The number of attested forms to which they were fitted.
    accuracy : float
        The share of those forms that are predicted exactly from the other concepts.
    """

    scorer: CandidateScorer
    calibration: Calibration
    training_form_count: int
    accuracy: float

    @classmethod
    def fit(cls, matrix: ColumnMatrix, run: ExecutionConfig) -> Self:
        """Fit to a random sample of the attested forms of the training concepts."""
        blocks = _sample_training_cells(matrix, run.random(0))
        queries = list(run.map(partial(_build_query, matrix), blocks, "Counting correspondences"))
        scorer = CandidateScorer.fit(
            np.concatenate([query.features for query in queries]),
            np.concatenate([query.is_valid for query in queries]),
            np.concatenate([find_slots(q.candidates, q.attested_labels) for q in queries]),
            run.random(1),
        )
        probabilities, outcomes = [], []
        for query in queries:
            decoding = query.decode(scorer.compute_probabilities(query.features, query.is_valid))
            attested = query.join_labels(query.attested_labels)
            probabilities.append(decoding.probabilities)
            outcomes += [a == b for a, b in zip(decoding.forms, attested, strict=True)]
        calibration = Calibration.fit(np.concatenate(probabilities), np.array(outcomes))
        return cls(scorer, calibration, len(outcomes), float(np.mean(outcomes)))

    def predict_forms(self, query: Query) -> tuple[Floats, Decoding]:
        """Return the `[column, slot]` probabilities, and the decoding with calibrated ones."""
        probabilities = self.scorer.compute_probabilities(query.features, query.is_valid)
        decoding = query.decode(probabilities)
        confidences = self.calibration.apply(decoding.probabilities)
        return probabilities, decoding._replace(probabilities=confidences)


def find_slots(candidates: Ints, labels: Ints) -> Ints:
    """Return the slot of each column's label, or the last slot if it is not a candidate."""
    matches = candidates == labels[:, None]
    matches[:, -1] = True
    return matches.argmax(1)


def _build_query(matrix: ColumnMatrix, block: tuple[int, Ints]) -> Query:
    site, concepts = block
    return Query.from_view(SiteView.from_matrix(matrix, site), concepts)


def _sample_training_cells(
    matrix: ColumnMatrix, rng: np.random.Generator
) -> list[tuple[int, Ints]]:
    """Return a sample of sites, each with a sample of the concepts that it shares with another."""
    attested = matrix.attested[:, : matrix.training_concept_count]
    usable = attested & (attested.sum(0) > 1)
    if usable.sum() < MIN_TRAINING_FORM_COUNT:
        raise DialectError(
            f"Prediction requires at least {MIN_TRAINING_FORM_COUNT} forms whose concept is also "
            f"attested at another site, but the dataset has {usable.sum()}."
        )
    sites = rng.permutation(np.flatnonzero(usable.any(1)))[:MAX_TRAINING_SITE_COUNT]
    rows, concepts = np.nonzero(usable[sites])
    order = rng.permutation(len(rows))[:MAX_TRAINING_FORM_COUNT]
    widths = np.diff(matrix.column_starts)[concepts[order]]
    kept = np.sort(order[widths.cumsum() - widths < MAX_TRAINING_COLUMN_COUNT])
    rows, concepts = rows[kept], concepts[kept]
    return [(int(sites[row]), concepts[rows == row]) for row in np.unique(rows)]
