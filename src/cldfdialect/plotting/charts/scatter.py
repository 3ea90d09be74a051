"""The sites in the first two dimensions of their multidimensional scaling."""

import numpy as np
from matplotlib.artist import Artist

from cldfdialect.model.areas import Areas
from cldfdialect.model.arrays import Floats, Ints
from cldfdialect.plotting.annotation import MAX_LABEL_COUNT, LabelPlacer, format_omitted_labels
from cldfdialect.plotting.geometry.palette import FOREGROUND, NO_DATA, get_category_colours
from cldfdialect.plotting.legends import format_area_labels
from cldfdialect.plotting.style import (
    StyledFigure,
    add_footnote,
    add_heading,
    add_legend,
    create_figure,
    use_style,
)

MAX_SIDE_LENGTH = 4.6
MARKERS = "os^Dv<>pPX"  # distinguish areas in greyscale


@use_style()
def draw_mds(
    areas: Areas,
    coordinates: Floats,
    labelled_sites: Ints | None,
    title: str,
    subtitle: str,
) -> StyledFigure:
    points = np.pad(coordinates, ((0, 0), (0, 1)))[:, :2]
    # Use the same scale on both axes, so that the plot preserves distances.
    max_span = np.ptp(points, axis=0).max() or 1.0
    spans = np.maximum(np.ptp(points, axis=0), 0.35 * max_span) + 0.2 * max_span
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    figure, axes = create_figure(*(MAX_SIDE_LENGTH * spans / spans.max()))
    (left, bottom), (right, top) = centre - spans / 2, centre + spans / 2
    axes.set(xlim=(left, right), ylim=(bottom, top))
    axes.set_aspect("equal", anchor="NW")
    axes.apply_aspect()
    axes.set_xlabel("Dimension 1")
    axes.set_ylabel("Dimension 2")

    size = float(np.clip(60 / np.sqrt(len(points)), 3.2, 6.5))
    colours = [*get_category_colours(len(areas.labels)), NO_DATA]
    entries: list[tuple[Artist, str]] = []
    for area, label in [*enumerate(format_area_labels(areas)), (-1, "none")]:
        if (members := areas.assignment == area).any():
            marker = MARKERS[area % len(MARKERS)]
            markers = axes.plot(
                *points[members].T,
                marker,
                ms=size,
                mfc=colours[area],
                mec=FOREGROUND,
                mew=0.3,
                zorder=5,
            )
            entries.append((markers[0], label))
    add_legend(axes, "Area", entries, (1.03, 1))

    sites = np.arange(len(points)) if labelled_sites is None else labelled_sites
    names = [areas.sites.names[site] for site in sites]
    label_placer = LabelPlacer(axes, points, size / 2 + 0.5)
    placed = label_placer.label_sites(points[sites], names, subsample=labelled_sites is None)
    if labelled_sites is not None or len(sites) <= MAX_LABEL_COUNT:
        add_footnote(axes, format_omitted_labels(names, placed), offset=32)
    add_heading(axes, title, subtitle)
    return figure
