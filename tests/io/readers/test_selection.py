import json
import random
import unicodedata

import pytest

import cldfdialect as cd
from cldfdialect.io.readers.partition import resolve_partition
from cldfdialect.io.readers.selection import select_sites

SITES = cd.Sites.from_ids(
    ["24_spedaletto", "240_arni", "7_a", "7_b", "Bergen, Noord", "città"],
    names=["Spedaletto", "Arni", "Twin", "Twin", "", ""],
    latitude=[43, 44, 45, 46, 0, float("nan")],
    longitude=[11, 11, 11, 11, -179.5, float("nan")],
    columns={"Province": ["PT", "LU", "LU", "FI", "", "FI"]},
)


def select_ids(spec):
    return SITES.get_ids(select_sites(SITES, spec, "group"))


@pytest.mark.parametrize(
    ("spec", "expected_ids"),
    [
        ("24_SPEDALETTO", ["24_spedaletto"]),
        ("arni, 24", ["240_arni", "24_spedaletto"]),
        (unicodedata.normalize("NFD", "CITTÀ"), ["città"]),
        ("Bergen, Noord,arni,", ["240_arni", "Bergen, Noord"]),
        ("province=lu,PT", ["240_arni", "24_spedaletto", "7_a"]),
        (["7_b", 24], ["24_spedaletto", "7_b"]),
    ],
)
def test_spec_selects_expected_sites(spec, expected_ids):
    assert select_ids(spec) == expected_ids


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_file_selects_listed_sites(tmp_path, encoding):
    path = tmp_path / "my group.txt"
    path.write_text('# north\r\n 24, arni\r\n\r\n"Bergen, Noord"\r\n', encoding=encoding)
    assert (
        select_ids(f"@{path}") == select_ids(path) == ["240_arni", "24_spedaletto", "Bergen, Noord"]
    )


@pytest.mark.parametrize(
    ("box", "expected_ids"),
    [((10, 42.5, 12, 44), ["240_arni", "24_spedaletto"]), ((179, -1, 181, 1), ["Bergen, Noord"])],
)
def test_polygon_selects_contained_sites(tmp_path, box, expected_ids):
    west, south, east, north = box
    ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
    (tmp_path / "a.geojson").write_text(json.dumps({"type": "Polygon", "coordinates": [ring]}))
    assert select_ids(str(tmp_path / "a.geojson")) == expected_ids


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("spedaleto", "Did you mean 24_spedaletto?"),
        ("7", "several sites: 7_a, 7_b"),
        ("twin", "several sites: 7_a, 7_b"),
        ("Provence=LU", "Did you mean Province?"),
        ("Province=XX", "The values are: FI, LU, PT"),
        ("@missing.txt", "Cannot read missing.txt"),
    ],
)
def test_invalid_spec_raises_descriptive_error(spec, message):
    with pytest.raises(cd.DialectError) as error:
        select_ids(spec)
    assert message in str(error.value)


def test_arbitrary_spec_raises_only_dialect_error():
    rng = random.Random(0)
    outcomes = set()
    for _ in range(2000):
        pieces = [
            "24",
            "arni",
            ",",
            "=",
            "@",
            '"',
            " ",
            "Province",
            ".kml",
            "\t",
            ";",
            "~",
            "/",
            "à",
        ]
        try:
            outcomes.add(type(select_ids("".join(rng.choices(pieces, k=rng.randint(0, 5))))))
        except cd.DialectError as error:
            outcomes.add(type(error))
    assert outcomes == {list, cd.DialectError}


@pytest.mark.parametrize(
    "text", ["Site\tArea\n24\t10\narni\t9\n", "24,10\narni,9\n", "site;area\n24;10\narni;9\n7_a;\n"]
)
def test_partition_file_header_is_optional(tmp_path, text):
    (tmp_path / "areas.csv").write_text(text)
    areas = resolve_partition(SITES, str(tmp_path / "areas.csv"), "groups")
    assert areas.labels == ("9", "10")
    assert areas.assignment.tolist() == [0, 1, -1, -1, -1, -1]


@pytest.mark.parametrize(
    ("text", "message"),
    [("24,a\narni,b\n24,b\n", 'in both "a" and "b"'), ("spedaleto,a\narni,b\n7_a,a\n", "no site")],
)
def test_invalid_partition_file_is_rejected(tmp_path, text, message):
    (tmp_path / "areas.csv").write_text(text)
    with pytest.raises(cd.DialectError, match=message):
        resolve_partition(SITES, tmp_path / "areas.csv", "groups")
