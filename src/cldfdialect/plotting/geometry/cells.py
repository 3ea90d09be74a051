"""Voronoi tessellation of a territory. Sites at the same location share a cell."""

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial import Voronoi

from cldfdialect.plotting.geometry.projection import Points
from cldfdialect.plotting.geometry.shapes import Shape, Shapes, extract_parts, merge_polygons

SINGLE_LOCATION_SPACING_KM = 20.0


def find_distinct_locations(points: Points) -> tuple[Points, NDArray[np.intp]]:
    """Return the distinct `points`, rounded to 10 m, and each point's index among them."""
    locations, location_indices = np.unique(points.round(2) + 0.0, axis=0, return_inverse=True)
    return locations, location_indices


def estimate_spacing(locations: Points) -> float:
    """Return the median distance between Delaunay neighbours, clipped to keep cells legible."""
    if len(locations) == 1:
        return SINGLE_LOCATION_SPACING_KM
    edges = shapely.delaunay_triangles(shapely.multipoints(locations), only_edges=True)
    extent = float(np.hypot(*np.ptp(locations, axis=0)))
    spacing = np.median(shapely.length(shapely.get_parts(edges)))
    return float(np.clip(spacing, extent / 60, extent / min(len(locations) - 1, 5)))


def find_neighbour_pairs(points: Points) -> NDArray[np.intp]:
    """Return index pairs (i, j) of Delaunay neighbours, without long edges along the convex
    hull.
    """
    edges = shapely.get_parts(
        shapely.delaunay_triangles(shapely.multipoints(points), only_edges=True)
    )
    if not len(edges):
        return np.empty((0, 2), dtype=np.intp)
    endpoints = shapely.points(shapely.get_coordinates(edges))
    pairs = np.sort(
        shapely.STRtree(shapely.points(points)).nearest(endpoints).reshape(-1, 2), axis=1
    )
    lengths = shapely.length(edges)
    min_lengths = np.full(len(points), np.inf)
    np.minimum.at(min_lengths, pairs, lengths[:, None])
    max_lengths = np.maximum(2.2 * np.median(lengths), 1.5 * min_lengths[pairs].max(axis=1))
    return np.unique(pairs[lengths <= max_lengths], axis=0)


def buffer_locations(locations: Points, radius: float) -> Shape:
    """Return the region within `radius` of `locations`, with gaps between neighbours closed."""
    # Locations much closer together than `radius` do not change the result, so skip them.
    _, sample_indices = np.unique(np.round(locations / (radius / 4)), axis=0, return_index=True)
    discs = shapely.buffer(shapely.points(locations[sample_indices]), 2.5 * radius, quad_segs=12)
    return shapely.union_all(discs).buffer(-1.5 * radius, quad_segs=12)


def trim_outline(outline: Shape, locations: Points, spacing: float) -> Shape:
    """Return `outline` without the parts that extend far beyond the outermost `locations`."""
    surveyed_region = buffer_locations(locations, 1.25 * spacing)
    empty_parts = extract_parts(outline.difference(surveyed_region), 2)
    remote = shapely.multipolygons(
        empty_parts[~shapely.covers(buffer_locations(locations, 6 * spacing), empty_parts)]
    )
    if remote.is_empty:
        return outline
    # Also remove the islands that are closer to a remote part than to the surveyed region.
    is_remote = shapely.distance(empty_parts, remote) <= shapely.distance(
        empty_parts, surveyed_region
    )
    return outline.difference(shapely.multipolygons(empty_parts[is_remote]))


def tessellate_territory(
    territory: Shape, locations: Points, disc_radius: float, *, assign_all: bool
) -> Shapes:
    """Return a cell of `territory` for each of `locations`.

    Each land mass is divided among the locations on it, so no cell crosses a strait. A land mass
    without locations goes to the nearest ones if it is tiny, or if `assign_all` is true. A
    location with too little land gets a disc of `disc_radius`, so that every site is visible.
    """
    points, min_area = shapely.points(locations), (disc_radius / 2) ** 2
    land_masses = extract_parts(territory, 2)
    is_tiny = shapely.area(land_masses) < min_area
    large_indices = np.flatnonzero(~is_tiny)
    location_indices, mass_indices = shapely.STRtree(land_masses[large_indices]).query_nearest(
        points, disc_radius, all_matches=False
    )
    cells = np.full(len(locations), shapely.Polygon(), dtype=object)
    for mass_index in np.unique(large_indices[mass_indices]):
        members = location_indices[large_indices[mass_indices] == mass_index]
        cells[members] = _clip_regions(
            _compute_voronoi_regions(locations[members], land_masses[mass_index], disc_radius),
            land_masses[mass_index],
        )
    voronoi_regions = _compute_voronoi_regions(locations, territory, disc_radius)
    unassigned = (
        np.delete(land_masses, large_indices[mass_indices]) if assign_all else land_masses[is_tiny]
    )
    cells = shapely.union(cells, _clip_regions(voronoi_regions, shapely.multipolygons(unassigned)))

    undersized = np.flatnonzero(shapely.area(cells) < min_area)
    if len(undersized):
        discs = shapely.intersection(
            shapely.buffer(points[undersized], disc_radius), voronoi_regions[undersized]
        )
        covered = shapely.union_all(discs)
        is_overlapped = shapely.intersects(cells, covered)
        cells[is_overlapped] = shapely.difference(cells[is_overlapped], covered)
        cells[undersized] = shapely.union(cells[undersized], discs)
    return cells


def split_cell(cell: Shape, weights: Points) -> Shapes:
    """Split `cell` into vertical slices, west to east, with areas proportional to `weights`."""
    west, south, east, north = cell.bounds
    grid = np.linspace(west, east, 8 * len(weights) + 1)
    areas = shapely.area(shapely.intersection(cell, shapely.box(grid[:-1], south, grid[1:], north)))
    target_areas = np.append(0, weights.cumsum()) / weights.sum() * areas.sum()
    cuts = np.interp(target_areas, np.append(0, areas.cumsum()), grid)
    slices = shapely.intersection(cell, shapely.box(cuts[:-1], south, cuts[1:], north))
    return np.array([merge_polygons(piece) for piece in slices], dtype=object)


def find_shared_borders(cells: Shapes) -> tuple[NDArray[np.intp], Shapes]:
    """Return the index pairs (i, j), i < j, of adjacent `cells`, and their common borders."""
    # Adjacent edges coincide only up to rounding and digitisation errors.
    tolerance = 1e-3 * float(np.sqrt(np.nanmedian(shapely.area(cells))))
    buffered = shapely.buffer(cells, tolerance, join_style="mitre")
    pairs = shapely.STRtree(buffered).query(cells, predicate="intersects").T
    pairs = np.unique(pairs[pairs[:, 0] < pairs[:, 1]], axis=0)
    borders = shapely.intersection(shapely.boundary(cells[pairs[:, 0]]), buffered[pairs[:, 1]])
    is_long_enough = shapely.length(borders) > 10 * tolerance
    return pairs[is_long_enough], shapely.simplify(
        shapely.line_merge(borders[is_long_enough]), 2 * tolerance
    )


def _compute_voronoi_regions(locations: Points, cover: Shape, margin: float) -> Shapes:
    """Return the Voronoi region of each location. Together they cover at least `cover`."""
    west, south, east, north = shapely.total_bounds([shapely.multipoints(locations), cover])
    # Distant corners bound every region. Use Qhull: GEOS misassigns the cells of gridded sites.
    corner_offset = 3 * (max(east - west, north - south) + margin)
    corners = locations[0] + corner_offset * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    diagram = Voronoi(np.vstack([locations, corners]))
    regions = [diagram.regions[region] for region in diagram.point_region[: len(locations)]]
    region_indices = np.repeat(np.arange(len(locations)), [len(region) for region in regions])
    vertices = diagram.vertices[np.concatenate(regions)]
    return shapely.convex_hull(shapely.multipoints(vertices, indices=region_indices))


def _clip_regions(regions: Shapes, territory: Shape) -> Shapes:
    """Intersect `regions` with `territory`, skipping those entirely inside or outside it."""
    shapely.prepare(territory)
    touching = shapely.intersects(territory, regions)
    clipped = np.where(touching, regions, shapely.Polygon())
    crossing = touching & ~shapely.contains_properly(territory, regions)
    clipped[crossing] = shapely.intersection(regions[crossing], territory)
    return clipped
