"""Round trips through the writers, and fuzz tests of the readers."""

import contextlib
import csv
import io
import random
import zipfile

import numpy as np
import openpyxl
import pycldf
import pytest
from shapely.geometry import shape

import cldfdialect as cd
from cldfdialect.io.writers.xlsx import write_workbook

LABELS = [
    "Arni",
    "arni",
    "Célé",
    "Cele",
    "a b",
    "a_b",
    "#12",
    "007",
    "NA",
    "=x",
    "<b>&amp;",
    "北京",
    "南京",
]
LABELS += ['5" a', "x, y; z", "../up", "-"]
SOUNDS = [
    "p",
    "t͡s",
    "ʧː",
    "ⁿd",
    "a",
    "ãː",
    "ˈi",
    "ˌu",
    "ˈˈo",
    "⁵⁵",
    " k",
    "{ə}",
    "☃",
    "=",
    "ɡ",
    '"',
    "(,)",
]


def make_random_table(seed):
    rng = random.Random(seed)

    def make_form():
        return "m" + "".join(rng.choices(SOUNDS, k=rng.randint(0, 5)))

    items = rng.sample(LABELS, rng.randint(2, 5))
    rows = [["", *items]]
    for site in rng.sample(LABELS, rng.randint(2, 6)):
        cells = (" / ".join(make_form() for _ in range(rng.randint(0, 3))) for _ in items[1:])
        rows.append([site, make_form(), *cells])
    return rows


def format_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def assert_wordlists_equal(expected, actual):
    assert expected.to_table() == actual.to_table()
    assert (expected.kind, expected.inventory) == (actual.kind, actual.inventory)
    assert (expected.sites.ids, expected.concepts.ids) == (actual.sites.ids, actual.concepts.ids)
    assert np.array_equal(expected.stress, actual.stress)
    assert np.array_equal(expected.concepts.weights, actual.concepts.weights)
    assert np.array_equal(expected.sites.latitude, actual.sites.latitude, equal_nan=True)


def round_trip_cldf(atlas, directory):
    metadata = atlas.to_cldf(directory)
    assert pycldf.Dataset.from_metadata(metadata).validate()
    reloaded = cd.load(directory)
    assert_wordlists_equal(atlas, reloaded)
    assert atlas.responses.value.tolist() == reloaded.responses.value.tolist()
    return reloaded


@pytest.mark.parametrize("seed", range(25))
def test_round_trip_preserves_wordlist(write, tmp_path, seed):
    rows = make_random_table(seed)
    atlas = cd.load(write("a.csv", format_csv(rows)))
    expected_rows = [
        (row[0], item, form)
        for row in rows[1:]
        for item, cell in zip(rows[0][1:], row[1:], strict=True)
        for form in filter(None, cell.split(" / "))
    ]
    assert sorted(row[:3] for row in atlas.to_table().rows) == sorted(expected_rows)

    write_workbook(tmp_path / "a.xlsx", {"atlas": cd.Table(rows[0], rows[1:])})
    assert_wordlists_equal(atlas, cd.load(tmp_path / "a.xlsx"))
    assert_wordlists_equal(atlas, cd.load(write("b.csv", format_csv([rows[0], *rows[:0:-1]], ";"))))
    assert_wordlists_equal(
        atlas, cd.load(write("c.tsv", format_csv(zip(*rows, strict=True), "\t")), transpose=True)
    )
    round_trip_cldf(atlas, tmp_path / "cldf")
    for name in ("long.tsv", "long.xlsx"):
        atlas.write(tmp_path / name)
        assert cd.load(tmp_path / name).to_table() == atlas.to_table()


@pytest.mark.parametrize(
    ("kind", "content"),
    [("categories", ",a\nA,top floor / +\nB,-\n"), ("numbers", ";a;b\nA;1,5;NA\nB;2;-3\n")],
)
def test_round_trip_preserves_data_kind(write, tmp_path, kind, content):
    round_trip_cldf(cd.load(write("a.csv", content), data=kind), tmp_path / "cldf")


def test_round_trip_preserves_weights_outline_and_columns(write, tmp_path):
    write("items/a.data", "* 2.5\n: A\n- hus\n: B b\n- hys\n")
    sites = write("s.csv", "Site,Lat,Lon,My group,Glottocode\nA,1e-7,2,x,none\nB b,,,y,\n")
    outline = write("o.json", '{"type": "Polygon", "coordinates": [[[0, 0], [4, 0], [0, 4]]]}')
    atlas = cd.load(cd.load(tmp_path / "items", sites=sites), sites=outline)
    reloaded = round_trip_cldf(atlas, tmp_path / "new" / "cldf")
    assert reloaded.concepts.weights.tolist() == [2.5]
    assert shape(reloaded.sites.outline).area == 8
    assert atlas.sites.columns.items() <= reloaded.sites.columns.items()


def get_cognate_sets(atlas):
    """Return the cognate sets as sets of (response index, segment indices)."""
    sets = {}
    rows = atlas.judgements
    for name, response, part in zip(
        rows.cognate_set.tolist(), rows.response, rows.part.tolist(), strict=True
    ):
        sets.setdefault(name, set()).add((int(response), part))
    return set(map(frozenset, sets.values()))


def test_round_trip_preserves_partial_cognates(write, tmp_path):
    content = "ID,DOCULECT,CONCEPT,TOKENS,COGIDS\n1,A,x,m a + t a,1 2\n2,B,x,t a,2\n"
    atlas = cd.load(write("a.csv", content))
    assert get_cognate_sets(round_trip_cldf(atlas, tmp_path / "cldf")) == get_cognate_sets(atlas)
    assert len(get_cognate_sets(atlas)) == 2


def test_a_real_atlas_gives_the_same_distances_after_import(data, cli, tmp_path):
    source, sites_path = data / "gabmap/PA-euro.txt", data / "gabmap/PA-euro.kml"
    assert cli("import", source, "--sites", sites_path, "--output", tmp_path / "pa").status == 0
    assert_wordlists_equal(cd.load(source, sites=sites_path), cd.load(tmp_path / "pa"))
    assert np.array_equal(cd.distances(source).matrix, cd.distances(tmp_path / "pa").matrix)
    assert str(data) not in (tmp_path / "pa/cldf-metadata.json").read_text("utf-8")


def test_import_replaces_only_its_own_output(write, cli, tmp_path):
    atlas = write("in/a.csv", ",x\nA,a\nB,b\n")
    user_file = write("other/forms.csv", "mine")
    statuses = [
        cli("import", atlas, "--output", tmp_path / name).status
        for name in ("out", "out", "in", "other")
    ]
    assert statuses == [0, 0, 1, 1]
    assert cli("import", tmp_path / "out", "--output", tmp_path / "out").status == 1
    assert user_file.read_text() == "mine"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "other", "out"]


def test_workbook_strings_keep_string_type(tmp_path):
    texts = ["=ga", "{=ga}", "+1", "007", "1e3", "TRUE", "https://example.org", "<r>&</r>", " a "]
    table = cd.Table(["=x", "n"], [[text, None] for text in texts] + [[None, 1.5], ["a", np.nan]])
    write_workbook(tmp_path / "t.xlsx", {"a/b: " + "x" * 40: table})
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][:-2]] == [
        (text, "s") for text in ["=x", *texts]
    ]
    assert [cell.value for cell in sheet["B"][-2:]] == [1.5, None]


def test_form_with_leading_equals_sign_is_not_a_formula(write, cli, tmp_path):
    atlas = write("a.csv", ",x\nA,=ga\nB,ga\n")
    assert cli("align", atlas, "--output", tmp_path / "out.xlsx").status == 0
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active for cell in row]
    assert {cell.data_type for cell in cells if str(cell.value).startswith("=")} == {"s"}


KML_COORDINATES = "<coordinates>0,0 3,0 3,3 0,0</coordinates>"
POLYGON = (
    "<Polygon><outerBoundaryIs><LinearRing>"
    + KML_COORDINATES
    + "</LinearRing></outerBoundaryIs></Polygon>"
)
SAMPLES = {
    "atlas.tsv": '# c\n\ta\tb\nA\tˈka / {ə}\t"t͡s"\nB\t[pa]\t-\n',
    "long.csv": "ID,Doculect,Concept,IPA,Tokens,Cogids,Lat,Lon\n"
    '1,A,x,"a",a + b,1 2,1,2\n2,B,x,b,b,1,3,4\n',
    "matrix.csv": ";A;B;C\nA;0;1,5;2\nB;1,5;0;3\nC;2;3;0\n",
    "l04.txt": "# c\n3\nA\n&#330;\nC\n1\n2\nNA\n",
    "item.data": "%utf8\n* 2\n: A\n- a\n: B\n- b\n",
    "saved.json": '{"format_version": 1, "result": "distances", "sites": ["A", "B"], '
    '"matrix": [[0, 1], [1, 0]], "latitude": [1, 2], "provenance": {"steps": {}}}',
    "sites.csv": "ID,Lat,Lon,Group\nA,52°3′N,5.5,x\nB,1,2,y\n",
    "sites.kml": "<kml><Placemark><name>A</name><Point><coordinates>1,2,0</coordinates></Point>"
    f"</Placemark><Placemark>{POLYGON}</Placemark></kml>",
    "sites.geojson": '{"type": "Feature", "properties": {"id": "A"}, "geometry": '
    '{"type": "MultiPolygon", "coordinates": [[[[0, 0], [3, 0], [3, 3]]]]}}',
}


def corrupt_bytes(content, rng):
    content = bytearray(content)
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(content) + 1)
        source = rng.randrange(len(content) + 1)
        insert = [
            rng.randbytes(1),
            b"",
            content[source : source + 6],
            bytes([rng.choice(b'\t\n\r,;"#/-0e')]),
        ]
        content[start : start + rng.randint(0, 4)] = rng.choice(insert)
    return bytes(content)


@pytest.mark.parametrize("name", SAMPLES)
def test_arbitrary_bytes_raise_only_dialect_error(write, name):
    rng = random.Random(name)
    atlas = cd.load(write("clean.csv", ",x\nA,a\nB,b\n"))
    loaded_count = 0
    for attempt in range(250):
        sample = SAMPLES[name].encode()
        path = write(name, corrupt_bytes(sample, rng) if attempt % 25 else rng.randbytes(attempt))
        options = rng.choice(
            [{}, {}, {}, {"xsampa": True}, {"transpose": True}, {"data": "numbers"}]
        )
        with contextlib.suppress(cd.DialectError):
            str(
                cd.check(atlas, sites=path)
                if name.startswith("sites")
                else cd.check(path, **options)
            )
            loaded_count += 1
    assert loaded_count > 0


def test_corrupt_workbook_raises_only_dialect_error(write, tmp_path):
    rng = random.Random(1)
    clean = write("clean.xlsx", [[None, "x"], ["A", "a"], ["B", 1]])
    with zipfile.ZipFile(clean) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    rejected_count = 0
    for attempt in range(200):
        path = write("a.xlsx", corrupt_bytes(clean.read_bytes(), rng))
        if attempt % 2:
            corrupted_member = rng.choice([name for name in members if name.startswith("xl/")])
            with zipfile.ZipFile(path, "w") as archive:
                for name, content in members.items():
                    archive.writestr(
                        name, corrupt_bytes(content, rng) if name == corrupted_member else content
                    )
        try:
            cd.load(path)
        except cd.DialectError:
            rejected_count += 1
    assert 0 < rejected_count < 200
