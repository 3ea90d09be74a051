"""Layout detection on survey sheets, exports and workbooks."""

import dataclasses
import json
import random

import openpyxl
import pytest

import cldfdialect as cd
from cldfdialect.io.readers.layout.model import AmbiguousLayoutError
from cldfdialect.io.readers.preview import preview_table

SITES = ("Arlo", "Bemi", "Cuto", "Dawe", "Elu")
GLOSSES = "dog water stone fire long village moon tooth rain name path leaf".split()
SPANISH = "perro agua piedra fuego largo pueblo luna diente lluvia nombre camino hoja".split()
CHINESE = "狗水石火长村月牙雨名路叶"
ROOTS = "kutə pəni kirɔ mɛlu sɔŋa dɛmba ʃilo taŋgi ruβa nɔmi lɛka ʒupe".split()
CHANGES = [("k", "k"), ("k", "h"), ("a", "ɐ"), ("m", "n"), ("i", "e")]
FORMS = [[root.replace(*change) for change in CHANGES] for root in ROOTS]
EXPECTED = sorted(
    (site, gloss, form)
    for gloss, forms in zip(GLOSSES, FORMS, strict=True)
    for site, form in zip(SITES, forms, strict=True)
)
FIELDS = {
    "n": range(1, 13),
    "gloss": GLOSSES,
    "spanish": SPANISH,
    "chinese": CHINESE,
    "pos": "n n n n adj n n n v n n n".split(),
    "note": ["", "check again", *[""] * 10],
}


def format_survey(header, row, site_cell="{}"):
    """Return a table with sites in columns. `row` is a template with FIELDS and {forms}."""
    lines = [
        row.format(
            forms=",".join(map(site_cell.format, forms)),
            **{name: values[index] for name, values in FIELDS.items()},
        )
        for index, forms in enumerate(FORMS)
    ]
    return "\n".join([header.format(sites=",".join(SITES)), *lines]) + "\n"


def format_atlas(header, row):
    """Return a table with sites in rows."""
    lines = [
        row.format(
            n=index + 1, site=site, group="North" if index < 3 else "South", forms=",".join(forms)
        )
        for index, (site, forms) in enumerate(zip(SITES, zip(*FORMS, strict=True), strict=True))
    ]
    return "\n".join([header.format(items=",".join(GLOSSES)), *lines]) + "\n"


def format_long(header, row):
    lines = [
        row.format(
            n=index, site=site, gloss=gloss, form=form, spelling=SPANISH[GLOSSES.index(gloss)]
        )
        for index, (site, gloss, form) in enumerate(EXPECTED, 1)
    ]
    return "\n".join([header, *lines]) + "\n"


def get_rows(dataset, **options):
    return sorted(row[:3] for row in cd.load(dataset, **options).to_table().rows)


SURVEY = format_survey("No.,English,{sites}", "{n},{gloss},{forms}")
DECIDABLE = {
    "number and gloss": SURVEY,
    "three glosses": format_survey(
        "No.,Chinese,English,Spanish,POS,{sites},Notes",
        "{n},{chinese},{gloss},{spanish},{pos},{forms},{note}",
    ),
    "unknown names": format_survey("Lfd,Stichwort,Wortart,{sites}", "{n},{gloss},{pos},{forms}"),
    "category first": format_survey("Category,Gloss,{sites}", "{pos},{gloss},{forms}"),
    "trailing gloss": format_survey("Meaning,{sites},Spanish", "{gloss},{forms},{spanish}"),
    "empty corner": format_survey(",{sites}", "{gloss},{forms}"),
    "two empty corners": format_survey(",,{sites}", "{n},{gloss},{forms}"),
    "pandas index": format_survey("Unnamed: 0,gloss,{sites}", "{n},{gloss},{forms}"),
    "groups above sites": ",,North,,,South,\n" + SURVEY,
    "sites below groups": format_survey(
        "No.,English,North,,,South,\n,,{sites}", "{n},{gloss},{forms}"
    ),
    "codes below sites": format_survey(
        "No.,English,{sites}\n,,AR,BE,CU,DA,EL", "{n},{gloss},{forms}"
    ),
    "coordinate rows": format_survey(
        "Gloss,{sites}\nLatitude,1.5,2,3,4,5\nLongitude,5,4,3,2,1", "{gloss},{forms}"
    ),
    "section headings": SURVEY.replace("\n1,", "\n,NATURE\n1,").replace("\n8,", "\nBODY\n8,"),
    "cognate columns": format_survey(
        "Gloss," + ",".join(f"{site},COGID" for site in SITES), "{gloss},{forms}", "{},1"
    ),
    "unnamed cognate columns": format_survey(
        "No.,English\n\n,," + ",,".join(SITES) + ",", "{n}.,{gloss},{forms}", "{},1.0"
    ),
    "Chinese before English": format_survey(
        "序号,汉语,English,{sites}", "{n},{chinese},{gloss},{forms}"
    ),
    "note columns": format_survey(
        "Gloss," + ",".join(f"{site},{site} notes" for site in SITES), "{gloss},{forms}", "{},old"
    ),
    "subdivided sites": format_survey(
        "Gloss," + ",,".join(SITES) + ",\n" + ",Spelling,IPA" * 5, "{gloss},{forms}", "x,{}"
    ),
    "R index": format_atlas('"",Ort,{items}', "{n},{site},{forms}"),
    "numbered sites": format_atlas("No.,Name,{items}", "{n},{site},{forms}"),
    "group then site": format_atlas(",,{items}", "{group},{site},{forms}"),
    "named group": format_atlas("Dialect,Town,{items}", "{group},{site},{forms}"),
    "numbered items": format_atlas(
        "," + ",".join(map(str, range(12))) + "\nSite,{items}", "{site},{forms}"
    ),
    "second gloss row": format_atlas("Site,{items}\n," + ",".join(CHINESE), "{site},{forms}"),
    "phonetic column": format_long(
        "Village,Gloss,Word,Phonetic", "{site},{gloss},{spelling},{form}"
    ),
    "one language": format_long("Language,Speaker,English,IPA", "Lu,{site},{gloss},{form}"),
    "EDICTOR settings": format_long("ID\tDOCULECT\tCONCEPT\tIPA", "{n}\t{site}\t{gloss}\t{form}")
    + "#@gap_marker=-\n#@separator=\t\n",
}


@pytest.mark.parametrize("case", DECIDABLE)
def test_layout_is_detected(write, case):
    assert get_rows(write("a.csv", DECIDABLE[case])) == EXPECTED


AMBIGUOUS = {
    "corner contradicts cells": format_survey("Language,{sites}", "{gloss},{forms}"),
    "unknown long names": format_long("Punkt,Frage,Beleg", "{site},{gloss},{form}"),
    "indexed long table": format_long("ID,Frage,Punkt,Beleg", "{n},{gloss},{site},{form}"),
    "two form columns": format_long("Site,Item,Word,Lautung", "{site},{gloss},{spelling},{form}"),
}


@pytest.mark.parametrize("case", AMBIGUOUS)
def test_first_suggested_reading_is_correct_and_every_reading_loads(write, case):
    path = write("a.csv", AMBIGUOUS[case])
    with pytest.raises(AmbiguousLayoutError) as caught:
        cd.load(path)
    results = [get_rows(path, **reading.options) for reading in caught.value.readings]
    assert results[0] == EXPECTED
    assert EXPECTED not in results[1:]


@pytest.mark.parametrize("seed", range(5))
def test_orientation_is_detected_from_forms_alone(write, seed):
    rows = [["", *map(str.lower, SITES)], *([g, *f] for g, f in zip(GLOSSES, FORMS, strict=True))]
    rows[1:] = random.Random(seed).sample(rows[1:], 8)
    for cells in (rows, zip(*rows, strict=True)):
        atlas = cd.load(write("a.csv", "\n".join(map(",".join, cells))))
        assert atlas.sites.ids == tuple(map(str.lower, SITES))


@pytest.mark.parametrize("corner", ["", "Site"])
def test_numbered_items_stay_in_columns_although_rows_are_uniform(write, corner):
    lines = [
        f"{corner},c1,c2,c3",
        *(f"s{n},{root}a,{root}i,{root}u" for n, root in enumerate(ROOTS)),
    ]
    assert cd.load(write("a.csv", "\n".join(lines))).concepts.ids == ("c1", "c2", "c3")


def test_manifest_is_detected_by_its_file_names(write):
    for name in ("a.wav", "b.wav"):
        write(name, b"")
    recordings = cd.load(write("m.csv", "Site,Item,Aufnahme\nA,dog,a.wav\nB,dog,b.wav\n"))
    assert len(recordings.takes) == 2


def test_layout_is_printed_and_recorded(write, cli):
    result = cli("distances", write("a.csv", SURVEY), "--format", "json")
    assert 'a.csv: 5 sites in columns, 12 concepts from "English".' in result.err.splitlines()
    record = json.loads(result.out)["provenance"]["steps"]["layout"]
    assert record["columns"] == {"concept metadata": ["No."], "concept": ["English"]}


def test_header_rows_become_site_metadata(write):
    sites = cd.load(write("a.csv", DECIDABLE["sites below groups"])).sites
    assert sites.columns["Group"] == ("North",) * 3 + ("South",) * 2
    assert cd.load(write("b.csv", DECIDABLE["coordinate rows"])).sites.latitude[0] == 1.5


def test_repeated_glosses_are_distinguished_by_item_number(write):
    atlas = cd.load(write("a.csv", SURVEY.replace("water", "dog")))
    assert atlas.concepts.ids[:2] == ("dog (1)", "dog (2)")


def test_row_without_gloss_continues_the_item_above(write):
    rows = get_rows(write("a.csv", SURVEY.replace("\n2,", "\n,,,ʃima,,,\n2,")))
    assert rows == sorted([*EXPECTED, ("Bemi", "dog", "ʃima")])


def test_languages_after_the_concept_column_are_sites(write):
    content = "Concept,English,German,Dutch\nhand,hand,hant,hant\nwater,water,vaser,vater\n"
    assert cd.load(write("a.csv", content)).sites.ids == ("Dutch", "English", "German")


def test_column_options_accept_names_and_numbers(write):
    path = write("a.csv", DECIDABLE["three glosses"])
    atlas = cd.load(path, concept_column="spanish", ignore_columns=["English", "2", "Elu"])
    assert (atlas.sites.ids, atlas.concepts.ids) == (SITES[:4], tuple(sorted(SPANISH)))
    assert atlas.provenance.steps["load"]["ignore_columns"] == "English,2,Elu"
    with pytest.raises(cd.DialectError, match=r'no column "Englsh". Did you mean English'):
        cd.load(path, concept_column="Englsh")
    with pytest.raises(cd.DialectError, match="`sheet` applies to a table of forms"):
        cd.load("demo", sheet="Data")


def write_workbook(path, sheets):
    workbook = openpyxl.Workbook()
    for name, content in sheets.items():
        sheet = workbook.create_sheet(name)
        for line in content.splitlines():
            sheet.append(line.split(","))
    workbook.save(path)
    return path


def test_sheet_with_forms_is_selected(tmp_path):
    coordinates = "Site,Lat,Lon\n" + "".join(f"{s},5{n},9\n" for n, s in enumerate(SITES))
    sheets = {"Plan": "task,who\ncheck tones,me\nadd map,you", "GPS": coordinates, "Data": SURVEY}
    path = write_workbook(tmp_path / "a.xlsx", sheets)
    assert get_rows(path) == EXPECTED
    assert cd.load(path, sites=path).sites.located.all()


def test_several_data_sheets_require_the_sheet_option(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", {"Old": SURVEY.replace("k", "g"), "New": SURVEY})
    with pytest.raises(cd.DialectError, match=r"`sheet='Old'`.*`sheet='New'`"):
        cd.load(path)
    assert get_rows(path, sheet="new") == EXPECTED


def test_preview_gives_roles_or_readings(write):
    path = write("a.csv", "Survey of 1950\n" + DECIDABLE["codes below sites"])
    preview = preview_table(path, 4, ignore_columns="Elu")
    assert preview.row_roles == ["ignored", "header", "site metadata", "data"]
    assert preview.column_roles == ["concept metadata", "concept", *["form"] * 4, "ignored"]
    preview = preview_table(write("b.csv", AMBIGUOUS["corner contradicts cells"]))
    assert preview.readings[0].options == {"concept_column": "Language"}
    assert json.loads(json.dumps(dataclasses.asdict(preview)))["rows"][1][0] == "dog"


MATRICES = {
    "pairs": "Site1,Site2,Distance\n1 a,B,1\n1 a,C,4\nB,C,5\n",
    "pairs, distance first": "Distance,From,To\n1,1 a,B\n4,1 a,C\n5,B,C\n",
    "melted": ",Var1,Var2,value\n1,1 a,B,1\n2,B,1 a,1\n3,C,1 a,4\n4,C,B,5\n5,C,C,0\n",
    "R names": ",X1.a,B,C\n1 a,0,1,4\nB,1,0,5\nC,4,5,0\n",
    "R default names": ",V1,V2,V3\n1 a,0,1,4\nB,1,0,5\nC,4,5,0\n",
    "no row names": "1 a,B,C\n0,1,4\n1,0,5\n4,5,0\n",
    "row numbers": ",1 a,B,C\n1,0,1,4\n2,1,0,5\n3,4,5,0\n",
    "wrapped PHYLIP": "  3\n1 a   0 1\n 4\nB     1 0\n 5\nC     4 5\n 0\n",
    "upper PHYLIP": "3\n1 a 1 4\nB 5\nC\n",
}


@pytest.mark.parametrize("case", MATRICES)
def test_distance_layout_is_detected(write, case):
    distances = cd.load(write("d.txt", MATRICES[case]))
    assert distances.sites.ids == ("1 a", "B", "C")
    assert distances.matrix.tolist() == [[0, 1, 4], [1, 0, 5], [4, 5, 0]]


def test_conflicting_pair_distances_raise(write):
    with pytest.raises(cd.DialectError, match="occurs again with another distance"):
        cd.load(write("d.csv", MATRICES["pairs"] + "B,C,6\n"))


def test_dataframes_load_like_files(write):
    atlas = cd.load(write("a.csv", SURVEY))
    frame = atlas.to_pandas()
    pivoted = frame.pivot(index="Site", columns="Concept", values=["Form"])
    for other in (frame, frame.iloc[::-1], pivoted, pivoted.Form.T, pivoted.Form.reset_index()):
        assert get_rows(other) == EXPECTED
    distances = cd.distances(frame)
    assert cd.load(distances.to_pandas()).matrix == pytest.approx(distances.matrix)
    assert get_rows(pivoted.Form.mask(pivoted.Form == "hutə")) == [
        row for row in EXPECTED if row[2] != "hutə"
    ]


def test_sites_option_accepts_pandas_objects(write):
    import pandas

    path = write("a.csv", SURVEY)
    frame = pandas.DataFrame(
        {"Site": SITES, "Lat": [50, 51, 52, 53, None], "Lon": [9, 9, 9, 9, None]}
    )
    for sites in (frame, frame.set_index("Site"), frame.iloc[::-1]):
        assert cd.load(path, sites=sites).sites.latitude[:4].tolist() == [50, 51, 52, 53]
    assert cd.check(path, sites=frame).summary["located_sites"] == 4
    regions = pandas.Series(list("NNNSS"), SITES, name="Region")
    assert cd.load(path, sites=regions).sites.columns["Region"] == tuple("NNNSS")
