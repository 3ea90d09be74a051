"""The gravity model (Trudgill 1974), as fitted by Nerbonne & Heeringa (2007)."""

import numpy as np

from cldfdialect.analysis.distances.geography import compute_geographic_distances
from cldfdialect.analysis.evaluation.mantel import run_mantel_test
from cldfdialect.analysis.regression.columns import Column, read_numeric_column
from cldfdialect.analysis.regression.design import build_design, find_complete_sites
from cldfdialect.analysis.regression.model import Gravity
from cldfdialect.analysis.regression.options import RegressOptions
from cldfdialect.analysis.regression.partitioning import is_constant
from cldfdialect.analysis.regression.permutation_test import run_term_test
from cldfdialect.analysis.regression.source import Source
from cldfdialect.exceptions import DialectError
from cldfdialect.model.arrays import Floats
from cldfdialect.model.sites import Sites
from cldfdialect.parallel.blas import limit_blas_threads

MIN_LOCATION_COUNT = 8


def read_log_population(sites: Sites, options: RegressOptions) -> Column | None:
    """Return the logarithms of the populations, or None if no gravity model is requested."""
    if (name := options.log_population or options.population) is None:
        return None
    if not sites.located.any():
        raise DialectError("The gravity model requires coordinates. Specify `sites`.")
    parameter = "log_population" if options.log_population else "population"
    column = read_numeric_column(sites, name, parameter)
    if len(np.unique(column.values[~np.isnan(column.values)])) < 2:
        raise DialectError(f"`{parameter}`: the column {column.name} is constant or empty.")
    if options.log_population:
        return column
    if invalid := sites.get_ids(column.values <= 0):
        raise DialectError(
            f"`population`: the column {column.name} is not positive at {invalid[0]}. "
            "If it holds logarithms, use `log_population`."
        )
    return column._replace(values=np.log(column.values))


@limit_blas_threads()
def fit_gravity_model(
    source: Source, population: Column, options: RegressOptions
) -> tuple[Gravity, list[str]]:
    """Fit the pairs of sites at distinct locations, and return a note on omitted sites."""
    mask, notes = find_complete_sites(source.sites, [population])
    design, distances = build_design(source.sites, [population], mask), source.take_distances(mask)
    if design.basis.location_count < MIN_LOCATION_COUNT:
        raise DialectError(f"The gravity model requires {MIN_LOCATION_COUNT} locations or more.")
    log_km, log_sizes = np.log(compute_geographic_distances(distances)), population.values[mask]
    is_valid = ~np.isnan(log_km)
    pairs = np.nonzero(np.tril(is_valid))
    if is_constant(y := distances.matrix[pairs]):
        raise DialectError("The gravity model requires distances that are not all equal.")
    x = np.column_stack([log_km[pairs], log_sizes[pairs[0]] + log_sizes[pairs[1]]])
    estimates, r2 = _fit_least_squares(x, y)
    decay, distance_r2 = _fit_least_squares(x[:, :1], y)
    shares = r2 - _fit_least_squares(x[:, 1:], y)[1], r2 - distance_r2

    # The product of populations acts on each site's mean distance, so its test has one row a site.
    count, execution = options.permutations, options.execution
    remoteness = np.nanmean(distances.matrix - decay[0] * log_km, axis=1, keepdims=True)
    population_p = run_term_test(
        design.basis, design.matrix, np.ones(1, bool), remoteness, count, execution
    )
    first_sites = np.unique(design.basis.location, return_index=True)[1]
    averaging = design.basis.averaging
    adjusted = distances.matrix - estimates[1] * np.add.outer(log_sizes, log_sizes)
    location_means = averaging @ (averaging @ adjusted).T
    location_log_km = np.nan_to_num(log_km[np.ix_(first_sites, first_sites)])
    distance_p = run_mantel_test(location_means, location_log_km, count, execution).p
    gravity = Gravity(
        population.name,
        len(design.sites),
        r2,
        (float(estimates[0]), float(estimates[1])),
        shares,
        (distance_p, population_p),
    )
    return gravity, [f"Gravity model: {note}" for note in notes]


def _fit_least_squares(x: Floats, y: Floats) -> tuple[Floats, float]:
    """Return the slopes and the R² of a regression with an intercept."""
    x, y = x - x.mean(axis=0), y - y.mean()
    slopes = np.linalg.lstsq(x, y)[0]
    return slopes, float(y @ x @ slopes / (y @ y))
