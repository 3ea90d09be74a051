"""Composition of a map from its theme, decorations, labels and footnotes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from cldfdialect.exceptions import format_list
from cldfdialect.model.arrays import Ints
from cldfdialect.model.table import Table, build_table
from cldfdialect.plotting.annotation import MAX_LABEL_COUNT, format_omitted_labels
from cldfdialect.plotting.geometry.layout import Layout
from cldfdialect.plotting.geometry.palette import FOREGROUND
from cldfdialect.plotting.geometry.shapes import Shape
from cldfdialect.plotting.maps.canvas import Canvas
from cldfdialect.plotting.maps.decorations import add_graticule, add_scale_bar
from cldfdialect.plotting.maps.locator import add_locator
from cldfdialect.plotting.maps.theme import Lines, Theme
from cldfdialect.plotting.style import StyledFigure, add_footnote, add_heading, use_style

Landmarks = Mapping[str, tuple[float, float]]
"""The (latitude, longitude) of each additional location to label, by name."""


@dataclass(frozen=True, eq=False)
class ThematicMap:
    """A theme on a layout, which converts to a figure, a table or GeoJSON features."""

    theme: Theme
    layout: Layout
    landmarks: Landmarks
    credit: str
    figure_layout: Layout | None = None
    """The layout of the figure, if it differs from that of the features."""

    @property
    def title(self) -> str:
        return self.theme.title

    @property
    def subtitle(self) -> str:
        return self.theme.subtitle

    def draw_figure(self, labelled_sites: Ints | None) -> StyledFigure:
        """Draw the map, labelling the sites at `labelled_sites`, or by default an automatic
        sample.
        """
        return _draw_map(
            self.theme,
            self.figure_layout or self.layout,
            labelled_sites,
            self.landmarks,
            self.credit,
        )

    def build_table(self, layer: str | None = None) -> Table:
        """Return the table of `layer`: by default the sites, unless only the lines have values."""
        layer = layer or ("sites" if self.theme.get_columns() else "lines")
        return self._build_site_table() if layer == "sites" else self._build_line_table()

    def iter_features(
        self, layer: str | None = None
    ) -> Iterator[tuple[Shape | None, dict[str, Any]]]:
        """Yield each site's cell (its point on a symbol map), then the lines, with their
        properties. `layer` selects only the "sites" or only the "lines".
        """
        if layer != "lines":
            yield from self._iter_site_features()
        if layer != "sites" and self._lines is not None:
            yield from zip(self._lines.shapes, self._build_line_table().to_records(), strict=True)

    @property
    def layer_names(self) -> list[str]:
        """The layers of the map, starting with the one that holds its values."""
        names = ["sites"] if self._lines is None else ["sites", "lines"]
        return names if self.theme.get_columns() else names[::-1]

    def _iter_site_features(self) -> Iterator[tuple[Shape | None, dict[str, Any]]]:
        layout, sites = self.layout, self.theme.sites
        for site, record in enumerate(self._build_site_table().to_records()):
            shape = layout.cells[site]
            if layout.symbols and sites.located[site]:
                degrees = np.array([[sites.longitude[site], sites.latitude[site]]])
                shape = shapely.Point(layout.projection.forward(degrees)[0])
            yield shape, record

    @cached_property
    def _lines(self) -> Lines | None:
        return self.theme.compute_lines(self.layout)

    def _build_site_table(self) -> Table:
        sites = self.theme.sites
        coordinates = {"Latitude": sites.latitude.tolist(), "Longitude": sites.longitude.tolist()}
        return build_table(
            {"Site": sites.ids, "Name": sites.names, **coordinates, **self.theme.get_columns()}
        )

    def _build_line_table(self) -> Table:
        lines, sites = self._lines, self.theme.sites
        assert lines is not None
        endpoints = {
            "From": sites.get_ids(lines.pairs[:, 0]),
            "To": sites.get_ids(lines.pairs[:, 1]),
        }
        return build_table(
            endpoints
            if lines.distances is None
            else {**endpoints, "Distance": lines.distances.tolist()}
        )


@use_style()
def _draw_map(
    theme: Theme, layout: Layout, labelled_sites: Ints | None, landmarks: Landmarks, credit: str
) -> StyledFigure:
    canvas = Canvas(layout)
    add_graticule(canvas)
    add_scale_bar(canvas)
    theme.draw(canvas)
    if layout.is_small_survey:
        add_locator(canvas)
    _add_landmarks(canvas, landmarks)
    sites = (
        np.flatnonzero(layout.located)
        if labelled_sites is None
        else labelled_sites[layout.located[labelled_sites]]
    )
    names = [theme.sites.names[site] for site in sites]
    placed = canvas.label_placer.label_sites(layout.points[sites], names, labelled_sites is None)

    notes = canvas.notes
    if labelled_sites is not None or len(sites) <= MAX_LABEL_COUNT:
        notes += format_omitted_labels(names, placed)
    if unlocated_ids := theme.sites.get_ids(~layout.located):
        notes.append(f"Without coordinates, so not shown: {format_list(unlocated_ids, 30)}.")
    degrees = np.column_stack([theme.sites.longitude, theme.sites.latitude])[theme.sites.located]
    if layout.symbols and not np.allclose(
        layout.projection.forward(degrees), layout.points[theme.sites.located], atol=0.02
    ):
        notes.append("Symbols that would overlap are moved apart.")
    source = f"Data: {credit}. " if credit else ""
    notes.append(f"{source}{layout.projection.name} projection. Coastlines: GSHHG.")
    add_heading(canvas.axes, theme.title, theme.subtitle)
    add_footnote(canvas.axes, notes, offset=16)
    return canvas.figure


def _add_landmarks(canvas: Canvas, landmarks: Landmarks) -> None:
    if not landmarks:
        return
    points = canvas.layout.projection.forward(np.array(list(landmarks.values()))[:, ::-1])
    canvas.axes.plot(*points.T, "s", ms=4.5, mfc="white", mec=FOREGROUND, mew=0.9, zorder=7)
    canvas.label_placer.reserve_points(points, 2.5)
    placed = canvas.label_placer.add_labels(points, list(landmarks), 2.6, size=7.5, weight="bold")
    canvas.notes += format_omitted_labels(list(landmarks), placed)
