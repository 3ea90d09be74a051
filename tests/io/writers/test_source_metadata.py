"""CLDF output keeps the licence, sources, Concepticon IDs and macroareas of its source."""

import pycldf
import pytest

import cldfdialect as cd

LICENSE = "https://creativecommons.org/licenses/by/4.0/"
TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"


@pytest.fixture
def source(tmp_path):
    dataset = pycldf.Wordlist.in_dir(tmp_path / "in")
    dataset.properties["dc:license"] = LICENSE
    dataset.add_component("LanguageTable")
    dataset.add_component("CognateTable")
    dataset.add_component(
        "ParameterTable", {"name": "Set", "propertyUrl": f"{TERMS}concepticonReference"}
    )
    dataset.add_sources(*(f"@misc{{by{site}, title={{Speaker {site}}}}}" for site in "abc"))
    forms = [(site, concept) for site in "abc" for concept in ("hand", "eye")]
    dataset.write(
        LanguageTable=[{"ID": site, "Macroarea": "Eurasia"} for site in "abc"],
        ParameterTable=[{"ID": "hand", "Set": "1277"}, {"ID": "eye", "Set": "1248"}],
        FormTable=[
            {
                "ID": s + c,
                "Language_ID": s,
                "Parameter_ID": c,
                "Form": f"t{s}",
                "Source": [f"by{s}[12]"],
            }
            for s, c in forms
        ],
        CognateTable=[
            {"ID": s + c, "Form_ID": s + c, "Cognateset_ID": c, "Alignment": ["t", s]}
            for s, c in forms
        ],
    )
    return tmp_path / "in"


@pytest.mark.parametrize("command", ["load", "align", "distances"])
@pytest.mark.parametrize("sites", ["abc", "ab"])
def test_source_metadata_survives_two_round_trips(command, sites, source, tmp_path):
    function = getattr(cd, command)
    function(source, exclude=None if "c" in sites else "c").to_cldf(tmp_path / "first")
    function(tmp_path / "first").to_cldf(tmp_path / "second")
    for path in (tmp_path / "second").glob("*-metadata.json"):
        dataset = pycldf.Dataset.from_metadata(path)
        assert dataset.validate() and dataset.properties["dc:license"] == LICENSE
        assert {row["macroarea"] for row in dataset.iter_rows("LanguageTable", "macroarea")} == {
            "Eurasia"
        }
    dataset = pycldf.Dataset.from_metadata(tmp_path / "second" / "cldf-metadata.json")
    concepts = dataset.iter_rows("ParameterTable", "concepticonReference")
    assert {row["ID"]: row["concepticonReference"] for row in concepts} == {
        "hand": "1277",
        "eye": "1248",
    }
    assert set(dataset.sources.keys()) == {f"by{site}" for site in sites}
    for row in dataset.iter_rows("FormTable", "source"):
        assert row["source"] == [f"by{row['Language_ID']}[12]"]


def test_unused_alignments_are_noted(source, tmp_path):
    def has_note(result):
        return any("own alignments are not used" in note for note in result.provenance.notes)

    aligned = cd.align(source, cldf=tmp_path / "out")
    aligned.write(tmp_path / "aligned.tsv")
    assert has_note(aligned) and has_note(cd.align(tmp_path / "aligned.tsv"))
    assert not has_note(cd.align(tmp_path / "out")) and not has_note(cd.distances(source))
