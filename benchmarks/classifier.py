"""Speaker classifiers at the size of Törö, Suni & Šimko's corpus, on simulated embeddings.

The peer is the paper's procedure as a loop over pairs, with scikit-learn's PCA and PyTorch. It is
timed on a sample of the pairs, and that time is scaled to all 136.
"""

import sys
import tempfile
import time
from itertools import combinations
from pathlib import Path

import numpy as np
import torch
from sklearn.decomposition import PCA
from torch import nn

import cldfdialect as cd
from harness import measure_command, print_measurement, print_speedup, print_with_limit

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
from corpora import clades_of, classify, planted_tree

REGION_COUNT, SPEAKER_COUNT, DIMENSION_COUNT = 17, 321, 2048
TRAIN_COUNT, VALIDATION_COUNT = 230, 58
PAIR_STRIDE = 3


def train_pytorch_pair(first, second):
    """Train a PyTorch network on the vectors of two regions, and return its test accuracy."""
    vectors = np.stack([first, second], axis=1).reshape(-1, DIMENSION_COUNT)
    labels = torch.arange(len(vectors)) % 2
    train_count, test_start = 2 * TRAIN_COUNT, 2 * (TRAIN_COUNT + VALIDATION_COUNT)
    components = PCA(256, random_state=0).fit(vectors[:train_count]).transform(vectors)
    inputs = torch.from_numpy(components / components[:train_count].std())
    network = nn.Sequential(
        *(nn.Linear(256, 128), nn.ReLU(), nn.Dropout(0.1), nn.Linear(128, 64), nn.ReLU()),
        *(nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 2)),
    )
    optimiser = torch.optim.Adam(network.parameters(), lr=1e-4)
    best_accuracy, accuracy = -1, None
    for _ in range(50):
        network.train()
        for batch in torch.randperm(train_count).split(32):
            optimiser.zero_grad()
            nn.functional.cross_entropy(network(inputs[batch]), labels[batch]).backward()
            optimiser.step()
        network.eval()
        with torch.no_grad():
            correct = (network(inputs[train_count:]).argmax(1) == labels[train_count:]).float()
        if (validation := correct[: test_start - train_count].mean()) >= best_accuracy:
            best_accuracy, accuracy = validation, correct[test_start - train_count :].mean().item()
    return accuracy


def time_call(function):
    start_time = time.perf_counter()
    return function(), time.perf_counter() - start_time


def compare_with_pytorch(speakers):
    by_region = speakers.vectors.reshape(REGION_COUNT, SPEAKER_COUNT, DIMENSION_COUNT)
    pairs = list(combinations(range(REGION_COUNT), 2))
    sample = pairs[::PAIR_STRIDE]
    torch.manual_seed(0)
    train_pytorch_pair(*by_region[:2])  # Warm up both implementations.
    classify(planted_tree(2, 100, 8, 1)[0], "learner=network,epochs=1")

    peer_accuracies, peer_seconds = time_call(
        lambda: [train_pytorch_pair(by_region[a], by_region[b]) for a, b in sample]
    )
    result, own_seconds = time_call(lambda: classify(speakers, "learner=network,controls=false"))
    label = f"The paper's network, {len(pairs)} pairs, against PyTorch (timed on {len(sample)})"
    print_speedup(label, own_seconds, peer_seconds * len(pairs) / len(sample), 3)
    print_measurement(
        f"Mean accuracy on those {len(sample)} pairs",
        f"{np.mean([result.matrix[pair] for pair in sample]):.3f} "
        f"against {np.mean(peer_accuracies):.3f}",
    )


def measure_commands(speakers, clades, directory):
    np.savez(directory / "vectors.npz", speakers=speakers.sites.ids, embeddings=speakers.vectors)
    rows = zip(speakers.sites.ids, *speakers.sites.columns.values(), strict=True)
    (directory / "speakers.csv").write_text(
        "\n".join(map(",".join, [("ID", "Region", "Sex"), *rows]))
    )
    output_path = directory / "distances.json"
    network = "learner=network,controls=false"
    for options in (network, f"{network},tested=99", "learner=auto"):
        usage = measure_command(
            *("distances", directory / "vectors.npz", "--sites", directory / "speakers.csv"),
            *("--groups", "Region", "--acoustic", f"classifier:{options}", "--output", output_path),
            repeats=1,
        )
        recovered_count = len(clades & clades_of(cd.load(output_path)))
        print_measurement(
            f"`classifier:{options}`, whole command",
            f"{usage.seconds:.3g} s; {recovered_count} of the {len(clades)} planted clades",
        )
        print_with_limit(f"`classifier:{options}`, memory", usage.megabytes, 4000, "MB")


if __name__ == "__main__":
    simulated, planted = planted_tree(REGION_COUNT, SPEAKER_COUNT, DIMENSION_COUNT, step=1)
    compare_with_pytorch(simulated)
    with tempfile.TemporaryDirectory() as temporary_directory:
        measure_commands(simulated, planted, Path(temporary_directory))
