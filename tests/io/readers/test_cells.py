"""Missing-value markers, remarks, tones, and the warnings that every analysis gives."""

import pytest

import cldfdialect as cd


def get_notes(dataset, **options):
    return " ".join(cd.load(dataset, **options).provenance.notes)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("kuta (old word)", ["k u t a"]),
        ("(rare) kuta / huta (f.)", ["h u t a", "k u t a"]),
        ("kuta(old, rare)", ["k u t a"]),
        ("kuta（旧）", ["k u t a"]),
        ("[kuta] (old/new)", ["k u t a"]),
        ("kuta [loan]", ["k u t a"]),
        ("coota [kutə]", ["k u t ə"]),
        ("kuta “puppy”", ["k u t a"]),
        ("(kuta)", ["k u t a"]),
        ("ku³³/1", ["k u ³³"]),
        ("ku³³/A1 ma²¹/3 / ko³³", ["k o ³³", "k u ³³ + m a ²¹"]),
        ("na", ["n a"]),
        *((marker, []) for marker in ("NA", "NaN", "<NA>", "no entry", "(not asked)", "0")),
    ],
)
def test_only_forms_are_read_from_a_cell(load_rows, cell, expected):
    rows = load_rows(f'Site,dog,fire\nA,"{cell}",mi\nB,pa,mi\nC,po,mi\n')
    assert [row[2] for row in rows if row[:2] == ("A", "dog")] == expected


def test_removed_text_is_named(write):
    notes = get_notes(write("a.csv", "Site,dog\nA,kuta (old)\nB,no entry\nC,huta\n"))
    assert '"no entry" (1)' in notes
    assert '"kuta (old)" is read as "kuta"' in notes


@pytest.mark.parametrize("data", [None, "categories"])
def test_na_and_custom_markers_are_missing(load_rows, data):
    rows = load_rows("Site,x,y\nA,a,NA\nB,zz,b\nC,c / zz,b\n", data=data, missing="zz")
    assert [row[2] for row in rows] == ["a", "b", "c", "b"]


def test_nan_requires_an_option_unless_it_resembles_the_other_forms(load_rows):
    content = "Site,south,dog\nA,nan,kuta\nB,nam,{}\n"
    assert len(load_rows(content.format("huta"))) == 4
    with pytest.raises(cd.DialectError, match=r"`missing='nan'`.*`missing=''`"):
        load_rows(content.format("nan"))
    assert len(load_rows(content.format("nan"), missing="nan")) == 2
    assert len(load_rows(content.format("nan"), missing="")) == 4


def test_mixed_tone_notations_are_unified(load_rows):
    assert {row[2] for row in load_rows(",x\nA,ku³⁵\nB,ku35\nC,ku₃₅\nD,ku˧˥\n")} == {"k u ³⁵"}
    assert {row[2] for row in load_rows(",x\nA,ku35\nB,ku21\n")} == {"k u 35", "k u 21"}


def test_inline_gaps_and_grouped_segments(load_rows):
    rows = load_rows("DOCULECT\tCONCEPT\tTOKENS\nA\tx\tn t/- f -/n\nB\tx\tk.ʷ/w a\n")
    assert [row[2] for row in rows] == ["n f n", "kw a"]


def test_profile_rows_apply_only_in_their_context(load_rows, write):
    profile = write(
        "p.tsv",
        "Left\tGrapheme\tRight\tIPA\tClass\n\tc\t\tk\t\n\tc\tF\ttʃ\t\n[ai]\ts\t[ai]\tz\t\n"
        "\ti\t\ti\tF\n\ta\t\ta\t\n\ts\t\ts\t\n",
    )
    rows = load_rows(",x\nA,cica\nB,sasa\n", profile=profile)
    assert [row[2] for row in rows] == ["tʃ i k a", "s a z a"]


def test_l04_labels_are_latin1_beside_utf8_forms(write):
    content = b"%utf8\n: K\xf6ln\n- " + "hʊs\n: &#321;ida\n- hus\n: Célé\n- hys\n".encode()
    atlas = cd.load(write("items/house.data", content).parent)
    assert atlas.sites.ids == ("Célé", "Köln", "Łida")
    assert "ʊ" in atlas.inventory


@pytest.mark.parametrize(("latitude", "is_located"), [(50, False), (1, True)])
def test_isolated_zero_coordinates_are_missing(write, latitude, is_located):
    content = f"Site,Lat,Lon,x\nA,0,0,a\nB,{latitude},1,e\nC,{latitude},2,o\n"
    atlas = cd.load(write("a.csv", content))
    assert atlas.sites.located.tolist() == [is_located, True, True]
    assert ("no coordinates: A" in " ".join(atlas.provenance.notes)) != is_located


def test_quoted_label_survives_tsv_output(write, tmp_path):
    distances = cd.distances(write("a.csv", 'Site,x\n"""Alto""",pa\nB,ba\n'))
    distances.write(tmp_path / "d.tsv")
    assert cd.load(tmp_path / "d.tsv").sites.ids == ('"Alto"', "B")


def test_stray_tie_bar_is_reported(write):
    path = write("a.csv", "Site,x\nA,\u0361tsa\nB,t\u0361sa\n")
    assert [f.occurrences for f in cd.check(path).findings if f.kind == "stray tie bar"] == [1]
    assert 'tie bar that joins no two letters in 1 form, first at site "A"' in get_notes(path)


def test_analyses_warn_of_findings_that_change_results(write):
    rows = {"A": ["pɛ"] * 20, "B": ["pɛ"] * 20, "C": ["pε"] + [""] * 19, "Standard": ["po"] * 20}
    lines = [["Site", *(f"w{n}" for n in range(20))], *([site, *rows[site]] for site in rows)]
    path = write("a.csv", "\n".join(map(",".join, lines)))
    notes = " ".join(cd.distances(path).provenance.notes)
    for text in ("ε (U+03B5) and ɛ", "another site: B", "concepts: C", "proto-language: Standard"):
        assert text in notes
    assert "Standard" not in get_notes(path, reference="Standard")
