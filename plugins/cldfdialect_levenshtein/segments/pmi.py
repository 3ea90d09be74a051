"""Segment distances learned from how often segments are aligned."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import ClassVar

import numpy as np

from cldfdialect import BOUNDARY, GAP, DialectError, Floats, Ints, Mask, SegmentInput, Wordlist
from cldfdialect_levenshtein.options import check_non_negative
from cldfdialect_levenshtein.segments.syllabicity import build_cost_matrix, compute_alignable_mask

MAX_BLOCK_COUNT = 8
MIN_PAIRS_PER_BLOCK = 20_000
TOLERANCE = 0.001
"""Iteration stops when the mean change in the costs of aligned pairs is below this value."""


@dataclass(frozen=True)
class Pmi:
    """Costs learned from the data: segments that often alternate are close.

    Aligns the forms, scales the pointwise mutual information of the aligned segments to costs from
    0 to 1, and repeats until they are stable.

    pairs: about how many pairs of distinct forms are aligned; 0 aligns them all.
    rounds: the most rounds of aligning.
    """

    name: ClassVar[str] = "pmi"
    citation: ClassVar[str] = (
        "Wieling, M., Margaretha, E. & Nerbonne, J. (2012). Inducing a measure of phonetic "
        "similarity from pronunciation variation. Journal of Phonetics 40(2), 307–314."
    )

    pairs: int = 400_000
    rounds: int = 10

    def __post_init__(self) -> None:
        check_non_negative(self, "pairs", "rounds")

    def costs(self, data: SegmentInput) -> Floats:
        from cldfdialect.kernels.edit_alignment import count_aligned_segments

        wordlist, allowed = data.wordlist, compute_alignable_mask(data.inventory)
        pairs, weights = sample_form_pairs(wordlist, self.pairs)
        block_size = max(MIN_PAIRS_PER_BLOCK, -(-len(pairs) // MAX_BLOCK_COUNT))
        blocks = [
            (pairs[n : n + block_size], weights[n : n + block_size])
            for n in range(0, len(pairs), block_size)
        ]
        costs = build_cost_matrix(1, 1, allowed)
        for _ in range(self.rounds):
            count_block = partial(
                count_aligned_segments, wordlist.segments, wordlist.form_starts, costs
            )
            counts = sum(data.run.map(count_block, blocks, "Learning costs"), np.zeros(costs.shape))
            counts = counts + counts.T
            np.fill_diagonal(counts, 0)
            counts[BOUNDARY, :] = counts[:, BOUNDARY] = 0
            previous_costs, costs = costs, compute_pmi_costs(counts, allowed)
            observed = counts > 0
            if (
                np.average(
                    abs(costs[observed] - previous_costs[observed]), weights=counts[observed]
                )
                < TOLERANCE
            ):
                break
        return costs


def compute_pmi_costs(counts: Floats, allowed: Mask) -> Floats:
    """Return −log(p(x, y) / (p(x) p(y))), scaled to [0, 1]. A pair with count 0 costs 1."""
    x, y = np.nonzero(counts)
    marginals = counts.sum(axis=1)
    pmi = np.log(counts[x, y] * marginals.sum() / (marginals[x] * marginals[y]))
    if not len(pmi) or np.ptp(pmi) < 1e-9:
        raise DialectError(
            "The forms vary too little to learn costs from. Choose another `segment_distance`."
        )
    costs = np.ones(counts.shape)
    costs[x, y] = (pmi.max() - pmi) / np.ptp(pmi)
    return build_cost_matrix(costs, costs[GAP], allowed)


def sample_form_pairs(wordlist: Wordlist, sample_size: int) -> tuple[Ints, Floats]:
    """Return pairs of distinct forms of the same concept, and the number of site pairs that each
    represents.

    If there are more than `sample_size` pairs (0: no limit), draw a systematic sample. The
    inclusion probability is proportional to the square root of a pair's frequency, so that all
    frequent pairs are included and rare segments still occur.
    """
    counts = wordlist.form_counts
    roots = np.sqrt(counts)
    concepts = [slice(*bounds) for bounds in pairwise(wordlist.concept_starts.tolist())]
    sizes = np.diff(wordlist.concept_starts)
    if sample_size and (sizes * (sizes - 1) // 2).sum() > sample_size:
        rate = (
            2
            * sample_size
            / sum(roots[forms].sum() ** 2 - counts[forms].sum() for forms in concepts)
        )
    else:
        rate = np.inf
    pairs, weights = [np.zeros((0, 2), np.int64)], [np.zeros(0)]
    for forms in concepts:
        probabilities = np.triu(
            np.minimum(1, np.outer(rate * roots[forms], roots[forms])), 1
        ).ravel()
        cumulative = np.cumsum(probabilities)
        sampled = np.searchsorted(cumulative, np.arange(0.5, probabilities.sum() - 1e-6))
        pair = np.stack(np.divmod(sampled, forms.stop - forms.start), axis=1) + forms.start
        pairs.append(pair)
        weights.append(counts[pair[:, 0]] * counts[pair[:, 1]] / probabilities[sampled])
    return np.concatenate(pairs), np.concatenate(weights)
