"""Polygons across the 180° meridian, and their form in GeoJSON."""

import json

import pytest
import shapely

import cldfdialect as cd

POSITIONS = {"A": (178, -17), "B": (-179, -17), "C": (0, -17), "D": (179.5, -17.5)}


@pytest.mark.parametrize(
    ("west", "east", "expected"),
    [
        (177, -178, ["A", "B"]),
        (177, 182, ["A", "B"]),
        (-180, 180, ["A", "B", "C"]),
        (-130, 60, ["C"]),
    ],
)
def test_polygon_selects_its_sites_and_is_written_as_rfc_7946(
    west, east, expected, write, tmp_path
):
    rings = [[(west, -19), (west, -16), (east, -16), (east, -19), (west, -19)]]
    if east != 60:
        rings.append(list(shapely.box(179.2, -18, 179.8, -17.2).exterior.coords))
    shapes = {site: ("Point", point) for site, point in POSITIONS.items()} | {
        "": ("Polygon", rings)
    }
    features = [
        {"properties": {"name": name}, "geometry": {"type": kind, "coordinates": coordinates}}
        for name, (kind, coordinates) in shapes.items()
    ]
    path = write("map.geojson", json.dumps({"type": "FeatureCollection", "features": features}))
    atlas_path = write("atlas.csv", "Site,one,two\nA,du,ru\nB,du,lu\nC,tu,ru\nD,ta,lu\n")
    atlas = cd.load(atlas_path, sites=path, reference=path)
    assert atlas.sites.get_ids(atlas.sites.reference) == expected

    atlas.to_cldf(tmp_path / "out")
    (feature,) = json.loads((tmp_path / "out" / "outline.geojson").read_bytes())["features"]
    outline = shapely.geometry.shape(feature["geometry"])
    assert -180 <= outline.bounds[0] < outline.bounds[2] <= 180
    assert [site for site, xy in POSITIONS.items() if shapely.contains_xy(outline, *xy)] == expected
    for polygon in shapely.get_parts(outline):
        assert polygon.exterior.is_ccw and not any(hole.is_ccw for hole in polygon.interiors)
