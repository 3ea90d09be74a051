"""Deterministic computation of the leading eigenvectors of a symmetric matrix."""

from typing import NamedTuple

import numpy as np

from cldfdialect.model.arrays import Floats

MAX_ROWS_FOR_DIRECT_SOLVER = 1000


class Eigenpairs(NamedTuple):
    values: Floats
    vectors: Floats


def compute_leading_eigenpairs(symmetric: Floats, count: int) -> Eigenpairs:
    """Return the `count` largest eigenvalues, descending, with their eigenvectors as columns."""
    row_count = len(symmetric)
    if row_count > MAX_ROWS_FOR_DIRECT_SOLVER and count < row_count / 10 and symmetric.any():
        from scipy.sparse.linalg import eigsh

        initial_vector = np.random.default_rng(0).random(row_count)
        values, vectors = eigsh(symmetric, count, which="LA", v0=initial_vector)
    else:
        values, vectors = np.linalg.eigh(symmetric)
    return Eigenpairs(values[: -count - 1 : -1], normalize_signs(vectors[:, : -count - 1 : -1]))


def normalize_signs(columns: Floats) -> Floats:
    """Flip each column so that its entry of largest magnitude is positive. Solvers return an
    arbitrary sign.
    """
    largest = np.abs(columns).round(9).argmax(axis=0)
    return columns * np.where(columns[largest, np.arange(columns.shape[1])] < 0, -1, 1)
