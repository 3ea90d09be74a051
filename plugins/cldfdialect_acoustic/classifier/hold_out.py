"""The paper's procedure: split the speakers, fit PCA, train the network, test the best epoch."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from cldfdialect_acoustic.classifier.balance import make_splits
from cldfdialect_acoustic.classifier.comparison import (
    PooledRegions,
    Region,
    Score,
    TrainingConfig,
    score_margins,
)
from cldfdialect_acoustic.classifier.components import compute_principal_components
from cldfdialect_acoustic.classifier.network import train_networks
from cldfdialect_acoustic.classifier.probes import compute_adjusted_r2


@dataclass(frozen=True)
class NetworkResult:
    """The test results of one network: a score per region pair, and the confusion matrix."""

    scores: list[Score]
    confusion: np.ndarray


def evaluate_networks(
    problems: Sequence[Sequence[Region]], seed: int, shuffle: bool, config: TrainingConfig
) -> list[NetworkResult]:
    """Train and test a network for each of `problems`.

    All regions must have matched speakers, so that the problems can be stacked.
    """
    pools = [PooledRegions.from_regions(regions, seed, shuffle) for regions in problems]
    region_count, speaker_count = len(problems[0]), len(problems[0][0].strata)
    labels = pools[0].labels
    true_labels, logits = [], []
    for split in make_splits(speaker_count, config.tested):
        subsets = (split.train, split.validation, split.test)
        rows = (np.concatenate(subsets)[:, None] + speaker_count * np.arange(region_count)).ravel()
        train_count = region_count * len(split.train)
        test_start = region_count * (speaker_count - len(split.test))
        inputs = np.stack(
            [_prepare_inputs(pool.vectors[rows], train_count, config) for pool in pools]
        )
        networks = train_networks(
            inputs[:, :test_start],
            labels[rows[:test_start]],
            train_count,
            config,
            [p.rng for p in pools],
        )
        *_, hidden, outputs = networks.compute_activations(inputs)
        true_labels.append(labels[rows[test_start:]])
        logits.append(outputs[:, test_start:])

    results = []
    test_labels = np.concatenate(true_labels)
    train_rows = rows[:train_count]  # probes use the last split
    for index, (pool, output) in enumerate(zip(pools, np.concatenate(logits, axis=1), strict=True)):
        scores = []
        for a, b in combinations(range(region_count), 2):
            margins = (output[:, b] - output[:, a]) * np.where(test_labels == b, 1, -1)
            correct = score_margins(margins[np.isin(test_labels, (a, b))])
            probes = None
            if pool.measures.size:
                pair_rows = np.flatnonzero(np.isin(labels[train_rows], (a, b)))
                layers = (inputs[index, pair_rows], hidden[index, pair_rows])
                probes = np.stack(
                    [compute_adjusted_r2(x, pool.measures[train_rows[pair_rows]]) for x in layers]
                )
            scores.append(Score(float(correct.mean()), len(correct), len(correct), probes))
        confusion = np.zeros((region_count, region_count), dtype=int)
        np.add.at(confusion, (test_labels, output.argmax(axis=1)), 1)
        results.append(NetworkResult(scores, confusion))
    return results


def _prepare_inputs(vectors: np.ndarray, train_count: int, config: TrainingConfig) -> np.ndarray:
    components = compute_principal_components(vectors, train_count, config.components)
    # One scale factor for all components makes the learning rate independent of the input scale.
    return np.asarray(components / (components[:train_count].std() or np.float32(1)))
