"""Fitting of the aligner's weights to gold alignments.

Candidates are perturbations of each gold alignment, and the aligner's output under weights with
added noise. The weights minimise a softmax loss in which the gold alignment must outscore all its
candidates by a margin. The hyperparameters are selected by cross-validation on the training data.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from cldfdialect import GAP, CognateSets, Floats, Ints
from cldfdialect_sca.progressive.candidates import CandidatePool
from cldfdialect_sca.progressive.columns import compute_form_orders, find_best_columns
from cldfdialect_sca.progressive.features import FeatureExtractor
from cldfdialect_sca.progressive.labels import LabelledSets
from cldfdialect_sca.progressive.weights import (
    DISTINCT_LABEL_TERMS,
    SAME_LABEL_TERMS,
    compute_sound_scores,
)

PERTURBATION_COUNT, ROUND_COUNT = 30, 4
NOISE_LEVELS = (0, 0.4, 0.8, 1.2, 1.6)
MARGIN = 5
MAX_ITERATION_COUNT = 50
DISTINCT_SCALE, SAME_SCALE, ALIKE_SCALE, SINGLE_SCALE, PAIR_SCALE = 4, 1, 1.25, 0.5, 1.25


class Hyperparameters(NamedTuple):
    ridge: float
    error_power: float
    """Score differences are divided by this power of the error, so that small errors count too."""


GRID = [Hyperparameters(*values) for values in product((0.5, 1.5, 4.5), (0.8, 0.6))]
"""The first entry is used to generate candidates, and if there is only one group."""


def fit_weights(sets: CognateSets, alignments: Sequence[Ints], groups: Ints) -> dict[str, float]:
    """Return the non-zero weight of each term, fitted to the gold `alignments` of `sets`. The
    hyperparameters are selected by leave-one-group-out cross-validation over the sets' `groups`.
    """
    labelled = LabelledSets.from_cognate_sets(sets)
    gold = np.concatenate([np.nonzero(matrix != GAP)[1] for matrix in alignments])
    pool = CandidatePool(FeatureExtractor(labelled), gold[labelled.originals])
    terms, rng = pool.extractor.terms, sets.run.random()
    scales = np.array([_get_prior_scale(term) for term in terms])

    def to_weights(values: Floats) -> dict[str, float]:
        return dict(zip(terms, (values * scales).tolist(), strict=True))

    def fit_values(parameters: Hyperparameters) -> Floats:
        design = _build_design(pool, scales, parameters)
        return _minimise_loss(design, np.array(pool.set_indices), parameters)

    for _ in range(PERTURBATION_COUNT):
        pool.add_perturbations(rng)
    for _ in range(ROUND_COUNT):
        values = fit_values(GRID[0])
        for noise in NOISE_LEVELS:
            weights = to_weights(rng.normal(values, noise))
            orders = compute_form_orders(labelled, rng.permutation(len(labelled.masses)))
            scores = compute_sound_scores(labelled.sounds, weights)
            pool.add_alignments(find_best_columns(labelled, scores, weights, sets.run, orders))
    best = min(GRID, key=lambda entry: _count_validation_errors(pool, scales, groups, entry))
    return {term: round(w, 2) for term, w in to_weights(fit_values(best)).items() if round(w, 2)}


def _get_prior_scale(term: str) -> float:
    """Return the prior scale of the weight of `term`, which determines its regularisation."""
    if term in DISTINCT_LABEL_TERMS:
        return DISTINCT_SCALE
    if term in SAME_LABEL_TERMS:
        return SAME_SCALE
    if term.endswith("alike"):
        return ALIKE_SCALE
    return PAIR_SCALE if term.count(" ") == 2 else SINGLE_SCALE


def _build_design(
    pool: CandidatePool, scales: Floats, parameters: Hyperparameters
) -> sparse.csr_array:
    """Return the scaled feature differences, with a row for each candidate."""
    row_scales = sparse.diags_array(np.power(pool.errors, -parameters.error_power))
    return (row_scales @ sparse.vstack(pool.differences) @ sparse.diags_array(scales)).tocsr()


def _count_validation_errors(
    pool: CandidatePool, scales: Floats, groups: Ints, parameters: Hyperparameters
) -> int:
    """Count the sets in which a candidate outscores the gold alignment, under weights fitted to
    the other `groups`.
    """
    design, set_indices = _build_design(pool, scales, parameters), np.array(pool.set_indices)
    is_error = np.zeros(len(groups), bool)
    for group in np.unique(groups):
        is_held_out = groups[set_indices] == group
        values = _minimise_loss(design[~is_held_out], set_indices[~is_held_out], parameters)
        is_error[set_indices[is_held_out & (design @ values > 0)]] = True
    return int(is_error.sum())


def _minimise_loss(
    design: sparse.csr_array, set_indices: Ints, parameters: Hyperparameters
) -> Floats:
    """Return the coefficients that minimise the regularised softmax loss."""
    transposed, ridge = design.T, parameters.ridge

    def compute_loss(values: Floats) -> tuple[float, Floats]:
        odds = np.exp(np.minimum(MARGIN + design @ values, 200))
        totals = 1 + np.bincount(set_indices, odds)
        gradient = transposed @ (odds / totals[set_indices]) + ridge * values
        return np.log(totals).sum() + ridge * values @ values / 2, gradient

    initial, options = np.zeros(design.shape[1]), {"maxiter": MAX_ITERATION_COUNT}
    return minimize(compute_loss, initial, method="L-BFGS-B", jac=True, options=options).x
