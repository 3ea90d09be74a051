"""Speakers' answers, represented by their similarity to the answers of the atlas's sites."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from cldfdialect.model.arrays import Column, Floats, Ints, Mask, sum_by_key

ANSWERS_PER_CHUNK = 50_000
"""A chunk spans few concepts, so its rows of similarities stay in the CPU cache."""


@dataclass(frozen=True, eq=False)
class Answers:
    """One entry per answer, grouped by concept. Equal answers share a row of `similarities`."""

    speaker_ids: tuple[str, ...]
    concept_count: int
    speaker: Ints
    concept: Ints
    """The index of each answer's concept in the atlas."""
    row: Ints
    weight: Floats
    """1/n for each of a speaker's n answers for one concept."""
    spelling: Column[str]
    similarities: Floats
    """For each `[row, column]`, a similarity between 0 and 1; 0 if the site lacks the concept."""
    selected_columns: Ints | None = None
    """The columns that `take_sites` has selected. Subsets share `similarities`, which is large."""

    @cached_property
    def columns(self) -> Ints:
        """The column of `similarities` for each site."""
        if self.selected_columns is None:
            return np.arange(self.similarities.shape[1])
        return self.selected_columns

    @cached_property
    def answered(self) -> Mask:
        """For each `[speaker, concept]`, whether there is an answer."""
        answered = np.zeros((len(self.speaker_ids), self.concept_count), bool)
        answered[self.speaker, self.concept] = True
        return answered

    def take(self, mask: Mask) -> Self:
        """Return the answers selected by `mask`, with the same speaker and concept indices."""
        return replace(
            self,
            speaker=self.speaker[mask],
            concept=self.concept[mask],
            row=self.row[mask],
            weight=self.weight[mask],
            spelling=self.spelling.take(mask),
        )

    def take_speakers(self, mask: Mask) -> Self:
        """Return the answers of the speakers selected by `mask`, renumbered."""
        subset = self.take(mask[self.speaker])
        ids = tuple(self.speaker_ids[index] for index in np.flatnonzero(mask))
        return replace(subset, speaker_ids=ids, speaker=(np.cumsum(mask) - 1)[subset.speaker])

    def take_sites(self, mask: Mask) -> Self:
        """Return the answers with only their similarities to the sites selected by `mask`."""
        return replace(self, selected_columns=self.columns[mask])

    def sum_by_answer(self) -> Floats:
        """Return the sum of each answer's similarities over the sites."""
        indicator = np.zeros(self.similarities.shape[1], np.float32)
        indicator[self.columns] = 1
        return np.asarray((self.similarities @ indicator)[self.row])

    def sum_by_speaker(self, concept_weights: Floats) -> Floats:
        """Return, for each `[speaker, site]`, the weighted sum of similarities over concepts."""
        weights = (self.weight * concept_weights[self.concept]).astype(np.float32)
        shape = (len(self.speaker_ids), len(self.similarities))
        sums = np.zeros((shape[0], self.similarities.shape[1]), np.float32)
        for start in range(0, len(weights), ANSWERS_PER_CHUNK):
            chunk = slice(start, start + ANSWERS_PER_CHUNK)
            indices = (self.speaker[chunk], self.row[chunk])
            sums += csr_array((weights[chunk], indices), shape) @ self.similarities
        return sums.take(self.columns, axis=1)

    def sum_by_cell(self, values: Floats) -> Floats:
        """Return, for each `[speaker, concept]`, the weighted mean of the answers' `values`."""
        cells = self.speaker.astype(np.int64) * self.concept_count + self.concept
        sums = sum_by_key(cells, self.weight * values, self.answered.size)
        return sums.reshape(self.answered.shape).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Profiles:
    """The aggregate similarity of each speaker to each site."""

    kernel: Floats
    """The kernel value for each `[speaker, site]`."""
    excess: Floats
    """For each `[speaker, site]`, their mean similarity minus that of two random sites."""
    shared_weights: Floats
    """For each `[speaker, site]`, the total weight of the concepts that both have."""
    concept_counts: Ints

    def compute_resemblance(self, is_eligible: Mask | bool = True) -> Floats:
        """Return each speaker's highest `excess` over the eligible `[speaker, site]` pairs."""
        shared_weights = self.shared_weights * is_eligible
        # A site that shares few of the speaker's concepts can match by chance.
        is_comparable = 2 * shared_weights >= shared_weights.max(axis=1, keepdims=True)
        return np.asarray(np.where(is_comparable, self.excess, -np.inf).max(axis=1))


@dataclass(frozen=True, eq=False)
class SimilarityKernel:
    """The mean over concepts of double-centred similarities. A missing answer contributes 0."""

    attested: Floats
    """For each `[concept, site]`, 1 if the site has an answer, and otherwise 0."""
    site_offsets: Floats
    """For each `[concept, site]`, the site's mean similarity to all sites, minus `means`."""
    means: Floats
    """For each concept, the mean similarity of two sites."""
    weights: Floats
    """The weight of each concept."""
    site_scales: Floats
    """The factor of each site. The mean kernel value of a site with itself is 1."""

    @classmethod
    def fit(cls, atlas: Answers, concept_weights: Floats) -> Self:
        """Estimate the centring from `atlas`, whose speakers are the sites."""
        attested = atlas.answered.T.astype(np.float32, order="C")
        site_counts = np.maximum(attested.sum(axis=1), 1)
        sums = atlas.sum_by_cell(atlas.sum_by_answer()).T
        site_means = sums / site_counts[:, None]
        means = site_means.sum(axis=1) / site_counts
        offsets = (site_means - means[:, None]) * attested
        diagonal = atlas.sum_by_cell(atlas.similarities[atlas.row, atlas.columns[atlas.speaker]]).T
        variances = np.maximum(diagonal.sum(axis=1) / site_counts - means, 0)
        # The constant bounds the weight of a concept that hardly varies.
        weights = (concept_weights / np.sqrt(variances + 0.03)).astype(np.float32)
        coverage = np.maximum(attested.sum(axis=0), 1)
        mean_diagonal = max(float((weights * variances) @ site_counts / coverage.sum()), 1e-6)
        scales = np.sqrt(coverage.mean() / coverage) / mean_diagonal
        return cls(attested, offsets, means, weights, scales)

    def compute_row_means(self, answers: Answers) -> Floats:
        """Return each answer's mean similarity to the sites that have its concept."""
        site_counts = np.maximum(self.attested.sum(axis=1), 1)
        return np.asarray(answers.sum_by_answer() / site_counts[answers.concept])

    def iter_concept_grams(self, atlas: Answers) -> Iterator[Floats]:
        """Yield, for each concept, its weighted and centred kernel matrix over the sites."""
        row_means = self.compute_row_means(atlas).astype(np.float32)
        starts = np.searchsorted(atlas.concept, np.arange(atlas.concept_count + 1))
        for concept, (start, stop) in enumerate(pairwise(starts)):
            centred = atlas.similarities[atlas.row[start:stop]].take(atlas.columns, axis=1)
            centred = centred - row_means[start:stop, None]
            centred = (centred - self.site_offsets[concept]) * self.attested[concept]
            weights = atlas.weight[start:stop] * self.weights[concept]
            indices = (atlas.speaker[start:stop], np.arange(stop - start))
            yield csr_array((weights, indices), (len(atlas.speaker_ids), stop - start)) @ centred

    def compute_profiles(self, answers: Answers) -> Profiles:
        answered = answers.answered & self.attested.any(axis=1)
        counts = answered.sum(axis=1)
        weights = answered * self.weights
        sums = answers.sum_by_speaker(self.weights)
        row_means = answers.sum_by_cell(self.compute_row_means(answers)) * self.weights
        centred = sums - row_means @ self.attested - weights @ self.site_offsets
        kernel = centred * self.site_scales / np.maximum(counts, 1)[:, None].astype(np.float32)

        shared_weights = weights @ self.attested
        excess = (sums - (weights * self.means) @ self.attested) / np.maximum(shared_weights, 1e-9)
        return Profiles(kernel, excess, shared_weights, counts)
