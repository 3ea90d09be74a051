"""Decomposition of the mean distance between two groups of sites by concept and correspondence.

The mean is linear at every level. The weight of each site pair is distributed over its cell
pairs, then over their form pairs, then over the columns of their alignments.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from cldfdialect.analysis.distances.aggregate import compute_shared_weights, split_comparison
from cldfdialect.analysis.distances.comparison import Comparison
from cldfdialect.analysis.distances.decomposition_model import (
    ConceptShare,
    CorrespondenceShare,
    GroupDecomposition,
)
from cldfdialect.exceptions import DialectError
from cldfdialect.model.arrays import Floats, Ints
from cldfdialect.model.groups import Group, Groups
from cldfdialect.parallel.execution import ExecutionConfig
from cldfdialect.registry.resolve import wrap_plugin_errors

SegmentPair = tuple[str, str]


class _SitePairs(NamedTuple):
    inside: Ints
    outside: Ints
    weights: Floats
    """The coefficient in the group mean of each site pair's distance for a concept of weight 1."""


class _ConceptContribution(NamedTuple):
    """The contribution of one concept to the mean, in total and by segment pair."""

    distance: float
    by_pair: Mapping[SegmentPair, float]


def decompose_group_distances(
    comparison: Comparison, groups: Groups, run: ExecutionConfig
) -> Iterator[GroupDecomposition]:
    """Yield the decomposition of the distance between the two sides of each group."""
    counted = comparison.wordlist.sites.counted
    comparison = comparison.take(sites=counted)
    shared_weights, blocks = compute_shared_weights(comparison, run), split_comparison(comparison)
    for group in groups.members:
        pairs = _compute_site_pair_weights(group, groups, shared_weights)
        block_results = run.map(
            partial(_compute_contributions, pairs), blocks, f"Decomposing {group.label}"
        )
        contributions = [concept for block in block_results for concept in block]
        yield _build_decomposition(
            group.label, pairs, comparison.wordlist.concepts.names, contributions
        )


def _compute_site_pair_weights(group: Group, groups: Groups, shared_weights: Floats) -> _SitePairs:
    inside, outside = (
        np.flatnonzero(s[groups.sites.counted]) for s in (group.inside, group.outside)
    )
    shared_weights = shared_weights[np.ix_(inside, outside)]
    pair_count = np.count_nonzero(~np.isnan(shared_weights))
    if not pair_count:
        raise DialectError(f"The group {group.label} shares no concept with the other sites.")
    return _SitePairs(inside, outside, np.nan_to_num(1 / (shared_weights * pair_count)))


def _compute_contributions(pairs: _SitePairs, block: Comparison) -> list[_ConceptContribution]:
    wordlist, contributions = block.wordlist, []
    for concept, (cells, distances) in enumerate(block.iter_concepts()):
        # Cell -1, of the sites without this concept, gets row and column 0 and is dropped.
        size = int(cells.cell.max()) + 2
        keys = (cells.cell[pairs.inside, None] + 1) * size + cells.cell[pairs.outside] + 1
        cell_weights = np.bincount(keys.ravel(), pairs.weights.ravel(), size**2).reshape(size, size)
        weights = cell_weights[1:, 1:] * wordlist.concepts.weights[concept]
        weights[np.isnan(cells.compute_distances(distances, block.rule))] = 0
        amounts = cells.compute_form_weights(weights, distances, block.rule) * distances
        is_positive = amounts > 0
        forms = np.argwhere(is_positive) + wordlist.concept_starts[concept]
        contributions.append(
            _ConceptContribution(
                float(amounts[is_positive].sum()),
                _apportion_to_segment_pairs(block, forms, amounts[is_positive]),
            )
        )
    return contributions


def _apportion_to_segment_pairs(
    block: Comparison, forms: Ints, amounts: Floats
) -> Mapping[SegmentPair, float]:
    """Distribute the amount of each form pair over its edits, in proportion to their costs."""
    measure = block.measure
    with wrap_plugin_errors(measure):
        if len(forms) and hasattr(measure, "apportion"):
            return measure.apportion(block.data, forms, amounts)
        shares: dict[SegmentPair, float] = defaultdict(float)
        if hasattr(measure, "edits"):
            for (first, second), amount in zip(forms.tolist(), amounts.tolist(), strict=True):
                edits = [edit for edit in measure.edits(block.data, first, second) if edit[2]]
                total = sum(cost for _, _, cost in edits)
                for x, y, cost in edits:
                    shares[x, y] += amount * cost / total
        return shares


def _build_decomposition(
    label: str, pairs: _SitePairs, names: tuple[str, ...], contributions: list[_ConceptContribution]
) -> GroupDecomposition:
    """Sum `contributions` over concepts, and sort the shares by descending distance."""
    totals: dict[SegmentPair, float] = defaultdict(float)
    concept_counts: Counter[SegmentPair] = Counter()
    top_concepts: dict[SegmentPair, tuple[float, str]] = {}
    for name, concept in zip(names, contributions, strict=True):
        concept_counts.update(concept.by_pair.keys())
        for pair, amount in concept.by_pair.items():
            totals[pair] += amount
            if pair not in top_concepts or amount > top_concepts[pair][0]:
                top_concepts[pair] = amount, name
    correspondences = [
        CorrespondenceShare(*p, totals[p], concept_counts[p], top_concepts[p][1])
        for p in sorted(totals)
    ]
    concepts = [
        ConceptShare(name, c.distance) for name, c in zip(names, contributions, strict=True)
    ]
    return GroupDecomposition(
        label,
        len(pairs.inside),
        len(pairs.outside),
        sum(concept.distance for concept in concepts),
        sorted(correspondences, key=lambda share: -share.distance),
        sorted((share for share in concepts if share.distance), key=lambda share: -share.distance),
    )
