import subprocess
import sys

import numpy as np
import pyproj
import pytest
import shapely

from cldfdialect.plotting.geometry.cells import find_neighbour_pairs, split_cell
from cldfdialect.plotting.geometry.labels import place_labels
from cldfdialect.plotting.geometry.layout import compute_layout
from cldfdialect.plotting.geometry.projection import Projection

GEOD = pyproj.Geod(ellps="WGS84")
FIJI = [177.5, 178.4, 179.3, -179.95, -178.8], [-17.7, -18.1, -16.5, -16.85, -18.2]
EDGE_CASES = {
    "one site": ([10], [50]),
    "two sites": ([10, 11], [50, 50]),
    "two at one location": ([10, 10], [50, 50]),
    "two of four at one location": ([10, 10, 11, 10.5], [50, 50, 50, 51]),
    "a metre apart": ([10, 10.00001, 11, 10.5], [50, 50, 50, 51]),
    "on the equator": ([20, 21, 22, 23], [0, 0, 0, 0]),
    "on a meridian": ([20, 20, 20, 20], [1, 2, 3, 4]),
    "on a grid": (np.repeat([20, 21, 22], 3), np.tile([-1, 0, 1], 3)),
    "across 180": FIJI,
    "on 180 from both sides": ([180, -180, 179, -179], [-16.8, -16.8, -17, -17]),
    "around the pole": ([0, 90, 180, -90, 20], [70, 72, 68, 70, 78]),
    "at sea": ([-30, -31, -30.5], [30, 30, 31]),
    "in one village": ([10, 10.001, 10.002], [50, 50.001, 50]),
    "all over the world": ([-100, -60, 10, 100, 140, 30], [40, -10, 50, 30, -25, -20]),
    "far apart on a continent": ([-8, 100, 60, 78], [40, 60, 30, 10]),
    "speakers at three locations": (np.repeat([60, 65, 70], 12), np.repeat([40, 45, 41], 12)),
}


def generate_coordinates(seed, count=40):
    """Return random longitudes and latitudes in inland Hungary, far from any coast."""
    rng = np.random.default_rng(seed)
    return rng.uniform(19, 21.5, count), rng.uniform(46.3, 47.8, count)


@pytest.mark.parametrize("case", EDGE_CASES)
@pytest.mark.slow
def test_cells_are_valid_disjoint_and_inside_frame(case):
    layout = compute_layout(*EDGE_CASES[case])
    frame = shapely.box(*layout.frame)
    areas = shapely.area(layout.cells)
    assert shapely.is_valid(layout.cells).all()
    assert (areas > frame.area / 5000).all()
    assert shapely.contains(frame, layout.cells).all()
    assert shapely.union_all(layout.cells).area == pytest.approx(areas.sum(), rel=1e-6)
    assert len(np.unique(layout.points, axis=0)) == len(layout.points)


@pytest.mark.parametrize("seed", range(5))
def test_point_lies_in_cell_of_geodesically_nearest_site(seed):
    longitudes, latitudes = generate_coordinates(seed)
    outline = shapely.box(18.9, 46.2, 21.6, 47.9)
    layout = compute_layout(longitudes, latitudes, outline)
    for point in np.column_stack(generate_coordinates(seed + 100)):
        metres = GEOD.inv(*np.tile(point, (40, 1)).T, longitudes, latitudes)[2]
        contains_point = shapely.contains_xy(
            layout.cells, *layout.projection.forward(point[None])[0]
        )
        assert metres[contains_point] == pytest.approx([metres.min()], rel=1e-3)


def test_cell_areas_sum_to_geodesic_area_of_outline():
    outline = shapely.box(18.9, 46.2, 21.6, 47.9).difference(shapely.box(20, 47, 20.05, 47.05))
    layout = compute_layout(*generate_coordinates(0), outline)
    geodesic_area = GEOD.geometry_area_perimeter(shapely.orient_polygons(outline.segmentize(0.01)))[
        0
    ]
    assert shapely.area(layout.cells).sum() == pytest.approx(geodesic_area / 1e6, rel=1e-4)


def test_self_intersecting_outline_is_repaired():
    bow_tie = shapely.Polygon([(19, 46), (22, 48), (22, 46), (19, 48)])
    assert (shapely.area(compute_layout(*generate_coordinates(0), bow_tie).cells) > 0).all()


def test_cells_are_clipped_to_their_land_mass():
    # Dover, Canterbury and Ashford; then Lille and Amiens, further from Calais than Dover is.
    layout = compute_layout([1.31, 1.08, 0.87, 3.06, 2.3], [51.13, 51.28, 51.15, 50.63, 49.89])
    channel, calais_hinterland = layout.projection.forward(np.array([[1.5, 51.0], [1.95, 50.85]]))
    assert not shapely.contains_xy(layout.cells, *channel).any()
    assert shapely.contains_xy(layout.land, *calais_hinterland)
    assert not shapely.contains_xy(layout.cells[:3], *calais_hinterland).any()


def test_layout_is_contiguous_across_antimeridian():
    layout = compute_layout(*FIJI)
    assert layout.frame[2] - layout.frame[0] < 800
    geodesic_km = GEOD.inv(FIJI[0][2], FIJI[1][2], FIJI[0][3], FIJI[1][3])[2] / 1000
    assert np.hypot(*(layout.points[2] - layout.points[3])) == pytest.approx(geodesic_km, rel=1e-3)
    taveuni = layout.projection.forward(np.array([[179.97, -16.9], [-179.95, -16.8]]))
    assert any(shapely.contains_xy(part, *taveuni.T).all() for part in layout.land.geoms)


def test_coincident_sites_split_cell_equally():
    unshared_cell = compute_layout([20, 21, 20.5], [47, 47, 47.6]).cells[0]
    shared = compute_layout([20, 20, 21, 20.5], [47, 47, 47, 47.6])
    assert shapely.area(shared.cells[:2]) == pytest.approx(unshared_cell.area / 2, rel=0.03)
    assert shapely.contains_xy(shared.cells, *shared.points.T).all()


def test_split_cell_areas_are_proportional_to_weights():
    disc = shapely.Point(0, 0).buffer(1)
    shares = shapely.area(split_cell(disc, np.array([1.0, 2.0, 5.0]))) / disc.area
    assert shares == pytest.approx([1 / 8, 2 / 8, 5 / 8], abs=0.005)


def test_regions_become_cells_without_coordinates():
    regions = [shapely.box(19, 46, 20, 47), shapely.box(20, 46, 22, 47), None]
    layout = compute_layout([np.nan, 21, np.nan], [np.nan, 46.5, np.nan], regions=regions)
    assert layout.located.tolist() == [True, True, False]
    assert layout.cells[1].area / layout.cells[0].area == pytest.approx(2, rel=1e-3)
    assert layout.borders[0].tolist() == [[0, 1]]


def test_symbols_are_default_for_coincident_or_worldwide_sites():
    assert compute_layout(*EDGE_CASES["speakers at three locations"]).symbols
    assert compute_layout(*EDGE_CASES["all over the world"]).symbols
    assert not compute_layout(*EDGE_CASES["two of four at one location"]).symbols


def test_cells_touching_at_corner_share_no_border():
    layout = compute_layout([19.5, 20.5, 19.5, 20.5], [-0.5, -0.5, 0.5, 0.5])
    assert layout.borders[0].tolist() == [[0, 1], [0, 2], [1, 3], [2, 3]]


def test_collinear_neighbours_form_path():
    points = np.array([[2.0, 0], [0, 0], [3, 0], [1, 0]])
    assert find_neighbour_pairs(points).tolist() == [[0, 2], [0, 3], [1, 3]]


def test_cells_are_invariant_to_site_order():
    longitudes, latitudes = generate_coordinates(1)
    forward, backward = (
        compute_layout(longitudes, latitudes),
        compute_layout(longitudes[::-1], latitudes[::-1]),
    )
    assert shapely.equals_exact(forward.cells, backward.cells[::-1]).all()


@pytest.mark.parametrize("case", EDGE_CASES)
def test_projection_round_trips(case):
    degrees = np.column_stack(EDGE_CASES[case]).astype(float)
    projection = Projection.fit(degrees)
    restored = projection.inverse(projection.forward(degrees))
    assert GEOD.inv(*degrees.T, *restored.T)[2].max() < 1


@pytest.mark.parametrize("seed", range(5))
def test_labels_overlap_no_label_or_point(seed):
    rng = np.random.default_rng(seed)
    points, sizes = rng.uniform(0, 100, (80, 2)), rng.uniform((5, 3), (20, 4), (80, 2))
    centres, ends = place_labels(points, sizes, (0, 0, 100, 100), [1, 4], np.empty((0, 4)), points)
    placed = ~np.isnan(centres[:, 0])
    boxes = shapely.box(*(centres - sizes / 2)[placed].T, *(centres + sizes / 2)[placed].T)
    assert 20 < placed.sum() < 80
    assert shapely.union_all(boxes).area == pytest.approx(shapely.area(boxes).sum())
    assert not shapely.contains_xy(shapely.union_all(boxes), *points.T).any()
    assert shapely.covers(shapely.box(0, 0, 100, 100), boxes).all()
    nearest_sites = shapely.distance(boxes[:, None], shapely.points(points)).argmin(axis=1)
    has_leader = ~np.isnan(ends[placed, 0])
    assert 0 < has_leader.sum() < placed.sum()
    assert (nearest_sites == np.flatnonzero(placed))[~has_leader].all()
    leaders = shapely.linestrings(np.stack([points, ends], axis=1)[placed][has_leader])
    assert shapely.multilinestrings(leaders).is_simple
    assert not shapely.intersects(leaders[:, None], shapely.buffer(boxes, -1e-6)).any()


@pytest.mark.slow
def test_geometry_does_not_import_matplotlib():
    modules = ", ".join(f"cldfdialect.plotting.geometry.{m}" for m in ("layout", "palette", "font"))
    code = f"import sys, {modules}; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
