"""Greedy placement of point labels that hide no site, and are unambiguous."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from cldfdialect.model.arrays import Mask
from cldfdialect.plotting.geometry.projection import Bounds, Points
from cldfdialect.plotting.geometry.shapes import Shape

# The cartographers' order of preference: right before left, above before below.
DIRECTIONS = np.array(
    [
        (1, 1, 1, -1, -1, -1, 0, 0, 0.7, -0.7, 0.7, -0.7),
        (0.6, -0.6, 0, 0.6, -0.6, 0, 1, -1, 1, 1, -1, -1),
    ]
).T
CLEARANCE_FACTOR = 1.5
"""How much farther other sites must be from a label than its own site is."""


class Placement(NamedTuple):
    """Arrays with a row for each label."""

    centres: Points
    """NaN for a label that does not fit."""
    leader_ends: Points
    """Where the line from its point meets the label, or NaN for a label beside its point."""


def place_labels(
    points: Points,
    sizes: Points,
    frame: Bounds,
    gaps: Sequence[float],
    obstacles: Points,
    sites: Points,
    max_count: int | None = None,
) -> Placement:
    """Place up to `max_count` labels. Earlier labels have priority.

    `sizes` holds each label's width and height, and `obstacles` the boxes (left, bottom, right,
    top) to avoid. `gaps` are the candidate distances from a label to its point. The first exceeds
    the marker radius; the others require a leader line. No label comes as close to any other of
    `sites` as it is to its own, or as the first gap. All arguments use the same unit.
    """
    centres, leader_ends = np.full((2, *points.shape), np.nan)
    occupied = obstacles
    leaders: list[Shape] = []
    for index, (point, size) in enumerate(zip(points, sizes, strict=True)):
        if len(occupied) - len(obstacles) == max_count:
            break
        offsets = np.abs(sites - point)
        others = sites[(offsets < size + gaps[-1] + 3 * gaps[0]).all(axis=1) & offsets.any(axis=1)]
        for gap in gaps:
            has_leader = gap > gaps[0]
            candidates = point + DIRECTIONS * (size / 2 + gap)
            lower, upper = candidates - size / 2, candidates + size / 2
            ends = np.clip(point, lower, upper)
            own_distances = gaps[0] if has_leader else np.hypot(*(ends - point).T)
            is_valid = ((lower >= frame[:2]) & (upper <= frame[2:])).all(axis=1)
            is_valid &= compute_clearances(lower, upper, others) >= CLEARANCE_FACTOR * own_distances
            is_valid &= ~find_overlaps(lower, upper, occupied)
            choices = np.flatnonzero(is_valid)
            if not len(choices):
                continue
            boxes = shapely.box(*lower[choices].T, *upper[choices].T)
            lines = shapely.linestrings([(point, ends[choice]) for choice in choices])
            is_free = ~shapely.intersects(boxes[:, None], np.array(leaders, object)).any(axis=1)
            preferences = np.zeros(len(choices))
            if has_leader:
                blockers = shapely.box(*occupied.T)
                blockers = np.append(blockers[~shapely.intersects_xy(blockers, *point)], leaders)
                is_free &= ~shapely.crosses(lines[:, None], blockers).any(axis=1)
                # Prefer a line that passes no other site.
                preferences += shapely.dwithin(lines, shapely.multipoints(others), gaps[0] / 2)
            if not is_free.any():
                continue
            best = np.where(is_free, preferences, np.inf).argmin()
            choice = choices[best]
            centres[index] = candidates[choice]
            occupied = np.vstack([occupied, np.append(lower[choice], upper[choice])])
            if has_leader:
                leader_ends[index] = ends[choice]
                leaders.append(lines[best])
            break
    return Placement(centres, leader_ends)


def compute_clearances(lower: Points, upper: Points, sites: Points) -> Points:
    """Return the distance from each box, with corners `lower` and `upper`, to the nearest site."""
    offsets = sites - np.clip(sites, lower[:, None], upper[:, None])
    clearances: Points = np.hypot(offsets[..., 0], offsets[..., 1]).min(axis=1, initial=np.inf)
    return clearances


def find_overlaps(lower: Points, upper: Points, obstacles: Points) -> Mask:
    """Return which boxes, with corners `lower` and `upper`, overlap any of `obstacles`."""
    overlaps = (lower[:, None] < obstacles[:, 2:]) & (upper[:, None] > obstacles[:, :2])
    return np.asarray(overlaps.all(axis=2).any(axis=1))


def sample_farthest_points(points: Points, count: int) -> list[int]:
    """Return up to `count` indices of `points` by farthest-point sampling from the centroid."""
    indices = [int(np.hypot(*(points - points.mean(axis=0)).T).argmin())]
    min_distances = np.full(len(points), np.inf)
    while len(indices) < min(count, len(points)):
        min_distances = np.minimum(min_distances, np.hypot(*(points - points[indices[-1]]).T))
        min_distances[indices] = -1
        indices.append(int(min_distances.argmax()))
    return indices
