"""Point labels on maps and scatter plots, which hide no site and no other label."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patheffects import Stroke, withStroke
from matplotlib.text import Annotation

from cldfdialect.exceptions import format_list
from cldfdialect.plotting.geometry.labels import (
    compute_clearances,
    find_overlaps,
    place_labels,
    sample_farthest_points,
)
from cldfdialect.plotting.geometry.palette import FOREGROUND
from cldfdialect.plotting.geometry.projection import Points
from cldfdialect.plotting.style import SMALL_FONT_SIZE, truncate_label

MAX_LABEL_COUNT, SAMPLE_LABEL_COUNT, SAMPLE_CANDIDATE_COUNT = 40, 12, 36
MAX_DOT_RADIUS = 1.8  # points; the fill colour of a larger marker must stay visible
# The distances in points from a marker to its label. All but the first require a leader line.
SHORT_GAPS = (0.8, 7, 12, 18)
LONG_GAPS = (*SHORT_GAPS, 26, 36, 48, 62, 80, 100, 125, 155)


def format_omitted_labels(names: Sequence[str], placed_indices: Sequence[int]) -> list[str]:
    """Return the footnote that lists the `names` that were not placed, if there are any."""
    placed = set(placed_indices)
    omitted = [name for index, name in enumerate(names) if index not in placed]
    return [f"No room to name: {format_list(omitted)}."] if omitted else []


class LabelPlacer:
    """Tracks the sites and the occupied boxes on `axes`, whose size and limits must be final."""

    def __init__(self, axes: Axes, sites: Points | None = None, site_radius: float = 0) -> None:
        self.axes = axes
        self._occupied_boxes = np.empty((0, 4))
        self._pixels_per_point = axes.figure.dpi / 72
        self._site_radius = site_radius
        self._sites = np.empty((0, 2)) if sites is None else axes.transData.transform(sites)

    def reserve_artist(self, artist: Artist) -> None:
        """Mark the bounding box of `artist` as occupied."""
        self._occupied_boxes = np.vstack(
            [self._occupied_boxes, artist.get_window_extent().padded(1).extents]
        )

    def reserve_or_remove(self, artist: Artist, margin: float) -> None:
        """Reserve the box of `artist`, padded by `margin` points, or remove it if it overlaps."""
        box = artist.get_window_extent().padded(margin * self._pixels_per_point)
        if find_overlaps(np.array([box.min]), np.array([box.max]), self._occupied_boxes)[0]:
            artist.remove()
        else:
            self._occupied_boxes = np.vstack([self._occupied_boxes, box.extents])

    def reserve_points(self, points: Points, radius: float) -> None:
        """Mark a box of `radius` typographic points around each of `points` as occupied."""
        centres = self.axes.transData.transform(points)
        pixel_radius = radius * self._pixels_per_point
        self._occupied_boxes = np.vstack(
            [self._occupied_boxes, np.hstack([centres - pixel_radius, centres + pixel_radius])]
        )

    def move_to_free_position(self, label: Annotation, candidates: Points, margin: float) -> bool:
        """Centre `label` on the first of `candidates` where it hides nothing, or else remove it.

        Return whether it was placed. Its box is padded by `margin` points.
        """
        half_size = np.divide(label.get_window_extent().size, 2)
        padding = margin * self._pixels_per_point
        centres = self.axes.transData.transform(candidates)
        lower, upper = centres - half_size, centres + half_size
        min_clearance = padding + self._site_radius * self._pixels_per_point
        is_free = compute_clearances(lower, upper, self._sites) > min_clearance
        is_free &= ~find_overlaps(lower - padding, upper + padding, self._occupied_boxes)
        if not is_free.any():
            label.remove()
            return False
        label.xy = label.xyann = tuple(candidates[is_free.argmax()])
        self.reserve_or_remove(label, margin)
        return True

    def label_sites(self, points: Points, names: Sequence[str], subsample: bool) -> list[int]:
        """Label the sites at `points`, and return the indices of those labelled.

        With `subsample`, label only `SAMPLE_LABEL_COUNT` of more than `MAX_LABEL_COUNT` sites.
        """
        indices, radius = np.arange(len(points)), self._site_radius
        if not len(indices):
            return []
        if is_sampled := subsample and len(points) > MAX_LABEL_COUNT:
            lengths = np.array([len(name) for name in names])
            indices = indices[lengths <= np.quantile(lengths, 0.8)]
            indices = indices[sample_farthest_points(points[indices], SAMPLE_CANDIDATE_COUNT)]
        placed = self.add_labels(
            points[indices],
            [names[index] for index in indices.tolist()],
            max(radius, MAX_DOT_RADIUS),
            SHORT_GAPS if len(points) > MAX_LABEL_COUNT else LONG_GAPS,
            SAMPLE_LABEL_COUNT if is_sampled else None,
        )
        # Highlight the labelled markers, so that each label's site is unambiguous.
        x, y = points[indices[placed]].T
        if radius < MAX_DOT_RADIUS:
            self.axes.plot(x, y, "o", ms=3.6, mfc=FOREGROUND, mec="white", mew=0.5, zorder=5.5)
        elif is_sampled:
            self.axes.plot(
                x, y, "o", ms=2 * radius, mfc="none", mec=FOREGROUND, mew=0.8, zorder=5.5
            )
        return list(indices[placed].tolist())

    def add_labels(
        self,
        points: Points,
        names: Sequence[str],
        radius: float,
        gaps: Sequence[float] = LONG_GAPS,
        max_count: int | None = None,
        **style: Any,
    ) -> list[int]:
        """Label markers of `radius` in order of priority; return the indices of those that fit."""
        style = {"size": SMALL_FONT_SIZE, "ha": "center", "va": "center", "zorder": 9, **style}
        # Offsets in points keep a label at its site if a layout engine resizes the axes.
        style["textcoords"] = "offset points"
        texts = [
            self.axes.annotate(truncate_label(name, 44), (x, y), (0, 0), gid="label", **style)
            for name, (x, y) in zip(names, points, strict=True)
        ]
        scale, anchors = self._pixels_per_point, self.axes.transData.transform(points)
        left, bottom, right, top = self.axes.bbox.padded(-2).extents
        centres, leader_ends = place_labels(
            anchors,
            np.array([text.get_window_extent().padded(1).size for text in texts]),
            (left, bottom, right, top),
            [(radius + gap) * scale for gap in gaps],
            self._occupied_boxes,
            self._sites,
            max_count,
        )
        offsets, leader_offsets = (centres - anchors) / scale, (leader_ends - anchors) / scale
        for text, offset, leader_offset in zip(texts, offsets, leader_offsets, strict=True):
            if np.isnan(offset[0]):
                text.remove()
                continue
            text.xyann = tuple(offset)
            self.reserve_artist(text)
            # Draw the halo as a separate artist, because a path effect converts text to outlines.
            halo = self.axes.annotate(
                text.get_text(), text.xy, text.xyann, **{**style, "zorder": 8}
            )
            halo.set_path_effects([Stroke(linewidth=2, foreground="white")])
            if not np.isnan(leader_offset[0]):
                self._draw_leader_line(text.xy, tuple(leader_offset), radius)
        return list(np.flatnonzero(~np.isnan(centres[:, 0])).tolist())

    def _draw_leader_line(
        self, point: tuple[float, float], offset: tuple[float, float], radius: float
    ) -> None:
        line = {
            "arrowstyle": "-",
            "color": FOREGROUND,
            "linewidth": 0.5,
            "patchA": None,
            "shrinkA": 0,
            "shrinkB": radius,
            "path_effects": [withStroke(linewidth=1.2, foreground="white")],
        }
        self.axes.annotate(
            "", point, offset, textcoords="offset points", arrowprops=line, zorder=4.5, gid="leader"
        )
