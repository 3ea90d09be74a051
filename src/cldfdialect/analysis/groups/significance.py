"""The significance level, strata and multiple-testing correction of tests on groups."""

import numpy as np

from cldfdialect.model.arrays import Floats, Ints, Mask
from cldfdialect.model.groups import Group

SIGNIFICANCE_LEVEL = 0.05
MIN_TESTED_SITE_COUNT = 5
"""The number of sites that each side needs for a test against random groups of sites."""

CHANCE, UNTESTED, FEW_SITES, MINORITY = "chance", "untested", "few sites", "minority"


def has_testable_size(group: Group) -> bool:
    """Return whether both sides of `group` have `MIN_TESTED_SITE_COUNT` sites."""
    return bool(min(group.inside.sum(), group.outside.sum()) >= MIN_TESTED_SITE_COUNT)


def adjust_p_values(p_values: Floats, comparison_count: int) -> Floats:
    """Return Benjamini & Hochberg's adjusted `p_values`; the other comparisons have p = 1."""
    order = np.argsort(p_values)
    scaled = p_values[order] * comparison_count / np.arange(1, len(order) + 1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum.accumulate(np.minimum(scaled, 1)[::-1])[::-1]
    return adjusted


def split_strata(compared: Mask, strata: Ints | None) -> list[Mask]:
    """Return the mask of the `compared` sites in each stratum. `strata` has one code per site."""
    if strata is None:
        return [compared]
    return [compared & (strata == code) for code in np.unique(strata[compared])]


def count_distinct_comparisons(groups: tuple[Group, ...]) -> int:
    """Return the number of `groups`, or 1 for two groups that are each other's complement."""
    is_mirrored = len(groups) == 2 and np.array_equal(groups[0].inside, groups[1].outside)
    return 1 if is_mirrored else len(groups)
