"""Silhouettes of several partitions, against scikit-learn."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from cldfdialect.kernels.silhouette import compute_silhouettes


def test_nested_and_unnested_partitions_match_scikit_learn():
    metrics = pytest.importorskip("sklearn.metrics")
    points = np.random.default_rng(0).normal(size=(40, 3))
    matrix = cdist(points, points)
    assignments = {count: np.arange(40) % count for count in (2, 3, 4, 6)}  # 4 is not nested in 6.
    expected = {
        count: metrics.silhouette_score(matrix, assignment, metric="precomputed")
        for count, assignment in assignments.items()
    }
    assert compute_silhouettes(matrix, assignments) == pytest.approx(expected)
