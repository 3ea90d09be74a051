"""The test of whether missing concepts, rather than differences in forms, separate areas."""

import numpy as np

from cldfdialect.analysis.confounds.association import find_association
from cldfdialect.model.areas import Clustering
from cldfdialect.model.arrays import Floats, Mask
from cldfdialect.model.confounds import COVERAGE, Confound
from cldfdialect.model.distances import Distances

MIN_RATE_DIFFERENCE = 0.5
"""A concept is unbalanced if its attestation rates in two blocks of sites differ by this much."""
MIN_UNBALANCED_SHARE = 0.1
MIN_BLOCK_SIZE = 3
MIN_BALANCED_COUNT = 3
MAX_SAMPLED_CONCEPT_COUNT = 60
MIN_CONTRAST = 0.03
MIN_RETAINED_CONTRAST = 0.5
MAX_SCALE_RATIO = 1.4


def find_coverage_confound(clustering: Clustering) -> Confound | None:
    """Return the confound `COVERAGE` if areas follow two blocks of sites that have different
    concepts, and the concepts that both have do not support that border.
    """
    distances, assignment = clustering.distances, clustering.assignment
    if (wordlist := distances.wordlist) is None or distances.items is None:
        return None
    presence = np.zeros((len(wordlist.sites), len(wordlist.concepts)), bool)
    presence[wordlist.responses.site, wordlist.responses.concept] = True
    presence = presence[[wordlist.sites.index[site] for site in distances.sites.ids]]
    tested_blocks = set()
    for area in range(assignment.max() + 1):
        block = _find_coverage_block(presence, assignment == area)
        if block is None or (key := (block ^ block[0]).tobytes()) in tested_blocks:
            continue
        tested_blocks.add(key)
        if (confound := find_association(COVERAGE, assignment, block.astype(int))) is None:
            continue
        is_sharp = bool(clustering.sharp[[*confound.areas]].any())
        if not _is_border_supported(distances, presence, block, is_sharp):
            return confound
    return None


def _compute_rates(presence: Mask, block: Mask) -> Floats:
    """Return the attestation rate of each concept inside and outside `block`."""
    return np.array([presence[block].mean(axis=0), presence[~block].mean(axis=0)])


def _has_testable_size(block: Mask) -> bool:
    return MIN_BLOCK_SIZE <= int(block.sum()) <= len(block) - MIN_BLOCK_SIZE


def _find_coverage_block(presence: Mask, area: Mask) -> Mask | None:
    """Return the sites whose missing concepts resemble those of `area`, or None if it has no
    distinctive ones.
    """
    if not _has_testable_size(area):
        return None
    inside, outside = _compute_rates(presence, area)
    is_unbalanced = np.abs(inside - outside) >= MIN_RATE_DIFFERENCE
    if is_unbalanced.mean() < MIN_UNBALANCED_SHARE:
        return None
    deviations = presence[:, is_unbalanced] - ((inside + outside) / 2)[is_unbalanced]
    block = deviations @ (inside - outside)[is_unbalanced] > 0
    return block if _has_testable_size(block) else None


def _is_border_supported(distances: Distances, presence: Mask, block: Mask, is_sharp: bool) -> bool:
    """Return whether the balanced concepts alone justify a border around `block`."""
    inside, outside = _compute_rates(presence, block)
    balanced = np.flatnonzero(np.minimum(inside, outside) > np.maximum(inside, outside) / 2)
    if len(balanced) < MIN_BALANCED_COUNT:
        return False
    sample = np.random.default_rng(0).permutation(balanced)[:MAX_SAMPLED_CONCEPT_COUNT]
    subset = distances.take_items(np.isin(np.arange(presence.shape[1]), sample))
    all_means, balanced_means = (_compute_block_means(d.matrix, block) for d in (distances, subset))
    threshold = max(MIN_RETAINED_CONTRAST * _compute_contrast(all_means), MIN_CONTRAST)
    if _compute_contrast(balanced_means) < threshold:
        return False
    # Any two parts of a continuum differ, but unequal scales of their distances position the cut.
    scales = all_means.diagonal() * balanced_means.diagonal()[::-1]
    return is_sharp or bool(scales.max() <= MAX_SCALE_RATIO * scales.min())


def _compute_block_means(matrix: Floats, block: Mask) -> Floats:
    """Return the mean distances within and between `block` and its complement, as a 2 × 2 array."""
    is_known = ~np.isnan(matrix) & ~np.eye(len(matrix), dtype=bool)
    members = np.column_stack([block, ~block]).astype(np.float32)
    counts = members.T @ is_known @ members
    means: Floats = members.T @ np.where(is_known, matrix, 0) @ members / counts.clip(min=1)
    return means


def _compute_contrast(block_means: Floats) -> float:
    """Return 1 minus the ratio of the mean distance within the two blocks to that between them."""
    between = block_means[0, 1]
    return float(1 - block_means.trace() / 2 / between) if between > 0 else 0.0
