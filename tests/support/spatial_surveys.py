"""Simulated surveys with spatially autocorrelated variables and several speakers per location."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

import cldfdialect as cd


class Survey(NamedTuple):
    """Speakers at random locations in a square of one degree at the equator."""

    points: np.ndarray
    location: np.ndarray
    rng: np.random.Generator

    def draw_field(self, scale, column_count=1, is_smooth=True):
        """Draw Gaussian processes with a squared-exponential or an exponential covariance."""
        distances = cdist(self.points, self.points) / scale
        covariance = np.exp(-(distances**2) / 2 if is_smooth else -distances)
        factor = np.linalg.cholesky(covariance + 1e-8 * np.eye(len(distances)))
        return (factor @ self.rng.normal(size=(len(factor), column_count)))[self.location]

    def draw_location_effects(self, column_count=1):
        return self.rng.normal(size=(len(self.points), column_count))[self.location]

    def draw_noise(self, column_count=1):
        return self.rng.normal(size=(len(self.location), column_count))

    def build_sites(self, **columns):
        latitude, longitude = self.points[self.location].T
        return cd.Sites.from_ids(
            [f"s{index:04}" for index in range(len(latitude))],
            latitude=latitude,
            longitude=longitude,
            columns={name: [str(v) for v in np.ravel(values)] for name, values in columns.items()},
        )

    def build_distances(self, features, **columns):
        """Return the Euclidean distances between the rows of `features`."""
        matrix = cdist(features, features)
        return cd.Distances(self.build_sites(**columns), matrix, cd.Provenance("survey"))


def simulate_survey(seed, location_count=60, speaker_counts=(1,)):
    rng = np.random.default_rng(seed)
    location = np.repeat(np.arange(location_count), rng.choice(speaker_counts, location_count))
    return Survey(rng.random((location_count, 2)), location, rng)


def simulate_null_p_value(seed, scale, is_smooth=True, column_count=1, **layout):
    """Return the p-value of a spatially smooth column that is independent of the language."""
    survey = simulate_survey(seed, **layout)
    features = survey.draw_field(scale, column_count, is_smooth)
    features += 0.3 * (survey.draw_location_effects(column_count) + survey.draw_noise(column_count))
    column = survey.draw_field(scale, 1, is_smooth)
    distances = survey.build_distances(features, X=column, Y=features[:, 0])
    response = "Y" if column_count == 1 else None
    options = {"predictors": "X", "permutations": 99, "seed": seed, "jobs": 1}
    return cd.regress(distances, response=response, **options).partitioning.terms[1].p
