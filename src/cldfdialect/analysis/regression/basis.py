"""The spatial eigenbasis, in which spatially correlated observations are nearly independent."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.linalg import helmert
from scipy.spatial.distance import cdist

from cldfdialect.analysis.spatial.points import compute_points
from cldfdialect.model.arrays import Floats, Ints
from cldfdialect.model.sites import Sites

MIN_EIGENVALUE = 1e-12
MAX_SMOOTH_DIMENSION = 30
LOCATIONS_PER_SMOOTH_DIMENSION = 4
COORDINATE_DECIMALS = 3
"""Sites share a location if their geocentric coordinates round to the same metre."""


@dataclass(frozen=True, eq=False)
class SpatialBasis:
    """A rotation of n observations to n - 1 contrasts, which removes the intercept.

    The first contrasts are between locations, from the broadest spatial scale to the finest. The
    others are between the observations at one location.
    """

    location: Ints
    """The location index of each observation."""
    eigenvalues: Floats
    """Of the centred Matérn kernel of the locations, descending, scaled to a mean of 1."""
    eigenvectors: Floats
    """Shape (locations, locations - 1)."""
    averaging: sparse.csr_array
    """Shape (locations, observations): maps observations to the means of their locations."""
    within_contrasts: sparse.csr_array

    @classmethod
    def from_sites(cls, sites: Sites) -> Self:
        """Build the basis. Unless all `sites` have coordinates, they are treated as co-located."""
        points = compute_points(sites) if sites.located.all() else np.zeros((len(sites), 3))
        points, location, counts = np.unique(
            points.round(COORDINATE_DECIMALS), axis=0, return_inverse=True, return_counts=True
        )
        # Subtracting 1 gives the constant vector the smallest eigenvalue.
        eigenvalues, eigenvectors = np.linalg.eigh(double_centre(compute_kernel(points)) - 1)
        eigenvalues = np.maximum(eigenvalues[:0:-1], MIN_EIGENVALUE)
        averaging = sparse.csr_array((1 / counts[location], (location, np.arange(len(sites)))))
        contrasts = sparse.block_diag([sparse.coo_array(helmert(n)) for n in counts], format="csc")
        return cls(
            location,
            eigenvalues * len(eigenvalues) / eigenvalues.sum(),
            np.ascontiguousarray(eigenvectors[:, :0:-1]),
            averaging,
            sparse.csr_array(contrasts[:, np.argsort(np.argsort(location, kind="stable"))]),
        )

    @property
    def location_count(self) -> int:
        return len(self.eigenvectors)

    @property
    def smooth(self) -> Floats:
        """The leading eigenvectors, which are the columns of the geographic term by location."""
        return self.eigenvectors[:, : self.smooth_dimension]

    @property
    def smooth_dimension(self) -> int:
        dimension = max(self.location_count // LOCATIONS_PER_SMOOTH_DIMENSION, 2)
        return min(dimension, MAX_SMOOTH_DIMENSION, self.location_count - 1)

    def rotate(self, values: Floats) -> Floats:
        """Return the contrasts of `values`, which has one row per observation."""
        between = self.eigenvectors.T @ (self.averaging @ values)
        return np.concatenate([between, self.within_contrasts @ values])


def compute_kernel(points: Floats) -> Floats:
    """Return the Matérn 3/2 correlations of `points`, with their mean distance as the range."""
    distances = cdist(points, points)
    distances /= distances.mean() or 1
    return (1 + distances) * np.exp(-distances)


def double_centre(matrix: Floats) -> Floats:
    """Return `matrix` with row and column means of zero."""
    centred = matrix - matrix.mean(axis=0)
    return centred - centred.mean(axis=1, keepdims=True)


def orthonormalise(columns: Floats, scale: float | None = None) -> Floats:
    """Return an orthonormal basis of the span of `columns`.

    Directions whose singular value is negligible beside `scale`, by default the largest, are
    omitted.
    """
    vectors, singular_values, _ = np.linalg.svd(columns, full_matrices=False)
    scale = float(singular_values.max(initial=0)) if scale is None else scale
    return vectors[:, singular_values > 1e-7 * scale]


def residualise(values: Floats, orthonormal: Floats) -> Floats:
    """Return `values` minus their projection on the columns of `orthonormal`."""
    return values - orthonormal @ (orthonormal.T @ values)
