"""Classical, metric and nonmetric multidimensional scaling (MDS)."""

from collections.abc import Callable

import numpy as np

from cldfdialect.analysis.clustering.model import Scaling
from cldfdialect.exceptions import DialectError, check_at_least, check_choice
from cldfdialect.kernels.eigen import compute_leading_eigenpairs, normalize_signs
from cldfdialect.kernels.trees import compute_correlation, to_condensed, to_square
from cldfdialect.model.arrays import Floats
from cldfdialect.model.distances import Distances
from cldfdialect.parallel.blas import limit_blas_threads
from cldfdialect.parallel.execution import track_progress

METHODS = ("classical", "metric", "nonmetric")
MAX_ITERATION_COUNT = 300
TOLERANCE = 1e-5


@limit_blas_threads()
def compute_mds(distances: Distances, method: str = "classical", dimensions: int = 3) -> Scaling:
    """Embed the sites in `dimensions` dimensions. `distances` must have no missing values."""
    from scipy.spatial.distance import pdist

    check_choice("mds", method, METHODS)
    check_at_least("dimensions", dimensions, 1)
    if dimensions > max(3, len(distances.sites)):
        raise DialectError(
            f"`dimensions={dimensions}` exceeds the site count, {len(distances.sites)}."
        )
    points, pairs = (
        compute_classical_mds(distances.matrix, dimensions),
        to_condensed(distances.matrix),
    )
    fit_disparities = _make_isotonic_fit(pairs) if method == "nonmetric" else lambda _fitted: pairs
    if method != "classical" and points.any():
        points = _rotate_to_principal_axes(
            _run_smacof(points, fit_disparities, float(np.linalg.norm(pairs)))
        )
    explained = [
        compute_correlation(pairs, pdist(points[:, : n + 1])) ** 2 for n in range(dimensions)
    ]
    fitted = pdist(points)
    return Scaling(
        distances.sites,
        method,
        points,
        # A further dimension can lower the correlation, but it removes no information.
        np.fmax.accumulate(explained),
        _compute_stress(fitted, fit_disparities(fitted)),
    )


def compute_classical_mds(matrix: Floats, dimensions: int = 3) -> Floats:
    """Return Torgerson's coordinates for `matrix`. Dimensions beyond its rank are 0."""
    values, vectors = compute_leading_eigenpairs(
        double_centre(matrix**2), min(dimensions, len(matrix))
    )
    values = np.where(values > 1e-12 * abs(values[0]), values, 0)
    return np.pad(vectors * np.sqrt(values), ((0, 0), (0, dimensions - len(values))))


def double_centre(squared_distances: Floats) -> Floats:
    """Convert `squared_distances` to inner products in place, and return them."""
    squared_distances -= squared_distances.mean(axis=0)
    squared_distances -= squared_distances.mean(axis=1, keepdims=True)
    squared_distances *= -0.5
    return squared_distances


def _run_smacof(points: Floats, fit_disparities: Callable[[Floats], Floats], norm: float) -> Floats:
    """Minimise the stress of `points` by SMACOF majorisation (de Leeuw 1977)."""
    from scipy.spatial.distance import pdist

    previous_stress = np.inf
    for _ in track_progress(range(MAX_ITERATION_COUNT), MAX_ITERATION_COUNT, "Scaling"):
        fitted = pdist(points)
        disparities = fit_disparities(fitted)
        disparities = disparities * (norm / np.linalg.norm(disparities))  # Prevents collapse.
        stress = float(np.sum((fitted - disparities) ** 2))
        if stress >= previous_stress * (1 - TOLERANCE):
            break
        previous_stress = stress
        ratios = to_square(
            np.divide(disparities, fitted, out=np.zeros_like(fitted), where=fitted > 0)
        )
        points = (ratios.sum(axis=1, keepdims=True) * points - ratios @ points) / len(points)
    return points


def _make_isotonic_fit(pairs: Floats) -> Callable[[Floats], Floats]:
    """Return a function that regresses fitted distances isotonically on `pairs`, keeping ties."""
    from scipy.optimize import isotonic_regression

    _, rank, tie_counts = np.unique(pairs, return_inverse=True, return_counts=True)
    return lambda fitted: isotonic_regression(
        np.bincount(rank, fitted) / tie_counts, weights=tie_counts
    ).x[rank]


def _rotate_to_principal_axes(points: Floats) -> Floats:
    centred = points - points.mean(axis=0)
    return normalize_signs(
        centred @ compute_leading_eigenpairs(centred.T @ centred, points.shape[1]).vectors
    )


def _compute_stress(fitted: Floats, disparities: Floats) -> float:
    """Return stress-1 after optimal rescaling, because classical MDS underestimates distances."""
    if not fitted.any():
        return 0.0
    scaled = disparities * (fitted @ disparities) / (disparities @ disparities)
    return float(np.linalg.norm(fitted - scaled) / np.linalg.norm(fitted))
