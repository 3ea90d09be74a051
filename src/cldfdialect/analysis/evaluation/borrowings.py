"""Candidate borrowings: forms that are closer to a distant area than to their own."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cldfdialect.analysis.evaluation.model import Borrowing
from cldfdialect.kernels.silhouette import compute_mean_area_distances
from cldfdialect.kernels.trees import to_condensed
from cldfdialect.model.areas import Clustering
from cldfdialect.model.arrays import Ints, Mask
from cldfdialect.model.distances import ItemDistances, Items
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.parallel.blas import limit_blas_threads

MIN_DISTANCE_RATIO = 2
MIN_ATTESTATION_COUNT = 3


class _Candidate(NamedTuple):
    distance_difference: float
    item: int
    sites: tuple[int, ...]
    source: int
    to_own: float
    to_source: float
    typical_site: int
    source_site: int


@limit_blas_threads()
def find_borrowings(clustering: Clustering, items: Items, max_count: int) -> list[Borrowing]:
    """Return up to `max_count` candidate borrowings, by decreasing distance difference.

    A candidate's distance to its own area exceeds `MIN_DISTANCE_RATIO` times both its distance
    to a distant area and its own area's mean. An area is distant from a site if its mean
    distance exceeds the median of all site pairs, which excludes the diffusion expected at
    borders.
    """
    matrix, assignment = clustering.distances.matrix, clustering.assignment
    distant = compute_mean_area_distances(matrix, assignment) > np.median(to_condensed(matrix))
    distant[np.arange(len(matrix)), assignment] = False
    candidates = (
        candidate for item in items for candidate in _iter_candidates(item, assignment, distant)
    )
    wordlist, ids = clustering.distances.wordlist, clustering.sites.ids
    return [
        Borrowing(
            items.names[candidate.item],
            _get_spelling(wordlist, ids[candidate.sites[0]], candidate.item),
            tuple(ids[site] for site in candidate.sites),
            clustering.labels[assignment[candidate.sites[0]]],
            _get_spelling(wordlist, ids[candidate.typical_site], candidate.item),
            clustering.labels[candidate.source],
            _get_spelling(wordlist, ids[candidate.source_site], candidate.item),
            candidate.to_own,
            candidate.to_source,
        )
        for candidate in heapq.nsmallest(max_count, candidates)
    ]


def _iter_candidates(item: ItemDistances, assignment: Ints, distant: Mask) -> Iterator[_Candidate]:
    sites = np.flatnonzero(item.cell >= 0)
    cell, site_areas, area_count = item.cell[sites], assignment[sites], distant.shape[1]
    cell_counts = np.zeros((len(item.matrix), area_count))
    np.add.at(cell_counts, (cell, site_areas), 1)
    is_observed = ~np.isnan(item.matrix)
    membership = site_areas[:, None] == np.arange(area_count)
    attestation_counts = (is_observed @ cell_counts)[cell] - membership
    attestation_counts[attestation_counts < MIN_ATTESTATION_COUNT] = np.nan
    to_areas = (np.where(is_observed, item.matrix, 0) @ cell_counts)[cell] / attestation_counts
    to_own = to_areas[membership]
    valid = ~np.isnan(to_own)
    area_means = np.bincount(site_areas[valid], to_own[valid], area_count) / np.maximum(
        1, membership[valid].sum(0)
    )
    to_sources = np.where(distant[sites] & ~np.isnan(to_areas), to_areas, np.inf)
    source, to_source = to_sources.argmin(axis=1), to_sources.min(axis=1)
    is_candidate = (to_own > MIN_DISTANCE_RATIO * to_source) & (
        to_own > MIN_DISTANCE_RATIO * area_means[site_areas]
    )
    if not is_candidate.any():
        return
    typical_sites = sites[
        np.where(membership & valid[:, None], to_own[:, None], np.inf).argmin(axis=0)
    ]
    candidate_groups = defaultdict(list)
    for index in np.flatnonzero(is_candidate).tolist():
        candidate_groups[cell[index], site_areas[index], source[index]].append(index)
    for index, *others in candidate_groups.values():
        source_members = np.flatnonzero(site_areas == source[index])
        yield _Candidate(
            round(float(to_source[index] - to_own[index]), 9),
            item.item,
            tuple(sites[[index, *others]].tolist()),
            int(source[index]),
            float(to_own[index]),
            float(to_source[index]),
            int(typical_sites[site_areas[index]]),
            int(
                sites[source_members[np.nanargmin(item.matrix[cell[index], cell[source_members]])]]
            ),
        )


def _get_spelling(wordlist: Wordlist | None, site: str, concept: int) -> str | None:
    """Return the original spellings of `concept` at `site`, or None without `wordlist`."""
    if wordlist is None:
        return None
    start, stop = wordlist.response_starts[concept : concept + 2]
    responses = wordlist.responses
    rows = start + np.flatnonzero(responses.site[start:stop] == wordlist.sites.index[site])
    return " / ".join(dict.fromkeys(responses.spelling.take(rows).tolist()))
