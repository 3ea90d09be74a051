"""The test of whether a correspondence recurs across concepts.

The null hypothesis is that each concept's forms are assigned to the sites at random, independently
of the other concepts. The p-values are exact upper bounds, so they need no random numbers.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cldfdialect.analysis.correspondences.cooccurrences import CooccurrenceIndex
from cldfdialect.analysis.correspondences.model import MIN_CONCEPT_COUNT
from cldfdialect.analysis.groups.duplicates import drop_duplicate_sites, find_distinct_sites
from cldfdialect.analysis.groups.significance import SIGNIFICANCE_LEVEL, adjust_p_values
from cldfdialect.kernels.hypergeometric import compute_log_likelihood_ratios
from cldfdialect.kernels.pair_counts import sum_rows
from cldfdialect.model.arrays import Floats, Ints, Mask, sum_by_key
from cldfdialect.model.groups import Group

LOG_ODDS_RATIOS = np.array([0.1, 0.25, 0.5, 1, 1.5, 2, 3, 5, 8, 20])
MIXTURE_SHARE = 0.1
"""The share of the significance level for changes that affect only some of the concepts."""
MIXTURES = ((0.5, 0), (0.5, 5), (0.15, 5))
"""The probability that a concept is affected, and the index of its least log odds ratio."""


class RegularityTest(NamedTuple):
    p_values: Floats
    """For each slot, adjusted for the number of pairs and groups; 1 if it was not tested."""
    is_testable: Mask
    """For each slot, whether an exceptionless split of its forms would be significant."""
    comparison_count: int
    """The number of pairs that could be significant, times the number of groups."""


def run_regularity_test(
    index: CooccurrenceIndex,
    group: Group,
    slots: Ints,
    *,
    group_count: int,
    is_clustered: bool,
    strata: Sequence[Mask],
) -> RegularityTest:
    """Test the pairs `slots` of `group`, one of `group_count` groups.

    Forms are exchanged only within each of `strata`. If `is_clustered`, the p-values hold for any
    group that could be chosen from the same data. Duplicate sites count once.
    """
    cache = index.derived.setdefault(RegularityTest, {})
    if "distinct_sites" not in cache:
        cache["distinct_sites"] = find_distinct_sites(index.alignments.wordlist)
    inside = drop_duplicate_sites(group.inside, cache["distinct_sites"])
    outside = drop_duplicate_sites(group.outside, cache["distinct_sites"])
    site_count, group_size = int((inside | outside).sum()), int(inside.sum())
    log_subset_count = math.log(math.comb(site_count, group_size))
    selection_penalty = log_subset_count + math.log(site_count) if is_clustered else 0.0
    sides = [side & stratum for stratum in strata for side in (inside, outside)]
    counts = index.count_entries(np.column_stack(sides))
    totals = counts.sum(axis=1)

    # Tarone (1990): a pair in too few concepts to be significant does not count as a comparison.
    concept_counts = index.count_concepts(totals > 0)[index.listable]
    in_family = np.zeros(len(index.slot_cell), bool)
    in_family[index.listable] = (concept_counts >= MIN_CONCEPT_COUNT) & (
        (concept_counts - 1) * log_subset_count > -math.log(SIGNIFICANCE_LEVEL)
    )
    family_size = max(int(in_family.sum()), 1)
    # The selection penalty covers every group of the sites, and hence the other areas too.
    comparison_count = family_size * (1 if is_clustered else group_count)
    slots = slots[in_family[slots]]

    # Nested partitions repeat their groups, and only the adjustment differs between them.
    key = np.packbits(sides).tobytes(), slots.tobytes(), is_clustered
    if key not in cache:
        cache[key] = _test_slots(index, counts, slots, selection_penalty)
    observed, attainable = cache[key]
    p_values, is_testable = np.ones(len(in_family)), np.zeros(len(in_family), bool)
    p_values[slots] = adjust_p_values(observed, comparison_count)
    is_testable[slots] = adjust_p_values(attainable, comparison_count) < SIGNIFICANCE_LEVEL
    return RegularityTest(p_values, is_testable, family_size * group_count)


def _test_slots(
    index: CooccurrenceIndex, counts: Floats, slots: Ints, penalty: float
) -> list[Floats]:
    """Return the unadjusted p-values of `slots`: the observed and the lowest attainable ones."""
    entry_pairs, positions = index.find_entry_pairs(slots)
    first, second = index.first[entry_pairs], index.second[entry_pairs]
    cells = counts[first, ::2], counts[second, ::2], counts[first, 1::2], counts[second, 1::2]
    tables = np.rint(np.stack(cells, axis=-1)).astype(np.int64)
    extreme_tables = tables + tables[..., 1:3].min(axis=-1, keepdims=True) * np.array(
        [1, -1, -1, 1]
    )
    totals, concepts = counts.sum(axis=1), index.entry_concept[first]
    weights = np.minimum(totals[first], totals[second])
    return [
        _compute_p_values(part, positions, concepts, weights, len(slots), penalty)
        for part in (tables, extreme_tables)
    ]


def _compute_p_values(
    tables: Ints, pairs: Ints, concepts: Ints, weights: Floats, pair_count: int, penalty: float
) -> Floats:
    """Return the unadjusted p-value of each pair, from `tables` of shape `[column, stratum, 4]`.

    The columns of a concept are dependent, so their log likelihood ratios are averaged with
    `weights`; Hölder's inequality keeps the bound valid.
    """
    by_table = compute_log_likelihood_ratios(tables.reshape(-1, 4), LOG_ODDS_RATIOS)
    by_column = by_table.reshape(*tables.shape[:2], len(LOG_ODDS_RATIOS)).sum(axis=1)
    concept_count = concepts.max(initial=0) + 1
    keys, key_index = np.unique(pairs * concept_count + concepts, return_inverse=True)
    shares = weights / np.maximum(sum_by_key(key_index, weights), 1e-9)[key_index]
    by_concept = sum_rows(len(keys), key_index, by_column, np.arange(len(by_column)), shares)

    by_concept = np.column_stack(
        [by_concept, *(_mix_ratios(by_concept[:, start:], rate) for rate, start in MIXTURES)]
    )
    key_pairs = keys // concept_count
    sums = sum_rows(pair_count, key_pairs, by_concept, np.arange(len(keys)))
    # Discount the best concept, so that no single word can make a pair significant.
    discounts = np.full(sums.shape, penalty)
    np.maximum.at(discounts, key_pairs, by_concept)
    level_shares = np.full(sums.shape[1], MIXTURE_SHARE / len(MIXTURES))
    level_shares[: len(LOG_ODDS_RATIOS)] = 1 - MIXTURE_SHARE
    return np.exp(-(sums - discounts + np.log(level_shares)).max(axis=1, initial=0))


def _mix_ratios(log_ratios: Floats, affected_rate: float) -> Floats:
    """Return the log likelihood ratio of each concept, if it has any of the odds ratios of
    `log_ratios` with probability `affected_rate`, and is otherwise unaffected.
    """
    log_means = np.logaddexp.reduce(log_ratios, axis=1) - math.log(log_ratios.shape[1])
    mixed: Floats = np.logaddexp(log_means + math.log(affected_rate), math.log1p(-affected_rate))
    return mixed
