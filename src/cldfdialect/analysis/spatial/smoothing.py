"""Nadaraya–Watson smoothing over space, with a Gaussian kernel."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from cldfdialect.analysis.distances.geography import COLOCATION_TOLERANCE_KM
from cldfdialect.exceptions import DialectError
from cldfdialect.model.arrays import Floats
from cldfdialect.parallel.execution import track_progress

CANDIDATE_COUNT = 25
MAX_HELD_OUT_COUNT = 1000
MAX_SITE_COUNT = 30_000
BLOCK_ELEMENT_COUNT = 2_000_000
MAX_EXPONENT = 100  # Larger exponents give subnormal numbers, which are slow.


class Smoothing(NamedTuple):
    values: Floats
    """Shape (sites, variables); NaN for a site without coordinates."""
    bandwidth: float
    """The standard deviation of the kernel, in kilometres."""
    explained: float
    """The cross-validated R²: the reduction in squared error relative to the overall mean."""


def smooth_values(points: Floats, values: Floats, bandwidth: float | None = None) -> Smoothing:
    """Smooth the columns of `values`, in which a row of NaN is a site without data.

    By default, `bandwidth` minimises the squared error of predicting each site from the sites at
    other locations.
    """
    is_located = ~np.isnan(points[:, 0])
    is_observed = is_located & ~np.isnan(values).any(axis=1)
    sources, observed = points[is_observed], values[is_observed]
    if len(sources) < 3 or np.ptp(sources, axis=0).max() <= COLOCATION_TOLERANCE_KM:
        raise DialectError("`smooth` requires data from 3 or more sites, at 2 or more locations.")
    if len(points) > MAX_SITE_COUNT:
        raise DialectError(f"`smooth` accepts {MAX_SITE_COUNT:,} sites. Combine some with `merge`.")

    candidates = _list_bandwidths(sources) if bandwidth is None else np.array([bandwidth])
    *errors, mean_error = _cross_validate(sources, observed, np.append(candidates, np.inf))
    bandwidth = float(candidates[np.argmin(errors)])
    smoothed = np.full(values.shape, np.nan)
    smoothed[is_located] = np.vstack(
        [
            _average(squared, observed, bandwidth)
            for _, squared in _iter_squared_distances(points[is_located], sources)
        ]
    )
    explained = 1 - min(errors) / mean_error if np.ptp(observed, axis=0).any() else np.nan
    return Smoothing(smoothed, bandwidth, float(explained))


def _list_bandwidths(points: Floats) -> Floats:
    """Return a geometric series from a third of the spacing of `points` to their extent."""
    locations = np.unique(points, axis=0)
    extent = np.linalg.norm(np.ptp(locations, axis=0))
    spacing = np.median(KDTree(locations).query(locations, [2])[0])
    return np.geomspace(max(spacing / 3, extent / 2000), extent, CANDIDATE_COUNT)


def _cross_validate(points: Floats, values: Floats, bandwidths: Floats) -> Floats:
    """Return the leave-one-location-out sum of squared errors for each of `bandwidths`."""
    held_out = np.arange(len(points))[:: -(-len(points) // MAX_HELD_OUT_COUNT)]
    errors = np.zeros(len(bandwidths))
    for rows, squared in _iter_squared_distances(points[held_out], points):
        squared[squared < COLOCATION_TOLERANCE_KM**2] = np.inf
        for index, bandwidth in enumerate(bandwidths):
            residuals = _average(squared, values, bandwidth) - values[held_out[rows]]
            errors[index] += np.sum(residuals**2)
    return errors


def _iter_squared_distances(targets: Floats, sources: Floats) -> Iterator[tuple[slice, Floats]]:
    row_count = max(1, BLOCK_ELEMENT_COUNT // len(sources))
    starts = range(0, len(targets), row_count)
    for start in track_progress(starts, len(starts), "Smoothing"):
        rows = slice(start, start + row_count)
        yield rows, cdist(targets[rows], sources, "sqeuclidean")


def _average(squared_distances: Floats, values: Floats, bandwidth: float) -> Floats:
    """Return the kernel-weighted mean of `values` for each row. Infinite distances are omitted."""
    weights = np.isfinite(squared_distances).astype(float)
    if np.isfinite(bandwidth):
        # Subtracting the row minimum cancels in the ratio, and prevents underflow at remote sites.
        excess = squared_distances - squared_distances.min(axis=1, keepdims=True)
        weights *= np.exp(-np.minimum(excess / (2 * bandwidth**2), MAX_EXPONENT))
    means: Floats = weights @ values / weights.sum(axis=1, keepdims=True)
    return means
