"""Map layout: projection, frame, land and a cell for each site."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from cldfdialect.exceptions import DialectError
from cldfdialect.model.sites import Sites
from cldfdialect.plotting.geometry import cells as tiling
from cldfdialect.plotting.geometry.land import (
    load_country_borders,
    load_land,
    remove_unsurveyed_countries,
)
from cldfdialect.plotting.geometry.projection import Bounds, Points, Projection
from cldfdialect.plotting.geometry.shapes import Shape, Shapes, merge_polygons
from cldfdialect.plotting.geometry.symbols import displace_symbols

MAX_SMALL_SURVEY_SITE_COUNT = 40
MAX_DISC_SITE_COUNT = 15


@dataclass(frozen=True)
class Layout:
    """A map's geometry in kilometres, y pointing north. Arrays have a row for each site."""

    projection: Projection
    frame: Bounds
    land: Shape
    outline: Shape | None
    points: Points
    """The marker position of each site, or NaN without coordinates. Coincident sites are
    displaced.
    """
    cells: Shapes
    """The polygon or multipolygon of each site, or None without coordinates."""
    symbols: bool
    """Whether the cells are discs instead of territories."""

    @property
    def located(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.points[:, 0])

    @property
    def is_small_survey(self) -> bool:
        """Whether there are so few sites that the map needs rivers and a locator as context."""
        return (
            not self.projection.worldwide and int(self.located.sum()) <= MAX_SMALL_SURVEY_SITE_COUNT
        )

    @cached_property
    def country_borders(self) -> Shape:
        return load_country_borders(self.frame, self.projection, self.land)

    @cached_property
    def territory(self) -> Shape:
        """The union of all cells."""
        # A small buffer closes the gaps that rounding leaves between adjacent cells.
        tolerance = 1e-5 * (self.frame[2] - self.frame[0])
        return shapely.union_all(shapely.buffer(self.cells, tolerance, join_style="mitre"))

    @property
    def boundary(self) -> Shape:
        return self.territory.boundary

    @cached_property
    def borders(self) -> tuple[NDArray[np.intp], Shapes]:
        """The index pairs (i, j) of sites with adjacent cells, and their common borders."""
        return tiling.find_shared_borders(self.cells)


def has_geography(sites: Sites) -> bool:
    return bool(sites.located.any()) or any(site in sites.regions for site in sites.ids)


def is_too_sparse_for_cells(sites: Sites) -> bool:
    """Return whether cells around the few `sites` would suggest data for unsurveyed land."""
    return not (sites.outline or sites.regions) and int(sites.located.sum()) <= MAX_DISC_SITE_COUNT


def check_geography(sites: Sites) -> None:
    if not has_geography(sites):
        raise DialectError(
            "No site has coordinates, which a map requires. Set `sites` to "
            "a table with latitudes and longitudes, or to a KML or GeoJSON file. "
            "Or use `kind='dendrogram'`, heatmap or mds-plot, which need no coordinates."
        )


def compute_site_layout(
    sites: Sites, symbols: bool | None = None, frame: Bounds | None = None
) -> Layout:
    """Return the layout of `sites`, using their outline and regions if they have any."""
    check_geography(sites)
    outline = shapely.geometry.shape(sites.outline) if sites.outline else None
    regions = [
        shapely.geometry.shape(sites.regions[site]) if site in sites.regions else None
        for site in sites.ids
    ]
    return compute_layout(sites.longitude, sites.latitude, outline, regions, symbols, frame)


def compute_layout(
    longitudes: ArrayLike,
    latitudes: ArrayLike,
    outline: Shape | None = None,
    regions: Sequence[Shape | None] | None = None,
    symbols: bool | None = None,
    frame: Bounds | None = None,
) -> Layout:
    """Return the layout of sites at `longitudes` and `latitudes`.

    At least one site must have coordinates or a region; missing values are NaN and None.
    `outline` and `regions` are shapely geometries in degrees. If `symbols` is None, symbols
    replace cells when most sites share a few locations, or the sites span the world. `frame`
    replaces the default frame of symbols.
    """
    degrees = np.column_stack([longitudes, latitudes]).astype(float)
    site_regions = np.full(len(degrees), None, dtype=object)
    if regions is not None:
        site_regions[:] = regions
    has_only_region = np.isnan(degrees).any(axis=1) & ~shapely.is_missing(site_regions)
    degrees[has_only_region] = shapely.get_coordinates(
        shapely.point_on_surface(site_regions[has_only_region])
    )
    located = ~np.isnan(degrees).any(axis=1)

    projection = Projection.fit(degrees[located])
    positions = projection.forward(degrees[located])
    site_regions = np.array(
        [shape and merge_polygons(projection.project(shape)) for shape in site_regions[located]],
        object,
    )
    if outline is not None:
        outline = merge_polygons(projection.project(outline))
    locations, location_indices = tiling.find_distinct_locations(positions)
    if symbols is None:
        is_crowded = 2 * len(locations) < len(positions) or len(locations) == 1
        symbols = shapely.is_missing(site_regions).all() and (is_crowded or projection.worldwide)

    spacing = tiling.estimate_spacing(locations)
    if symbols:
        extent = max(float(np.ptp(locations, axis=0).max()), spacing)
        radius = extent * min(
            0.03 if len(positions) <= MAX_DISC_SITE_COUNT else 0.02, 0.095 / np.sqrt(len(positions))
        )
        positions = displace_symbols(locations, location_indices, radius)
        located_cells = shapely.buffer(shapely.points(positions), radius)
        margins = shapely.buffer(
            shapely.points(locations), spacing / 2 * (not projection.worldwide)
        )
        frame = frame or _compute_frame([*located_cells, *margins, outline])
        land = load_land(frame, projection)
    else:
        if outline is None:
            surveyed = tiling.buffer_locations(locations, 0.75 * spacing)
        else:
            surveyed = tiling.trim_outline(outline, locations, spacing)
        if shapely.is_missing(site_regions).any():
            discs = shapely.buffer(shapely.points(locations), spacing / 4, quad_segs=1)
            frame = _compute_frame([surveyed, *site_regions, *discs])
        else:
            frame = _compute_frame([outline, *site_regions])
        land = load_land(frame, projection)
        territory = surveyed.intersection(land) if outline is None else surveyed
        if outline is None and len(positions) <= MAX_SMALL_SURVEY_SITE_COUNT:
            borders = load_country_borders(frame, projection, land)
            territory = remove_unsurveyed_countries(territory, borders, locations)
        located_cells = _compute_cells(
            positions, site_regions, territory, spacing / 4, assign_all=outline is not None
        )
        is_coincident = np.bincount(location_indices)[location_indices] > 1
        positions[is_coincident] = shapely.get_coordinates(
            shapely.point_on_surface(located_cells[is_coincident])
        )

    points = np.full(degrees.shape, np.nan)
    cells = np.full(len(degrees), None, dtype=object)
    points[located], cells[located] = positions, located_cells
    return Layout(projection, frame, land, outline, points, cells, bool(symbols))


def _compute_cells(
    points: Points, regions: Shapes, territory: Shape, disc_radius: float, *, assign_all: bool
) -> Shapes:
    """Return the sites' `regions`, or else Voronoi cells in the remainder of `territory`."""
    cells = regions.copy()
    unassigned_sites = np.flatnonzero(shapely.is_missing(regions))
    if len(unassigned_sites):
        locations, location_indices = tiling.find_distinct_locations(points[unassigned_sites])
        location_cells = tiling.tessellate_territory(
            territory.difference(merge_polygons(regions)),
            locations,
            disc_radius,
            assign_all=assign_all,
        )
        cells[unassigned_sites] = location_cells[location_indices]
        for site in unassigned_sites[
            shapely.get_type_id(cells[unassigned_sites]) != shapely.GeometryType.POLYGON
        ]:
            cells[site] = merge_polygons(cells[site])
    _, cell_indices, counts = np.unique(
        shapely.to_wkb(cells), return_inverse=True, return_counts=True
    )
    for cell_index in np.flatnonzero(counts > 1):
        site_indices = np.flatnonzero(cell_indices == cell_index)
        cells[site_indices] = tiling.split_cell(cells[site_indices[0]], np.ones(len(site_indices)))
    return cells


def _compute_frame(shapes: Sequence[Shape | None]) -> Bounds:
    """Return a padded bounding box of `shapes`, with a limited aspect ratio."""
    west, south, east, north = shapely.total_bounds(shapes)
    size = max(east - west, north - south)
    half_width = max(east - west, 0.55 * size) / 2 + 0.04 * size
    half_height = max(north - south, 0.4 * size) / 2 + 0.04 * size
    x, y = (west + east) / 2, (south + north) / 2
    return x - half_width, y - half_height, x + half_width, y + half_height
