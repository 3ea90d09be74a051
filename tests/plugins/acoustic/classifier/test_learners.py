"""The learners' numerical results, compared with scikit-learn, PyTorch and SciPy."""

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.preprocessing import StandardScaler

from cldfdialect_acoustic.classifier import network
from cldfdialect_acoustic.classifier.comparison import Score
from cldfdialect_acoustic.classifier.components import compute_principal_components
from cldfdialect_acoustic.classifier.logistic import compute_fold_logits
from cldfdialect_acoustic.classifier.probes import compute_adjusted_r2


@pytest.mark.parametrize("dimensions", [1, 5, 200])
def test_logistic_regression_equals_scikit_learn_fitted_on_training_set(dimensions):
    rng = np.random.default_rng(dimensions)
    labels = np.arange(40) % 2
    features = rng.normal(100, 3, (40, dimensions)) + 2 * labels[:, None]
    weights = rng.uniform(0.5, 2, (3, 40)) * (rng.random((3, 40)) < 0.8)
    for logits, row in zip(compute_fold_logits(features, labels, weights), weights, strict=True):
        train_mask = row > 0
        scaled = StandardScaler().fit(features[train_mask]).transform(features)
        oracle = LogisticRegression(tol=1e-10, max_iter=1000)
        oracle.fit(scaled[train_mask], labels[train_mask], sample_weight=row[train_mask])
        assert logits == pytest.approx(oracle.decision_function(scaled), abs=1e-3)


def test_constant_features_give_zero_logits():
    logits = compute_fold_logits(
        np.full((14, 3), 0.1, np.float32), np.arange(14) % 2, np.ones((1, 14))
    )
    assert logits == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("dimensions", [12, 90])
def test_components_equal_scikit_learn_fitted_on_training_set(dimensions):
    vectors = np.random.default_rng(0).normal(5, 1, (50, dimensions))
    oracle = PCA(8, svd_solver="full").fit(vectors[:30]).transform(vectors)
    components = compute_principal_components(vectors, 30, 8)
    assert components * np.sign(components[0] * oracle[0]) == pytest.approx(oracle)


def test_components_beyond_the_rank_are_zero():
    vectors = np.random.default_rng(0).normal(size=(9, 40)).astype(np.float32)
    assert np.abs(compute_principal_components(vectors, 6, 256)).any(axis=0).sum() == 5


@pytest.mark.slow
def test_training_steps_equal_pytorch():
    torch = pytest.importorskip("torch")
    rng = np.random.default_rng(0)
    widths = (20, *network.HIDDEN_WIDTHS, 3)
    networks, gradients = network.Networks(1, widths), network.Networks(1, widths)
    networks.initialise_parameters([rng])
    weights = [torch.tensor(w[0], requires_grad=True) for w in networks.weights]
    biases = [torch.tensor(b[0], requires_grad=True) for b in networks.biases]
    optimiser = torch.optim.Adam(weights + biases, lr=1e-3)
    moments = np.zeros((2, *networks.parameters.shape), np.float32)
    for step in range(1, 11):
        inputs, labels = rng.standard_normal((1, 16, 20), np.float32), rng.integers(3, size=16)
        dropout_mask = ((rng.random((1, 16, 128)) > 0.1) / 0.9).astype(np.float32)
        networks.backpropagate(inputs, np.eye(3, dtype=np.float32)[labels], dropout_mask, gradients)
        network.apply_adam_step(networks.parameters, gradients.parameters, moments, step, 1e-3)

        layer = (torch.tensor(inputs[0]) @ weights[0] + biases[0]).relu() * torch.tensor(
            dropout_mask[0]
        )
        for depth in (1, 2):
            layer = (layer @ weights[depth] + biases[depth]).relu()
        optimiser.zero_grad()
        logits = layer @ weights[3] + biases[3]
        torch.nn.functional.cross_entropy(logits, torch.tensor(labels)).backward()
        optimiser.step()
        assert gradients.weights[0][0] == pytest.approx(weights[0].grad.numpy(), abs=1e-6)
    for actual, expected in zip(networks.weights + networks.biases, weights + biases, strict=True):
        assert actual[0] == pytest.approx(expected.detach().numpy(), abs=2e-5)


def fit_networks(inputs, labels, epochs, seeds):
    config = network.TrainingConfig(
        components=10, epochs=epochs, learning_rate=1e-3, batch=32, tested=1
    )
    return network.train_networks(
        inputs, labels, 60, config, [np.random.default_rng(s) for s in seeds]
    )


def test_stacking_does_not_change_a_network():
    inputs = np.random.default_rng(0).standard_normal((3, 80, 10), np.float32)
    labels = np.arange(80) % 2
    stack, single = (
        fit_networks(inputs, labels, 5, [1, 2, 3]),
        fit_networks(inputs[1:2], labels, 5, [2]),
    )
    assert np.array_equal(stack.parameters[1], single.parameters[0])


def test_best_epoch_is_kept_when_validation_accuracy_drops():
    labels = np.arange(80) % 2
    inputs = np.random.default_rng(0).standard_normal((1, 80, 10), np.float32)
    inputs[0, :, 0] += 3 * np.where(np.arange(80) < 60, labels, 1 - labels)

    def compute_validation_accuracy(epochs):
        logits = fit_networks(inputs, labels, epochs, [1]).compute_activations(inputs[:, 60:])[-1]
        return (logits.argmax(axis=2) == labels[60:]).mean()

    assert compute_validation_accuracy(40) >= compute_validation_accuracy(1) >= 0.2


@pytest.mark.parametrize("correct", [0, 33, 50, 66])
def test_interval_equals_wilson_interval(correct):
    oracle = binomtest(correct, 66).proportion_ci(method="wilson")
    assert Score(correct / 66, 66, 66).interval == pytest.approx(oracle, abs=1e-6)


def test_adjusted_r2_equals_least_squares_over_the_speakers_who_have_the_measure():
    rng = np.random.default_rng(0)
    layer = rng.normal(size=(60, 6))
    measures = layer[:, :4] + rng.normal(size=(60, 4))
    measures[:10, 1], measures[:, 2], measures[:, 3] = np.nan, np.nan, 7
    dead_units = np.zeros((60, 3))
    r2_values = compute_adjusted_r2(np.hstack([layer, dead_units]), measures)
    for column, first in [(0, 0), (1, 10)]:
        x, y = layer[first:], measures[first:, column]
        unexplained = 1 - LinearRegression().fit(x, y).score(x, y)
        assert r2_values[column] == pytest.approx(1 - unexplained * (len(y) - 1) / (len(y) - 7))
    assert np.isnan(r2_values[2:]).all()


def test_many_dimensions_do_not_explain_noise():
    rng = np.random.default_rng(0)
    r2_values = compute_adjusted_r2(rng.normal(size=(40, 500)), rng.normal(size=(40, 200)))
    assert abs(r2_values.mean()) < 0.06
