"""Edit distance alignments: the traceback for one pair of forms, and counts over many pairs."""

from functools import partial
from typing import NamedTuple

import numpy as np

from cldfdialect._utils.limits import MAX_SEGMENTS_IN_FORM
from cldfdialect.kernels.allocation import allocate_zeros
from cldfdialect.kernels.compiled import compiled, compiled_internal
from cldfdialect.kernels.edit_distance import NO_SWAPS, compute_match_gain, compute_swap_gain
from cldfdialect.model.arrays import Floats, Ints

MATCH_COUNT_BITS = MAX_SEGMENTS_IN_FORM.bit_length()


class AlignedPair(NamedTuple):
    """One column of an alignment. Code 0 is the gap."""

    first: int
    second: int
    cost: float
    """The two columns of a swap share its cost."""


def align_pair(a: Ints, b: Ints, costs: Floats, swap: float | None = None) -> list[AlignedPair]:
    """Return the longest minimum-cost alignment of forms `a` and `b`."""
    symbols, codes = np.unique(np.concatenate([[0], a, b]).astype(np.int32), return_inverse=True)
    table = np.asarray(costs[np.ix_(symbols, symbols)], np.float64)
    starts = np.array([1, 1 + len(a), len(codes)], np.int64)
    swap = NO_SWAPS if swap is None else float(swap)
    columns = _compute_columns(codes, starts, table, np.array([[0, 1]]), swap)
    return [
        AlignedPair(int(symbols[x]), int(symbols[y]), swap / 2 if swapped else float(table[x, y]))
        for x, y, swapped, _ in reversed(columns.tolist())
    ]


def align_form_pairs(segments: Ints, form_starts: Ints, costs: Floats, pairs: Ints) -> Ints:
    """Align each of `pairs` of form indices. Return three rows with one entry per alignment
    column: the first form's segment, the second form's segment (0 is the gap), and the pair index.
    """
    return _compute_columns(segments, form_starts, costs, pairs, NO_SWAPS).T[[0, 1, 3]]


def _compute_columns(
    segments: Ints, form_starts: Ints, costs: Floats, pairs: Ints, swap: float
) -> Ints:
    """Return one row per alignment column, in reverse order within each of `pairs`: the two
    segments, whether they are swapped, and the pair index.
    """
    costs = np.ascontiguousarray(costs, np.float64)
    starts = np.ascontiguousarray(form_starts, np.int64)
    grid, _ = _allocate_workspace(starts)
    columns = np.empty((np.diff(starts)[pairs].sum(), 4), np.int32)
    column_count = _list_columns(
        np.ascontiguousarray(segments, np.int32),
        starts,
        np.ascontiguousarray(pairs, np.int64),
        costs,
        _compute_gains(costs),
        swap,
        grid,
        columns,
    )
    return columns[:column_count]


def count_aligned_segments(
    segments: Ints,
    form_starts: Ints,
    costs: Floats,
    weighted_pairs: tuple[Ints, Floats],
    swap: float | None = None,
    by_cost: bool = False,
) -> Floats:
    """Return the matrix that counts how often each pair of segments (0 is the gap) is aligned.

    `weighted_pairs` holds pairs of form indices and their weights. Each column adds the weight
    of its pair or, if `by_cost` is true, that weight times the column's share of the alignment
    cost.
    """
    pairs, weights = weighted_pairs
    costs = np.ascontiguousarray(costs, np.float64)
    starts = np.ascontiguousarray(form_starts, np.int64)
    counts = np.zeros(costs.shape)
    _count_columns(
        np.ascontiguousarray(segments, np.int32),
        starts,
        np.ascontiguousarray(pairs, np.int64),
        np.ascontiguousarray(weights, np.float64),
        costs,
        _compute_gains(costs),
        NO_SWAPS if swap is None else float(swap),
        by_cost,
        *_allocate_workspace(starts),
        counts,
    )
    return counts


def _allocate_workspace(starts: Ints) -> tuple[Ints, Ints]:
    max_length = np.diff(starts).max(initial=0)
    return np.zeros((max_length + 1, max_length + 1), np.int64), np.zeros(
        (2 * max_length, 3), np.int32
    )


@compiled
def _compute_gains(costs: Floats) -> Ints:
    gains = allocate_zeros(costs.shape, np.int64)
    for a in range(len(costs)):
        for b in range(len(costs)):
            gains[a, b] = compute_match_gain(costs, a, b, MATCH_COUNT_BITS)
    return gains


@compiled
def _list_columns(
    segments: Ints,
    starts: Ints,
    pairs: Ints,
    costs: Floats,
    gains: Ints,
    swap: float,
    grid: Ints,
    columns: Ints,
) -> int:
    total = 0
    for pair in range(len(pairs)):
        f, g = pairs[pair, 0], pairs[pair, 1]
        length = _align_forms(segments, starts, f, g, costs, gains, swap, grid, columns[total:])
        for k in range(total, total + length):
            columns[k, 3] = pair
        total += length
    return total


@compiled(_nrt=False)
def _count_columns(
    segments: Ints,
    starts: Ints,
    pairs: Ints,
    weights: Floats,
    costs: Floats,
    gains: Ints,
    swap: float,
    by_cost: bool,
    grid: Ints,
    columns: Ints,
    counts: Floats,
) -> None:
    for pair in range(len(pairs)):
        f, g = pairs[pair, 0], pairs[pair, 1]
        length, total = _align_forms(segments, starts, f, g, costs, gains, swap, grid, columns), 0.0
        for k in range(length if by_cost else 0):
            total += swap / 2 if columns[k, 2] else costs[columns[k, 0], columns[k, 1]]
        for k in range(length):
            x, y = columns[k, 0], columns[k, 1]
            cost = swap / 2 if columns[k, 2] else costs[x, y]
            counts[x, y] += weights[pair] * (cost / total if total else not by_cost)


@partial(compiled_internal, _nrt=False)
def _align_forms(
    segments: Ints,
    starts: Ints,
    f: int,
    g: int,
    costs: Floats,
    gains: Ints,
    swap: float,
    grid: Ints,
    columns: Ints,
) -> int:
    """Align forms `f` and `g`, write `columns` in reverse order, and return the column count."""
    a, b = starts[f] - 1, starts[g] - 1
    n, m = starts[f + 1] - starts[f], starts[g + 1] - starts[g]
    for i in range(1, n + 1):
        x, best = segments[a + i], 0
        for j in range(1, m + 1):
            y = segments[b + j]
            best = max(best, grid[i - 1, j], grid[i - 1, j - 1] + gains[x, y])
            if (
                swap >= 0
                and min(i, j) > 1
                and segments[a + i - 1] == y
                and segments[b + j - 1] == x
            ):
                best = max(
                    best,
                    grid[i - 2, j - 2] + compute_swap_gain(costs, x, y, swap, MATCH_COUNT_BITS),
                )
            grid[i, j] = best

    column_count = 0
    while n or m:
        x, y = segments[a + n] if n else 0, segments[b + m] if m else 0
        swapped = 0
        if not (n and m and grid[n, m] == grid[n - 1, m - 1] + gains[x, y]):
            if n and grid[n, m] == grid[n - 1, m]:
                y = 0
            elif grid[n, m] == grid[n, m - 1]:
                x = 0
            else:
                columns[column_count, 0], columns[column_count, 1], columns[column_count, 2] = (
                    x,
                    y,
                    1,
                )
                x, y, swapped = y, x, 1
                n, m, column_count = n - 1, m - 1, column_count + 1
        columns[column_count, 0], columns[column_count, 1], columns[column_count, 2] = x, y, swapped
        n, m, column_count = n - (x != 0), m - (y != 0), column_count + 1
    return column_count
