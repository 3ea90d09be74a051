"""Features of a speaker and a candidate place. Each is affine in the speaker's kernel values."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import lu_factor, lu_solve

from cldfdialect.analysis.location.places import Places
from cldfdialect.model.arrays import Floats, Ints

RIDGE_PENALTIES = (0.3, 3.0)
BANDWIDTHS = (1.0, 4.0)
"""The ranges of the regression targets, as multiples of the median spacing of the places."""
NEIGHBOURHOOD_SIZES = (1.0, 4.0, 16.0)


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """The features are a ridge regression for each penalty and target, a mean kernel value for
    each of `neighbourhoods`, and `constants`, in this order.

    The regressions are stored in factored form, as their coefficients are costly to compute.
    """

    site_means: Floats
    factorisations: list[tuple[Floats, Ints]]
    """For each penalty, the LU factorisation of the centred and regularised kernel matrix."""
    targets: Floats
    """The centred regression target for each `[target, site, place]`."""
    neighbourhoods: Floats
    """The weight for each `[size, site, place]`."""
    constants: Floats
    """The value for each `[feature, place]`, of the features that do not depend on the speaker."""

    @classmethod
    def fit(cls, gram: Floats, places: Places) -> Self:
        """Fit the features to the kernel matrix `gram` of the sites at `places`."""
        scaled = places.distances[places.site_places] / np.median(places.spacings)
        targets = np.array([*(np.exp(-scaled / bandwidth) for bandwidth in BANDWIDTHS), -scaled])
        targets -= targets.mean(axis=1, keepdims=True)
        site_means = gram.mean(axis=0)
        factorisations = []
        for penalty in RIDGE_PENALTIES:
            matrix = gram - site_means - (site_means - site_means.mean())[:, None]
            matrix[np.diag_indices_from(matrix)] += penalty
            factorisations.append(lu_factor(matrix, check_finite=False))
        # The energy distance to a neighbourhood is a cross term plus a term without the speaker.
        neighbourhoods = np.array([compute_neighbourhoods(places, n) for n in NEIGHBOURHOOD_SIZES])
        constants = [scaled.mean(axis=0), (scaled**2).mean(axis=0)]
        constants += [np.einsum("ij,ij->j", gram @ weights, weights) for weights in neighbourhoods]
        return cls(site_means, factorisations, targets, neighbourhoods, np.array(constants))

    def transform(self, kernel: Floats) -> Floats:
        """Return the features for each `[speaker, feature, place]`."""
        centred = (kernel - self.site_means).T
        parts = [
            lu_solve(factorisation, centred, trans=1, check_finite=False).T @ self.targets
            for factorisation in self.factorisations
        ]
        parts += [kernel @ self.neighbourhoods, self.constants[:, None].repeat(len(kernel), axis=1)]
        return np.concatenate(parts).transpose(1, 0, 2)

    def combine(self, weights: Floats) -> tuple[Floats, Floats]:
        """Return the slopes and the intercepts of the sum of the features with `weights`."""
        sizes = [len(self.targets)] * len(self.factorisations) + [len(self.neighbourhoods)]
        *ridge_weights, neighbourhood_weights, constant_weights = np.split(
            weights, np.cumsum(sizes)
        )
        slopes = np.zeros_like(self.targets[0])
        for factorisation, target_weights in zip(self.factorisations, ridge_weights, strict=True):
            target = np.tensordot(target_weights, self.targets, 1)
            slopes += lu_solve(factorisation, target, check_finite=False)
        intercepts = constant_weights @ self.constants - self.site_means @ slopes
        slopes += np.tensordot(neighbourhood_weights, self.neighbourhoods, 1)
        return slopes, intercepts


def compute_neighbourhoods(places: Places, size: float) -> Floats:
    """Return weights for each `[site, place]` that decay with the rank of their distance."""
    # The cutoff avoids subnormal numbers, with which matrix products are many times slower.
    exponents = places.ranks / np.float32(size)
    weights = np.where(exponents < 12, np.exp(-np.minimum(exponents, 12)), 0).T[places.site_places]
    weights *= places.site_shares[:, None]
    return np.asarray(weights / weights.sum(axis=0))
