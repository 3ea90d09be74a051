"""The test of whether areas follow a categorical property of the sites."""

import numpy as np

from cldfdialect.kernels.agreement import compute_adjusted_rand_index
from cldfdialect.kernels.cuts import compute_contingency_table
from cldfdialect.model.arrays import Ints
from cldfdialect.model.confounds import Confound

MIN_ARI = 0.6
MIN_MERGED_ARI = 0.85
"""The threshold after merging areas or categories, which raises the index by chance."""
MIN_AREA_SIZE = 3
PERMUTATION_COUNT = 499
SIGNIFICANCE_LEVEL = 0.05


def find_association(name: str, assignment: Ints, codes: Ints) -> Confound | None:
    """Return the confound `name` if areas of `assignment` follow `codes`, else None.

    Sites with -1 in either array are ignored.
    """
    is_known = (assignment >= 0) & (codes >= 0)
    areas, categories = assignment[is_known], codes[is_known]
    if not len(areas) or np.ptp(areas) == 0 or np.ptp(categories) == 0:
        return None
    table = compute_contingency_table(areas, categories)
    ari = compute_adjusted_rand_index(areas, categories)
    merged_ari = compute_adjusted_rand_index(table.argmax(axis=1)[areas], categories)
    # The property says nothing about an area in which most sites have no value.
    known_counts = table.sum(axis=1)
    candidates = np.flatnonzero(2 * known_counts > np.bincount(assignment + 1)[1:][: len(table)])
    matched = candidates.tolist()
    if ari < MIN_ARI and merged_ari < MIN_MERGED_ARI:
        matched = [
            area
            for area in matched
            if known_counts[area] >= MIN_AREA_SIZE
            and _compute_area_agreement(table, area, areas, categories) >= MIN_MERGED_ARI
        ]
    if matched and _compute_p_value(areas, categories) < SIGNIFICANCE_LEVEL:
        return Confound(name, ari, tuple(matched))
    return None


def _compute_area_agreement(table: Ints, area: int, areas: Ints, categories: Ints) -> float:
    """Return the ARI between membership of `area` and its leave-one-out prediction.

    A site is predicted to be a member if most other sites of its category are.
    """
    is_member = (areas == area).astype(int)
    member_counts = table[area][categories] - is_member
    other_counts = table.sum(axis=0)[categories] - 1
    return compute_adjusted_rand_index(is_member, (2 * member_counts > other_counts).astype(int))


def _compute_p_value(areas: Ints, categories: Ints) -> float:
    """Return the permutation p-value of the number of site pairs that share area and category."""
    rng = np.random.default_rng(0)
    samples = (rng.permutation(categories) for _ in range(PERMUTATION_COUNT))
    observed = np.square(compute_contingency_table(areas, categories)).sum()
    count = sum(np.square(compute_contingency_table(areas, s)).sum() >= observed for s in samples)
    return float(count + 1) / (PERMUTATION_COUNT + 1)
