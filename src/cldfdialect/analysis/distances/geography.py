"""Statistics of linguistic against geographic distance. Co-located site pairs are ignored."""

from typing import NamedTuple

import numpy as np

from cldfdialect.kernels.geodesy import compute_great_circle_distances
from cldfdialect.kernels.trees import compute_correlation, to_condensed
from cldfdialect.model.arrays import Floats
from cldfdialect.model.distances import Distances
from cldfdialect.parallel.blas import limit_blas_threads

NEIGHBOUR_COUNT = 8
COLOCATION_TOLERANCE_KM = 1e-6


class Fit(NamedTuple):
    """A least-squares regression line."""

    intercept: float
    slope: float
    r2: float


class GeographicFits(NamedTuple):
    """Regressions of linguistic distance on kilometres and on their natural logarithm."""

    pairs: int
    linear: Fit
    logarithmic: Fit


def compute_geographic_distances(distances: Distances) -> Floats:
    """Return the great-circle distances between the sites, in kilometres.

    A value is NaN for co-located sites, and if coordinates or the linguistic distance are
    missing.
    """
    km = compute_great_circle_distances(distances.sites.latitude, distances.sites.longitude)
    km[(km < COLOCATION_TOLERANCE_KM) | np.isnan(distances.matrix)] = np.nan
    return km


def compute_local_incoherence(distances: Distances) -> float:
    """Return the local incoherence of Nerbonne & Kleiweg (2007).

    It is the relative excess distance of each site's linguistic nearest neighbours over its
    geographic ones. The optimum is 0; the result is NaN with fewer than two distinct locations.
    """
    weights = 2 ** (-np.arange(1, NEIGHBOUR_COUNT + 1) / 2)
    excesses = []
    for linguistic, km in zip(
        distances.matrix, compute_geographic_distances(distances), strict=True
    ):
        valid = ~np.isnan(km)
        if not valid.any():
            continue
        linguistic, km = linguistic[valid], km[valid]
        neighbour_count = min(NEIGHBOUR_COUNT, len(km))
        # Rounding errors in the mean over concepts must not break a tie.
        linguistic = linguistic.astype(np.float32)
        near = linguistic <= np.partition(linguistic, neighbour_count - 1)[neighbour_count - 1]
        _, rank, tie_counts = np.unique(linguistic[near], return_inverse=True, return_counts=True)
        actual = (
            np.repeat(np.bincount(rank, km[near]) / tie_counts, tie_counts)[:neighbour_count]
            @ weights[:neighbour_count]
        )
        ideal = (
            np.sort(np.partition(km, neighbour_count - 1)[:neighbour_count])
            @ weights[:neighbour_count]
        )
        excesses.append((actual - ideal) / ideal)
    return float(np.mean(excesses)) if excesses else np.nan


@limit_blas_threads()
def fit_geography(distances: Distances) -> GeographicFits | None:
    """Fit Séguy's curve, or return None if there are under 3 distinct geographic distances."""
    km, linguistic = (
        to_condensed(compute_geographic_distances(distances)),
        to_condensed(distances.matrix),
    )
    valid = ~np.isnan(km)
    km, linguistic = km[valid], linguistic[valid]
    if (
        len(km) < 3
        or not (
            (km > km.min() + COLOCATION_TOLERANCE_KM) & (km < km.max() - COLOCATION_TOLERANCE_KM)
        ).any()
    ):
        return None
    return GeographicFits(len(km), _fit_line(km, linguistic), _fit_line(np.log(km), linguistic))


def _fit_line(x: Floats, y: Floats) -> Fit:
    centred = x - x.mean()
    slope = float(centred @ y / (centred @ centred))
    return Fit(float(y.mean() - slope * x.mean()), slope, compute_correlation(x, y) ** 2)
