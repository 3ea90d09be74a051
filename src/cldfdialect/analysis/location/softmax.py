"""Conditional logit regression, fitted by Newton's method."""

import numpy as np

from cldfdialect.model.arrays import Floats, Mask

MAX_ITERATION_COUNT = 30
TOLERANCE = 0.5
"""The predicted gain in log-likelihood below which the iteration stops."""
MIN_LOG_PROBABILITY = -30.0


def compute_softmax(scores: Floats) -> Floats:
    """Return the softmax of each row of `scores`, bounded below to avoid subnormal numbers."""
    values = np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), MIN_LOG_PROBABILITY))
    return np.asarray(values / values.sum(axis=-1, keepdims=True))


def fit_conditional_logit(
    features: Floats, targets: Floats, is_candidate: Mask, penalty: float
) -> Floats:
    """Return the feature weights that minimise the cross-entropy with `targets`.

    `features` is indexed by `[row, feature, candidate]`, and is standardised in place. `targets`
    and `is_candidate` are indexed by `[row, candidate]`. `penalty` is that of ridge regression.
    """
    features -= features.mean(axis=2, keepdims=True)
    scales = np.sqrt(np.einsum("ifc,ifc->f", features, features) / targets.size) + np.float32(1e-9)
    features /= scales[:, None]
    observed = (features @ targets[:, :, None]).sum(axis=0, dtype=float)[:, 0]
    offsets = np.where(is_candidate, 0, -np.inf).astype(np.float32)

    def evaluate_loss(weights: Floats) -> tuple[float, Floats]:
        scores = weights.astype(np.float32) @ features + offsets
        probabilities = compute_softmax(scores)
        log_sums = scores.max(axis=1) - np.log(probabilities.max(axis=1))
        loss = log_sums.sum(dtype=float) - observed @ weights + penalty * weights @ weights / 2
        return float(loss), probabilities

    weights = np.zeros(len(scales))
    loss, probabilities = evaluate_loss(weights)
    for _ in range(MAX_ITERATION_COUNT):
        weighted = features * probabilities[:, None]
        means = weighted.sum(axis=2).astype(float)
        moments = (weighted @ features.transpose(0, 2, 1)).sum(axis=0, dtype=float)
        hessian = moments - means.T @ means + penalty * np.eye(len(weights))
        gradient = means.sum(axis=0) - observed + penalty * weights
        step = -np.linalg.solve(hessian, gradient)
        if -gradient @ step < 2 * TOLERANCE:
            break
        while (trial := evaluate_loss(weights + step))[0] > loss + TOLERANCE / 10:
            step /= 2
        weights, (loss, probabilities) = weights + step, trial
    return np.asarray(weights / scales, np.float32)
