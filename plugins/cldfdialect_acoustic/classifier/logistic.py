"""L2 logistic regression on standardised features, fitted to all folds at once.

A run fits thousands of small models, so scikit-learn's overhead per fit would dominate it: with
`LogisticRegression`, `dialect.distances` on the VCTK embeddings takes 12 times the CPU time.
"""

import numpy as np

MAX_ITERATION_COUNT = 50
TOLERANCE = 1e-2  # on the step; convergence is quadratic, so the final error is far smaller


def compute_fold_logits(
    features: np.ndarray, labels: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Fit one model per row of `weights`, and return each speaker's log odds of label 1.

    Speakers of weight 0 affect neither that model nor its standardisation. The loss is the
    weighted sum of the log losses plus half the squared coefficients. The intercept is not
    penalised.
    """
    # The training speakers of each fold, padded to equal length with speakers of weight 0.
    train_count = max(1, np.count_nonzero(weights, axis=1).max())
    train_indices = np.argsort(weights == 0, axis=1, kind="stable")[:, :train_count]
    dual = (
        features.shape[1] > train_count
    )  # the dual problem, with one unknown per speaker, is smaller
    design = np.ones((*weights.shape, min(train_count, features.shape[1]) + 1))
    for fold, row in enumerate(weights):
        scaled = _standardise_features(features, row > 0)
        design[fold, :, :-1] = (scaled @ scaled.T)[:, train_indices[fold]] if dual else scaled
    rows = np.arange(len(weights))[:, None], train_indices
    coefficients = _fit_coefficients(
        design[rows], labels[train_indices, None], weights[rows][..., None], dual
    )
    return np.asarray(design @ coefficients)[..., 0]


def _fit_coefficients(
    design: np.ndarray, labels: np.ndarray, weights: np.ndarray, dual: bool
) -> np.ndarray:
    """Return the coefficients of each fold of `design`, fitted by Newton's method."""

    def map_to_coefficients(speaker_values: np.ndarray) -> np.ndarray:
        if dual:
            return np.concatenate(
                [speaker_values, speaker_values.sum(axis=1, keepdims=True)], axis=1
            )
        return np.asarray(design.mT @ speaker_values)

    fold_count, _, coefficient_count = design.shape
    penalty = np.ones((coefficient_count, 1))
    penalty[-1] = 1e-9  # keeps the Hessian of an empty fold invertible; its logits are 0
    coefficients = np.zeros((fold_count, coefficient_count, 1))
    logits = np.zeros(weights.shape)
    for _ in range(MAX_ITERATION_COUNT):
        probabilities = 0.5 + 0.5 * np.tanh(logits / 2)
        gradient = map_to_coefficients(weights * (labels - probabilities)) - penalty * coefficients
        hessian = map_to_coefficients(weights * probabilities * (1 - probabilities) * design)
        hessian.reshape(fold_count, -1)[:, :: coefficient_count + 1] += penalty[:, 0]
        step = np.linalg.solve(hessian, gradient)
        coefficients += step
        logit_step = design @ step
        logits += logit_step
        if np.abs(logit_step[weights > 0]).max(initial=0) < TOLERANCE:
            break
    return coefficients


def _standardise_features(features: np.ndarray, train_mask: np.ndarray) -> np.ndarray:
    # Subtracting one training row makes a constant feature exactly 0, despite rounding.
    scaled = features - features[np.argmax(train_mask)]
    row_weights = (train_mask / max(train_mask.sum(), 1)).astype(features.dtype)
    scaled -= row_weights @ scaled
    std = np.sqrt(row_weights @ np.square(scaled))
    scaled *= np.divide(1, std, out=np.zeros_like(std), where=std > 0)
    return np.asarray(scaled)
