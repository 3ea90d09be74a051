"""Bootstrap resampling of distances over concepts."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from cldfdialect.exceptions import DialectError
from cldfdialect.kernels.item_pairs import count_pairs_per_row, gather_item_distances
from cldfdialect.kernels.trees import to_condensed
from cldfdialect.model.arrays import Floats, compute_offsets
from cldfdialect.model.control import Control
from cldfdialect.model.distances import Distances, ItemDistances, Items
from cldfdialect.parallel.blas import limit_blas_threads
from cldfdialect.parallel.execution import ExecutionConfig, split_into_blocks

MAX_SUM_BYTES = 1e9
MAX_ITEM_BYTES = 2e8
PAIRS_PER_BAND = 4_000


def resample_distances(
    distances: Distances,
    runs: int,
    run: ExecutionConfig,
    summary: Callable[[Floats], Any] | None = None,
) -> Iterator[Any]:
    """Return an iterator over `runs` resampled condensed matrices, or over their `summary`.

    A resample only reweights the concepts, so a batch of runs is one matrix product. A site pair
    with no sampled concept in common keeps its original distance.
    """
    items = distances.items
    if items is None:
        raise DialectError(
            f"Resampling requires per-concept distances, but {distances.provenance.dataset} "
            "contains only their mean. Pass the wordlist instead, or use `clusterer='noisy'`."
        )
    pairs, concept_count = to_condensed(distances.matrix), len(items.weights)
    draws = run.random().multinomial(concept_count, np.full(concept_count, 1 / concept_count), runs)
    weights = (draws * items.weights).astype(np.float32)
    batches = [
        weights[batch] for batch in split_into_blocks(np.full(runs, 8 * len(pairs)), MAX_SUM_BYTES)
    ]
    iter_means = partial(
        _iter_weighted_means, items, pairs, len(distances.sites), distances.control
    )
    # Workers return only summaries: transferring distances is slower than computing them locally.
    if summary and run.scheduler:
        summaries = run.map(
            partial(_summarize_batch, iter_means, summary), batches, "Resampling concepts"
        )
        return chain.from_iterable(summaries)
    local_results = chain.from_iterable(
        iter_means(batch, replace(run, scheduler=None)) for batch in batches
    )
    return map(summary, local_results) if summary else local_results


@limit_blas_threads()
def _summarize_batch(
    iter_means: Callable[[Floats, ExecutionConfig], Iterator[Floats]],
    summary: Callable[[Floats], Any],
    weights: Floats,
) -> list[Any]:
    return [summary(pairs) for pairs in iter_means(weights, ExecutionConfig(jobs=1))]


def _iter_weighted_means(
    items: Items,
    pairs: Floats,
    site_count: int,
    control: Control | None,
    weights: Floats,
    run: ExecutionConfig,
) -> Iterator[Floats]:
    for total, weight in zip(*_compute_weighted_sums(items, weights, site_count, run), strict=True):
        means = np.divide(total, weight, out=pairs.copy(), where=weight > 0)
        if control:
            from scipy.spatial.distance import squareform

            means = to_condensed(control.compute_residual_distances(squareform(means)))
        yield means


def _compute_weighted_sums(
    items: Items, weights: Floats, site_count: int, run: ExecutionConfig
) -> Floats:
    """Return the weighted distance sums and the weight sums, with shape `[2, run, pair]`."""
    starts = compute_offsets(count_pairs_per_row(site_count))
    bands = split_into_blocks(np.diff(starts), max(PAIRS_PER_BAND, 4 * site_count))
    sums = np.zeros((2, len(weights), starts[-1]), np.float32)
    for batch in _batch_items(items):
        sum_band = partial(_sum_band, batch, weights[:, [item.item for item in batch]])
        by_band = run.map(sum_band, bands, "Resampling concepts")
        for rows, band in zip(bands, by_band, strict=True):
            sums[:, :, starts[rows.start] : starts[rows.stop]] += band
    return sums


def _sum_band(items: list[ItemDistances], weights: Floats, rows: slice) -> Floats:
    return weights @ gather_item_distances(items, rows)


def _batch_items(items: Items) -> Iterator[list[ItemDistances]]:
    """Yield `items` in batches of about `MAX_ITEM_BYTES`."""
    batch, byte_count = [], 0
    for item in items:
        batch.append(item)
        byte_count += item.matrix.nbytes
        if byte_count > MAX_ITEM_BYTES:
            yield batch
            batch, byte_count = [], 0
    if batch:
        yield batch
