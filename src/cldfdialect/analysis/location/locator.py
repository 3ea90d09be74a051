"""The model that maps a speaker's answers to a probability for each place.

Feature weights, radii and the outlier threshold are estimated by cross-validation over the
atlas's places, separately for several numbers of answered concepts.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from cldfdialect.analysis.location.answers import Answers, SimilarityKernel
from cldfdialect.analysis.location.features import FeatureMap
from cldfdialect.analysis.location.model import COVERAGE, MIN_CONCEPT_COUNT
from cldfdialect.analysis.location.places import Places, measure_errors
from cldfdialect.analysis.location.softmax import compute_softmax, fit_conditional_logit
from cldfdialect.exceptions import DialectError
from cldfdialect.model.arrays import Floats, Ints, Mask

OUTLIER_RATE = 0.005
OUTLIER_MARGIN = 0.2
"""Without it, 1 in n + 1 local speakers would fall below the minimum of n sites."""
CONCEPT_COUNT_RATIO = 3
MAX_CALIBRATION_PAIR_COUNT = 1_000_000
"""The number of pairs of a test site and a site after which no further fold is evaluated."""


class Estimates(NamedTuple):
    probabilities: Floats
    """The probability of each `[speaker, place]`."""
    points: Floats
    radii: Floats
    is_outlier: Mask
    concept_counts: Ints


class Level(NamedTuple):
    """The parameters for speakers who answer `concept_count` concepts."""

    concept_count: int
    slopes: Floats
    intercepts: Floats
    radius_factor: float
    min_resemblance: float


class Fold(NamedTuple):
    test_sites: Ints
    places: Places
    """The places of the training sites."""
    features: list[Floats]
    """For each level, the features for each `[test site, feature, place]`."""


@dataclass(frozen=True, eq=False)
class Locator:
    kernel: SimilarityKernel
    places: Places
    levels: list[Level]
    """In ascending order of `concept_count`."""

    @classmethod
    def fit(
        cls,
        atlas: Answers,
        concept_weights: Floats,
        places: Places,
        random: np.random.Generator,
        min_concept_count: int = MIN_CONCEPT_COUNT,
    ) -> Self:
        """Fit to `atlas`, for speakers who answer at least `min_concept_count` concepts."""
        kernel = SimilarityKernel.fit(atlas, concept_weights)
        concept_counts = atlas.answered.sum(axis=1)
        if not concept_counts.any():
            raise DialectError("No site with coordinates has any of the selected concepts.")
        is_usable = concept_counts >= min(MIN_CONCEPT_COUNT, int(concept_counts.max()))
        counts = [int(np.median(concept_counts[is_usable]))]
        while counts[-1] > min_concept_count:
            counts.append(max(counts[-1] // CONCEPT_COUNT_RATIO, min_concept_count))
        # Each site answers its concepts in a random order.
        keys = random.random(atlas.answered.shape) + ~atlas.answered
        order = keys.argsort(axis=1).argsort(axis=1)[atlas.speaker, atlas.concept]
        test_masks = _select_folds(places, is_usable, random)
        is_tested = np.any(test_masks, axis=0)
        gram, threshold = _compare_sites(kernel, atlas, places, is_usable)
        test_kernels, thresholds = [gram[is_tested]], [threshold]
        for count in counts[1:]:
            matrix, threshold = _compare_sites(kernel, atlas.take(order < count), places, is_usable)
            test_kernels.append(matrix[is_tested])
            thresholds.append(threshold)
        # The factor makes the matrix symmetric and positive semidefinite despite missing answers.
        coverage = np.maximum(concept_counts, 1).astype(np.float32)
        gram *= np.sqrt(coverage / coverage.mean())[:, None]
        folds = []
        for is_test in test_masks:
            cells = np.ix_((is_test & is_usable)[is_tested], ~is_test)
            features = _compute_features(gram, places, ~is_test, (k[cells] for k in test_kernels))
            folds.append(
                Fold(np.flatnonzero(is_test & is_usable), places.take_sites(~is_test), features)
            )
        calibrations = [_calibrate_level(level, folds, places) for level in range(len(counts))]
        del folds, features
        feature_map = FeatureMap.fit(gram, places)
        levels = [
            Level(count, *feature_map.combine(weights), radius_factor, threshold)
            for count, (weights, radius_factor), threshold in zip(
                counts, calibrations, thresholds, strict=True
            )
        ]
        return cls(kernel, places, levels[::-1])

    def locate(self, answers: Answers) -> Estimates:
        """Locate the speakers, interpolating between the levels in the log of the concept count."""
        profiles = self.kernel.compute_profiles(answers)
        knots = np.log([level.concept_count for level in self.levels])
        log_counts = np.log(np.maximum(profiles.concept_counts, 1))
        scores = np.zeros((len(log_counts), len(self.places)), np.float32)
        radius_factors, thresholds = np.zeros((2, len(log_counts)))
        for level, indicator in zip(self.levels, np.eye(len(knots)), strict=True):
            shares = np.interp(log_counts, knots, indicator).astype(np.float32)
            if (rows := shares > 0).any():
                level_scores = profiles.kernel[rows] @ level.slopes + level.intercepts
                scores[rows] += shares[rows, None] * level_scores
            radius_factors += shares * level.radius_factor
            thresholds += shares * level.min_resemblance
        probabilities = compute_softmax(scores)
        points, spreads = self.places.estimate_points(probabilities)
        is_outlier = profiles.compute_resemblance() < thresholds - 1e-6
        return Estimates(
            probabilities, points, spreads * radius_factors, is_outlier, profiles.concept_counts
        )


def _compare_sites(
    kernel: SimilarityKernel, answers: Answers, places: Places, is_usable: Mask
) -> tuple[Floats, float]:
    """Return the kernel matrix of the atlas's own `answers`, and the outlier threshold."""
    profiles = kernel.compute_profiles(answers)
    resemblance = profiles.compute_resemblance(places.site_places[:, None] != places.site_places)
    low, median = np.quantile(resemblance[is_usable], [OUTLIER_RATE, 0.5], method="lower")
    return profiles.kernel, float(low - OUTLIER_MARGIN * (median - low))


def _select_folds(places: Places, is_usable: Mask, random: np.random.Generator) -> list[Mask]:
    """Return the site masks of the folds with usable sites, up to `MAX_CALIBRATION_PAIR_COUNT`."""
    masks, pair_count = [], 0
    for is_test in places.split_folds(random):
        if pair_count < MAX_CALIBRATION_PAIR_COUNT and (site_count := (is_test & is_usable).sum()):
            masks.append(is_test)
            pair_count += int(site_count) * len(is_test)
    return masks


def _compute_features(
    gram: Floats, places: Places, is_training: Mask, kernels: Iterable[Floats]
) -> list[Floats]:
    """Return the features of each of `kernels`, fitted to the sites selected by `is_training`."""
    training_gram = gram[np.ix_(is_training, is_training)]
    feature_map = FeatureMap.fit(training_gram, places.take_sites(is_training))
    del training_gram
    return [feature_map.transform(kernel) for kernel in kernels]


def _calibrate_level(level: int, folds: list[Fold], places: Places) -> tuple[Floats, float]:
    """Return the feature weights and the conformal radius factor of the level at index `level`."""
    sites = np.concatenate([fold.test_sites for fold in folds])
    true_points = places.points[places.site_places[sites]]
    width = max(len(fold.places) for fold in folds)
    features = np.zeros((len(sites), folds[0].features[level].shape[1], width), np.float32)
    distances = np.full((len(sites), width), np.inf, np.float32)
    fold_rows = np.split(np.arange(len(sites)), np.cumsum([len(f.test_sites) for f in folds])[:-1])
    for fold, rows in zip(folds, fold_rows, strict=True):
        features[rows, :, : len(fold.places)] = fold.features[level]
        distances[rows, : len(fold.places)] = fold.places.measure_distances(true_points[rows])
    # The true place is never a candidate, so the target is spread over its nearest neighbours.
    second_nearest = np.partition(distances, 1, axis=1)[:, 1:2]
    targets = compute_softmax(-((distances / np.maximum(second_nearest, 1e-3)) ** 2))
    # Several speakers of one place are not independent observations.
    place_count = len(np.unique(places.site_places[sites]))
    penalty = len(sites) / place_count
    weights = fit_conditional_logit(features, targets, np.isfinite(distances), penalty)
    ratios = np.empty(len(sites))
    for fold, rows in zip(folds, fold_rows, strict=True):
        probabilities = compute_softmax(weights @ fold.features[level])
        points, spreads = fold.places.estimate_points(probabilities)
        ratios[rows] = measure_errors(points, true_points[rows]) / spreads
    return weights, float(np.quantile(ratios, min(COVERAGE * (1 + 1 / place_count), 1)))
