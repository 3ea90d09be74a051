"""The paper's feed-forward network, trained for a stack of classification problems together.

Every array has the problem as its first axis, so one matrix product serves the whole stack.
Each problem draws from its own generator: its result does not depend on the others.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from cldfdialect.kernels.compiled import compiled
from cldfdialect_acoustic.classifier.comparison import TrainingConfig

HIDDEN_WIDTHS = (128, 64, 32)
DROPOUT_RATE = 0.1  # after the first hidden layer
BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8  # Adam, as Kingma & Ba recommend


class Networks:
    """A stack of networks. `parameters` has one row per network; the layers are views of it."""

    def __init__(self, count: int, widths: Sequence[int]) -> None:
        sizes = [(inputs + 1) * outputs for inputs, outputs in pairwise(widths)]
        self.parameters = np.zeros((count, sum(sizes)), dtype=np.float32)
        parts = np.split(self.parameters, np.cumsum(sizes)[:-1], axis=1)
        layers = [part.reshape(count, -1, n) for part, n in zip(parts, widths[1:], strict=True)]
        self.weights = [layer[:, :-1] for layer in layers]
        self.biases = [layer[:, -1:] for layer in layers]

    def initialise_parameters(self, rngs: Sequence[np.random.Generator]) -> None:
        """Draw the parameters uniformly from ±1 / sqrt(fan-in), as PyTorch does for a linear
        layer.
        """
        for weights, biases in zip(self.weights, self.biases, strict=True):
            bound = weights.shape[1] ** -0.5
            for values in (weights, biases):
                values[:] = [rng.uniform(-bound, bound, values.shape[1:]) for rng in rngs]

    def compute_activations(
        self, inputs: np.ndarray, dropout_mask: np.ndarray | None = None
    ) -> list[np.ndarray]:
        """Return `inputs`, each hidden layer and the logits. `dropout_mask` is already scaled."""
        layers = [inputs]
        for depth, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            layer = layers[-1] @ weights
            layer += biases
            if depth < len(HIDDEN_WIDTHS):
                np.maximum(layer, 0, out=layer)
            if depth == 0 and dropout_mask is not None:
                layer *= dropout_mask
            layers.append(layer)
        return layers

    def backpropagate(
        self,
        inputs: np.ndarray,
        targets: np.ndarray,
        dropout_mask: np.ndarray,
        gradients: "Networks",
    ) -> None:
        """Write the gradients of the mean cross-entropy against one-hot `targets` to
        `gradients`.
        """
        *layers, logits = self.compute_activations(inputs, dropout_mask)
        error = np.exp(logits - logits.max(axis=2, keepdims=True))
        error /= error.sum(axis=2, keepdims=True)
        error -= targets
        error /= inputs.shape[1]
        for depth in reversed(range(len(layers))):
            np.matmul(layers[depth].mT, error, out=gradients.weights[depth])
            error.sum(axis=1, keepdims=True, out=gradients.biases[depth])
            if depth > 0:
                error = error @ self.weights[depth].mT
                error *= layers[depth] > 0
            if depth == 1:
                error *= dropout_mask


def train_networks(
    inputs: np.ndarray,
    labels: np.ndarray,
    train_count: int,
    config: TrainingConfig,
    rngs: Sequence[np.random.Generator],
) -> Networks:
    """Train on the first `train_count` speakers, and keep the epoch most accurate on the others."""
    targets = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    widths = (inputs.shape[2], *HIDDEN_WIDTHS, targets.shape[1])
    networks, gradients, best = (Networks(len(inputs), widths) for _ in range(3))
    networks.initialise_parameters(rngs)
    moments = np.zeros((2, *networks.parameters.shape), dtype=np.float32)
    best_accuracy = np.full(len(inputs), -1.0)
    problems = np.arange(len(inputs))[:, None]
    step_count = 0
    for _ in range(config.epochs):
        order = np.stack([rng.permutation(train_count) for rng in rngs])
        dropout_mask = np.stack([_draw_dropout_mask(train_count, rng) for rng in rngs])
        for start in range(0, train_count, config.batch):
            batch = slice(start, start + config.batch)
            speakers = order[:, batch]
            networks.backpropagate(
                inputs[problems, speakers], targets[speakers], dropout_mask[:, batch], gradients
            )
            step_count += 1
            apply_adam_step(
                networks.parameters, gradients.parameters, moments, step_count, config.learning_rate
            )
        predicted = networks.compute_activations(inputs[:, train_count:])[-1].argmax(axis=2)
        accuracy = (predicted == labels[train_count:]).mean(axis=1)
        has_improved = accuracy >= best_accuracy  # a tie goes to the later epoch
        best_accuracy[has_improved] = accuracy[has_improved]
        best.parameters[has_improved] = networks.parameters[has_improved]
    return best


def _draw_dropout_mask(speaker_count: int, rng: np.random.Generator) -> np.ndarray:
    draws = rng.random((speaker_count, HIDDEN_WIDTHS[0]), dtype=np.float32)
    return (draws >= DROPOUT_RATE) * np.float32(1 / (1 - DROPOUT_RATE))


@compiled(fastmath=True, error_model="numpy")
def apply_adam_step(
    parameters: np.ndarray,
    gradients: np.ndarray,
    moments: np.ndarray,
    step: int,
    learning_rate: float,
) -> None:
    """Apply Adam step number `step` to `parameters` and `moments` in place, in one memory pass."""
    values, flat_gradients = parameters.ravel(), gradients.ravel()
    first_moments, second_moments = moments[0].ravel(), moments[1].ravel()
    step_size = np.float32(learning_rate / (1 - BETA1**step))
    correction = np.float32((1 - BETA2**step) ** -0.5)
    for i in range(len(values)):
        gradient = flat_gradients[i]
        first_moment = first_moments[i] + np.float32(1 - BETA1) * (gradient - first_moments[i])
        second_moment = second_moments[i] + np.float32(1 - BETA2) * (
            gradient * gradient - second_moments[i]
        )
        first_moments[i], second_moments[i] = first_moment, second_moment
        values[i] -= (
            step_size * first_moment / (np.sqrt(second_moment) * correction + np.float32(EPSILON))
        )
