"""Transcription and table layout conventions, which must not change results silently."""

import pycldf
import pytest

import cldfdialect as cd

EXPECTED_ROWS = [
    ("A", "house", "h u s"),
    ("A", "ice", "i s"),
    ("B", "house", "h a u s"),
    ("B", "ice", "a i s"),
]
LAYOUTS = {
    "region": "Site,Region,house,ice\nA,north,hus,is\nB,south,haus,ais\n",
    "any name": "Ort,Kreis,Alter,house,ice,Jahr\nA,Aurich,45,hus,is,1950\nB,Ulm,71,haus,ais,\n",
    "speakers": "Site,Age,Sex,house,ice\nA,45,f,hus,is\nB,71,m,haus,ais\n",
    "before late coordinates": ",house,ice,Land,Lat,Lon\nA,hus,is,Nord,5,4\nB,haus,ais,Süd,4,4\n",
    "numbered items": "No,Concept,A,B\n1,house,hus,haus\n2,ice,is,ais\n",
    "glossed items": "Item,Gloss,A,B,Notes\nhouse,Haus,hus,haus,\nice,Eis,is,ais,rare\n",
    "commented out": "\thouse\tice\nA\thus\tis\n#C\thys\tys\nB\thaus\tais\n",
    "LingPy": "ID\tDOCULECT\tCONCEPT\tIPA\n1\tA\thouse\thus\n2\tA\tice\tis\n#3\tA\tice\tys\n"
    "4\tB\thouse\thaus\n5\tB\tice\tais\n",
    "spaced": ",house,ice\nA,h u s,i s\nB,h a u s,a i s\n",
    "n.a.": ",house,ice,goat\nA,hus,is,n.a.\nB,haus,ais,N.A.\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_metadata_and_comments_are_not_read_as_forms(load_rows, layout):
    assert load_rows(LAYOUTS[layout]) == EXPECTED_ROWS


def test_skipped_rows_and_metadata_columns_are_reported(write):
    atlas = cd.load(write("a.csv", LAYOUTS["any name"] + "#C,Ulm,3,hys,ys,\n"))
    assert atlas.sites.columns["Kreis"] == ("Aurich", "Ulm")
    assert "skipped as comments: #C" in atlas.provenance.notes[0]
    assert "no items: Kreis, Alter, Jahr" in atlas.provenance.notes[1]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("Site,house,word,answer\nA,hus,wort,ja\nB,haus,wurt,jo\n", {}),
        (",age,region,year\nA,eidʒ,ridʒən,jir\nB,edʒ,ridʒn,jɪə\n", {}),
        (",item,house,ice\nA,aitəm,hus,is\nB,itəm,haus,ais\n", {}),
        (",ice,house,egg\nA,Is,Hus,ei\nB,Eis,haus,Ei\n", {}),
        (",ice,house,egg\nA,Is,hus,ei\nB,EIs,haus,ai\n", {"xsampa": True}),
        (",gender,case,tense\nA,three,two,past\nB,two,none,past\n", {"data": "categories"}),
    ],
)
def test_items_resembling_metadata_are_kept(write, content, options):
    atlas = cd.load(write("a.csv", content), **options)
    assert (atlas.sites.ids, len(atlas.responses)) == (("A", "B"), 6)


@pytest.mark.parametrize(
    "cell",
    ["hus, hys", "hus,hys", "hus; hys", "hus ~ hys", "hus\nhys", "[hus] [hys]", "[hus], [hys]"],
)
def test_separators_split_variants(load_rows, cell):
    assert [row[2] for row in load_rows(f',x\nA,"{cell}"\nB,a\n')] == ["h u s", "h y s", "a"]


@pytest.mark.parametrize("cell", ["hus (old, rare)", "'afta,nun"])
def test_comment_and_stress_commas_do_not_split_variants(load_rows, cell):
    assert len(load_rows(f',x\nA,"{cell}"\nB,a\n')) == 2


@pytest.mark.parametrize(
    ("forms", "expected"),
    [
        (["kon'", "l'es"], ["k o nʼ", "lʼ e s"]),
        (["‘kasa", "ka’sa"], ["k ˈa s a", "k a s ˈa"]),
        (["’ma", "k’at’ak’ap’at’"], ["ʼm a", "kʼ a tʼ a kʼ a pʼ a tʼ"]),
        (["a ka", "de ka za"], ["a + k a", "d e + k a + z a"]),
    ],
)
def test_apostrophes_and_spaces_are_disambiguated(load_rows, forms, expected):
    assert [row[2] for row in load_rows(",x\nA,{}\nB,{}\n".format(*forms))] == expected


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (",x\nA,tʃa\nB,ʧa\n", "tʃ is two segments and t͡ʃ is one"),
        ("Site,Item,Form\nA,ice,is\nB,ice,ais\nC,Ice,ys\n", "concepts differ"),
    ],
)
def test_inconsistent_spellings_produce_warning(write, content, note):
    assert note in cd.load(write("a.csv", content)).provenance.notes[0]


def test_xsampa_input_requires_explicit_option(load_rows):
    content = ",x\nA,kIp@\nB,kip@n\nC,kEp@\n"
    with pytest.raises(cd.DialectError, match="`xsampa=True`"):
        load_rows(content)
    assert load_rows(content, xsampa=True)[0][2] == "k ɪ p ə"
    assert load_rows(content, data="transcriptions")[0][2] == "k I p @"


def test_bom_overrides_encoding_of_sites_file(write):
    sites = write("sites.csv", "Site,Lat,Lon\nCélé,1,2\nB,3,4\n", "cp1252")
    atlas = write("a.txt", "\tx\nCélé\tʃa\nB\tsa\n", "utf-16")
    assert cd.load(atlas, sites=sites, encoding="cp1252").sites.located.all()


def test_phylip_lower_triangle_is_symmetrized(write):
    matrix = cd.load(write("d.phy", "3\nA\nB 1\nC 2 3\n")).matrix
    assert matrix.tolist() == [[0, 1, 2], [1, 0, 3], [2, 3, 0]]


def test_edited_cldf_accepts_nfd_and_rejects_changed_delimiter(write, tmp_path):
    cd.to_cldf(write("a.csv", ",x\nCélé,a\nB,e\n"), tmp_path / "cldf")
    table = tmp_path / "cldf" / "languages.csv"
    text = table.read_text("utf-8")
    table.write_text(text.replace("é", "e\u0301") + "  \n", "utf-8")
    assert cd.load(table.parent).sites.ids == ("B", "Célé")
    table.write_text(text.replace(",", ";"), "utf-8")
    with pytest.raises(cd.DialectError, match='with "," between them, but starts with "ID;'):
        cd.load(table.parent)


def test_import_preserves_extra_columns_of_long_table(write, tmp_path, caplog):
    content = (
        "ID,Site,Item,Form,Comment,Source,Age (years)\n"
        'q7,B,x,e,,tape 2,71\nq1,A,x,"a, o",rare,Smith; p. 3,45\nq2,A,x,u,,tape 1,12\n'
    )
    dataset = pycldf.Dataset.from_metadata(cd.to_cldf(write("a.csv", content), tmp_path / "cldf"))
    assert dataset.validate()
    assert (tmp_path / "cldf" / "forms.csv").read_text("utf-8").splitlines()[1:] == [
        '1,A,x,a,a,"a, o",q1,rare,Smith; p. 3,45',
        '2,A,x,o,o,"a, o",q1,rare,Smith; p. 3,45',
        "3,A,x,u,u,u,q2,,tape 1,12",
        "4,B,x,e,e,e,q7,,tape 2,71",
    ]
    assert "not copied" not in caplog.text
    cd.to_cldf(tmp_path / "cldf", tmp_path / "again")
    assert "not copied" in caplog.text
