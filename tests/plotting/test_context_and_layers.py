import json

import numpy as np
import pytest
import shapely
from matplotlib.text import Text

import cldfdialect as cd

# Villages in Yunnan, the first of them 20 km from the border with Myanmar.
VILLAGES = [("a", 98.89, 26.42), ("b", 99.26, 26.52), ("c", 99.04, 25.92), ("d", 99.94, 26.1)]


def find_artists(figure, gid):
    return figure.findobj(lambda artist: artist.get_gid() == gid)


@pytest.mark.slow
def test_small_survey_has_discs_rivers_and_locator(make_atlas, demo):
    result = cd.map(make_atlas(*VILLAGES), concept="cat")
    assert result.subject.figure_layout.symbols
    assert find_artists(result.figure, "rivers")[0].get_segments()
    assert "Location" in [text.get_text() for text in result.figure.findobj(Text)]
    assert not find_artists(cd.map(demo, "coverage").figure, "rivers")


def test_cells_of_small_survey_end_at_national_border(make_atlas):
    feature = cd.map(make_atlas(*VILLAGES), concept="cat").__geo_interface__["features"][0]
    cell = shapely.geometry.shape(feature["geometry"])
    assert shapely.contains_xy(cell, 98.8, 26.42)
    assert not shapely.contains_xy(cell, 98.7, 26.5)


@pytest.mark.parametrize("labels", [None, "all"])
@pytest.mark.slow
def test_labels_cover_no_site(labels, make_atlas):
    rng = np.random.default_rng(0)
    sites = [(f"Village {n}", *rng.normal((20, 47), 0.3)) for n in range(120)]
    groups = {name: "west" if longitude < 20 else "east" for name, longitude, _ in sites}
    result = cd.map(make_atlas(*sites), groups=groups, labels=labels, landmarks={"Town": (47, 20)})
    texts = find_artists(result.figure, "label") + find_artists(result.figure, "area")
    assert {"Town", "west", "east"} < {text.get_text() for text in texts}
    pixels = result.figure.axes[0].transData.transform(result.subject.layout.points)
    assert not any(text.get_window_extent().count_contains(pixels) for text in texts)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "MultiPolygon"),
        ({"symbols": True}, "Point"),
        ({"layer": "lines"}, "MultiLineString"),
        ({"kind": "network"}, "MultiLineString"),
        ({"kind": "network", "layer": "sites"}, "MultiPolygon"),
    ],
)
def test_geo_interface_has_one_geometry_type_and_matches_table(options, expected, demo_areas):
    result = cd.map(demo_areas, **options)
    features = result.__geo_interface__["features"]
    shapes = [shapely.geometry.shape(feature["geometry"]) for feature in features]
    assert {shape.geom_type for shape in shapes} == {expected}
    assert shapely.is_valid(shapes).all()
    assert [feature["properties"] for feature in features] == result.to_table().to_records()


def test_geojson_of_one_layer_equals_geo_interface(demo_areas, tmp_path):
    cd.map(demo_areas, layer="sites").write(tmp_path / "sites.geojson")
    written = json.loads((tmp_path / "sites.geojson").read_text(encoding="utf-8"))
    assert written["features"] == json.loads(json.dumps(demo_areas.__geo_interface__))["features"]


def test_results_without_map_have_no_geo_interface(demo_areas):
    assert not hasattr(cd.map(demo_areas, "heatmap"), "__geo_interface__")
    assert not hasattr(cd.distances(demo_areas.distances), "__geo_interface__")


def test_absent_layer_is_rejected(demo):
    with pytest.raises(cd.DialectError, match="Choose from: sites"):
        cd.map(demo, "coverage", layer="lines")
