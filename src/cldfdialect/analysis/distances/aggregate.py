"""Aggregation of concept distances: a site distance is the weighted mean over shared concepts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from cldfdialect._utils.limits import check_memory
from cldfdialect.analysis.distances.comparison import Comparison
from cldfdialect.kernels.site_pairs import add_item_distances
from cldfdialect.model.arrays import Floats, Ints, Mask
from cldfdialect.model.distances import ItemDistances
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.parallel.blas import limit_blas_threads
from cldfdialect.parallel.execution import ExecutionConfig, split_into_blocks
from cldfdialect.registry.resolve import make_output_error

# The unit of work is one site pair. A form pair takes about four times as long.
FORM_PAIR_WORK = 4
MIN_BLOCK_WORK = 10_000_000
CONCEPTS_PER_BLOCK = 32
STREAMED_CELL_PAIRS = 2_000_000
SITES_PER_BLOCK = 256
MIN_CACHED_RESPONSES_PER_CELL = 2
MAX_CACHED_CELL_PAIRS = 64_000_000


class _RowBlock(NamedTuple):
    """Consecutive rows of a lower triangle that is stored by rows."""

    rows: slice
    pairs: slice
    """The positions of their entries in the stored triangle."""
    mask: Mask
    """The positions of their entries in `matrix[rows, :rows.stop]`."""


def compute_mean_distances(comparison: Comparison, run: ExecutionConfig) -> tuple[Floats, Ints]:
    """Return the site distance matrix (NaN where two sites share no concept) and the number of
    concepts of each site.
    """
    totals, missing_weights = _sum_concepts(comparison, run)
    wordlist = comparison.wordlist
    presence = _encode_presence(wordlist)
    matrix = np.zeros((len(presence), len(presence)))
    for block, weights in _iter_shared_weights(wordlist, presence, missing_weights):
        _fill_symmetric_block(matrix, block, totals[block.pairs] / weights)
    return matrix, presence.sum(axis=1).astype(np.int64)


def compute_shared_weights(comparison: Comparison, run: ExecutionConfig) -> Floats:
    """Return the matrix of the total concept weight that each site distance averages over; NaN
    where two sites share no concept.
    """
    _, missing_weights = _sum_concepts(comparison, run)
    presence = _encode_presence(comparison.wordlist)
    matrix = np.zeros((len(presence), len(presence)))
    for block, weights in _iter_shared_weights(comparison.wordlist, presence, missing_weights):
        _fill_symmetric_block(matrix, block, weights)
    return matrix


def _sum_concepts(comparison: Comparison, run: ExecutionConfig) -> tuple[Floats, Floats]:
    """Return the two sums of `_sum_block` over all concepts, computed in parallel."""
    site_count = len(comparison.wordlist.sites)
    check_memory(
        16 * site_count**2 + 4 * int(np.diff(comparison.wordlist.concept_starts).max()) ** 2,
        f"Comparing {site_count:,} sites",
        "Reduce the number of sites with `merge` or `exclude`.",
    )
    # Every running block holds a triangle of sums.
    run = run.limit_jobs_by_memory(4 * site_count**2)
    totals, missing_weights = np.zeros((2, site_count * (site_count - 1) // 2))
    for sums, block_missing_weights in run.map(
        _sum_block, split_comparison(comparison), "Comparing"
    ):
        totals += sums
        if block_missing_weights is not None:
            missing_weights += block_missing_weights
    if np.isinf(totals).any():
        raise make_output_error(comparison.measure, "an infinite distance")
    return totals, missing_weights


def _encode_presence(wordlist: Wordlist) -> Floats:
    """Return the indicator matrix `[site, concept]` of the cells that have a response."""
    # Counts are exact in single precision, and their product is twice as fast.
    dtype = np.float32 if (wordlist.concepts.weights == 1).all() else np.float64
    presence = np.zeros((len(wordlist.sites), len(wordlist.concepts)), dtype)
    presence[wordlist.responses.site, wordlist.responses.concept] = 1
    return presence


def _iter_shared_weights(
    wordlist: Wordlist, presence: Floats, missing_weights: Floats
) -> Iterator[tuple[_RowBlock, Floats]]:
    """Yield blocks of site pairs, and the weight of the concepts compared for each pair."""
    weights = wordlist.concepts.weights.astype(presence.dtype)
    for start in range(0, len(presence), SITES_PER_BLOCK):
        stop = min(start + SITES_PER_BLOCK, len(presence))
        block = _RowBlock(
            slice(start, stop),
            slice(start * (start - 1) // 2, stop * (stop - 1) // 2),
            np.tri(stop - start, stop, start - 1, dtype=bool),
        )
        with limit_blas_threads():
            products = (presence[block.rows] * weights) @ presence[:stop].T
        shared_weights = products[block.mask] - missing_weights[block.pairs]
        shared_weights[shared_weights < weights.min() / 2] = np.nan
        yield block, shared_weights


def _fill_symmetric_block(matrix: Floats, block: _RowBlock, values: Floats) -> None:
    lower = matrix[block.rows, : block.rows.stop]
    lower[block.mask] = values
    matrix[: block.rows.start, block.rows] = lower[:, : block.rows.start].T
    matrix[block.rows, block.rows] += lower[:, block.rows].T


def cache_costly_items(comparison: Comparison, run: ExecutionConfig) -> Comparison:
    """Return `comparison` with its cell distances stored, if they are small and their many
    responses make them slow to recompute. On a cluster, the workers compute them instead.
    """
    wordlist = comparison.wordlist
    cell_counts = _count_cells(wordlist)
    if (
        run.scheduler
        or len(wordlist.responses) < MIN_CACHED_RESPONSES_PER_CELL * cell_counts.sum()
        or (cell_counts**2).sum() > MAX_CACHED_CELL_PAIRS
    ):
        return comparison
    return replace(comparison, cached_items=tuple(ConceptItems(comparison, run)))


def split_comparison(comparison: Comparison) -> list[Comparison]:
    """Split `comparison` into blocks of consecutive concepts with a similar workload."""
    site_pair_count = len(comparison.wordlist.sites) ** 2
    work = site_pair_count + FORM_PAIR_WORK * _estimate_form_pair_counts(comparison.wordlist)
    max_block_work = max(MIN_BLOCK_WORK, CONCEPTS_PER_BLOCK * site_pair_count)
    return [comparison.take_block(concepts) for concepts in split_into_blocks(work, max_block_work)]


def _estimate_form_pair_counts(wordlist: Wordlist) -> Ints:
    """Estimate, for each concept, the number of form pairs to compare and to match."""
    form_pair_counts = np.diff(wordlist.concept_starts) ** 2
    extra_response_counts = np.diff(wordlist.response_starts) - _count_cells(wordlist)
    return form_pair_counts + np.minimum(extra_response_counts, form_pair_counts) ** 2


def _count_cells(wordlist: Wordlist) -> Ints:
    """Return the number of sites that have a response, for each concept."""
    return np.diff(np.searchsorted(wordlist.responses.cell_starts, wordlist.response_starts))


def _sum_block(block: Comparison) -> tuple[Floats, Floats | None]:
    """Return, for each site pair, the weighted sum of its concept distances and the total weight
    of the concepts whose distance is NaN (None if there are none).
    """
    site_count = len(block.wordlist.sites)
    sums, missing_weights = np.zeros(site_count * (site_count - 1) // 2), None
    for item, weight in zip(
        block.iter_items(), block.wordlist.concepts.weights.tolist(), strict=True
    ):
        matrix = item.matrix
        if np.isnan(matrix.max(initial=0)):
            missing_weights = np.zeros_like(sums) if missing_weights is None else missing_weights
            add_item_distances(
                missing_weights, item.cell, np.isnan(matrix).astype(np.float32), weight
            )
            matrix = np.where(np.isnan(matrix), 0, matrix)
        add_item_distances(sums, item.cell, matrix, weight)
    return sums, missing_weights


@dataclass(frozen=True, eq=False)
class ConceptItems:
    """The distances per concept, recomputed on each iteration."""

    comparison: Comparison
    run: ExecutionConfig

    @property
    def names(self) -> tuple[str, ...]:
        return self.comparison.wordlist.concepts.names

    @property
    def weights(self) -> Floats:
        return self.comparison.wordlist.concepts.weights

    def aggregate_subset(self, mask: Mask) -> tuple[Self, Floats, Ints]:
        comparison = self.comparison.take(concepts=mask)
        return replace(self, comparison=comparison), *compute_mean_distances(comparison, self.run)

    def __iter__(self) -> Iterator[ItemDistances]:
        wordlist = self.comparison.wordlist
        sizes = _estimate_form_pair_counts(wordlist) + len(wordlist.sites)
        blocks = [
            self.comparison.take_block(block)
            for block in split_into_blocks(sizes, STREAMED_CELL_PAIRS)
        ]
        # Use threads only: transferring the matrices would take longer than computing them.
        for items in replace(self.run, scheduler=None).map(
            _compute_block_items, blocks, "Comparing concepts"
        ):
            yield from items


def _compute_block_items(block: Comparison) -> list[ItemDistances]:
    return list(block.iter_items())
