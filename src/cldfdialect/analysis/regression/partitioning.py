"""Variation partitioning of distances, or of one response, among the terms of a design."""

import numpy as np

from cldfdialect.analysis.regression.basis import double_centre, orthonormalise, residualise
from cldfdialect.analysis.regression.design import Design
from cldfdialect.analysis.regression.mixed_model import MixedModel, fit_mixed_model, predict_surface
from cldfdialect.analysis.regression.model import GEOGRAPHY, Effect, Partitioning, Response, Term
from cldfdialect.analysis.regression.permutation_test import run_geography_test, run_term_test
from cldfdialect.exceptions import DialectError
from cldfdialect.model.arrays import Floats
from cldfdialect.parallel.blas import limit_blas_threads
from cldfdialect.parallel.execution import ExecutionConfig

EIGENVALUE_TOLERANCE = 1e-10


@limit_blas_threads()
def partition_distances(
    design: Design, matrix: Floats, permutation_count: int, execution: ExecutionConfig
) -> Partitioning:
    """Partition the sum of the squared distances in `matrix` (McArdle & Anderson 2001).

    The tests use the principal coordinates with positive eigenvalues.
    """
    if not matrix.any():
        raise DialectError("All distances are 0, so there is no variation to explain.")
    eigenvalues, eigenvectors = np.linalg.eigh(double_centre(-0.5 * matrix**2))
    coordinates = eigenvectors * np.sqrt(np.abs(eigenvalues))
    positive = coordinates[:, eigenvalues > EIGENVALUE_TOLERANCE * eigenvalues[-1]]
    terms, explained = compute_shares(design, coordinates, np.sign(eigenvalues))
    terms = _add_p_values(design, terms, positive, permutation_count, execution)
    return Partitioning(
        design.sites, design.basis.location_count, terms, explained, permutation_count
    )


@limit_blas_threads()
def partition_response(
    design: Design, response: Response, permutation_count: int, execution: ExecutionConfig
) -> Partitioning:
    """Partition the variance of `response`, and estimate the effects and the geographic term."""
    if is_constant(response.values):
        raise DialectError(
            f"The response, {response.label}, is constant: it is {response.values[0]:g} at all "
            f"{len(design.sites):,} sites of the regression."
        )
    centred = (response.values - response.values.mean())[:, None]
    terms, explained = compute_shares(design, centred, np.ones(1))
    terms = _add_p_values(design, terms, centred, permutation_count, execution)
    model = fit_mixed_model(design.basis, design.matrix, centred)
    effects = list(zip(design.contrasts, estimate_effects(design, model), strict=True))
    terms = [
        term._replace(effects=tuple(e for c, e in effects if c.predictor == term.predictor))
        for term in terms
    ]
    surface = None
    if design.has_geography:
        residuals = centred - design.matrix @ model.estimate_effects()[0][:, None]
        surface = predict_surface(design.basis, residuals)
    return Partitioning(
        design.sites,
        design.basis.location_count,
        terms,
        explained,
        permutation_count,
        response,
        surface,
    )


def is_constant(values: Floats) -> bool:
    """Return whether `values` differ only by rounding errors."""
    return bool(np.ptp(values) <= 1e-12 * np.abs(values).max())


def estimate_effects(design: Design, model: MixedModel) -> list[Effect]:
    """Return the effect of each of `design.contrasts`, in the original units."""
    limits = (model.estimate_effects() / design.scales).T.tolist()
    return [
        Effect(contrast.level, contrast.baseline, *values)
        for contrast, values in zip(design.contrasts, limits, strict=True)
    ]


def compute_shares(design: Design, coordinates: Floats, signs: Floats) -> tuple[list[Term], float]:
    """Return the untested terms, and the adjusted R² of all of them.

    The sum of squares of each column of the centred `coordinates` counts with its `signs`.
    """
    columns_by_name, total_df = design.get_terms(), len(coordinates) - 1
    total = (coordinates**2).sum(axis=0) @ signs

    def build_span(omitted: str | None) -> Floats:
        blocks = [columns for name, columns in columns_by_name.items() if name != omitted]
        return orthonormalise(np.hstack([coordinates[:, :0], *blocks]))

    def compute_r2(span: Floats) -> float:
        return float(((span.T @ coordinates) ** 2).sum(axis=0) @ signs / total)

    def adjust_r2(r2: float, span: Floats) -> float:
        return float(np.clip(1 - (1 - r2) * total_df / (total_df - span.shape[1]), 0, 1))

    full_span = build_span(None)
    full_r2 = compute_r2(full_span)
    explained, terms = adjust_r2(full_r2, full_span), []
    for name, columns in columns_by_name.items():
        span = build_span(name)
        r2, df = compute_r2(span), columns.shape[1]
        share = max(explained - adjust_r2(r2, span), 0.0)
        overlap = adjust_r2(1 - np.sum(residualise(orthonormalise(columns), span) ** 2) / df, span)
        terms.append(Term(name, share, np.nan, full_r2 - r2, df, overlap))
    return terms, explained


def _add_p_values(
    design: Design, terms: list[Term], response: Floats, count: int, execution: ExecutionConfig
) -> list[Term]:
    def compute_p_value(predictor: str) -> float:
        if predictor == GEOGRAPHY:
            return run_geography_test(design.basis, design.matrix, response, count, execution)
        is_tested = design.get_mask(predictor)
        return run_term_test(design.basis, design.matrix, is_tested, response, count, execution)

    return [term._replace(p=compute_p_value(term.predictor)) for term in terms] if count else terms
