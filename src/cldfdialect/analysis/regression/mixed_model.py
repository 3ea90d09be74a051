"""A linear mixed model with a Gaussian process over space and a random effect for each location.

Its covariance is diagonal in a `SpatialBasis`, so one evaluation of the likelihood is a weighted
least-squares fit.
"""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import stdtrit

from cldfdialect.analysis.regression.basis import SpatialBasis
from cldfdialect.model.arrays import Floats

CONFIDENCE_LEVEL = 0.95
TINY = 1e-100
"""Keeps the likelihood finite for a response that geography explains entirely."""


class ParameterRange(NamedTuple):
    minimum: float
    maximum: float
    initial: tuple[float, ...]


PARAMETER_RANGES = (
    ParameterRange(-12, 20, (-3, 0, 3)),  # The log variance ratio of the surface.
    ParameterRange(0.5, 2, (0.7, 1.3)),  # Its smoothness.
    ParameterRange(-8, 5, (-3,)),  # The log cutoff, which limits its range.
    ParameterRange(-8, 12, (-2, 1)),  # The log variance ratio of the locations.
)


@dataclass(frozen=True, eq=False)
class MixedModel:
    """A fitted model. `predictors` and `response` are rotated, and whitened to unit variance."""

    predictors: Floats
    response: Floats
    variances: Floats
    """The variance of each contrast, relative to the residual variance."""
    surface_variances: Floats
    """The part of the first `variances` that is due to the Gaussian process."""

    def estimate_effects(self) -> Floats:
        """Return, for one response, the rows estimate, lower limit and upper limit."""
        estimates = np.linalg.lstsq(self.predictors, self.response[:, 0])[0]
        residuals = self.response[:, 0] - self.predictors @ estimates
        residual_df = len(residuals) - len(estimates)
        unscaled = np.diag(np.linalg.inv(self.predictors.T @ self.predictors))
        errors = np.sqrt(unscaled * (residuals @ residuals) / residual_df)
        margins = stdtrit(residual_df, (1 + CONFIDENCE_LEVEL) / 2) * errors
        return np.array([estimates, estimates - margins, estimates + margins])


def fit_mixed_model(basis: SpatialBasis, predictors: Floats, response: Floats) -> MixedModel:
    """Fit the model with the geographic term as fixed effects, by omitting its contrasts.

    If the broadest scales were random effects too, a smooth predictor would be significant too
    often: there are too few of them to estimate their variance.
    """
    return _fit_by_reml(basis, predictors, response, basis.smooth_dimension)


def predict_surface(basis: SpatialBasis, residuals: Floats) -> Floats:
    """Return the best linear unbiased predictor of the spatial part of the column `residuals`."""
    model, count = _fit_by_reml(basis, residuals[:, :0], residuals, 0), len(basis.eigenvalues)
    weights = model.surface_variances / np.sqrt(model.variances[:count])
    return (basis.eigenvectors @ (weights * model.response[:count, 0]))[basis.location]


def _fit_by_reml(
    basis: SpatialBasis, predictors: Floats, response: Floats, omitted_count: int
) -> MixedModel:
    """Estimate the covariance parameters, which the columns of `response` share."""
    x, y = basis.rotate(predictors)[omitted_count:], basis.rotate(response)[omitted_count:]
    eigenvalues = basis.eigenvalues[omitted_count:]
    row_sums_of_squares, between_count = np.einsum("ij,ij->i", y, y) + TINY, len(eigenvalues)
    # A location's mean has the average sampling variance: exact if all have equally many speakers.
    sampling_variance = float(np.mean(1 / np.bincount(basis.location)))

    def compute_surface_variances(parameters: Floats) -> Floats:
        log_ratio, exponent, log_cutoff = parameters[:3]
        return np.exp(log_ratio - exponent * np.log(1 / eigenvalues + np.exp(log_cutoff)))

    def compute_variances(parameters: Floats) -> Floats:
        variances = np.ones(len(y))
        nugget = sampling_variance + np.exp(parameters[3:]).sum()
        variances[:between_count] = nugget + compute_surface_variances(parameters)
        return variances

    def compute_deviance(parameters: Floats) -> float:
        variances = compute_variances(parameters)
        weighted = x.T / variances
        information, scores = weighted @ x, weighted @ y
        total = row_sums_of_squares @ (1 / variances)
        residual = max(total - np.vdot(scores, np.linalg.solve(information, scores)), 1e-12 * total)
        log_determinants = np.log(variances).sum() + np.linalg.slogdet(information)[1]
        return float((len(y) - x.shape[1]) * np.log(residual) + log_determinants)

    # The variance of the locations is identified only if some have several observations.
    ranges = PARAMETER_RANGES[: 3 + (between_count < len(y))]
    initial = min(map(np.array, product(*(r.initial for r in ranges))), key=compute_deviance)
    bounds = [(r.minimum, r.maximum) for r in ranges]
    parameters = minimize(compute_deviance, initial, method="L-BFGS-B", bounds=bounds, tol=1e-6).x
    variances = compute_variances(parameters)
    scale = np.sqrt(variances)[:, None]
    return MixedModel(x / scale, y / scale, variances, compute_surface_variances(parameters))
