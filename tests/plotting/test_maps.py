import json
from itertools import combinations

import numpy as np
import pyproj
import pytest
import shapely
from matplotlib.colors import to_rgb
from matplotlib.text import Text
from PIL import Image

import cldfdialect as cd
from cldfdialect.plotting.geometry.palette import NO_DATA, get_category_colours

FLORENCE = 11.256, 43.770
SQUARE = ("a", 20, 47), ("b", 21, 47), ("c", 20, 47.7), ("d", 21, 47.7)
EDGE_CASES = {
    "two": [("a", 20, 47), ("b", 21, 47)],
    "one location": [("a", 20, 47), ("b", 20, 47)],
    "coincident": [("a", 20, 47), ("b", 20, 47), ("c", 21, 47), ("d", 20.5, 47.7)],
    "collinear": [(name, 20, 46 + n / 2) for n, name in enumerate("abcd")],
    "180": [("a", 179.3, -16.55), ("b", -179.95, -16.83), ("c", 178, -17.8), ("d", -178.8, -18.2)],
}


def export_features(figure, tmp_path):
    figure.write(tmp_path / "map.geojson")
    features = json.loads((tmp_path / "map.geojson").read_text(encoding="utf-8"))["features"]
    return [
        (f["geometry"] and shapely.geometry.shape(f["geometry"]), f["properties"]) for f in features
    ]


def get_texts(figure):
    return [text.get_text() for text in figure.findobj(Text)]


def render_pixels(figure, tmp_path):
    figure.write(tmp_path / "map.png")
    return np.asarray(Image.open(tmp_path / "map.png").convert("RGB"))


def compute_colour_fraction(pixels, colour):
    return (np.abs(pixels - 255 * np.array(to_rgb(colour))) < 2).all(axis=-1).mean()


@pytest.mark.parametrize("case", EDGE_CASES)
@pytest.mark.slow
def test_edge_case_sites_are_visible_in_their_colours(case, make_atlas, tmp_path):
    sites = EDGE_CASES[case]
    figure = cd.map(make_atlas(*sites), groups="ID", dpi=100, labels="none")
    pixels = render_pixels(figure, tmp_path)
    map_pixels = pixels[:, : int(pixels.shape[1] * 0.75)]  # without the legend
    assert all(
        compute_colour_fraction(map_pixels, colour) > 1e-4
        for colour in get_category_colours(len(sites))
    )


@pytest.mark.parametrize("case", ["two", "coincident", "collinear", "180"])
@pytest.mark.slow
def test_edge_case_sites_give_valid_geometry_for_each_map_kind(case, make_atlas, tmp_path):
    areas = cd.cluster(make_atlas(*EDGE_CASES[case]))
    option_sets = [{"kind": kind} for kind in ("mds", "beam", "network", "isoglosses")]
    for options in [*option_sets, {"site": "a"}, {"concept": "cat"}]:
        figure = cd.map(areas, **options)
        assert {"a", "b"} <= set(get_texts(figure.figure))
        for shape, _ in export_features(figure, tmp_path):
            assert shape.is_valid
            assert not shape.is_empty
            assert np.abs(shape.bounds).max() <= 180


def test_geojson_is_split_at_antimeridian(make_atlas, tmp_path):
    cell, _ = export_features(cd.map(make_atlas(*EDGE_CASES["180"])), tmp_path)[1]
    assert (cell.bounds[0], cell.bounds[2]) == (-180, 180)
    assert all(part.bounds[2] - part.bounds[0] < 2 for part in cell.geoms)
    assert all(part.exterior.is_ccw for part in cell.geoms)


def test_geojson_cells_contain_their_sites_and_area_labels(demo_areas, tmp_path):
    features = export_features(cd.map(demo_areas), tmp_path)
    cells = {
        properties["Site"]: (shape, properties)
        for shape, properties in features
        if "Site" in properties
    }
    area_by_site = demo_areas.to_dict()["areas"]
    assert {site: properties["Area"] for site, (_, properties) in cells.items()} == area_by_site
    assert all(shapely.contains_xy(s, f["Longitude"], f["Latitude"]) for s, f in cells.values())
    assert [
        properties["Certainty"] for _, properties in cells.values()
    ] == demo_areas.certainty.tolist()
    borders = [properties for _, properties in features if "From" in properties]
    assert borders
    assert all(area_by_site[border["From"]] != area_by_site[border["To"]] for border in borders)


def test_input_regions_round_trip_as_cells(make_atlas, tmp_path):
    make_atlas(*SQUARE)
    regions = {name: shapely.Point(x, y).buffer(0.2) for name, x, y in SQUARE}
    features = [
        {"type": "Feature", "properties": {"name": name}, "geometry": shape.__geo_interface__}
        for name, shape in regions.items()
    ]
    path = tmp_path / "regions.geojson"
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    for cell, properties in export_features(
        cd.map(tmp_path / "atlas.csv", "mds", sites=path), tmp_path
    ):
        assert cell.hausdorff_distance(regions[properties["Site"]]) < 1e-5


@pytest.mark.parametrize("kind", ["beam", "network", "isoglosses"])
def test_line_distances_match_distance_matrix(kind, demo_areas):
    distances = cd.distances(demo_areas.distances).to_pandas()
    lines = cd.map(demo_areas, kind).to_pandas()
    assert set(lines.From) | set(lines.To) == set(distances.index)
    assert lines.Distance.tolist() == [
        distances.loc[a, b] for a, b in zip(lines.From, lines.To, strict=True)
    ]


def test_beams_include_most_similar_site(demo_areas):
    distances = cd.distances(demo_areas.distances).to_pandas()
    lines = cd.map(demo_areas, "beam").to_pandas()
    beams = set(map(frozenset, zip(lines.From, lines.To, strict=True)))
    assert all({site, row.drop(site).idxmin()} in beams for site, row in distances.iterrows())


def test_reference_site_is_omitted_and_gives_same_distances(demo):
    origin = demo.sites.ids[3]
    expected = cd.distances(demo).to_pandas()[origin]
    from_site = cd.map(demo, site=origin).to_pandas().set_index("Site").Distance
    from_reference = (
        cd.map(demo, "reference", reference=[origin]).to_pandas().set_index("Site").Distance
    )
    assert from_site.to_dict() == pytest.approx(expected.to_dict())
    assert from_reference.to_dict() == pytest.approx(expected.drop(origin).to_dict())


def test_variants_rates_and_isoglosses_match_forms(make_atlas, tmp_path):
    atlas = make_atlas(*SQUARE)
    assert cd.map(atlas, concept="cat").to_pandas().Variant.tolist() == ["kato", "kaθo"] * 2
    assert cd.map(atlas, correspondence="θ:t").to_pandas().Rate.tolist() == [0, 1, 0, 1]
    for options in ({"concept": "cat"}, {"correspondence": "θ:t"}):
        lines = export_features(cd.map(atlas, "isoglosses", **options), tmp_path)[4:]
        assert [(line["From"], line["To"]) for _, line in lines] == [("a", "b"), ("c", "d")]
        assert all(
            shapely.get_coordinates(s)[:, 0] == pytest.approx(20.5, abs=0.002) for s, _ in lines
        )


def test_variants_split_cell_and_missing_form_is_grey(make_atlas, tmp_path):
    make_atlas(*SQUARE)
    (tmp_path / "atlas.csv").write_text("Site,x,y\na,pa,o\nb,pa / ba,o\nc,pa,o\nd,,o\n")
    figure = cd.map(
        tmp_path / "atlas.csv", sites=tmp_path / "sites.csv", concept="x", dpi=60, symbols=False
    )
    pixels = render_pixels(figure, tmp_path)
    shares = np.array(
        [compute_colour_fraction(pixels, colour) for colour in (*get_category_colours(2), NO_DATA)]
    )
    assert 4 * shares / shares.sum() == pytest.approx([2.5, 0.5, 1], abs=0.06)


def test_numeric_item_is_mapped_by_value(make_atlas, tmp_path):
    make_atlas(*SQUARE)
    (tmp_path / "atlas.csv").write_text("Site,x,y\na,1.5,1\nb,-2,1\nc,NA,2\nd,10,3\n")
    figure = cd.map(
        tmp_path / "atlas.csv", sites=tmp_path / "sites.csv", data="numbers", concept="x"
    )
    assert figure.to_pandas().Value.tolist() == pytest.approx([1.5, -2, np.nan, 10], nan_ok=True)


def test_sites_without_coordinates_are_listed_in_footnote(make_atlas, tmp_path):
    figure = cd.map(make_atlas(*SQUARE, ("unlocated", "", "")))
    assert any(
        "Without coordinates, so not shown: unlocated." in t for t in get_texts(figure.figure)
    )
    assert [
        properties["Site"] for cell, properties in export_features(figure, tmp_path) if not cell
    ] == ["unlocated"]


def test_labels_do_not_overlap_and_omitted_labels_are_listed(make_atlas):
    rng = np.random.default_rng(0)
    sites = [(f"Village number {n}", *rng.normal((20, 47), 0.3)) for n in range(90)]
    figure = cd.map(make_atlas(*sites), concept="cat", labels="all").figure
    labels = figure.findobj(lambda artist: artist.get_gid() == "label")
    boxes = [label.get_window_extent() for label in labels]
    assert 30 < len(labels) < 90
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert any("No room to name: Village" in text for text in get_texts(figure))


def test_scale_bar_length_matches_label(demo):
    figure = cd.map(demo, "coverage")
    (label,) = [text for text in get_texts(figure.figure) if text.endswith(" km")]
    endpoints = figure.figure.axes[0].lines[0].get_xydata()[1:3]
    metres = pyproj.Geod(ellps="WGS84").inv(
        *figure.subject.layout.projection.inverse(endpoints).flat
    )[2]
    assert metres / 1000 == pytest.approx(float(label.split()[0]), rel=0.005)


def test_credit_omits_directory_names(make_atlas, tmp_path):
    (credit,) = [text for text in get_texts(cd.map(make_atlas(*SQUARE)).figure) if "Data:" in text]
    assert credit.startswith("Data: atlas.csv.")


def test_tuscan_gorgia_rate_is_highest_around_florence(alt, tmp_path):
    features = export_features(cd.map(alt, correspondence="θ:t", exclude="225_italiano"), tmp_path)
    rates = np.array([properties["Rate"] for _, properties in features], float)
    coordinates = np.array(
        [(properties["Longitude"], properties["Latitude"]) for _, properties in features]
    )
    metres = pyproj.Geod(ellps="WGS84").inv(
        *np.tile(FLORENCE, (len(coordinates), 1)).T, *coordinates.T
    )[2]
    assert [f["Rate"] > 0.8 for cell, f in features if shapely.contains_xy(cell, *FLORENCE)] == [
        True
    ]
    assert np.nanmean(rates[metres < 25_000]) > 0.8
    assert np.nanmean(rates[metres > 80_000]) < 0.25


def test_cells_exclude_unsurveyed_part_of_outline(data, tmp_path):
    gabmap = data / "gabmap"
    figure = cd.map(gabmap / "LAMSAS483-Loman.txt", "coverage", sites=gabmap / "LAMSAS483.kml")
    covered = shapely.union_all([cell for cell, _ in export_features(figure, tmp_path)])
    richmond, savannah = (-77.44, 37.54), (-81.2, 32.1)
    assert shapely.contains_xy(covered, *richmond)
    assert not shapely.contains_xy(covered, *savannah)
