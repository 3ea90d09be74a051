"""The default clusterer: average linkage of the cosine distances about the mean dialect."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from cldfdialect import ClusterInput, Floats, Ints, Partition, Tree
from cldfdialect.kernels.cuts import MIN_AREA_SHARE, MatrixRows, iter_balanced_cuts
from cldfdialect.kernels.silhouette import CANDIDATE_AREA_COUNTS, compute_silhouettes
from cldfdialect.kernels.trees import build_tree
from cldfdialect.parallel.execution import split_into_blocks

MIN_COSINE_AREA_SHARE = 0.01
MIN_MEAN_AREA_SIZE = 5
"""A single site can be an area only in a partition whose mean area size is below this."""
MIN_RELATIVE_SQUARED_RADIUS = 0.01
"""Bounds the radius of a central site, which non-Euclidean distances can make imaginary."""
PAIRS_PER_BLOCK = 100_000
WARD_SILHOUETTE_RATIO = 1.25
WELL_SEPARATED_SILHOUETTE = 0.4


class Candidate(NamedTuple):
    partitions: dict[int, Partition]
    silhouette: float
    """The highest silhouette for the candidate area counts, in the original distances."""


@dataclass(frozen=True)
class Cosine:
    """Group the sites that deviate from the mean dialect in the same direction, however far.

    Ward's method takes over where it separates the sites clearly better.
    """

    name: ClassVar[str] = "cosine"

    def cluster(self, data: ClusterInput) -> Iterator[Partition]:
        cosine_matrix = CosineDistances(data.matrix)
        tree = build_tree(data.sites.ids, cosine_matrix.to_condensed(), "average", overwrite=True)
        method = "average linkage of cosine distances"
        best = cut_candidate(data, tree, cosine_matrix, method, MIN_COSINE_AREA_SHARE)
        # An area that holds most sites contains the mean, so its sites have no common direction.
        ward = cut_candidate(data, data.trees["ward"], data.matrix, "ward", MIN_AREA_SHARE)
        threshold = min(WARD_SILHOUETTE_RATIO * best.silhouette, WELL_SEPARATED_SILHOUETTE)
        if ward.silhouette > max(threshold, best.silhouette) + 1e-9:
            best = ward
        return (best.partitions[area_count] for area_count in data.area_counts)


class CosineDistances:
    """√(2 - 2 cos θ) for the angle θ between each two sites, seen from their centroid.

    By the law of cosines this needs only the distances: (d² - (r₁ - r₂)²) / (r₁ r₂) under the
    root, where r is a site's distance from the centroid. Rows are computed on demand, to allocate
    no second matrix.
    """

    def __init__(self, matrix: Floats) -> None:
        self._matrix = matrix
        self._blocks = split_into_blocks(np.full(len(matrix), len(matrix)), PAIRS_PER_BLOCK)
        means = np.concatenate(
            [np.square(matrix[rows], dtype=float).mean(axis=1) for rows in self._blocks]
        )
        mean_squared_radius = means.mean() / 2
        min_squared_radius = MIN_RELATIVE_SQUARED_RADIUS * mean_squared_radius or 1
        self._radii = np.sqrt(np.maximum(means - mean_squared_radius, min_squared_radius))

    def __len__(self) -> int:
        return len(self._matrix)

    def __getitem__(self, rows: Ints) -> Floats:
        return self._compute_rows(rows, 0)

    def to_condensed(self) -> Floats:
        """Return the upper triangle, row by row."""
        pairs, start = np.empty(len(self) * (len(self) - 1) // 2), 0
        for rows in self._blocks:
            for index, row in enumerate(self._compute_rows(rows, rows.start), 1):
                pairs[start : start + len(row) - index] = row[index:]
                start += len(row) - index
        return pairs

    def _compute_rows(self, rows: Ints | slice, first_column: int) -> Floats:
        row_radii, column_radii = self._radii[rows, None], self._radii[first_column:]
        squares = np.square(self._matrix[rows, first_column:], dtype=float)
        squares -= (row_radii - column_radii) ** 2
        squares /= row_radii * column_radii
        # Rounding restores the ties that summation order breaks, so that site IDs decide them.
        return np.sqrt(squares.clip(0, 4, out=squares).round(12, out=squares), out=squares)


def cut_candidate(
    data: ClusterInput, tree: Tree, matrix: MatrixRows, method: str, min_share: float
) -> Candidate:
    """Cut `tree`, built from `matrix`, into areas of at least `min_share` of the sites."""
    scored_counts = [count for count in CANDIDATE_AREA_COUNTS if count <= len(matrix)]
    area_counts = sorted({*scored_counts, *data.area_counts})
    singleton_count = max(2, len(matrix) // MIN_MEAN_AREA_SIZE)
    cuts = iter_balanced_cuts(tree, matrix, area_counts, min_share, singleton_count)
    partitions = {
        count: Partition(assignment, tree, outliers, method=method)
        for count, (assignment, outliers) in zip(area_counts, cuts, strict=True)
    }
    assignments = {count: partitions[count].assignment for count in scored_counts}
    return Candidate(partitions, max(compute_silhouettes(data.matrix, assignments).values()))
