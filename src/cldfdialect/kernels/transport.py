"""Optimal transport between two discrete distributions, by the network simplex method.

Nodes 0 to n - 1 are the sources and n to n + m - 1 the sinks. A solution is a spanning tree rooted
in node 0, and each node holds the flow on the arc to its parent. An arc without flow always leads
from a source up to a sink (a "strongly feasible" tree), which rules out cycling on ties.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cldfdialect.kernels.compiled import compiled
from cldfdialect.model.arrays import Floats, Ints

# The rows of the two work arrays.
PARENT, DEPTH, ORDER, MOVED, QUEUE = range(5)
FLOW, POTENTIAL = range(2)
TOLERANCE = 1e-11


def compute_transport_cost(masses_a: ArrayLike, masses_b: ArrayLike, costs: ArrayLike) -> float:
    """Return the earth mover's distance between `masses_a` and `masses_b`.

    `costs[i, j]` is the cost from point i of A to point j of B. Each side is scaled to sum to 1.

    >>> compute_transport_cost([1, 1], [1], [[0.0], [3.0]])
    1.5
    """
    a, b, table = (np.asarray(array, np.float64) for array in (masses_a, masses_b, costs))
    if table.shape != (a.size, b.size) or not np.isfinite(table).all():
        raise ValueError(f"`costs` must be a {a.size} x {b.size} matrix of finite numbers.")
    if not all((masses >= 0).all() and 0 < masses.sum() < np.inf for masses in (a, b)):
        raise ValueError("`masses_a` and `masses_b` must be non-negative with a positive sum.")
    table = table[np.ix_(a > 0, b > 0)]
    a, b = a[a > 0] / a.sum(), b[b > 0] / b.sum()
    return float(
        solve_transport(a, b, table, len(a), len(b), True, *allocate_workspace(len(a) + len(b)))
    )


def allocate_workspace(node_count: int) -> tuple[Ints, Floats]:
    """Allocate work arrays for `solve_transport`, reusable for up to `node_count` points."""
    return np.empty((5, node_count), np.int64), np.empty((2, node_count))


@compiled(_nrt=False)  # It allocates nothing, so it needs no reference counting.
def solve_transport(
    supply: Floats,
    demand: Floats,
    costs: Floats,
    n: Any,
    m: Any,
    greedy_start: bool | np.bool_,
    tree: Ints,
    values: Floats,
) -> float:
    """Return the optimal cost for `supply[:n]` and `demand[:m]`, each positive with sum 1.

    The initial solution follows the north-west corner rule. With `greedy_start`, each step takes
    the cheapest remaining row or column instead of the next. That saves pivots, and may lead to
    a different flow of the same cost.
    """
    # ORDER lists every node after its parent. QUEUE lists the sources and sinks, visited first.
    tree[PARENT, 0] = tree[DEPTH, 0] = tree[ORDER, 0] = tree[MOVED, 0] = 0
    values[POTENTIAL, 0] = 0.0
    for k in range(n + m):
        tree[QUEUE, k] = k
    i = j = sink_count = 0
    source_count, remaining_supply, remaining_demand = 1, supply[0], 0.0
    for k in range(1, n + m):
        is_source = k > 1 and source_count < n and (remaining_supply == 0 or sink_count == m)
        first, stop = (source_count, n) if is_source else (n + sink_count, n + m)
        cheapest, min_cost = first, np.inf
        for position in range(first, stop if greedy_start else first):
            other = tree[QUEUE, position]
            cost = costs[other, j] if is_source else costs[i, other - n]
            if cost < min_cost:
                cheapest, min_cost = position, cost
        node, tree[QUEUE, cheapest] = tree[QUEUE, cheapest], tree[QUEUE, first]
        if is_source:
            i, parent, remaining_supply = node, n + j, supply[node]
            source_count += 1
        else:
            j, parent, remaining_demand = node - n, i, demand[node - n]
            sink_count += 1
        amount = (
            remaining_demand
            if source_count == n and not is_source
            else min(remaining_supply, remaining_demand)
        )
        tree[ORDER, k], tree[PARENT, node], tree[MOVED, node] = node, parent, 0
        tree[DEPTH, node] = tree[DEPTH, parent] + 1
        values[FLOW, node] = amount
        values[POTENTIAL, node] = costs[i, j] - values[POTENTIAL, parent]
        remaining_supply = max(0.0, remaining_supply - amount)
        remaining_demand -= amount

    max_cost = 0.0
    for i in range(n):
        for j in range(m):
            max_cost = max(max_cost, abs(costs[i, j]))

    row = pivot = 0
    while True:
        # Choose the entering arc: the lowest reduced cost in the next block of rows.
        best, source, sink = -TOLERANCE * max_cost, -1, 0
        for k in range(n):
            row = row + 1 if row + 1 < n else 0
            for j in range(m):
                reduced_cost = costs[row, j] - values[POTENTIAL, row] - values[POTENTIAL, n + j]
                if reduced_cost < best:
                    best, source, sink = reduced_cost, row, n + j
            if source >= 0 and k >= 3 and k * k * m >= n:
                break
        if source < 0:
            break

        # It closes a cycle. The leaving arc is the last blocking arc, starting from the apex.
        a, b, leaving_a, leaving_b, min_flow_a, min_flow_b = source, sink, 0, 0, np.inf, np.inf
        while a != b:
            if tree[DEPTH, a] >= tree[DEPTH, b]:
                if a < n and values[FLOW, a] < min_flow_a:
                    min_flow_a, leaving_a = values[FLOW, a], a
                a = tree[PARENT, a]
            else:
                if b >= n and values[FLOW, b] <= min_flow_b:
                    min_flow_b, leaving_b = values[FLOW, b], b
                b = tree[PARENT, b]
        apex, amount = a, min(min_flow_a, min_flow_b)
        for node in (source, sink):
            change = amount if node == sink else -amount
            while node != apex:
                values[FLOW, node] += change if node < n else -change
                node = tree[PARENT, node]

        # Attach the subtree below the leaving arc to the entering arc, reversing the path between.
        node, parent, leaving = (
            (sink, source, leaving_b) if min_flow_b <= min_flow_a else (source, sink, leaving_a)
        )
        pivot += 1
        queued_count = kept_count = 0
        while parent != leaving:
            tree[MOVED, node], tree[QUEUE, queued_count] = pivot, node
            queued_count += 1
            values[FLOW, node], amount = amount, values[FLOW, node]
            next_node = tree[PARENT, node]
            tree[PARENT, node] = parent
            parent, node = node, next_node
        for k in range(n + m):
            node = tree[ORDER, k]
            if tree[MOVED, node] == pivot:
                continue
            if tree[MOVED, tree[PARENT, node]] == pivot:
                tree[MOVED, node], tree[QUEUE, queued_count] = pivot, node
                queued_count += 1
            else:
                tree[ORDER, kept_count] = node
                kept_count += 1
        for k in range(queued_count):
            node = tree[QUEUE, k]
            parent = tree[PARENT, node]
            tree[ORDER, kept_count + k], tree[DEPTH, node] = node, tree[DEPTH, parent] + 1
            cost = costs[min(node, parent), max(node, parent) - n]
            values[POTENTIAL, node] = cost - values[POTENTIAL, parent]

    total = 0.0
    for node in range(1, n + m):
        parent = tree[PARENT, node]
        total += values[FLOW, node] * costs[min(node, parent), max(node, parent) - n]
    return total
