"""Greedy forward selection of concepts that locate speakers and reproduce the site distances."""

import numpy as np

from cldfdialect.analysis.location.answers import Answers, SimilarityKernel
from cldfdialect.analysis.location.features import compute_neighbourhoods
from cldfdialect.analysis.location.places import Places
from cldfdialect.analysis.location.softmax import compute_softmax
from cldfdialect.model.arrays import Floats, Ints
from cldfdialect.model.distances import Distances
from cldfdialect.parallel.execution import track_progress

MAX_SPEAKER_COUNT = 640
MAX_CANDIDATE_COUNT = 192
PAIR_COUNT = 20_000
NEIGHBOURHOOD_SIZE = 4.0
CORRELATION_WEIGHT = 0.5
SUFFICIENT_CORRELATION = 0.96
"""A higher r does not improve the objective, so only the location loss then decides."""
MAX_COSINE = 0.995
"""A concept whose distances duplicate those of a selected one to this degree comes last."""
SHORTLIST_SIZE = 80
SHORTLIST_INTERVAL = 4
"""The number of steps after which all concepts are evaluated again."""


class LocationLoss:
    """The leave-one-out cross-entropy of a locator that sums per-concept energy distances."""

    def __init__(
        self, atlas: Answers, concept_weights: Floats, places: Places, random: np.random.Generator
    ) -> None:
        # One site represents each place, so that leaving out a site leaves out its place.
        by_coverage = np.argsort(-atlas.answered.sum(axis=1), kind="stable")
        sites = by_coverage[np.unique(places.site_places[by_coverage], return_index=True)[1]]
        mask = np.isin(np.arange(len(by_coverage)), random.permutation(sites)[:MAX_SPEAKER_COUNT])
        atlas, places = atlas.take_speakers(mask).take_sites(mask), places.take_sites(mask)
        candidates = _sample_farthest_points(places.distances, MAX_CANDIDATE_COUNT)
        neighbourhoods = compute_neighbourhoods(places, NEIGHBOURHOOD_SIZE)[:, candidates]
        distances = places.distances[np.ix_(places.site_places, candidates)]
        second_nearest = np.partition(distances, 1, axis=1)[:, 1:2]
        self.targets = compute_softmax(-((distances / np.maximum(second_nearest, 1e-3)) ** 2))
        kernel = SimilarityKernel.fit(atlas, concept_weights)
        self.scores = np.array(
            [_score_places(gram, neighbourhoods) for gram in kernel.iter_concept_grams(atlas)]
        )
        self.total, self.scale = np.zeros_like(self.targets), 1.0

    def evaluate(self, concepts: Ints) -> Floats:
        """Return the loss after adding each of `concepts`."""
        return np.array([self._compute(self.total + self.scores[c], self.scale) for c in concepts])

    def add(self, concept: int) -> None:
        """Add `concept`, and refit the inverse temperature."""
        self.total += self.scores[concept]
        scales = (self.scale * np.geomspace(0.5, 2, 9)).tolist()
        self.scale = min(scales, key=lambda scale: self._compute(self.total, scale))

    def _compute(self, scores: Floats, scale: float) -> float:
        scores = np.maximum((scores - scores.max(axis=1, keepdims=True)) * scale, -30)
        total = np.log(np.exp(scores).sum(axis=1)).sum() - np.vdot(self.targets, scores)
        return float(total) / len(scores)


class DistanceCorrelation:
    """Pearson's r between the distances over the selected and all concepts, on sampled pairs."""

    def __init__(self, distances: Distances, random: np.random.Generator) -> None:
        assert distances.items is not None
        pairs = np.argwhere(np.triu(~np.isnan(distances.matrix), 1))
        first, second = pairs[random.permutation(len(pairs))[:PAIR_COUNT]].T
        values = np.array([item.between(first, second) for item in distances.items], np.float32)
        self.weights = ~np.isnan(values) * distances.items.weights[:, None].astype(np.float32)
        self.values = np.nan_to_num(values) * self.weights
        self.norms = np.linalg.norm(self.values, axis=1)
        self.is_redundant = np.zeros(len(values), bool)
        self.mean = float(distances.matrix[first, second].mean())
        self.full = distances.matrix[first, second] - self.mean
        self.sums, self.weight_sums = np.zeros((2, len(first)), np.float32)

    def evaluate(self, concepts: Ints) -> Floats:
        """Return r after adding each of `concepts`. A pair without data gets the mean distance."""
        weight_sums = self.weight_sums + self.weights[concepts]
        means = (self.sums + self.values[concepts] + 1e-6 * self.mean) / (weight_sums + 1e-6)
        means -= means.mean(axis=1, keepdims=True)
        norms = np.linalg.norm(means, axis=1) * np.linalg.norm(self.full)
        return np.asarray(np.minimum(means @ self.full / np.maximum(norms, 1e-12), 1))

    def add(self, concept: int) -> None:
        self.sums += self.values[concept]
        self.weight_sums += self.weights[concept]
        self.is_redundant |= self.values @ self.values[concept] > (
            MAX_COSINE * self.norms * self.norms[concept]
        )


def select_questions(
    loss: LocationLoss, correlation: DistanceCorrelation, question_count: int
) -> list[tuple[int, float]]:
    """Return the index of each selected concept, with the correlation of the selection so far."""
    remaining, selected = np.arange(len(loss.scores)), []
    for step in track_progress(range(question_count), question_count, "Selecting concepts"):
        size = SHORTLIST_SIZE if step % SHORTLIST_INTERVAL else len(remaining)
        concepts = remaining[:size]
        correlations = correlation.evaluate(concepts)
        shortfalls = 1.01 - np.minimum(correlations, SUFFICIENT_CORRELATION)
        objective = loss.evaluate(concepts) + CORRELATION_WEIGHT * np.log(shortfalls)
        order = np.lexsort((objective, correlation.is_redundant[concepts]))
        best = int(concepts[order[0]])
        loss.add(best)
        correlation.add(best)
        selected.append((best, float(correlations[order[0]])))
        remaining = np.concatenate([concepts[order[1:]], remaining[size:]])
    return selected


def _score_places(gram: Floats, neighbourhoods: Floats) -> Floats:
    """Return minus the energy distance of each site from each neighbourhood without that site."""
    cross = gram @ neighbourhoods
    own = gram.diagonal()[:, None] * neighbourhoods
    within = (cross * neighbourhoods).sum(axis=0) - (2 * cross - own) * neighbourhoods
    rest = 1 - neighbourhoods
    has_answer = gram.any(axis=1, keepdims=True)
    return np.asarray((2 * (cross - own) / rest - within / rest**2) * has_answer)


def _sample_farthest_points(distances: Floats, max_count: int) -> Ints:
    """Return the indices of up to `max_count` evenly spread points."""
    selected = [int(distances.sum(axis=1).argmin())]
    gaps = distances[selected[0]]
    for _ in range(min(max_count, len(distances)) - 1):
        selected.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, distances[selected[-1]])
    return np.array(selected)
