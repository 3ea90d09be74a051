"""Imputation of missing distances, for methods that require a complete matrix."""

from dataclasses import replace

import numpy as np

from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.model.arrays import Floats, Mask
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import emit_warnings

MAX_MISSING_SHARE = 0.05
MIN_RELATIVE_COVERAGE = 0.1


class TooManyMissingError(DialectError):
    """The missing distances cannot be imputed. `evaluate` records the message as a warning in
    its result, so the wording is part of the output.
    """


def find_low_coverage_sites(distances: Distances) -> Mask:
    """Return the mask of the sites with less than `MIN_RELATIVE_COVERAGE` times the median
    number of concepts.
    """
    if distances.coverage is None:
        return np.zeros(len(distances.sites), bool)
    return distances.coverage < MIN_RELATIVE_COVERAGE * np.median(distances.coverage)


def fill_missing(distances: Distances) -> Distances:
    """Impute each missing distance as the shortest path through other sites, and add a warning.

    Paths avoid low-coverage sites, whose few concepts make them appear close to every site.
    """
    missing = np.isnan(distances.matrix)
    if not missing.any():
        return distances
    sites = distances.sites
    pair_count, missing_count = len(sites) * (len(sites) - 1) // 2, int(missing.sum()) // 2
    missing_per_site = missing.sum(axis=1)
    ranked_sites = np.argsort(-missing_per_site, kind="stable")[
        : np.count_nonzero(missing_per_site)
    ]
    site_list = format_list(
        [f"{sites.ids[site]} ({missing_per_site[site]})" for site in ranked_sites]
    )
    if missing_count > MAX_MISSING_SHARE * pair_count:
        raise TooManyMissingError(
            f"{distances.provenance.dataset} has no distance for {missing_count:,} of "
            f"{pair_count:,} pairs of sites, and at most {MAX_MISSING_SHARE:.0%} can be filled. "
            f"These sites lack the most: {site_list}. Leave them out with `exclude`."
        )
    filled = _fill_by_shortest_paths(distances.matrix, missing, find_low_coverage_sites(distances))
    if (unreachable_counts := np.isinf(filled).sum(axis=1)).any():
        unreachable = sites.get_ids(unreachable_counts == unreachable_counts.max())
        raise TooManyMissingError(
            f"No chain of known distances leads to {format_list(unreachable)}. Use `exclude`."
        )
    note = (
        f"Filled {missing_count:,} of {pair_count:,} distances by the shortest path through other "
        f"sites. These sites lacked them: {site_list}."
    )
    return replace(distances, matrix=filled, provenance=emit_warnings(distances.provenance, note))


def _fill_by_shortest_paths(matrix: Floats, missing: Mask, avoided: Mask) -> Floats:
    """Return `matrix` with each `missing` entry set to the length of the shortest path that has
    no intermediate site in `avoided`, or to infinity if there is none.
    """
    filled = np.where(missing, np.inf, matrix)
    penalty = np.where(avoided, np.inf, 0)
    has_changed = True
    while has_changed:
        has_changed = False
        for site in np.flatnonzero(missing.any(axis=1)):
            others = np.flatnonzero(missing[site, :site])
            paths = (filled[others] + (filled[site] + penalty)).min(axis=1)
            shorter = paths < filled[site, others]
            filled[site, others[shorter]] = filled[others[shorter], site] = paths[shorter]
            has_changed |= bool(shorter.any())
    return filled
