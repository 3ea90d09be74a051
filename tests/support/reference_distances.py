"""Unoptimised reference implementations of the distance computations, used as test oracles."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment


def find_optimal_alignment(a, b, costs, swap=None):
    """Return the cost and length of the longest minimum-cost alignment, in exact arithmetic."""

    def to_fraction(cost):
        return cost if np.isinf(cost) else Fraction(f"{cost:.6f}")

    @cache
    def solve_prefixes(i, j):
        steps = []
        if i:
            steps.append((1, 0, costs[a[i - 1], 0]))
        if j:
            steps.append((0, 1, costs[0, b[j - 1]]))
        if i and j:
            steps.append((1, 1, costs[a[i - 1], b[j - 1]]))
        if swap is not None and min(i, j) > 1 and (a[i - 2], a[i - 1]) == (b[j - 1], b[j - 2]):
            steps.append((2, 2, swap))
        return min(
            (
                (
                    solve_prefixes(i - di, j - dj)[0] + to_fraction(cost),
                    solve_prefixes(i - di, j - dj)[1] - max(di, dj),
                )
                for di, dj, cost in steps
            ),
            default=(0, 0),
        )

    cost, negated_length = solve_prefixes(len(a), len(b))
    return float(cost), -negated_length


def compute_cell_distance(table, rule):
    """Return the distance between two cells under `rule`, given the distances between their
    responses in `table`.
    """
    n, m = table.shape
    if rule == "matching":
        copies = np.repeat(np.repeat(table, m, axis=0), n, axis=1)
        return copies[linear_sum_assignment(copies)].mean()
    if rule == "bilbao":
        return (table.min(axis=0).sum() + table.min(axis=1).sum()) / (n + m)
    return table.mean() if rule == "mean" else table.min()


def compute_site_matrix(rows, distance, rule="matching", weights=None):
    """Return the site distances for (site, concept, form) `rows` and a form `distance` function."""
    cells = defaultdict(lambda: defaultdict(list))
    for site, concept, form in rows:
        cells[site][concept].append(form.split())
    sites = sorted(cells)
    matrix = np.zeros((len(sites), len(sites)))
    for (i, a), (j, b) in combinations(enumerate(sites), 2):
        shared = sorted(cells[a].keys() & cells[b].keys())
        values = [
            compute_cell_distance(
                np.array([[distance(x, y) for y in cells[b][c]] for x in cells[a][c]]), rule
            )
            for c in shared
        ]
        weight = [(weights or {}).get(concept, 1) for concept in shared]
        matrix[i, j] = matrix[j, i] = np.average(values, weights=weight) if sum(weight) else np.nan
    return matrix
