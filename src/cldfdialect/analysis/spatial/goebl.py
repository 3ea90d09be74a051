"""Goebl's summaries of each site's distances to all other sites."""

import numpy as np

from cldfdialect.analysis.distances.geography import compute_geographic_distances
from cldfdialect.kernels.trees import compute_correlation
from cldfdialect.model.arrays import Floats
from cldfdialect.model.distances import Distances

MIN_PAIR_COUNT = 3


def _compute_skewness(values: Floats) -> float:
    """Return Fisher's moment coefficient of skewness, or NaN if `values` are constant."""
    if not np.ptp(values):
        return np.nan
    centred = values - values.mean()
    return float(np.mean(centred**3) / np.mean(centred**2) ** 1.5)


_STATISTICS = {
    "minimum": np.min,
    "maximum": np.max,
    "mean": np.mean,
    "standard-deviation": np.std,
    "skewness": _compute_skewness,
}


def summarise_distances(distances: Distances, statistic: str) -> Floats:
    """Return `statistic` of each site's distances to the other sites, ignoring missing ones."""
    summaries = np.full(len(distances.sites), np.nan)
    for site, row in enumerate(distances.matrix):
        values = np.delete(row, site).astype(float)
        if len(values := values[~np.isnan(values)]):
            summaries[site] = _STATISTICS[statistic](values)  # type: ignore[operator]
    return summaries


def correlate_with_geography(distances: Distances) -> Floats:
    """Return, for each site, Pearson's r between its linguistic and its geographic distances."""
    correlations = np.full(len(distances.sites), np.nan)
    for site, kilometres in enumerate(compute_geographic_distances(distances)):
        if (is_valid := ~np.isnan(kilometres)).sum() >= MIN_PAIR_COUNT:
            linguistic = distances.matrix[site, is_valid]
            correlations[site] = compute_correlation(linguistic, kilometres[is_valid])
    return correlations
