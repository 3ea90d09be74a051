"""The decision of which of a group's segment pairs are findings."""

from dataclasses import dataclass

import numpy as np

from cldfdialect.analysis.correspondences.alternations import MAX_STRAY_RATE
from cldfdialect.analysis.correspondences.cooccurrences import count_distinct
from cldfdialect.analysis.correspondences.counts import GroupCounts
from cldfdialect.analysis.correspondences.model import (
    COMMON_OUTSIDE,
    CONFOUNDED,
    FEW_CONCEPTS,
    MIN_CLEAR_SEPARATION,
    MIN_CONCEPT_COUNT,
    MIN_DIVIDED_SHARE,
    MIN_EXCLUSIVE_RATE,
    MIXED_OUTSIDE,
    WEAK_SPLIT,
)
from cldfdialect.analysis.correspondences.pair_statistics import (
    PairStatistics,
    compute_pair_statistics,
)
from cldfdialect.analysis.correspondences.regularity_test import run_regularity_test
from cldfdialect.analysis.correspondences.site_test import (
    compute_separation,
    run_site_test,
    run_spatial_test,
)
from cldfdialect.analysis.groups.significance import (
    CHANCE,
    MINORITY,
    SIGNIFICANCE_LEVEL,
    UNTESTED,
    has_testable_size,
    split_strata,
)
from cldfdialect.model.arrays import Floats, Ints, Mask, sum_by_key
from cldfdialect.model.groups import Group
from cldfdialect.parallel.blas import limit_blas_threads


@dataclass(frozen=True, eq=False)
class TestDesign:
    """How the groups were chosen, and what they are compared with."""

    group_count: int
    """The number of groups that the p-values are adjusted for."""
    is_clustered: bool
    """Whether the groups were found in the data that they are tested on."""
    is_mirrored: bool
    """Whether the sites outside a group are the only other group, so that both share one table."""
    strata: Ints | None = None
    """A code for each site. Sites are compared only with sites of the same code."""
    regions: Mask | None = None
    """The random regions of the spatial null, with shape `[site, sample]`."""


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Each array has one element for each slot."""

    concept_counts: Ints
    """The number of concepts in which the pair alternates."""
    p_values: Floats
    is_testable: Mask
    site_p_values: Floats
    separations: Floats
    prevails: Mask
    """`[side, slot]`: whether the side's sound is its mode in most of the alternating columns."""
    is_finding: Mask
    is_stratified: bool
    allows_divided_outside: bool
    """Whether the other sites may have several sounds, if they lack the group's sound."""

    def get_cautions(self, slot: int, statistics: PairStatistics, row: int) -> tuple[str, ...]:
        """Return why the pair `slot`, which has index `row` in `statistics`, is no finding."""
        inside_share, outside_share = statistics.site_shares[:, row]
        is_mixed = outside_share <= 0.5 or not self.prevails[1, slot]
        inside_rate, outside_rate = statistics.rates[:, row]
        is_exclusive = inside_rate >= MIN_EXCLUSIVE_RATE and outside_rate <= MAX_STRAY_RATE
        if is_exclusive and self.allows_divided_outside:
            is_mixed = outside_share <= MIN_DIVIDED_SHARE
        if self.concept_counts[slot] == 0:
            return (MINORITY if inside_share <= 0.5 else COMMON_OUTSIDE,)
        has_concepts = self.concept_counts[slot] >= MIN_CONCEPT_COUNT
        is_significant = self.p_values[slot] < SIGNIFICANCE_LEVEL
        untestable = CONFOUNDED if self.is_stratified else UNTESTED
        conditions = {
            FEW_CONCEPTS: not has_concepts,
            CHANCE: has_concepts and not is_significant and self.is_testable[slot],
            untestable: has_concepts and not is_significant and not self.is_testable[slot],
            MINORITY: inside_share <= 0.5 or not self.prevails[0, slot],
            MIXED_OUTSIDE: is_mixed,
        }
        if cautions := tuple(caution for caution, applies in conditions.items() if applies):
            return cautions
        is_clear = self.separations[slot] >= MIN_CLEAR_SEPARATION
        is_weak = not is_clear and self.site_p_values[slot] >= SIGNIFICANCE_LEVEL
        return (WEAK_SPLIT,) if is_weak else ()


@limit_blas_threads()
def assess_pairs(counts: GroupCounts, group: Group, design: TestDesign) -> Verdicts:
    """Test each pair that alternates between `group` and the sites outside it."""
    batch, index = counts.batch, counts.batch.index
    entry_pairs, slot_count = counts.alternating_columns.entry_pairs, len(index.slot_cell)
    concept_counts = count_distinct(
        index.pair_slot[entry_pairs], index.entry_concept[index.first[entry_pairs]], slot_count
    )
    slots = index.listable[concept_counts[index.listable] >= MIN_CONCEPT_COUNT]
    strata = split_strata(batch.compared, design.strata)
    p_values, is_testable, comparison_count = run_regularity_test(
        index,
        group,
        slots,
        group_count=design.group_count,
        is_clustered=design.is_clustered,
        strata=strata,
    )
    statistics = compute_pair_statistics(counts, slots)
    site_p_values, separations = np.full((2, slot_count), np.nan)
    if design.regions is not None:
        site_p_values[slots] = run_spatial_test(
            batch, slots, design.regions, design.group_count, strata
        )
        p_values = np.fmax(p_values, site_p_values)
    elif has_testable_size(group):
        preferences = statistics.preferences
        site_p_values[slots] = run_site_test(preferences, group, comparison_count, strata)
        separations[slots] = compute_separation(preferences, group)
    mode_votes = [
        sum_by_key(index.pair_slot[entry_pairs], np.where(is_mode, 1.0, -1.0), slot_count)
        for is_mode in counts.alternating_columns.is_mode
    ]
    is_finding = np.zeros(slot_count, bool)
    verdicts = Verdicts(
        concept_counts,
        p_values,
        is_testable,
        site_p_values,
        separations,
        np.array(mode_votes) > 0,
        is_finding,
        len(strata) > 1,
        not design.is_mirrored,
    )
    for row, slot in enumerate(slots.tolist()):
        is_finding[slot] = not verdicts.get_cautions(slot, statistics, row)
    return verdicts
