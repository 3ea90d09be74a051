"""Reading of Gabmap, LED-A and Tuscan atlas files. Expected values come from `str.split`."""

import re

import numpy as np
import openpyxl
import pytest

import cldfdialect as cd
from cldfdialect.model.forms import decode_transcriptions

TABLES = [
    ("gabmap/Dutch613.txt", "Dutch613.kml", {}, 613, 562),
    ("gabmap/LAMSAS483-Loman.txt", "LAMSAS483.kml", {}, 360, 153),
    ("gabmap/LAMSAS483-all.txt", "LAMSAS483.kml", {}, 483, 153),
    ("gabmap/Lowman-numeric.txt", "Lowman-numeric.kml", {"data": "numbers"}, 360, 32),
    ("gabmap/Nederlands-ipa.txt", "Nederlands.kml", {}, 347, 166),
    ("gabmap/Nederlands-ipa.u16", "Nederlands.kml", {}, 347, 166),
    ("gabmap/Nederlands-xsampa.txt", "Nederlands.kml", {"xsampa": True}, 347, 166),
    ("gabmap/Nordavinden-20.txt", None, {}, 20, 58),
    ("gabmap/PA-euro.txt", "PA-euro.kml", {}, 67, 153),
    ("gabmap/PA-fon.txt", "PA.kml", {}, 67, 153),
    ("gabmap/PA-lex.txt", "PA.kml", {"data": "categories"}, 67, 232),
    ("led-a/DutchRND050.xlsx", "DutchRND050_GeoHack.xlsx", {}, 51, 166),
    ("led-a/NorwegianNOS.xlsx", "NorwegianNOS_GeoHack.xlsx", {}, 20, 58),
]


def read_raw_cells(path):
    if path.suffix == ".xlsx":
        rows = list(openpyxl.load_workbook(path, read_only=True).active.values)
    else:
        text = path.read_text("utf-16" if path.suffix == ".u16" else "utf-8")
        rows = [line.split("\t") for line in text.splitlines() if not line.startswith("#")]
    return [cell for row in rows[1:] for cell in row[1:] if cell]


@pytest.mark.parametrize(("name", "sites_file", "options", "site_count", "item_count"), TABLES)
def test_tables_load_without_data_loss(data, name, sites_file, options, site_count, item_count):
    path = data / name
    atlas = cd.load(path, sites=sites_file and path.with_name(sites_file), **options)
    responses = [
        form for cell in read_raw_cells(path) for form in cell.split(" / ") if form != "NA"
    ]
    expected_forms = [
        form.strip() for form in responses if re.search(r"\w", form) or "xsampa" in options
    ]
    assert (len(atlas.sites), len(atlas.concepts)) == (site_count, item_count)
    assert sorted(atlas.responses.spelling.tolist()) == sorted(expected_forms)
    assert atlas.sites.located.sum() == (site_count if sites_file else 0)


def test_rnd_utf8_utf16_and_xsampa_versions_are_equal(data):
    def load_forms(name, **options):
        atlas = cd.load(data / "gabmap" / f"Nederlands-{name}", **options)
        return atlas.sites.ids, decode_transcriptions(atlas), atlas.responses.form.tolist()

    assert load_forms("ipa.txt") == load_forms("ipa.u16") == load_forms("xsampa.txt", xsampa=True)


def test_tuscan_item_files_have_expected_counts(data):
    atlas = cd.load(data / "tuscan/l04-items", sites=data / "tuscan/Tuscany-subset.kml")
    assert (len(atlas.sites), len(atlas.concepts), len(atlas.responses)) == (214, 21, 22_093)
    assert atlas.sites.get_ids(~atlas.sites.located) == ["225 Italiano"]


def test_tuscan_kml_matches_cldf_coordinates(data, alt):
    located = cd.load(alt, sites=data / "tuscan/Tuscany-subset.kml")
    assert located.provenance.notes[-1] == "Tuscany-subset.kml lacks 1 site: 225_italiano."
    assert np.allclose(located.sites.latitude, alt.sites.latitude, atol=0.1)


def test_gabmap_table_and_l04_distances_are_equal(data):
    table, l04 = (cd.load(data / f"gabmap/PA-diff-{name}.txt") for name in ("tbl", "l04"))
    assert table.sites.ids == l04.sites.ids
    assert table.matrix.shape == (67, 67)
    assert np.array_equal(table.matrix, l04.matrix)


def test_germany_distances_load_with_coordinates(data):
    germany = cd.load(data / "gabmap/Germany.differences.txt", sites=data / "gabmap/Germany.kml")
    assert germany.sites.located.sum() == len(germany.matrix) == 186
    assert germany.matrix[0, 1] == 0.221022


def test_wals_loads_as_categories(data):
    wals = cd.load(data / "cldf-spec/wals_1A_cldf")
    assert (wals.kind, len(wals.responses), len(wals.inventory[2:])) == ("categories", 563, 5)
