"""Columns of the sites whose effect is removed from distances and tests."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cldfdialect.model.arrays import Floats, Ints, Mask

RANK_TOLERANCE = 1e-9
MIN_EFFECTIVE_SITE_COUNT = 3
"""The number of sites times the share of the design's variance that location does not explain.
Below it, the two effects cannot be estimated together."""


@dataclass(frozen=True, eq=False)
class Control:
    """The design matrix and the strata of the controlled columns."""

    name: str
    """The names of the columns, separated by commas."""
    design: Floats
    """The predictors as `[site, predictor]`, without an intercept."""
    coordinates: Floats
    """The centred coordinates as `[site, axis]`; 0 for a site that has none."""
    strata: Ints
    """A code for each site. Tests compare only sites with the same code."""

    def take(self, mask: Mask) -> Self:
        """Return the control for the sites selected by `mask`."""
        return replace(
            self,
            design=self.design[mask],
            coordinates=self.coordinates[mask],
            strata=self.strata[mask],
        )

    def compute_residual_distances(self, matrix: Floats) -> Floats:
        """Return `matrix` without the effect of `design`. NaN stays NaN.

        A mean of mismatches is a squared Euclidean distance, so `matrix` is not squared. For the
        regression only, a missing distance is imputed from the means of its row and column.
        """
        missing = np.isnan(matrix)
        residual = matrix.astype(float)
        if missing.any():
            means = np.nanmean(residual, axis=1)
            residual[missing] = (means[:, None] + means - means.mean())[missing]
        tolerance = RANK_TOLERANCE * residual.max()
        # The nugget is a site's own noise. Regressing it too would offset the categories by chance.
        np.fill_diagonal(residual, np.inf)
        nuggets = residual.min(axis=1) if len(residual) > 1 else np.zeros(1)
        np.fill_diagonal(residual, nuggets)
        basis, estimator = self._build_estimator()
        for _ in range(2):
            residual -= basis @ (estimator @ residual)
            residual = residual.T
        offsets = (nuggets - residual.diagonal()) / 2
        residual = (residual + residual.T) / 2 + np.add.outer(offsets, offsets)
        np.fill_diagonal(residual, 0)
        # This removes rounding errors, and the negative values of non-Euclidean distances.
        residual[residual < tolerance] = 0
        residual[missing] = np.nan
        return residual

    def _build_estimator(self) -> tuple[Floats, Floats]:
        """Return a basis of `design`, and the matrix that gives its least-squares coefficients.

        The regression includes a linear geographic trend, so that a real difference between
        unevenly surveyed regions is not attributed to `design`.
        """
        basis, trend = map(compute_orthonormal_basis, (self.design, self.coordinates))
        detrended = basis - trend @ (trend.T @ basis)
        gram_matrix = detrended.T @ detrended
        if np.linalg.eigvalsh(gram_matrix).min(initial=1) * len(basis) < MIN_EFFECTIVE_SITE_COUNT:
            return basis, basis.T
        return basis, np.linalg.solve(gram_matrix, detrended.T)


def compute_orthonormal_basis(design: Floats) -> Floats:
    """Return an orthonormal basis of the centred columns of `design`."""
    vectors, values, _ = np.linalg.svd(design - design.mean(axis=0), full_matrices=False)
    basis: Floats = vectors[:, values > RANK_TOLERANCE * max(1.0, values.max(initial=0))]
    return basis
