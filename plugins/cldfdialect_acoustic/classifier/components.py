"""Principal component analysis, fitted on the training speakers only."""

import numpy as np
from scipy.linalg import eigh


def compute_principal_components(
    vectors: np.ndarray, train_count: int, component_count: int
) -> np.ndarray:
    """Project `vectors` on the first `component_count` components of the first `train_count`
    rows.

    Components beyond the rank of the training rows are 0.
    """
    centred = vectors - vectors[:train_count].mean(axis=0)
    train_vectors = centred[:train_count]
    dual = train_count < vectors.shape[1]  # the Gram matrix is smaller, with equal eigenvalues
    products = centred @ train_vectors.T if dual else train_vectors.T @ train_vectors
    eigenvalues, eigenvectors = eigh(products[:train_count], driver="evd")
    eigenvalues, eigenvectors = (
        eigenvalues[::-1][:component_count],
        eigenvectors[:, ::-1][:, :component_count],
    )
    is_nonzero = eigenvalues > eigenvalues[0] * 10 * np.finfo(vectors.dtype).eps
    eigenvalues, eigenvectors = eigenvalues[is_nonzero], eigenvectors[:, is_nonzero]
    # An eigenvector's sign is arbitrary. Fixing it gives the same result with every LAPACK.
    eigenvectors = eigenvectors * np.sign(
        eigenvectors[np.abs(eigenvectors).argmax(axis=0), np.arange(eigenvectors.shape[1])]
    )
    scores = np.zeros((len(vectors), len(is_nonzero)), dtype=vectors.dtype)
    scores[:, is_nonzero] = (
        products @ (eigenvectors / np.sqrt(eigenvalues)) if dual else centred @ eigenvectors
    )
    return scores
