"""DTW between all pairs of takes, in blocks that fit in memory and tiles that fit in the cache."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from cldfdialect import Floats, Ints
from cldfdialect.kernels.compiled import compiled
from cldfdialect.parallel.execution import split_into_blocks
from cldfdialect_acoustic.dtw.units import normalise_rows

FRAMES_PER_TILE = 100
#: Frames are padded and aligned to a multiple of this many floats, for SIMD registers.
SIMD_WIDTH = 16
#: Below this fraction of the squared norms, |a|² + |b|² - 2ab suffers catastrophic cancellation.
CANCELLATION_THRESHOLD = 1e-3


@dataclass(frozen=True, eq=False)
class PackedTakes:
    """Take `t` has the frames `frames[starts[t]:starts[t + 1]]`."""

    frames: Floats
    starts: Ints

    @classmethod
    def from_frames(cls, takes: Sequence[Floats], cosine: bool) -> Self:
        starts, width = np.cumsum([0, *map(len, takes)], dtype=np.int64), takes[0].shape[1]
        size = starts[-1] * -(-width // SIMD_WIDTH) * SIMD_WIDTH
        buffer = np.zeros(size + SIMD_WIDTH, np.float32)
        frames = buffer[-buffer.ctypes.data // 4 % SIMD_WIDTH :][:size].reshape(starts[-1], -1)
        # Between vectors of length 1, the cosine distance is half the squared distance.
        np.concatenate(
            [normalise_rows(t) for t in takes] if cosine else takes, out=frames[:, :width]
        )
        frames -= frames.mean(axis=0)  # Centring preserves distances and improves precision.
        return cls(frames, starts)

    def __getitem__(self, takes: slice) -> "PackedTakes":
        starts = self.starts[takes.start : takes.stop + 1]
        return PackedTakes(self.frames[starts[0] : starts[-1]], starts - starts[0])

    def __len__(self) -> int:
        return len(self.starts) - 1


@dataclass(frozen=True, eq=False)
class Block:
    """All pairs of takes from `rows` and `columns`, or within `rows` if `columns` is None."""

    rows: PackedTakes
    columns: PackedTakes | None
    cosine: bool
    band: int | None


def compute_dtw_distances(block: Block) -> Floats:
    """Return the `symmetric2` DTW distances of `block`, normalised by the sum of the two
    lengths.

    A distance is NaN if `block.band` admits no path.
    """
    rows, columns = block.rows, block.columns or block.rows
    is_symmetric = block.columns is None
    band = min(
        math.inf if block.band is None else block.band, len(rows.frames) + len(columns.frames)
    )
    row_norms = np.vecdot(rows.frames, rows.frames)
    distances = np.zeros((len(rows), len(columns)))
    for tile in split_into_blocks(np.diff(columns.starts), FRAMES_PER_TILE):
        a, b = rows[0 : tile.stop] if is_symmetric else rows, columns[tile]
        costs = _compute_dot_products(a.frames, b.frames)
        _convert_to_costs(
            costs, a.frames, b.frames, row_norms, np.vecdot(b.frames, b.frames), block.cosine
        )
        distances[: len(a), tile] = _compute_path_costs(costs, a.starts, b.starts, int(band))
    distances[np.isinf(distances)] = np.nan
    return np.triu(distances, 1) + np.triu(distances, 1).T if is_symmetric else distances


@compiled(fastmath=True)
def _compute_dot_products(a: Floats, b: Floats) -> Floats:
    """Return `a @ b.T`, in tiles of four rows by three columns, which fill sixteen registers.

    This is as fast as a BLAS tuned for the CPU, faster than an untuned one, and starts no
    threads.
    """
    products = np.empty((len(a), len(b)), np.float32)
    last_row, last_column = len(a) - 1, len(b) - 1
    for i in range(0, len(a), 4):
        rows = i, min(i + 1, last_row), min(i + 2, last_row), min(i + 3, last_row)
        w, x, y, z = a[rows[0]], a[rows[1]], a[rows[2]], a[rows[3]]
        for j in range(0, len(b), 3):
            first, second, third = j, min(j + 1, last_column), min(j + 2, last_column)
            p, q, r = b[first], b[second], b[third]
            wp = wq = wr = xp = xq = xr = yp = yq = yr = zp = zq = zr = np.float32(0)
            for k in range(len(p)):
                wp, wq, wr = wp + w[k] * p[k], wq + w[k] * q[k], wr + w[k] * r[k]
                xp, xq, xr = xp + x[k] * p[k], xq + x[k] * q[k], xr + x[k] * r[k]
                yp, yq, yr = yp + y[k] * p[k], yq + y[k] * q[k], yr + y[k] * r[k]
                zp, zq, zr = zp + z[k] * p[k], zq + z[k] * q[k], zr + z[k] * r[k]
            sums = (wp, wq, wr), (xp, xq, xr), (yp, yq, yr), (zp, zq, zr)
            for n in range(4):
                row = products[rows[n]]
                row[first], row[second], row[third] = sums[n]
    return products


@compiled(fastmath=True)
def _convert_to_costs(
    products: Floats, a: Floats, b: Floats, a_norms: Floats, b_norms: Floats, cosine: bool
) -> None:
    """Convert `products`, the dot products of the frames `a` and `b`, to distances in place."""
    threshold = np.float32(CANCELLATION_THRESHOLD)
    for i in range(len(a)):
        row, norm, imprecise_count = products[i], a_norms[i], 0
        for j in range(len(b)):
            row[j] = norm + b_norms[j] - row[j] - row[j]
            imprecise_count += row[j] < threshold * (norm + b_norms[j])
        for j in range(len(b) if imprecise_count else 0):
            if row[j] < threshold * (norm + b_norms[j]):
                squared_distance = np.float32(0)
                for k in range(a.shape[1]):
                    squared_distance += (a[i, k] - b[j, k]) * (a[i, k] - b[j, k])
                row[j] = squared_distance
        for j in range(len(b)):
            row[j] = np.float32(0.5) * row[j] if cosine else np.sqrt(row[j])


@compiled(fastmath={"nnan", "nsz"})
def _compute_path_costs(costs: Floats, a_starts: Ints, b_starts: Ints, band: int) -> Floats:
    """Return the normalised minimum path cost through `costs` for each pair of takes."""
    index = np.uint64  # Unsigned, or Numba would check each index for wraparound.
    distances = np.zeros((len(a_starts) - 1, len(b_starts) - 1))
    # The minimum path costs of the previous row. Column j is at index j + 1, after a sentinel.
    previous_row = np.empty(costs.shape[1] + 1)
    for a in range(len(a_starts) - 1):
        for b in range(len(b_starts) - 1):
            top, left = a_starts[a], b_starts[b]
            n, m = a_starts[a + 1] - top, b_starts[b + 1] - left
            if abs(n - m) > band:
                distances[a, b] = np.inf
                continue
            for j in range(m + 1):
                previous_row[j] = np.inf
            previous_row[0] = -costs[top, left]  # The first cell counts once, not twice.
            for i in range(n):
                start, stop = max(0, i - band), min(m, i + band + 1)
                diagonal_cost, left_cost = previous_row[start], np.inf
                previous_row[start] = np.inf
                for j in range(index(start), index(stop)):
                    cost, upper_cost = (
                        costs[index(top + i), index(left) + j],
                        previous_row[j + index(1)],
                    )
                    left_cost = min(left_cost, min(upper_cost, diagonal_cost + cost)) + cost
                    previous_row[j + index(1)], diagonal_cost = left_cost, upper_cost
            distances[a, b] = previous_row[m] / (n + m)
    return distances
