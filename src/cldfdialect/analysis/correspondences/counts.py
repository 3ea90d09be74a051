"""The input object of metric plugins, and validation of their scores."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cldfdialect.analysis.correspondences.alternations import (
    AlternatingColumns,
    find_alternating_columns,
)
from cldfdialect.analysis.correspondences.cooccurrences import CooccurrenceIndex
from cldfdialect.analysis.correspondences.site_counts import SiteCounts, pack_bits
from cldfdialect.kernels.pair_counts import sum_rows
from cldfdialect.model.arrays import Floats, Ints, Mask, sum_by_key
from cldfdialect.registry.metric import Alternations, Metric, Scores
from cldfdialect.registry.resolve import make_output_error, wrap_plugin_errors


@dataclass(frozen=True, eq=False)
class Batch:
    """Several comparisons that are counted together. `sites_inside[:, k]` is group k.

    Alignment column `c` has the weight `weights[c, k]`, or 1 if `weights` is None. Either array
    may have a single column, which is broadcast over k.
    """

    index: CooccurrenceIndex
    sites_inside: Mask
    compared: Mask
    """The sites that are inside or outside."""
    weights: Floats | None = None
    requested_slots: Ints | None = None
    """The slots whose scores are read, or None for all."""

    def __len__(self) -> int:
        return max(self.sites_inside.shape[1], 0 if self.weights is None else self.weights.shape[1])

    @cached_property
    def entries(self) -> tuple[Floats, Floats]:
        """The entry counts inside, and outside."""
        inside = self.index.count_entries(self.sites_inside)
        outside = self.index.count_entries(self.compared[:, None]) - inside
        outside[outside < 1e-9] = 0  # Remove the rounding error of zero counts.
        if inside.shape[1] < len(self):
            return inside.repeat(len(self), axis=1), outside.repeat(len(self), axis=1)
        return inside, outside

    @cached_property
    def alternating_columns(self) -> dict[int, AlternatingColumns]:
        """The cache of `GroupCounts.alternating_columns`, by column of `sites_inside`."""
        return {}

    @cached_property
    def column_totals(self) -> list[Floats]:
        """The form count of each column, inside and outside the first group."""
        column_count = len(self.index.entry_starts) - 1
        return [
            sum_by_key(self.index.entry_column, counts[:, 0], column_count)
            for counts in self.entries
        ]

    @cached_property
    def cross(self) -> Floats:
        inside, outside = self.entries
        return self.index.compute_products(self._apply_weights(inside), outside)

    @cached_property
    def within(self) -> list[tuple[Floats, Floats]]:
        """For inside and outside: AᵀA by slot, and the column sums of A."""
        index, sides = self.index, []
        for counts in self.entries:
            weighted = self._apply_weights(counts)
            sums = sum_rows(index.size, index.entry_segment, weighted, np.arange(len(counts)))
            sides.append((index.compute_products(weighted, counts), sums))
        return sides

    def _apply_weights(self, counts: Floats) -> Floats:
        return counts if self.weights is None else counts * self.weights[self.index.entry_column]


@dataclass(frozen=True, eq=False)
class GroupCounts:
    """The implementation of `Counts` for comparison `k` of `batch`."""

    batch: Batch
    k: int

    @property
    def segments(self) -> tuple[str, ...]:
        return self.batch.index.segments

    @cached_property
    def cross(self) -> Floats:
        return self.batch.index.expand_to_matrix(self.batch.cross[:, self.k])

    @cached_property
    def inside(self) -> Floats:
        return self._count_within(0)

    @cached_property
    def outside(self) -> Floats:
        return self._count_within(1)

    @cached_property
    def columns_inside(self) -> Floats:
        return self._count_by_column(0)

    @cached_property
    def columns_outside(self) -> Floats:
        return self._count_by_column(1)

    @cached_property
    def alternating_columns(self) -> AlternatingColumns:
        # Resamples of one group differ only in their weights, so they share their columns.
        cache, k = self.batch.alternating_columns, min(self.k, self.batch.sites_inside.shape[1] - 1)
        if k not in cache:
            cache[k] = find_alternating_columns(
                self.batch.index,
                np.array([counts[:, k] for counts in self.batch.entries]),
                (int(self.sites_inside.sum()), int(self.sites_outside.sum())),
            )
        return cache[k]

    @cached_property
    def alternations(self) -> Alternations:
        index, columns = self.batch.index, self.alternating_columns
        slots, entries = index.pair_slot[columns.entry_pairs], index.first[columns.entry_pairs]
        keys = index.entry_concept[entries].astype(np.int64) * len(index.slot_cell) + slots
        _, key_index, column_counts = np.unique(keys, return_inverse=True, return_counts=True)
        weights = columns.coverage / column_counts[key_index]
        if self._weights is not None:
            weights = weights * self._weights[index.entry_column[entries]]
        first, second = index.slot_segments[slots[weights > 0]].T
        return Alternations(first, second, columns.contrast[weights > 0], weights[weights > 0])

    @property
    def sites_inside(self) -> Mask:
        return self._select_column(self.batch.sites_inside).copy()

    @property
    def sites_outside(self) -> Mask:
        return self.batch.compared & ~self.sites_inside

    @property
    def pairs(self) -> Ints:
        return self.batch.index.slot_segments.copy()

    @cached_property
    def by_site(self) -> Floats:
        index = self.batch.index
        return SiteCounts.from_index(index).count_by_site(
            self._weights, np.arange(len(index.slot_cell))
        )

    def sites_where(self, test: Callable[[Floats], Mask]) -> Floats:
        index, requested_slots = self.batch.index, self.batch.requested_slots
        slots = np.arange(len(index.slot_cell)) if requested_slots is None else requested_slots
        site_bits = SiteCounts.from_index(index).evaluate_predicate(test, self._weights, slots)
        counts = np.zeros((2, *site_bits.shape[:-2], len(index.slot_cell)))
        for side, sites in zip(counts, (self.sites_inside, self.sites_outside), strict=True):
            side[..., slots] = np.bitwise_count(site_bits & pack_bits(sites)).sum(axis=-1)
        return counts

    @property
    def _weights(self) -> Floats | None:
        return None if self.batch.weights is None else self._select_column(self.batch.weights)

    def _select_column(self, columns: NDArray[Any]) -> NDArray[Any]:
        return columns[:, min(self.k, columns.shape[1] - 1)]

    def _count_within(self, side: int) -> Floats:
        products, sums = self.batch.within[side]
        matrix = self.batch.index.expand_to_matrix(products[:, self.k])
        matrix.flat[:: len(matrix) + 1] += sums[:, self.k]
        return matrix

    def _count_by_column(self, side: int) -> Floats:
        index, weights = self.batch.index, self.batch.weights
        columns = np.zeros((len(index.entry_starts) - 1, index.size))
        columns[index.entry_column, index.entry_segment] = self.batch.entries[side][:, self.k]
        return (
            columns
            if weights is None
            else columns.repeat(self._select_column(weights).astype(int), 0)
        )


def run_metric(metric: Metric, counts: GroupCounts) -> Scores:
    """Call `metric` on `counts`, and return its validated scores."""
    size = len(counts.segments)
    with wrap_plugin_errors(metric):
        output = metric.score(counts)
        matrices = output if isinstance(output, Scores) else (output,)
        scores = [None if matrix is None else np.asarray(matrix, float) for matrix in matrices]
    if scores[0] is None or any(m is not None and m.shape != (size, size) for m in scores):
        raise make_output_error(
            metric, f"scores that are not a {size} × {size} matrix like `counts.cross`"
        )
    return Scores(scores[0], *scores[1:])


def compute_listable_scores(
    metric: Metric, counts: GroupCounts, scores: Scores | None = None
) -> Floats:
    """Return the characteristicness of each listable slot; 0 if it is negative or unattested."""
    index = counts.batch.index
    matrix = (scores or run_metric(metric, counts)).characteristicness
    values = matrix.ravel()[index.slot_cell[index.listable]]
    values[counts.batch.cross[index.listable, counts.k] == 0] = 0
    if not np.isfinite(values).all():
        i, j = index.slot_segments[index.listable[np.isfinite(values).argmin()]]
        pair = f"{index.segments[i]} : {index.segments[j]}"
        raise make_output_error(metric, f"{matrix[i, j]} for {pair}, which is not a finite number")
    return np.maximum(values, 0)


def score_batch(metric: Metric, batch: Batch) -> Floats:
    """Return the scores of all comparisons in `batch`, with shape `[k, listable slot]`."""
    return np.array(
        [compute_listable_scores(metric, GroupCounts(batch, k)) for k in range(len(batch))]
    )
