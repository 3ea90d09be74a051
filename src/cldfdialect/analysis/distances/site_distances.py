"""The distances between all sites of a wordlist, and from each to a reference."""

import numpy as np

from cldfdialect.analysis.distances.aggregate import (
    ConceptItems,
    cache_costly_items,
    compute_mean_distances,
)
from cldfdialect.analysis.distances.comparison import Comparison
from cldfdialect.exceptions import format_count, format_list
from cldfdialect.model.arrays import Floats
from cldfdialect.model.distances import Distances, SegmentCosts
from cldfdialect.model.provenance import emit_warnings
from cldfdialect.model.sites import Sites
from cldfdialect.model.table import Table
from cldfdialect.model.transcription import BOUNDARY
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.parallel.execution import ExecutionConfig

MAX_LISTED_PAIRS = 8


def compute_site_distances(
    wordlist: Wordlist, comparison: Comparison, run: ExecutionConfig
) -> Distances:
    """Compute the distances between the counted sites. Reference sites are omitted from the
    matrix; their distances are in the table `dialectality`.
    """
    all_sites = comparison.wordlist.sites
    counted_comparison = cache_costly_items(comparison.take(sites=all_sites.counted), run)
    sites = counted_comparison.wordlist.sites
    matrix, coverage = compute_mean_distances(counted_comparison, run)
    return Distances(
        sites,
        matrix,
        emit_warnings(wordlist.provenance, *describe_missing_pairs(sites, matrix)),
        ConceptItems(counted_comparison, run),
        {"dialectality": _compute_dialectality(comparison, run)}
        if all_sites.reference.any()
        else {},
        coverage,
        wordlist,
        _get_segment_costs(comparison),
    )


def _get_segment_costs(comparison: Comparison) -> SegmentCosts | None:
    if comparison.costs is None:
        return None
    inventory = comparison.wordlist.inventory
    kept = [code for code in range(len(inventory)) if code != BOUNDARY]
    return SegmentCosts(tuple(inventory[c] for c in kept), comparison.costs[np.ix_(kept, kept)])


def _compute_dialectality(comparison: Comparison, run: ExecutionConfig) -> Table:
    """Return the table of distances from each counted site to each reference site."""
    sites = comparison.wordlist.sites
    columns = []
    # Process one reference at a time, to exclude the variants of the other references.
    for reference in np.flatnonzero(sites.reference):
        subset = comparison.take(sites=sites.counted | (np.arange(len(sites)) == reference))
        subset_sites = subset.wordlist.sites
        matrix, _ = compute_mean_distances(subset, run)
        columns.append(matrix[subset_sites.reference, subset_sites.counted.nonzero()[0]].tolist())
    rows = list(zip(sites.get_ids(sites.counted), *columns, strict=True))
    return Table(["Site", *sites.get_ids(sites.reference)], rows)


def describe_missing_pairs(sites: Sites, matrix: Floats) -> list[str]:
    """Return a warning that lists the site pairs without a distance, or an empty list."""
    missing = np.isnan(matrix)
    missing_count = int(missing.sum()) // 2
    if not missing_count:
        return []
    pairs: list[str] = []
    for a in np.flatnonzero(missing.any(axis=1)):
        partners = np.flatnonzero(missing[a, a:])[: MAX_LISTED_PAIRS - len(pairs)] + a
        pairs += [f"{sites.ids[a]} – {sites.ids[b]}" for b in partners]
    suffix = f" and {missing_count - len(pairs):,} more" if missing_count > len(pairs) else ""
    return [
        f"No distance for {format_count(missing_count, 'pair')} of sites with nothing in common: "
        f"{format_list(pairs, MAX_LISTED_PAIRS)}{suffix}."
    ]
