"""Reading of wide tables, long tables and L04 item files."""

import os
import subprocess
import sys
import unicodedata

import openpyxl
import pytest

import cldfdialect as cd

BASELINE_TSV = "\thouse\tgoat\nArni\tkaːza\tgaʧa / kapra\nCélé\tkãsa\t\n"
EXPECTED_ROWS = [
    ("Arni", "goat", "g a tʃ a"),
    ("Arni", "goat", "k a p r a"),
    ("Arni", "house", "k aː z a"),
    ("Célé", "house", "k ã s a"),
]
BASELINE_CSV = BASELINE_TSV.replace("\t", ",")
EQUIVALENT_INPUTS = {
    "tabs": BASELINE_TSV,
    "commas": BASELINE_CSV,
    "semicolons": BASELINE_TSV.replace("\t", ";"),
    "Windows line ends": BASELINE_TSV.replace("\n", "\r\n"),
    "Mac line ends": BASELINE_CSV.replace("\n", "\r"),
    "no last line end": BASELINE_TSV.rstrip("\n"),
    "byte-order mark": BASELINE_CSV.encode("utf-8-sig"),
    "UTF-16": BASELINE_TSV.encode("utf-16"),
    "UTF-16, big-endian": ("\ufeff" + BASELINE_TSV).encode("utf-16-be"),
    "decomposed": unicodedata.normalize("NFD", BASELINE_TSV),
    "title": "An atlas\n" + BASELINE_TSV,
    "title with separators": "An atlas,,\n,,\n" + BASELINE_CSV,
    "title with a comma": "An atlas, 1950\n\n" + BASELINE_CSV,
    "title with a comma, and tabs": "An atlas, by us, 1950\n" + BASELINE_TSV,
    "title in the second column": "\tAn atlas\n" + BASELINE_TSV,
    "comments": '# by us, "in 1950, or so\n#second\n' + BASELINE_CSV + "# the end\n",
    "header behind a comment sign": "# site" + BASELINE_TSV,
    "separator line": "sep=;\n" + BASELINE_TSV.replace("\t", ";"),
    "code fence": f"```csv\n{BASELINE_CSV}```\n",
    "empty rows": "\n" + BASELINE_TSV.replace("\n", "\n\t\t\n  \n"),
    "empty columns": "".join(
        f",{line.replace(',', ',,')},,\n" for line in BASELINE_CSV.splitlines()
    ),
    "short rows": BASELINE_TSV.replace("\t\n", "\n"),
    "spaces around cells": BASELINE_CSV.replace(",", " , ").replace("\n", "\u00a0\n"),
    "named corner": "SITE" + BASELINE_TSV,
    "no corner": BASELINE_TSV[1:],
    "site in a later column": "goat,Site,house\nkapra / gaʧa,Arni,kaːza\n,Célé,kãsa\n",
    "row numbers": ",Site,house,goat\n0,Arni,kaːza,gaʧa / kapra\n1,Célé,kãsa,\n",
    "items down, as the corner says": "Concept,Arni,Célé\nhouse,kaːza,kãsa\ngoat,gaʧa / kapra,\n",
    "remarks": ",house,goat,Remarks\nArni,kaːza,gaʧa / kapra,checked\nCélé,kãsa,,\n",
    "other order": "\tgoat\thouse\nCélé\t\tkãsa\nArni\tkapra / gaʧa\tkaːza\n",
    "quoted": '"","house","goat"\n"Arni", "kaːza","gaʧa / kapra"\n"Célé","kãsa",""\n',
    "quoted between tabs": BASELINE_TSV.replace("gaʧa / kapra", '"gaʧa / kapra"'),
    "line break in a cell": BASELINE_CSV.replace("gaʧa / kapra", '"gaʧa /\nkapra"'),
    "line break between tabs": BASELINE_TSV.replace("gaʧa / kapra", '"gaʧa /\nkapra"'),
    "other spellings": BASELINE_TSV.replace("g", "ɡ")
    .replace("ɡoat", "goat")
    .replace("ʧ", "t͡ʃ")
    .replace("ː", ":"),
    "brackets": "\thouse\tgoat\nArni\t[kaːza]\t/gaʧa/ / [kapra]\nCélé\t/kãsa/\t[]\n",
    "brackets around variants": BASELINE_TSV.replace("gaʧa / kapra", "[gaʧa / kapra]"),
    "slash without spaces": BASELINE_TSV.replace(" / ", "/"),
    "missing variant": BASELINE_TSV.replace(" / ", " / - / ? / "),
    "repeated row": BASELINE_TSV + "Célé\tkãsa\t\n",
    "repeated column": "\thouse\tgoat\thouse\n"
    "Arni\tkaːza\tgaʧa / kapra\tkaːza\nCélé\tkãsa\t\tkãsa\n",
    "long": "Site,Item,Form\nArni,house,kaːza\nCélé,house,kãsa\nArni,goat,gaʧa / kapra\n",
    "long, any case and order": "ipa;CONCEPT;Doculect\nkapra;goat;Arni\nkãsa;house;Célé\n"
    "gaʧa;goat;Arni\nkaːza;house;Arni\n-;goat;Célé\n",
    **{
        f"missing as {sign}": BASELINE_TSV.replace("\t\n", f"\t{sign}\n")
        for sign in ["-", "?", "∅", "►", "#N/A"]
    },
}


@pytest.mark.parametrize("case", EQUIVALENT_INPUTS)
def test_equivalent_inputs_yield_baseline_rows(load_rows, case):
    assert load_rows(EQUIVALENT_INPUTS[case]) == EXPECTED_ROWS


def test_transpose_reads_columns_as_sites(load_rows):
    assert (
        load_rows(",Arni,Célé\nhouse,kaːza,kãsa\ngoat,gaʧa / kapra,\n", transpose=True)
        == EXPECTED_ROWS
    )


def test_workbook_title_and_empty_column_are_skipped(load_rows):
    rows = [["An atlas"], [], *([None, *line.split("\t")] for line in BASELINE_TSV.splitlines())]
    assert load_rows(rows, "Mon atlas é/atlas.XLSX") == EXPECTED_ROWS


def test_workbook_numbers_become_labels_and_formula_errors_warn(write):
    path = write("a.xlsx", [[None, "house", 7], [24, "kaza", "#NAME?"], [1.5, "kasa", "a"]])
    atlas = cd.load(path)
    assert (atlas.sites.ids, atlas.concepts.ids) == (("1.5", "24"), ("7", "house"))
    assert len(atlas.responses) == 3
    assert "#NAME? in row 2" in atlas.provenance.notes[0]


def test_workbook_warning_names_selected_sheet(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet("Forms")
    for line in BASELINE_TSV.splitlines():
        sheet.append(line.split("\t"))
    workbook.save(tmp_path / "a.xlsx")
    atlas = cd.load(tmp_path / "a.xlsx")
    assert len(atlas.responses) == 4
    assert '"Forms"' in atlas.provenance.notes[0]


def test_non_utf8_file_requires_explicit_encoding(load_rows):
    content = "\thus\nA\thus\nCélé\thøs\n".encode("cp1252")
    assert load_rows(content, encoding="cp1252")[1] == ("Célé", "hus", "h ø s")
    with pytest.raises(cd.DialectError, match=r"line 3.*`encoding`"):
        load_rows(content)


@pytest.mark.slow
def test_output_is_utf8_in_ascii_locale(write):
    path = write("atlas.tsv", BASELINE_TSV)
    ascii_environment = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = [sys.executable, "-m", "cldfbench", "--no-config", "dialect.check", path]
    process = subprocess.run(arguments, env=ascii_environment, capture_output=True, check=True)
    assert "tʃ" in process.stdout.decode("utf-8")


@pytest.mark.parametrize("text", ["NA", "nan", "null", "007", "1e3"])
def test_numeric_and_null_like_labels_remain_text(write, text):
    atlas = cd.load(write("a.csv", f",{text},x\n{text},o,a\nB,b,b\n"))
    assert (text, text, "o") in [row[:3] for row in atlas.to_table().rows]


def test_quotation_marks_between_tabs_are_xsampa_stress(load_rows):
    content = '\ta\tb\nX\t"ka\t"pa / "ta\nY\tka"ta\t?\nZ\t"""ka"\t-\n'
    assert [row[2] for row in load_rows(content, xsampa=True)] == [
        *("k ˈa", "p ˈa", "t ˈa"),
        *("k a t ˈa", "ʔ"),
        "k ˈa",
    ]


@pytest.mark.parametrize("separator", ["\t", ","])
@pytest.mark.parametrize("label", ['"#12"', "#12"])
def test_site_label_may_start_with_hash(load_rows, label, separator):
    content = f"site,hus\n{label},hus\nB,hys\n".replace(",", separator)
    assert load_rows(content)[0] == ("#12", "hus", "h u s")


def test_capitals_are_separate_segments(load_rows):
    assert [row[2] for row in load_rows(",house\nA,HUS\nB,HAUS\n")] == ["H U S", "H A U S"]


def test_ejective_marks_normalize_to_same_form(write):
    atlas = cd.load(write("a.csv", ",x\nA,k’a\nB,kʼa\n"))
    assert atlas.responses.form.tolist() == [0, 0]
    assert atlas.responses.spelling.tolist() == ["k’a", "kʼa"]


def test_variants_share_weight_and_missing_cells_are_omitted(write):
    atlas = cd.load(write("a.tsv", BASELINE_TSV))
    assert atlas.responses.weight.tolist() == [0.5, 0.5, 1, 1]
    assert atlas.responses.value[0] == "gaʧa / kapra"


def test_unknown_symbols_are_kept_and_reported(write):
    atlas = cd.load(write("a.csv", ",x\nA,h☃s\nB,a☃\n"))
    assert "☃" in atlas.inventory
    assert "☃ (2)" in atlas.provenance.notes[0]


def test_empty_site_is_excluded_and_empty_item_is_kept(write):
    atlas = cd.load(write("a.csv", ",x,y\nA,a,\nB,b,\nC,-,\n"))
    assert atlas.sites.get_ids(atlas.sites.counted) == ["A", "B"]
    assert atlas.concepts.ids == ("x", "y")


def test_large_cell_is_accepted_as_comment_and_rejected_as_form(load_rows):
    large = "ab" * 100_000
    assert len(load_rows(f"Site,Item,Form,Comment\nA,x,a,{large}\nB,x,b,\n")) == 2
    with pytest.raises(cd.DialectError, match=r'site "A" for "x" has 200,000 segments; the limit'):
        load_rows(f",x\nA,{large}\nB,b\n")


def test_categories_are_not_segmented(load_rows):
    content = ",attic,umlaut\nA,garret / top floor,+\nB,and/or / [loft],-\nC,?,none\n"
    assert [row[2] for row in load_rows(content, data="categories")] == [
        *("garret", "top floor", "+"),
        *("[loft]", "and/or", "-"),
        "none",
    ]


def test_numbers_accept_decimal_commas_and_na(write):
    atlas = cd.load(write("a.csv", "site;f1;f2\nA;1,50;NA\nB;1.5;-2e3 / 4\n"), data="numbers")
    assert [float(atlas.get_form(form)[0]) for form in atlas.responses.form] == [1.5, 1.5, -2000, 4]


def test_profile_maps_graphemes_to_segments(load_rows, write):
    profile = write("orthography.tsv", "Grapheme\tIPA\nsch\tʃ\nu\tuː\nh\tNULL\n")
    assert load_rows(",shoe\nA,schuh\nB,u\n", profile=profile)[0] == ("A", "shoe", "ʃ uː")


LINGPY = """# Wordlist
@author: us
ID\tDOCULECT\tCONCEPT\tIPA\tTOKENS\tCOGID\tCOGIDS
#
1\tA\thand\tma\t+ m a\t1\t1
2\tB\thand\tmat\tm a + + t\t1\t1 2
#
3\tA\tfoot\ttsai\tts ai\t2\t0
4\tB\tfoot\tvoet\t\t3\t3
"""


def test_lingpy_segments_are_not_resegmented(load_rows):
    assert load_rows(LINGPY) == [
        ("A", "foot", "ts ai"),
        ("A", "hand", "m a"),
        ("B", "hand", "m a + t"),
    ]


def test_lingpy_cognates_are_read_and_unsegmented_forms_omitted(write):
    atlas = cd.load(write("a.qlc", LINGPY))
    judgements = atlas.judgements
    assert list(zip(judgements.cognate_set.tolist(), judgements.part.tolist(), strict=True)) == [
        ("1", ()),
        ("1", (0, 1)),
        ("2", (3,)),
    ]
    assert "Left out 1 form without Segments" in " ".join(atlas.provenance.notes)


def test_forms_csv_loads_without_metadata(load_rows):
    content = (
        "ID,Language_ID,Parameter_ID,Value,Form,Segments\n1,a,x,Tsa!,tsa,ts a\n2,b,x,sa,sa,s a\n"
    )
    assert load_rows(content, "forms.csv") == [("a", "x", "ts a"), ("b", "x", "s a")]


def test_long_table_site_metadata_is_detected(write):
    content = (
        "Site,Item,Form,Region,Lat,Lon,Remark\n"
        "A,x,a,North,52,5,old\nA,y,a,North,52.0,5,new\nB,x,b,South,51,4,\n"
    )
    atlas = cd.load(write("a.csv", content))
    assert atlas.sites.columns == {"Region": ("North", "South")}
    assert atlas.sites.latitude.tolist() == [52, 51]
    assert "Remark" in atlas.provenance.notes[0]


def test_items_may_have_long_table_column_names(write):
    items = ["question", "answer", "long", "lat", *"abcdefghij"]
    rows = [["Site", *items], ["A", *items], ["B", *items]]
    assert len(cd.load(write("a.csv", "\n".join(map(",".join, rows)))).concepts) == len(items)


def test_coordinate_columns_are_not_items(write):
    atlas = cd.load(write("a.csv", "Site,Latitude,Longitude,hus\nA,52,5,hus\nB,51,4,hys\n"))
    assert (atlas.concepts.ids, atlas.sites.longitude.tolist()) == (("hus",), [5, 4])
    assert "52" not in atlas.inventory


def test_columns_before_coordinates_are_site_metadata(write):
    atlas = cd.load(write("a.csv", "ID,Region,Lat,Lon,a,b,c\nA,N,52,5,a,b,c\nB,S,51,4,a,b,c\n"))
    assert (atlas.concepts.ids, atlas.sites.columns) == (("a", "b", "c"), {"Region": ("N", "S")})


def test_a_long_table_of_speakers_is_pooled_by_its_site_column(load_rows):
    content = "Speaker,Village,Item,Form\n1,A,x,a\n2,A,x,e\n1,B,x,o\n"
    assert load_rows(content, merge="Village") == [
        ("A", "x", "a"),
        ("A", "x", "e"),
        ("B", "x", "o"),
    ]


INVALID_INPUTS = [
    (
        "Ort,Wort,Laut\nA,x,a\nA,y,b\nB,x,a\nB,y,b\n",
        {},
        "`site_column='Ort'` `concept_column='Wort'` `form_column='Laut'`",
    ),
    (b"", {}, "is empty"),
    (b"# only a comment\n", {}, "is empty"),
    (b"\x00\x01\x02binary", {}, "binary"),
    ("just some words\nand more\n", {}, "needs a header"),
    (",a,b\n", {}, "needs a header"),
    (",a\nA,-\nB,\n", {}, "has no forms"),
    (",a,b\nA,x,y\nB,x,y,z\n", {}, "row 3: the row has 4 cells"),
    ("site,a\nA,x,y\nB,x,y\n", {}, "row 2: the row has 3 cells"),
    (",a\nArni,x\nB,x\nArni,y\n", {}, 'row 4: site "Arni" is also in row 2'),
    (",a,b,a\nA,x,y,z\nB,x,y,z\n", {}, 'column 4: item "a" is also in column 2'),
    (",A,A\nx,a,b\n", {"transpose": True}, 'column 3: site "A" is also in column 2'),
    ("Site,Item,Form,form\nA,x,a,b\n", {}, 'column 4: the name "form" is also on column 3'),
    ("Arni,hus,ku,hunt\nBuk,hus,ku,hont\nCel,haus,ku,hunt\n", {}, '"Arni" looks like data'),
    (",a,,b\nA,x,y,z\n", {}, "column 3: the column has no name"),
    (",a,b\nA,x,y\n,x,y\n", {}, "row 3: the row has no site"),
    ("Site,Item,Form\nA,x,a\nB,,b\n", {}, "row 3: the row has no concept"),
    ("Site,Item,Form,Lat,Lon\nA,x,a,1,2\nA,y,b,1,3\n", {}, 'row 3: site "A" is also in row 2'),
    (',a\nA,"x\nB,y\n', {}, "row 2: a quoted cell has no closing"),
    (",x,y\nA,1,2\nB,3,NA\n", {}, "`data='numbers'`"),
    (",a\nA,1\nB,high\n", {"data": "numbers"}, 'row 3, column "a": "high" is not a number'),
    ("\ta\nA\t1.5\nB\t1,234\n", {"data": "numbers"}, "row 3.*thousands separator"),
]


@pytest.mark.parametrize(
    ("content", "options", "message"), INVALID_INPUTS, ids=[case[2] for case in INVALID_INPUTS]
)
def test_invalid_input_error_reports_file_location_and_cause(load_rows, content, options, message):
    with pytest.raises(cd.DialectError, match=rf"atlas\.txt.*{message}"):
        load_rows(content, **options)


@pytest.mark.parametrize("corner", ["", "Site"])
def test_item_labels_may_equal_their_forms(load_rows, corner):
    assert len(load_rows(f"{corner},hus,ku,hunt\nBuk,hus,ku,hont\nCel,haus,ku,hunt\n")) == 6


def test_site_count_above_limit_is_rejected(load_rows):
    with pytest.raises(cd.DialectError, match="20,001 sites; the limit is 20,000"):
        load_rows(",item\n" + "".join(f"s{n},a\n" for n in range(20_001)))


def test_invalid_workbook_is_rejected(load_rows):
    with pytest.raises(cd.DialectError, match=r"a\.xlsx is damaged"):
        load_rows(BASELINE_TSV, "a.xlsx")


def test_read_options_are_rejected_for_loaded_dataset(write):
    with pytest.raises(cd.DialectError, match="Cannot apply `xsampa=True` to a loaded"):
        cd.load(cd.load(write("a.tsv", BASELINE_TSV)), xsampa=True)


def test_l04_item_directory_loads_forms_and_weights(write):
    write("items/goat.data", "%utf8\n# goat\n* 2\n: Arni\n- gaʧa\n- kapra\n\n: Célé\n")
    write("items/house.data", ": Célé\r\n- kãsa\r\n: Arni\r\n-kaːza\r\n")
    atlas = cd.load(write("items/README.md", "# Our items\nTwo of them.\n").parent)
    assert sorted((row[0], row[1], row[3]) for row in atlas.to_table().rows) == EXPECTED_ROWS
    assert atlas.concepts.weights.tolist() == [2, 1]
    assert "README.md" in atlas.provenance.notes[0]


def test_invalid_l04_line_is_rejected(write):
    with pytest.raises(cd.DialectError, match=r"a\.data, line 3: expected"):
        cd.load(write("items/a.data", ": A\n- x\ny\n").parent)


def test_numeric_table_loads_as_embeddings_when_data_is_recordings(write):
    path = write("e.csv", "Speaker,a,b\nx,0.1,0.2\ny,0.5,0.1\n")
    assert cd.load(path, data="recordings").vectors.shape == (2, 2)
