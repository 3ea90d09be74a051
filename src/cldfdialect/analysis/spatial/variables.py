"""The spatial autocorrelation of every variable of an atlas."""

from functools import partial
from typing import NamedTuple

import numpy as np

from cldfdialect.analysis.distances.variants import compute_variant_shares
from cldfdialect.analysis.spatial.autocorrelation import (
    adjust_p_values,
    run_hot_spot_test,
    run_moran_test,
)
from cldfdialect.analysis.spatial.points import compute_points, find_neighbours
from cldfdialect.io.readers.tables import parse_number
from cldfdialect.model.arrays import Floats, Mask
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.parallel.execution import ExecutionConfig

MIN_SITE_COUNT = 6
MIN_VARIANT_SITE_COUNT = 3
MIN_VARIANT_SITE_FRACTION = 0.03


class Variables(NamedTuple):
    """The variables of one concept."""

    variants: list[str]
    """Sorted by decreasing frequency. A numeric concept is one variable, named ""."""
    values: Floats
    """Shape (sites, variants): shares of the responses, or numbers. NaN marks missing data."""


class VariableStatistics(NamedTuple):
    concept: str
    variant: str
    site_count: int
    """The number of sites that use the variant, or that have a number."""
    moran: float
    p: float
    hot_spot_count: int
    cold_spot_count: int
    q: float = np.nan
    """`p`, adjusted over all variables for the false discovery rate."""


def extract_variables(wordlist: Wordlist, concept: int) -> Variables:
    """Return the variables of `concept` at the counted sites."""
    variants, shares = compute_variant_shares(wordlist, concept)
    values = np.where(shares.any(axis=1, keepdims=True), shares, np.nan)
    if wordlist.kind != "numbers" or not variants:
        return Variables(variants, values)
    return Variables([""], values @ np.array([[parse_number(text)] for text in variants], float))


def find_testable_sites(points: Floats, values: Floats) -> Mask:
    """Return which sites have both coordinates and `values`."""
    is_missing: Mask = np.isnan(np.column_stack([points, values])).any(axis=1)
    return ~is_missing


def rank_variables(
    wordlist: Wordlist, neighbour_count: int, permutation_count: int, execution: ExecutionConfig
) -> list[VariableStatistics]:
    """Return the statistics of all sufficiently frequent variables, by decreasing Moran's I."""
    points = compute_points(wordlist.sites.take(wordlist.sites.counted))
    test_concept = partial(_test_concept, points, neighbour_count, permutation_count)
    blocks = (
        (
            name,
            extract_variables(wordlist, concept),
            np.random.default_rng([execution.seed, concept]),
        )
        for concept, name in enumerate(wordlist.concepts.names)
    )
    results = execution.map_iterable(test_concept, blocks, len(wordlist.concepts), "Permuting")
    rows = sorted((row for result in results for row in result), key=lambda row: -row.moran)
    q_values = adjust_p_values(np.array([row.p for row in rows]))
    return [row._replace(q=float(q)) for row, q in zip(rows, np.ravel(q_values), strict=True)]


def _test_concept(
    points: Floats,
    neighbour_count: int,
    permutation_count: int,
    block: tuple[str, Variables, np.random.Generator],
) -> list[VariableStatistics]:
    concept, (variants, values), rng = block
    is_testable = find_testable_sites(points, values)
    if len(values := values[is_testable]) < MIN_SITE_COUNT:
        return []
    is_selected, site_counts = np.ptp(values, axis=0) > 0, np.array([len(values)])
    if variants != [""]:
        site_counts = np.count_nonzero(values, axis=0)
        min_count = max(MIN_VARIANT_SITE_COUNT, MIN_VARIANT_SITE_FRACTION * len(values))
        is_selected &= np.minimum(site_counts, (values < 1 - 1e-9).sum(axis=0)) >= min_count
    if not len(selected := np.flatnonzero(is_selected)):
        return []
    neighbours = find_neighbours(points[is_testable], neighbour_count)
    moran = run_moran_test(values[:, selected], neighbours, permutation_count, rng)
    signs = run_hot_spot_test(values[:, selected], neighbours, permutation_count, rng).signs
    return [
        VariableStatistics(
            concept,
            variants[variable],
            int(site_counts[variable]),
            float(moran.statistic[column]),
            float(moran.p[column]),
            int(np.sum(signs[:, column] > 0)),
            int(np.sum(signs[:, column] < 0)),
        )
        for column, variable in enumerate(selected)
    ]
