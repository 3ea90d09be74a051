"""Distances between cells that hold several responses."""

from typing import Any, NamedTuple

import numpy as np

from cldfdialect.kernels.compiled import compiled
from cldfdialect.kernels.transport import FLOW, PARENT, allocate_workspace, solve_transport
from cldfdialect.model.arrays import Floats, Ints
from cldfdialect.model.response_rules import RESPONSE_RULES

MATCHING, MEAN, MIN, BILBAO = range(len(RESPONSE_RULES))


class _Cells(NamedTuple):
    """The distinct forms of each cell with their relative frequencies (`shares`), and the work
    arrays for comparing two cells.
    """

    forms: Ints
    shares: Floats
    starts: Ints
    sizes: Floats
    costs: Floats
    supply: Floats
    demand: Floats
    tree: Ints
    values: Floats


def compute_cell_distances(distances: Floats, forms: Ints, starts: Ints, rule: str) -> Floats:
    """Return the matrix of distances between cells, given the `distances` between forms.

    Cell `c` is `forms[starts[c]:starts[c + 1]]`, in which repetitions of a form must be
    adjacent. `rule` is one of `RESPONSE_RULES`. The distance of two cells is NaN if that of any
    pair of their forms is.
    """
    matrix = np.empty((len(starts) - 1, len(starts) - 1), np.float32)
    _compare_cells(distances, _build_cells(forms, starts), RESPONSE_RULES.index(rule), matrix)
    return matrix


def add_form_weights(
    totals: Floats, weights: Floats, distances: Floats, forms: Ints, starts: Ints, rule: str
) -> None:
    """Distribute the `weights` of cell pairs over the form pairs that contribute to the cell
    distance under `rule`, and add them to `totals`.
    """
    _distribute_weights(
        distances, _build_cells(forms, starts), RESPONSE_RULES.index(rule), weights, totals
    )


def _build_cells(forms: Ints, starts: Ints) -> _Cells:
    sizes = np.diff(starts).astype(np.float64)
    is_first = np.diff(forms, prepend=-1) != 0
    is_first[starts[:-1]] = True
    runs = np.flatnonzero(is_first)
    run_starts = np.searchsorted(runs, starts)
    max_form_count = np.diff(run_starts).max(initial=0)
    return _Cells(
        forms[runs].astype(np.uint32),
        np.diff(runs, append=len(forms)) / np.repeat(sizes, np.diff(run_starts)),
        run_starts.astype(np.uint32),
        sizes,
        np.empty((max_form_count, max_form_count)),
        np.empty(max_form_count),
        np.empty(max_form_count),
        *allocate_workspace(2 * max_form_count),
    )


@compiled(inline="always")
def _load_problem(distances: Floats, cells: _Cells, a: int, b: int) -> tuple[Any, Any, float]:
    """Fill `costs`, `supply` and `demand` for cells `a` and `b`. Return the row count, the
    column count and the mean cost.
    """
    first, second = cells.starts[a], cells.starts[b]
    n, m = np.int64(cells.starts[a + 1]) - first, np.int64(cells.starts[b + 1]) - second
    mean = 0.0
    for i in range(n):
        cells.supply[i] = cells.shares[first + i]
        for j in range(m):
            cells.demand[j] = cells.shares[second + j]
            cells.costs[i, j] = distances[cells.forms[first + i], cells.forms[second + j]]
            mean += cells.supply[i] * cells.demand[j] * cells.costs[i, j]
    return n, m, mean


@compiled(inline="always")
def _find_nearest(cells: _Cells, a: int, b: int, n: int, m: int, k: int) -> tuple[int, int, float]:
    """Return the index in `costs` of form `k` and its nearest neighbour in the other cell, and
    the form's share of both cells' responses. `k < n` is in cell `a`, otherwise in cell `b`.
    """
    i, j = (k, 0) if k < n else (0, k - n)
    for other in range(1, m if k < n else n):
        x, y = (i, other) if k < n else (other, j)
        if cells.costs[x, y] < cells.costs[i, j]:
            i, j = x, y
    response_count = cells.sizes[a] * cells.supply[i] if k < n else cells.sizes[b] * cells.demand[j]
    return i, j, response_count / (cells.sizes[a] + cells.sizes[b])


# Without reference counting, which would cost more than solving a small transport problem.
@compiled(_nrt=False, error_model="numpy")
def _compare_cells(distances: Floats, cells: _Cells, rule: int, matrix: Floats) -> None:
    _, _, _, _, costs, supply, demand, tree, values = cells
    for a in range(len(matrix)):
        for b in range(a + 1):
            n, m, mean = _load_problem(distances, cells, a, b)
            if rule == MEAN or np.isnan(mean) or (rule == MATCHING and min(n, m) == 1):
                distance = mean
            elif rule == MATCHING:
                distance = solve_transport(
                    supply, demand, costs, n, m, np.bool_(True), tree, values
                )
            else:
                min_cost, bilbao = np.inf, 0.0
                for k in range(n + m):
                    i, j, share = _find_nearest(cells, a, b, n, m, k)
                    min_cost, bilbao = min(min_cost, costs[i, j]), bilbao + share * costs[i, j]
                distance = min_cost if rule == MIN else bilbao
            matrix[a, b] = matrix[b, a] = distance


@compiled(_nrt=False, error_model="numpy")
def _distribute_weights(
    distances: Floats, cells: _Cells, rule: int, weights: Floats, totals: Floats
) -> None:
    forms, _, starts, _, costs, supply, demand, tree, values = cells
    for a in range(len(weights)):
        for b in range(len(weights)):
            weight, first, second = weights[a, b], starts[a], starts[b]
            if weight == 0:
                continue
            n, m, _mean = _load_problem(distances, cells, a, b)
            if rule == MEAN:
                for i in range(n):
                    for j in range(m):
                        totals[forms[first + i], forms[second + j]] += (
                            weight * supply[i] * demand[j]
                        )
            elif rule == MATCHING:
                solve_transport(supply, demand, costs, n, m, np.bool_(False), tree, values)
                for node in range(1, n + m):
                    i, j = min(node, tree[PARENT, node]), max(node, tree[PARENT, node]) - n
                    totals[forms[first + i], forms[second + j]] += weight * values[FLOW, node]
            else:
                x = y = 0
                for k in range(n + m):
                    i, j, share = _find_nearest(cells, a, b, n, m, k)
                    if rule == BILBAO:
                        totals[forms[first + i], forms[second + j]] += weight * share
                    elif costs[i, j] < costs[x, y]:
                        x, y = i, j
                if rule == MIN:
                    totals[forms[first + x], forms[second + y]] += weight
