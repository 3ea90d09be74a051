"""DTW between all pairs of takes with torch, for accelerators. Import this module late.

The cells of one antidiagonal do not depend on each other, so each step of the recursion updates
one antidiagonal of all pairs in a tile. Takes of similar length are padded into one tile; padding
follows a take's last frame, so it cannot affect that take's path.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from cldfdialect import Floats
from cldfdialect_acoustic.dtw.warping import Block, PackedTakes

#: The padded frames on each axis of a tile, whose costs then take 0.6 GB.
FRAMES_PER_TILE = 12_000
#: Squared distances below this fraction of the mean squared norm are rounding errors.
ROUNDING_THRESHOLD = 4e-6


@dataclass(frozen=True, eq=False)
class _PaddedTakes:
    """Tensors for some takes of a block."""

    indices: Any
    lengths: Any
    frames: Any
    """Shape (steps, takes, features). Step 0 is a sentinel, and step `i + 1` is frame `i`."""


def compute_torch_distances(block: Block, device: str) -> Floats:
    """Return `compute_dtw_distances(block)`, computed on `device` in single precision."""
    with torch.inference_mode():
        rows = _pad_takes(block.rows, device)
        columns = rows if block.columns is None else _pad_takes(block.columns, device)
        distances = torch.empty(len(block.rows), len(block.columns or block.rows), device=device)
        for index, a in enumerate(rows):
            for b in columns[index:] if block.columns is None else columns:
                tile = _warp_tile(a, b, block.cosine, block.band)
                distances[a.indices[:, None], b.indices] = tile
                if block.columns is None:
                    distances[b.indices[:, None], a.indices] = tile.T
        if block.columns is None:
            distances = distances.triu(1) + distances.triu(1).T
        return np.asarray(distances.masked_fill_(distances.isinf(), torch.nan).cpu().numpy())


def _pad_takes(takes: PackedTakes, device: str) -> list[_PaddedTakes]:
    """Copy `takes` to `device`, in groups of similar length and at most `FRAMES_PER_TILE`."""
    frames, lengths = torch.from_numpy(takes.frames).to(device), np.diff(takes.starts)
    remaining, groups = np.argsort(-lengths, kind="stable"), []
    while len(remaining):
        step_count = lengths[remaining[0]] + 1
        indices, remaining = np.split(remaining, [max(1, FRAMES_PER_TILE // step_count)])
        offsets = np.clip(np.arange(step_count)[:, None] - 1, 0, lengths[indices] - 1)
        tensors = [
            torch.from_numpy(array).to(device)
            for array in (indices, lengths[indices], takes.starts[indices] + offsets)
        ]
        groups.append(_PaddedTakes(tensors[0], tensors[1], frames[tensors[2]]))
    return groups


def _warp_tile(a: _PaddedTakes, b: _PaddedTakes, cosine: bool, band: int | None) -> Any:
    costs = _compute_costs(a.frames, b.frames, cosine)
    row_count, a_count, column_count, b_count = costs.shape
    if band is not None:
        steps = torch.arange(max(row_count, column_count), device=costs.device)
        is_outside = (steps[:row_count, None] - steps[:column_count]).abs() > min(band, len(steps))
        costs.masked_fill_(is_outside[:, None, :, None], torch.inf)
    costs[0], costs[:, :, 0] = torch.inf, torch.inf
    costs[0, :, 0] = -costs[1, :, 1]  # The first cell counts once, not twice.
    row_stride, a_stride, column_stride, _ = costs.stride()

    def get_antidiagonal(row: int, column: int, length: int) -> Any:
        return costs.as_strided(
            (length, a_count, b_count),
            (row_stride - column_stride, a_stride, 1),
            row * row_stride + column * column_stride,
        )

    for index_sum in range(2, row_count + column_count - 1):
        row = max(1, index_sum - column_count + 1)
        column, length = index_sum - row, min(row_count, index_sum) - row
        cells = get_antidiagonal(row, column, length)
        best = get_antidiagonal(row - 1, column - 1, length) + cells
        torch.minimum(best, get_antidiagonal(row - 1, column, length), out=best)
        torch.minimum(best, get_antidiagonal(row, column - 1, length), out=best)
        cells += best
    a_range, b_range = (torch.arange(count, device=costs.device) for count in (a_count, b_count))
    totals = costs[a.lengths[:, None], a_range[:, None], b.lengths, b_range]
    return totals / (a.lengths[:, None] + b.lengths)


def _compute_costs(a: Any, b: Any, cosine: bool) -> Any:
    """Return the frame distances, of shape (steps of `a`, takes of `a`, steps, takes of `b`)."""
    shape, a, b = (*a.shape[:2], *b.shape[:2]), a.flatten(0, 1), b.flatten(0, 1)
    a_norms, b_norms = a.square().sum(1, keepdim=True), b.square().sum(1, keepdim=True)
    # Two more features make one matrix product yield |a|² + |b|² - 2ab. Two zeros align the rows.
    a = torch.cat([a, a_norms, torch.ones_like(a_norms), a.new_zeros(len(a), 2)], 1)
    b = torch.cat([-2 * b, torch.ones_like(b_norms), b_norms, b.new_zeros(len(b), 2)], 1)
    scale = 0.5 if cosine else 1.0  # Between unit vectors, that is the cosine distance.
    threshold = ROUNDING_THRESHOLD * scale * float(a_norms.mean())
    costs = torch.threshold_(a @ (scale * b).T, threshold, 0.0)
    return (costs if cosine else costs.sqrt_()).view(shape)
