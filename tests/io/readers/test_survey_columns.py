"""Columns of glosses, notes and coordinates under headers in other languages."""

import pandas as pd
import pytest

import cldfdialect as cd
from cldfdialect.io.readers.layout.model import AmbiguousLayoutError

SITES = ["Kodi", "Lamboya", "Loli", "Wejewa"]
GLOSSES = "tangan mata rumah malam ikan burung matahari garam telur darah dua makan".split()
ROOTS = "lima mata banua wengi ikan manuk elo sira tolu raha rua kan".split()
CHANGES = [("u", "o"), ("i", "e"), ("t", "d"), ("l", "r")]
FORMS = {
    site: [root.replace(*change) for root in ROOTS]
    for site, change in zip(SITES, CHANGES, strict=True)
}


def build_notes(*texts):
    return ["", *texts, *[""] * (len(GLOSSES) - len(texts) - 1)]


def load_readings(frame):
    """Return the result of following each reading in the error for `frame`."""
    with pytest.raises(AmbiguousLayoutError) as error:
        cd.load(frame)
    return [cd.load(frame, **reading.options) for reading in error.value.readings]


@pytest.mark.parametrize(
    ("name", "notes"),
    [
        ("Observaciones", build_notes("dudoso")),
        ("Bemerkung", build_notes("veraltet")),
        ("Field notes", build_notes("cf. wəŋi")),
        ("Huomautukset", build_notes("vanha sana", "vain monikossa")),
    ],
)
def test_last_column_of_notes_is_neither_site_nor_concept(name, notes):
    survey = pd.DataFrame({"Gloss": GLOSSES, **FORMS, name: notes})
    assert list(cd.load(survey).sites.ids) == SITES
    atlas = pd.DataFrame(FORMS, index=GLOSSES).T.assign(**{name: notes[:4]})
    assert sorted(cd.load(atlas).concepts.ids) == sorted(GLOSSES)


def test_sparse_unrelated_column_is_ambiguous():
    survey = pd.DataFrame({"Gloss": GLOSSES, **FORMS, "Uwagi": build_notes("rzadkie", "stare")})
    assert [len(atlas.sites) for atlas in load_readings(survey)] == [4, 5]


def test_sparse_column_of_similar_forms_is_a_site():
    survey = pd.DataFrame({"Gloss": GLOSSES, **FORMS, "Tana": build_notes("mata", "banua")})
    assert "Tana" in cd.load(survey).sites.ids


def test_glosses_that_resemble_the_forms_are_not_a_site():
    survey = pd.DataFrame({"No": range(1, 13), "Bahasa Indonesia": GLOSSES, **FORMS})
    assert list(cd.load(survey).sites.ids) == SITES
    glosses = [*ROOTS[:4], *GLOSSES[4:]]
    as_glosses, as_site = load_readings(pd.DataFrame({"No": survey.No, "Arti": glosses, **FORMS}))
    assert sorted(as_glosses.concepts.ids) == sorted(glosses)
    assert (len(as_glosses.sites), len(as_site.sites)) == (4, 5)


def test_french_glosses_are_not_mistaken_for_ipa():
    glosses = "main œil maison nuit poisson oiseau soleil sel œuf sang deux manger".split()
    atlas = cd.load(pd.DataFrame({"N°": range(1, 13), "Français": glosses, **FORMS}))
    assert sorted(atlas.concepts.ids) == sorted(glosses)


@pytest.mark.parametrize("name", ["Page", "Field"])
def test_site_with_the_name_of_a_metadata_column_is_kept(name):
    assert name in cd.load(pd.DataFrame({"Item": GLOSSES, name: ROOTS, **FORMS})).sites.ids


@pytest.mark.parametrize("names", [("Latitud", "Longitud"), ("Breite", "Länge"), ("纬度", "经度")])
def test_coordinate_columns_in_other_languages(names):
    sites = pd.DataFrame({"Ort": SITES, names[0]: [1, 2, 3, 4], names[1]: [5, 6, 7, 8]})
    atlas = cd.load(pd.DataFrame({"Gloss": GLOSSES, **FORMS}), sites=sites)
    assert atlas.sites.latitude.tolist() == [1, 2, 3, 4]
    assert atlas.sites.longitude.tolist() == [5, 6, 7, 8]


def test_long_table_with_speakers_offers_their_sites():
    rows = [
        (f"{site}{number}", site, gloss, form + "ʔ")
        for site, forms in FORMS.items()
        for number in (1, 2)
        for gloss, form in zip(GLOSSES, forms, strict=True)
    ]
    frame = pd.DataFrame(rows, columns=["Puhuja", "Kylä", "Sana", "Muoto"])
    assert [len(atlas.sites) for atlas in load_readings(frame)] == [8, 4]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("hu(s)", ["h u", "h u s"]),
        ("(h)an(t)", ["a n", "h a n t"]),
        ("hu(ː)s", ["h u s", "h uː s"]),
        ("hu(s) (old word)", ["h u", "h u s"]),
    ],
)
def test_optional_sounds_become_variants(load_rows, cell, expected):
    rows = load_rows(f"site,house\nA,{cell}\nB,hus\n")
    assert [segments for site, _, segments in rows if site == "A"] == expected
