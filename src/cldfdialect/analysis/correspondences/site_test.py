"""The test of whether a correspondence separates a group's sites from the others."""

import math
from collections.abc import Sequence

import numpy as np

from cldfdialect.analysis.correspondences.counts import Batch
from cldfdialect.model.arrays import Floats, Ints, Mask, sum_by_key
from cldfdialect.model.groups import Group

SPATIAL_FAMILY_SIZE = 200
"""The number of most variable pairs that random regions are scored on."""


def run_site_test(
    preferences: Floats, group: Group, comparison_count: int, strata: Sequence[Mask]
) -> Floats:
    """Return the p-value of each column of `preferences` against shuffled sites.

    It is the normal approximation to the permutation test within `strata`, with Bonferroni's
    correction for `comparison_count` tests. A site with no form gets the mean of its stratum.
    """
    centred = np.zeros(preferences.shape)
    for stratum in strata:
        values = np.ma.masked_invalid(preferences[stratum])
        centred[stratum] = (values - values.mean(axis=0)).filled(0)
    z_scores = _compute_z_scores(centred.T, group.inside[:, None], strata)[:, 0]
    p_values = np.array([math.erfc(z / math.sqrt(2)) / 2 for z in z_scores])
    return np.minimum(p_values * comparison_count, 1)


def compute_separation(preferences: Floats, group: Group) -> Floats:
    """Return the AUC of each column of `preferences`: the probability that a site inside `group`
    has a higher value than a site outside it. Ties count half.
    """
    result = np.zeros(preferences.shape[1])
    for pair, values in enumerate(preferences.T.round(9)):
        inside, outside = (
            side[~np.isnan(side)] for side in (values[group.inside], values[group.outside])
        )
        outside.sort()
        lower_counts = np.searchsorted(outside, inside).sum()
        higher_counts = (len(outside) - np.searchsorted(outside, inside, "right")).sum()
        result[pair] = (lower_counts - higher_counts) / (len(inside) * len(outside))
    return (1 + result) / 2


def run_spatial_test(
    batch: Batch, slots: Ints, regions: Mask, group_count: int, strata: Sequence[Mask]
) -> Floats:
    """Return the p-value of each of `slots` against the best pair of each column of `regions`."""
    index, totals = batch.index, np.add(*batch.entries)[:, 0]
    variation = sum_by_key(index.pair_slot, np.minimum(totals[index.first], totals[index.second]))
    variable = index.listable[np.argsort(-variation[index.listable], kind="stable")]
    family = np.concatenate([slots, np.setdiff1d(variable[:SPATIAL_FAMILY_SIZE], slots)])
    masks = np.column_stack([batch.sites_inside[:, 0], regions])
    z_scores = _compute_z_scores(_compute_residuals(batch, family), masks, strata)
    maxima = np.abs(z_scores[:, 1:]).max(axis=0, initial=0)
    exceedance_counts = (maxima >= z_scores[: len(slots), :1] - 1e-9).sum(axis=1)
    return np.minimum(group_count * (1 + exceedance_counts) / (1 + len(maxima)), 1)


def _compute_residuals(batch: Batch, slots: Ints) -> Floats:
    """Return, with shape `[slot, site]`, the observed minus the expected count of the first
    segment, in all columns that contain both segments. It does not depend on the group.
    """
    index = batch.index
    totals = np.add(*batch.entries)[:, 0]
    entry_pairs, positions = index.find_entry_pairs(slots)
    first, second = index.first[entry_pairs], index.second[entry_pairs]
    shares = totals[first] / np.maximum(totals[first] + totals[second], 1e-9)
    return index.sum_by_site(
        len(slots),
        np.tile(positions, 2),
        np.concatenate([first, second]),
        np.concatenate([1 - shares, -shares]),
    )


def _compute_z_scores(residuals: Floats, masks: Mask, strata: Sequence[Mask]) -> Floats:
    """Return the sums of `residuals` over each column of `masks`, standardised within `strata`."""
    sums, variances = np.zeros((2, len(residuals), masks.shape[1]))
    for stratum in strata:
        centred = residuals[:, stratum] - residuals[:, stratum].mean(axis=1, keepdims=True)
        size, member_counts = stratum.sum(), masks[stratum].sum(axis=0)
        sums += centred @ masks[stratum]
        variances += np.outer(
            (centred**2).sum(axis=1),
            member_counts * (size - member_counts) / max(size * (size - 1), 1),
        )
    return sums / np.sqrt(np.maximum(variances, 1e-12))
