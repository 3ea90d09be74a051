"""Survey artefacts are reported by default, and real areas are not reported as artefacts."""

import json
from dataclasses import replace

import numpy as np
import pytest

import cldfdialect as cd
from cldfdialect.analysis.confounds.association import find_association
from cldfdialect.analysis.confounds.columns import encode_categories, find_survey_columns
from cldfdialect.analysis.confounds.detection import find_column_confounds
from cldfdialect.reporting.findings import list_findings
from support.simulation import make_atlas, simulate_variants
from support.surveys import simulate_survey

FOLLOWS = "follow the column Fieldworker"


def get_text(result):
    return " ".join(result.to_text().split())


def list_confound_names(clustering):
    return [confound.name for confound in clustering.confounds]


@pytest.fixture(scope="module")
def survey():
    return simulate_survey(layout="random")


def test_cluster_names_the_fieldworker(survey):
    result = cd.cluster(survey)
    document = json.loads("".join(result.render("json")))
    assert document["confounds"] == [
        {"name": "Fieldworker", "ari": 1.0, "areas": ["1", "2"], "is_spatial": False}
    ]
    assert document["structure"] == "unknown"
    assert FOLLOWS in get_text(result)
    assert "distinct" not in get_text(result)
    assert any("--control Fieldworker" in note for note in result.provenance.notes)


@pytest.mark.parametrize("function", [cd.correspondences, cd.evaluate, cd.check])
def test_later_steps_name_the_fieldworker(survey, function):
    assert FOLLOWS in get_text(function(survey))


def test_evaluate_names_the_fieldworker_without_borrowings(survey):
    document = cd.evaluate(survey, borrowings=0).to_dict()
    assert [confound["name"] for confound in document["confounds"]] == ["Fieldworker"]


@pytest.mark.slow
def test_first_sentence_of_report_names_the_fieldworker(survey):
    first_sentence = list_findings(cd.report(survey))[0].split(". ")[0]
    assert first_sentence.endswith("but the division follows the column Fieldworker")


@pytest.mark.slow
def test_map_names_the_fieldworker(survey):
    from matplotlib.text import Text

    texts = [text.get_text() for text in cd.cluster(survey).plot().findobj(Text)]
    assert FOLLOWS in " ".join(" ".join(texts).split())
    assert "Dialect areas" not in texts


def test_territories_cannot_be_told_apart_from_geography():
    assert "cannot be told apart from geography" in get_text(cd.cluster(simulate_survey()))


def test_named_groups_that_follow_the_fieldworker_are_reported(survey):
    groups = dict(zip(survey.sites.ids, survey.sites.columns["Fieldworker"], strict=True))
    assert f"The groups {FOLLOWS}" in get_text(cd.correspondences(survey, groups=groups))
    assert FOLLOWS not in get_text(cd.correspondences(survey, groups="Fieldworker"))
    assert FOLLOWS not in get_text(cd.correspondences(survey, groups="Region"))


@pytest.mark.parametrize("layout", ["west-east", "random", 5])
def test_real_border_is_no_artefact(layout):
    result = cd.cluster(simulate_survey(layout=layout, has_effect=False), gold="Region")
    assert result.sizes.tolist() == [20, 20]
    assert not result.has_artefacts


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        ("random", ["interspersed", "symbols"]),
        ("ends", ["disconnected", "symbols"]),
    ],
)
def test_signs_without_survey_column(layout, expected):
    result = cd.cluster(simulate_survey(layout=layout, column="Other", has_border=False))
    assert result.confounds == ()
    assert [sign.kind for sign in result.artefact_signs] == expected
    sign = result.artefact_signs[-1]
    assert {frozenset(sign.symbols), frozenset(sign.absent_symbols)} == {
        frozenset("ɑɾ"),
        frozenset("ar"),
    }
    assert "may reflect the survey" in get_text(result)
    assert "distinct" not in get_text(result)


@pytest.mark.parametrize(
    ("substitutes", "expected"), [(("ɑ", "ɾ"), []), (("a̙", "rʲ"), ["symbols"])]
)
def test_diacritics_of_a_compact_area_are_a_sign_but_replaced_letters_are_not(
    substitutes, expected
):
    result = cd.cluster(simulate_survey(column="Other", has_border=False, substitutes=substitutes))
    assert [sign.kind for sign in result.artefact_signs] == expected


def test_area_that_several_fieldworkers_confirm_is_no_confound():
    sites = simulate_survey().sites
    regions = encode_categories(sites.columns["Region"])
    names = tuple(f"F{region}{index % 3}" for index, region in enumerate(regions))
    assert find_column_confounds(replace(sites, columns={"Fieldworker": names}), regions) == []


@pytest.mark.parametrize(("has_border", "expected"), [(False, ["coverage"]), (True, [])])
def test_coverage_is_named_only_if_shared_concepts_lack_the_border(has_border, expected):
    wordlist = simulate_survey(has_border=has_border, has_effect=False, missing="constant")
    result = cd.cluster(wordlist, areas=2)
    assert result.sizes.min() >= 18
    assert list_confound_names(result) == expected


def test_coverage_that_positions_the_cut_through_a_continuum_is_named():
    coordinates, true_areas, variants = simulate_variants("plane", 0, concepts=100)
    variants[:, :50] = False
    attested = (coordinates[:, 1:] < 0.5) | (np.arange(100) >= 50)
    result = cd.cluster(make_atlas(coordinates, true_areas, variants, attested))
    assert list_confound_names(result) == ["coverage"]


def test_survey_columns_are_recognised_by_name():
    expected = ["Fieldworker", "field_worker", "Transcriber_ID", "Enquêteur", "RecordingYear"]
    others = ["Province", "DialectGroup", "Area", "Age", "Resources", "Steamboat", "Author_ID"]
    sites = cd.Sites.from_ids(["a"], columns=dict.fromkeys(expected + others, ("x",)))
    assert find_survey_columns(sites) == expected


@pytest.mark.parametrize(
    ("assignment", "codes", "expected"),
    [
        (np.arange(60) // 10, np.arange(60) // 30, (0, 1, 2, 3, 4, 5)),
        (np.arange(60) // 30, np.arange(60) // 5, (0, 1)),
        (np.arange(60) // 15, np.where(np.arange(60) < 15, 3, np.arange(60) % 3), (0,)),
        (np.arange(60) // 30, np.arange(60), None),
        (np.arange(60) // 30, np.arange(60) % 2, None),
        (np.arange(60) // 30, np.full(60, -1), None),
        (np.arange(4) // 2, np.arange(4) // 2, None),
    ],
    ids=["finer areas", "finer column", "one area", "unique", "crossed", "empty", "too few"],
)
def test_association(assignment, codes, expected):
    confound = find_association("Fieldworker", assignment, codes)
    assert (confound and confound.areas) == expected


@pytest.mark.slow
def test_lamsas_areas_follow_the_fieldworker(data):
    directory = data / "gabmap"
    distances = cd.distances(
        directory / "LAMSAS483-all.txt", sites=directory / "LAMSAS483-sites.csv"
    )
    assert list_confound_names(cd.cluster(distances)) == ["Fieldworker"]
    adjusted = cd.cluster(distances, control="Fieldworker", areas=3, gold="Fieldworker")
    assert adjusted.to_dict()["ari"] <= 0.2
    assert adjusted.confounds == ()
    unlabelled = cd.cluster(replace(distances, sites=replace(distances.sites, columns={})))
    assert [sign.kind for sign in unlabelled.artefact_signs] == ["disconnected", "symbols"]


@pytest.mark.slow
def test_tuscan_areas_are_no_artefact(alt):
    assert not cd.cluster(alt).has_artefacts
