"""Word and variant scores, vectorised over groups.

`inside` is an indicator matrix with shape `[site, group]`. `compared` indicates the sites inside or
outside each group, and has a single column if they are the same for all groups.
"""

from typing import NamedTuple

import numpy as np

from cldfdialect.kernels.pair_counts import sum_rows
from cldfdialect.model.arrays import Floats, Ints, Mask
from cldfdialect.model.distances import ItemDistances

MIN_RELATIVE_VARIANCE = 1e-10


class WordScores(NamedTuple):
    """The scores of one concept. Each field has shape `[group]`."""

    score: Floats
    within: Floats
    between: Floats
    sites_inside: Floats
    sites_outside: Floats


class VariantScores(NamedTuple):
    """The scores of one concept's variants. Each field has shape `[variant, group]`."""

    score: Floats
    representativeness: Floats
    distinctiveness: Floats
    users_inside: Floats
    users_outside: Floats
    sites_inside: Floats
    sites_outside: Floats


@np.errstate(divide="ignore", invalid="ignore")
def score_word(
    item: ItemDistances, inside: Floats, compared: Floats, is_single: Mask
) -> WordScores:
    """Score `item` as in Prokić, Çöltekin & Nerbonne (2012). `is_single` marks one-site groups.

    The score is NaN if a mean has no site pairs or the variance is 0.
    """
    sites = np.flatnonzero(item.cell >= 0)
    inside_counts, total_counts = (
        _count_members(item.cell[sites], sites, members, len(item.matrix))
        for members in (inside, compared)
    )
    inside_size, total_size = inside_counts.sum(0), total_counts.sum(0)
    is_observed = ~np.isnan(item.matrix)
    distances = np.where(is_observed, item.matrix, 0).astype(float)

    def sum_overall(values: Floats) -> Floats:
        """Sum `values` over all pairs of compared sites."""
        return _dot_columns(total_counts, values @ total_counts - values.diagonal()[:, None])

    def sum_by_side(values: Floats) -> Floats:
        """Sum `values` over the site pairs within the group, and across its border."""
        to_inside = values @ inside_counts
        return np.array(
            [
                _dot_columns(inside_counts, to_inside - values.diagonal()[:, None]),
                _dot_columns(total_counts - inside_counts, to_inside),
            ]
        )

    if is_observed.all():
        pair_counts: Floats = inside_size * np.array([inside_size - 1, total_size - inside_size])
        total_pair_count: Floats = total_size * (total_size - 1)
    else:
        indicators = is_observed.astype(float)
        pair_counts, total_pair_count = sum_by_side(indicators), sum_overall(indicators)
    within, between = sum_by_side(distances) / pair_counts
    mean = sum_overall(distances) / total_pair_count
    variance = sum_overall(distances**2) / total_pair_count - mean**2
    # The within-group distance of a single site is defined as 0.
    within[is_single] = 0
    varies = variance > MIN_RELATIVE_VARIANCE * mean**2
    score = np.where(varies, (between - within) / np.sqrt(variance), np.nan)
    return WordScores(score, within, between, inside_size, total_size - inside_size)


def _dot_columns(a: Floats, b: Floats) -> Floats:
    products: Floats = np.einsum("ij,ij->j", a, b)
    return products


@np.errstate(divide="ignore", invalid="ignore")
def score_variants(
    sites: Ints, variants: Ints, variant_count: int, inside: Floats, compared: Floats
) -> VariantScores:
    """Score variants as in Wieling & Nerbonne (2011).

    `sites` and `variants` hold the site and the variant index of each response to one concept.
    """
    variants, sites = np.divmod(
        np.unique(variants.astype(np.int64) * len(inside) + sites), len(inside)
    )
    users_inside, users = (
        _count_members(variants, sites, members, variant_count) for members in (inside, compared)
    )
    attested_sites = np.unique(sites)
    inside_size, total_size = (
        _count_members(np.zeros_like(attested_sites), attested_sites, members, 1)
        for members in (inside, compared)
    )
    representativeness = users_inside / inside_size
    relative_size = inside_size / total_size
    relative_occurrence = users_inside / users
    distinctiveness = (relative_occurrence - relative_size) / (1 - relative_size)
    return VariantScores(
        np.where(distinctiveness > 0, (representativeness + distinctiveness) / 2, np.nan),
        representativeness,
        distinctiveness,
        users_inside,
        users - users_inside,
        np.broadcast_to(inside_size, users_inside.shape),
        np.broadcast_to(total_size - inside_size, users_inside.shape),
    )


def _count_members(keys: Ints, sites: Ints, members: Floats, key_count: int) -> Floats:
    """Return the number of member sites for each key and group."""
    return sum_rows(key_count, keys.astype(np.int64), members, sites.astype(np.int64))
