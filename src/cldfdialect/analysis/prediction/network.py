"""A conditional logit model with one hidden layer, which scores the candidates of a column."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cldfdialect.model.arrays import Floats, Ints, Mask

HIDDEN_UNIT_COUNT = 48
STEP_COUNT, MAX_EPOCH_COUNT, BATCH_SIZE = 1000, 20, 192
LEARNING_RATE, WEIGHT_DECAY = 0.01, 0.1


@dataclass(frozen=True, eq=False)
class CandidateScorer:
    """The standardisation of the features, and the weights of the network."""

    mean: Floats
    scale: Floats
    hidden_weights: Floats
    hidden_bias: Floats
    output_weights: Floats

    @classmethod
    def fit(cls, features: Floats, is_valid: Mask, slots: Ints, rng: np.random.Generator) -> Self:
        """Minimise the cross-entropy of the correct `slots` with AdamW. `features` is
        `[column, slot, feature]`, and `is_valid` masks the slots in use.
        """
        values = features[is_valid]
        feature_count = values.shape[1]
        parameters = [
            rng.normal(0, feature_count**-0.5, (feature_count, HIDDEN_UNIT_COUNT)),
            np.zeros(HIDDEN_UNIT_COUNT),
            rng.normal(0, 0.1, HIDDEN_UNIT_COUNT),
        ]
        parameters = [parameter.astype(np.float32) for parameter in parameters]
        scorer = cls(values.mean(0), 1 / (values.std(0) + 0.05), *parameters)
        moments = [(np.zeros_like(p), np.zeros_like(p)) for p in parameters]
        step_count = min(STEP_COUNT, 50 + MAX_EPOCH_COUNT * len(slots) // BATCH_SIZE)
        for step in range(1, step_count + 1):
            batch = rng.integers(len(slots), size=BATCH_SIZE)
            gradients = scorer.compute_gradients(features[batch], is_valid[batch], slots[batch])
            rate = LEARNING_RATE * (1 - (step - 1) / step_count)
            for parameter, gradient, (first, second) in zip(
                parameters, gradients, moments, strict=True
            ):
                first += 0.1 * (gradient - first)
                second += 0.01 * (gradient**2 - second)
                update = first / (1 - 0.9**step) / (np.sqrt(second / (1 - 0.99**step)) + 1e-8)
                parameter -= rate * (update + WEIGHT_DECAY * parameter)
        return scorer

    def compute_probabilities(self, features: Floats, is_valid: Mask) -> Floats:
        """Return the `[column, slot]` probabilities, which are zero outside `is_valid`."""
        return self._run_forward_pass(features, is_valid)[2]

    def compute_gradients(self, features: Floats, is_valid: Mask, slots: Ints) -> list[Floats]:
        """Return the gradients of the mean cross-entropy of `slots` for the three weight arrays."""
        inputs, hidden, residuals = self._run_forward_pass(features, is_valid)
        residuals[np.arange(len(slots)), slots] -= 1
        residuals = residuals[is_valid] / len(slots)
        deltas = (hidden > 0) * residuals[:, None] * self.output_weights
        return [inputs.T @ deltas, deltas.sum(0), residuals @ hidden]

    def _run_forward_pass(self, features: Floats, is_valid: Mask) -> tuple[Floats, Floats, Floats]:
        inputs = (features[is_valid] - self.mean) * self.scale
        hidden = np.maximum(inputs @ self.hidden_weights + self.hidden_bias, 0)
        scores = np.full(is_valid.shape, -np.inf, hidden.dtype)
        scores[is_valid] = hidden @ self.output_weights
        odds = np.exp(scores - scores.max(1, keepdims=True))
        return inputs, hidden, odds / odds.sum(1, keepdims=True)
