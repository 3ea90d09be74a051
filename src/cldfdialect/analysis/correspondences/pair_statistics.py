"""Descriptive statistics of segment pairs, over the columns in which they alternate."""

from typing import NamedTuple

import numpy as np

from cldfdialect.analysis.correspondences.cooccurrences import CooccurrenceIndex, count_distinct
from cldfdialect.analysis.correspondences.counts import GroupCounts
from cldfdialect.model.arrays import Floats, Ints, expand_runs, sum_by_key

MIN_SITE_RATE = 0.25
"""A site has a segment if it uses it in more than this share of its forms in the columns."""


class PairStatistics(NamedTuple):
    """Each field has one element for each pair along its last axis."""

    concept_counts: Ints
    rates: Floats
    """The relative frequency of the first segment inside (row 0) and outside (row 1)."""
    site_shares: Floats
    """The share of the sites inside that have the first segment, and outside the second."""
    preferences: Floats
    """`[site, pair]`: the first segment's rate minus the second's; NaN for a site with no form."""
    example_columns: Ints


def compute_pair_statistics(counts: GroupCounts, slots: Ints) -> PairStatistics:
    """Return the statistics of the attested `slots`.

    A pair that alternates in no column is described by all columns in which it occurs.
    """
    index = counts.batch.index
    inside, outside = (side[:, counts.k] for side in counts.batch.entries)
    entry_pairs, rows = index.find_entry_pairs(slots)
    alternates = np.isin(entry_pairs, counts.alternating_columns.entry_pairs)
    occurs = inside[index.first[entry_pairs]] * outside[index.second[entry_pairs]] > 0
    is_selected = np.where(sum_by_key(rows, alternates)[rows] > 0, alternates, occurs)
    entry_pairs, rows = entry_pairs[is_selected], rows[is_selected]

    first_counts, second_counts, totals = count_pairs_by_site(index, entry_pairs, rows, len(slots))
    sides = counts.sites_inside, counts.sites_outside
    rates = [first_counts[:, side].sum(axis=1) / totals[:, side].sum(axis=1) for side in sides]
    # A single form among three or more does not count, although it can exceed the rate.
    min_counts = np.maximum(MIN_SITE_RATE * totals, totals.round(6) >= 3) + 1e-6
    site_shares = [
        (own > min_counts)[:, side].mean(axis=1)
        for own, side in zip((first_counts, second_counts), sides, strict=True)
    ]
    with np.errstate(invalid="ignore"):
        preferences = (first_counts - second_counts) / totals

    first, second = index.first[entry_pairs], index.second[entry_pairs]
    contrast = inside[first] * outside[second] - inside[second] * outside[first]
    order = np.lexsort((-contrast.round(6), rows))
    examples = first[order[np.searchsorted(rows[order], np.arange(len(slots)))]]
    return PairStatistics(
        count_distinct(rows, index.entry_concept[first], len(slots)),
        np.array(rates),
        np.array(site_shares),
        preferences.T,
        index.entry_column[examples],
    )


def count_pairs_by_site(
    index: CooccurrenceIndex, entry_pairs: Ints, rows: Ints, row_count: int
) -> tuple[Floats, Floats, Floats]:
    """Return the counts of the first entries, the second entries and all entries of the columns
    of `entry_pairs`. Each has shape `[row, site]`, and `entry_pairs[n]` counts for `rows[n]`.
    """
    columns = index.entry_column[index.first[entry_pairs]]
    column_rows = rows.repeat(np.diff(index.entry_starts)[columns])
    return (
        index.sum_by_site(row_count, rows, index.first[entry_pairs]),
        index.sum_by_site(row_count, rows, index.second[entry_pairs]),
        index.sum_by_site(row_count, column_rows, expand_runs(index.entry_starts, columns)),
    )
