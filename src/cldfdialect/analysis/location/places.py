"""The distinct positions of the sites. They are the candidate origins of a speaker."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from cldfdialect.kernels.geodesy import EARTH_RADIUS_KM, compute_unit_vectors
from cldfdialect.model.arrays import Floats, Ints, Mask
from cldfdialect.model.sites import Sites

FOLD_COUNT = 10
WEISZFELD_ITERATION_COUNT = 4


@dataclass(frozen=True, eq=False)
class Places:
    points: Floats
    """The unit vector of each place."""
    site_places: Ints
    """The place index of each site."""

    @classmethod
    def from_sites(cls, sites: Sites) -> Self:
        """Group the `sites` whose coordinates agree to four decimal places."""
        coordinates = np.round([sites.latitude, sites.longitude], 4)
        _, first_sites, places = np.unique(
            coordinates, return_index=True, return_inverse=True, axis=1
        )
        return cls(compute_unit_vectors(sites.latitude, sites.longitude)[first_sites], places)

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def distances(self) -> Floats:
        return self.measure_distances(self.points)

    @cached_property
    def spacings(self) -> Floats:
        """For each place, the distance in kilometres to its third nearest neighbour."""
        return np.sort(self.measure_distances(self.points), axis=1)[:, min(3, len(self) - 1)].copy()

    @cached_property
    def ranks(self) -> Floats:
        """For each `[place, other]`, the number of places that are nearer to `place`."""
        ranks = np.empty_like(self.distances)
        np.put_along_axis(ranks, self.distances.argsort(axis=1), np.arange(len(self)), axis=1)
        return ranks

    @cached_property
    def site_shares(self) -> Floats:
        """1/n for each of the n sites of a place."""
        return (1 / np.bincount(self.site_places))[self.site_places].astype(np.float32)

    def take_sites(self, mask: Mask) -> Self:
        used, site_places = np.unique(self.site_places[mask], return_inverse=True)
        return type(self)(self.points[used], site_places)

    def split_folds(self, random: np.random.Generator) -> list[Mask]:
        """Return a site mask for each cross-validation fold. No place is in two folds."""
        folds = (random.permutation(len(self)) % FOLD_COUNT)[self.site_places]
        return [folds == fold for fold in range(min(FOLD_COUNT, len(self)))]

    def measure_distances(self, points: Floats) -> Floats:
        """Return the chord length in kilometres from each of `points` to each place."""
        squares = (2 - 2 * points @ self.points.T).astype(np.float32)
        return np.sqrt(np.maximum(squares, 0)) * np.float32(EARTH_RADIUS_KM)

    def estimate_points(self, probabilities: Floats) -> tuple[Floats, Floats]:
        """Return the smoothed geometric median of each row of `probabilities`, and the expected
        smoothed distance from it in kilometres.
        """
        weights, smoothing = probabilities, (self.spacings / 2) ** 2
        for _ in range(WEISZFELD_ITERATION_COUNT):
            points = weights @ self.points
            points /= np.linalg.norm(points, axis=1, keepdims=True)
            distances = np.sqrt(self.measure_distances(points) ** 2 + smoothing)
            weights = probabilities / distances
        return points, np.einsum("ij,ij->i", probabilities, distances)


def measure_errors(points: Floats, true_points: Floats) -> Floats:
    """Return the great-circle distance in kilometres between corresponding unit vectors."""
    half_chords = np.linalg.norm(points - true_points, axis=1) / 2
    return np.asarray(2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(half_chords, 1)))


def convert_to_degrees(points: Floats) -> tuple[Floats, Floats]:
    """Return the latitudes and longitudes of the unit vectors `points`."""
    x, y, z = points.T
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))
