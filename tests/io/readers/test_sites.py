"""Site tables and maps, and the `sites`, `merge`, `exclude` and `reference` options."""

import json
import zipfile

import numpy as np
import pytest
from shapely.geometry import shape

import cldfdialect as cd
from cldfdialect.io.readers.geography import read_polygons, read_sites

ATLAS = ",hus\nArni,hus\nCélé,hys\n"
SQUARE = [[0, 40], [12, 40], [12, 46], [0, 46], [0, 40]]
KML = """<?xml version="1.0" encoding="UTF-8"?>
<kml xmlns="http://www.opengis.net/kml/2.2"><Document><Folder>
<Placemark><name> Arni </name><Point><coordinates>10.25, 44.5,0</coordinates></Point>
  <ExtendedData><Data name="Area"><value>East</value></Data></ExtendedData></Placemark>
<Placemark><name>Célé</name><Point><coordinates>1.5,44</coordinates></Point></Placemark>
<Placemark><name>border</name>
  <LineString><coordinates>1,1 2,2</coordinates></LineString></Placemark>
<Placemark><name>land</name><Polygon>
  <outerBoundaryIs><LinearRing>
    <coordinates>0,40 12,40 12,46 0,46 0,40</coordinates></LinearRing></outerBoundaryIs>
  <innerBoundaryIs><LinearRing>
    <coordinates>1,41 2,41 2,42 1,42 1,41</coordinates></LinearRing></innerBoundaryIs>
</Polygon></Placemark>
</Folder></Document></kml>"""


def make_geojson(*features):
    members = [
        {
            "type": "Feature",
            "properties": properties,
            "geometry": {"type": kind, "coordinates": coordinates},
        }
        for properties, kind, coordinates in features
    ]
    return json.dumps({"type": "FeatureCollection", "features": members})


SITE_FILES = {
    "plain.csv": "ID,Latitude,Longitude\nArni,44.5,10.25\nCélé,44,1.5\nOther,0,0\n",
    "commas.csv": "LON;LAT;Site\n10,25;44,5;Arni\n1,5;44;Célé\n",
    "corner.xlsx": [[None, "lat", "long"], ["Célé", 44, 1.5], ["Arni", 44.5, 10.25]],
    "by-name.tsv": "ID\tName\tx\ty\n1\tARNI\t10.25\t44.5\n2\tcele\t1.5\t44\n",
    "grouped.csv": "Town,Dialect,Lat,Lng\nArni,a,44.5,10.25\nCélé,a,44,1.5\n",
    "minutes.tsv": "Site\tLat\tLon\nArni\t44°30′N\t10° 15' 0\" E\nCélé\t44 N\tE1.5\n",
    "twice.csv": "ID,Lat,Lon\nArni,44.5,10.25\nArni,44.50,10.25\nCélé,44,1.5\n",
    "map.kml": KML,
    "map.geojson": make_geojson(
        ({"name": "Arni"}, "Point", [10.25, 44.5]), ({"ID": "Célé"}, "Point", [1.5, 44, 9])
    ),
}


@pytest.mark.parametrize("name", SITE_FILES)
def test_each_file_format_provides_coordinates(write, name):
    sites = cd.load(write("atlas.csv", ATLAS), sites=write(name, SITE_FILES[name])).sites
    assert sites.ids == ("Arni", "Célé")
    assert (sites.latitude.tolist(), sites.longitude.tolist()) == ([44.5, 44], [10.25, 1.5])


def test_kmz_provides_outline_with_hole_and_extra_columns(tmp_path):
    with zipfile.ZipFile(tmp_path / "map.kmz", "w") as archive:
        archive.writestr("doc.kml", KML)
    sites = read_sites(tmp_path / "map.kmz")
    assert sites.columns == {"Area": ("East", "")}
    assert shape(sites.outline).area == read_polygons(tmp_path / "map.kmz").area == 71
    assert not sites.regions


def test_polygons_named_after_sites_are_their_regions(write):
    east = [[x + 12, y] for x, y in SQUARE]
    content = make_geojson(
        ({"name": "Arni"}, "Polygon", [east]), ({"name": "Célé"}, "MultiPolygon", [[SQUARE]])
    )
    sites = cd.load(write("atlas.csv", ATLAS), sites=write("map.json", content)).sites
    assert sites.longitude.tolist() == [18, 6]
    assert (set(sites.regions), shape(sites.outline).area) == ({"Arni", "Célé"}, 144)


def test_an_outline_alone_keeps_the_coordinates(write):
    atlas = cd.load(write("atlas.csv", ATLAS), sites=write("map.kml", KML))
    outline = write("outline.geojson", make_geojson(({"name": "Land"}, "Polygon", [SQUARE])))
    sites = cd.load(atlas, sites=outline).sites
    assert (sites.latitude.tolist(), shape(sites.outline).area) == ([44.5, 44], 72)


def test_sites_without_coordinates_are_kept_with_warning(write):
    atlas = cd.load(write("atlas.csv", ATLAS), sites=write("s.csv", "ID,Lat,Lon\nArni,-17,190\n"))
    assert atlas.sites.located.tolist() == [True, False]
    assert atlas.sites.longitude[0] == -170
    assert atlas.provenance.notes == ("s.csv lacks 1 site: Célé.",)


def test_exact_match_precedes_normalized_match(write):
    atlas = write("atlas.csv", ",hus\nA-b,hus\nAb,hys\nab,his\n")
    sites = cd.load(atlas, sites=write("s.csv", "ID,Lat,Lon\nAb,1,1\nab,2,2\n")).sites
    assert np.array_equal(sites.latitude, [np.nan, 1, 2], equal_nan=True)


INVALID_SITE_FILES = [
    ("s.csv", "ID,Lat,Lon\nArni,144,10\n", "row 2: latitude 144, longitude 10 is out of range"),
    ("s.csv", "ID,Lat,Lon\nArni,north,10\n", 'row 2: "north" is not a valid Lat'),
    ("s.csv", "ID,Lat,Lon\nArni,10 E,10\n", 'row 2: "10 E" is not a valid Lat'),
    ("s.csv", "ID,Lat,Lon\nArni,,10\n", "row 2: one coordinate is missing"),
    ("s.csv", "ID,Lat,Height\nArni,1,10\n", "only one of the columns"),
    ("s.csv", "ID,Lat,Lon\nArni,1,1\nArni,2,2\n", 'row 3: site "Arni" is also in row 2'),
    ("s.csv", "ID,Lat,Lon\nRoma,1,1\n", "none of the sites"),
    ("s.csv", "ID,Lat,Lon\nhus,1,1\n", "`transpose=True`"),
    ("s.kml", KML.replace("1.5,44", "1.5,440"), "placemark 2.*out of range"),
    ("s.kml", KML.replace("1.5,44", "1,5,44,0"), "placemark 2.*is not longitude,latitude"),
    ("s.kml", KML.replace("<name>Célé</name>", ""), "placemark 2: the point has no name"),
    ("s.kml", KML[:-9], "not well-formed KML.*line"),
    ("s.kml", '<!DOCTYPE kml [<!ENTITY a "Arni">]><kml><name>&a;</name></kml>', "entities"),
    ("s.kmz", "no archive", "damaged"),
    (
        "s.geojson",
        '{"type": "FeatureCollection", "features": [{}]}',
        "feature 1: this is not GeoJSON",
    ),
    ("s.geojson", make_geojson(({"name": "Arni"}, "Point", [155000, 463000])), "out of range"),
]


@pytest.mark.parametrize(
    ("name", "content", "message"), INVALID_SITE_FILES, ids=[case[2] for case in INVALID_SITE_FILES]
)
def test_invalid_site_file_is_rejected(write, name, content, message):
    with pytest.raises(cd.DialectError, match=f"{name}.*{message}"):
        cd.load(write("atlas.csv", ATLAS), sites=write(name, content))


def test_oversized_archive_is_rejected(tmp_path, monkeypatch):
    monkeypatch.setattr("cldfdialect.io.readers.download.MAX_UNPACKED_BYTES", 100)
    with zipfile.ZipFile(tmp_path / "map.kmz", "w") as archive:
        archive.writestr("doc.kml", KML)
    with pytest.raises(cd.DialectError, match="limit"):
        read_sites(tmp_path / "map.kmz")


SPEAKERS = "Speaker,hus,mus\na1,hus,mus\na2,hys,\nb1,his,mis\nb2,his,mis\nstd,haus,maus\n"
VILLAGES = (
    "ID,Village,Sex,Lat,Lon\na1,A,f,10,179\na2,A,m,12,-177\nb1,B,f,1,1\nb2,B,f,1,1\nstd,,,,\n"
)


@pytest.fixture
def speakers(write):
    return cd.load(write("atlas.csv", SPEAKERS), sites=write("s.csv", VILLAGES))


def test_merge_equals_pooled_table(speakers, write):
    merged = cd.load(speakers, merge="village")
    pooled = ",hus,mus\nA,hus / hys,mus\nB,his / his,mis / mis\nstd,haus,maus\n"
    assert merged.to_table() == cd.load(write("pooled.csv", pooled)).to_table()
    assert (merged.sites.latitude[0], merged.sites.longitude[0]) == (11, -179)
    assert merged.sites.columns["Sex"] == ("", "f", "")


def test_site_table_applies_after_merge_by_atlas_column(write):
    atlas = write("atlas.csv", "Speaker,Village,hus\na1,A,hus\na2,A,hys\nb1,B,his\n")
    merged = cd.load(atlas, merge="Village", sites=write("s.csv", "ID,Lat,Lon\nA,1,2\nB,3,4\n"))
    assert (merged.concepts.ids, merged.sites.latitude.tolist()) == (("hus",), [1, 3])


def test_exclude_and_reference_accept_speakers_or_merged_sites(speakers):
    sites = cd.load(speakers, merge="Village", exclude="Sex=m", reference="B").sites
    assert sites.get_ids(sites.counted) == ["A", "std"]
    assert (sites.get_ids(sites.excluded), sites.get_ids(sites.reference)) == (["A: a2"], ["B"])


def test_unknown_merge_column_suggests_similar_name(speakers):
    with pytest.raises(cd.DialectError, match="Did you mean Village"):
        cd.load(speakers, merge="Vilage")


def test_merged_distances_are_means_over_speakers(write):
    matrix = write("d.csv", ",a1,a2,b1\na1,0,1,2\na2,1,0,4\nb1,2,4,0\n")
    merged = cd.load(matrix, sites=write("s.csv", VILLAGES), merge="Village")
    assert merged.matrix.tolist() == [[0, 3], [3, 0]]
