"""The option `control`."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import cldfdialect as cd
from cldfdialect.analysis.confounds.columns import encode_categories
from cldfdialect.kernels.agreement import compute_adjusted_rand_index
from support.simulation import make_distances
from support.surveys import simulate_survey

CONTROL = {"control": "Fieldworker"}


def compute_region_ari(areas):
    regions = encode_categories(areas.sites.columns["Region"])
    return compute_adjusted_rand_index(areas.assignment, regions)


def list_found_sounds(result):
    table = result.to_pandas()
    findings = table[table["Caution"].fillna("") == ""]
    return set(" ".join([*findings["Inside"], *findings["Outside"]]).split())


def add_columns(wordlist, **columns):
    sites = replace(wordlist.sites, columns={**wordlist.sites.columns, **columns})
    return replace(wordlist, sites=sites)


@pytest.fixture(scope="module")
def survey():
    return simulate_survey(1, layout="biased", site_count=60)


@pytest.mark.parametrize("is_numeric", [False, True])
def test_distances_equal_those_of_least_squares_residuals(is_numeric):
    rng = np.random.default_rng(0)
    # Each site has a duplicate, so the nuggets are 0.
    features, points = np.repeat(rng.random((15, 6)), 2, 0), np.repeat(rng.random((15, 2)), 2, 0)
    values = np.repeat(rng.random(15) if is_numeric else np.arange(15) % 3, 2)
    design = values[:, None] if is_numeric else np.eye(3)[values][:, 1:]
    coefficients = np.linalg.lstsq(np.c_[design, points, np.ones(30)], features)[0]
    residuals = features - design @ coefficients[: design.shape[1]]
    distances = make_distances(
        cdist(features, features, "sqeuclidean"),
        latitude=points[:, 0],
        longitude=points[:, 1],
        columns={"X": list(map(str, values))},
    )
    actual = cd.distances(distances, control="X").matrix
    np.testing.assert_allclose(actual, cdist(residuals, residuals, "sqeuclidean"), atol=1e-9)


def test_distances_within_a_category_are_unchanged(survey):
    original, adjusted = cd.distances(survey).matrix, cd.distances(survey, **CONTROL).matrix
    codes = encode_categories(survey.sites.columns["Fieldworker"])
    is_within = codes[:, None] == codes
    np.testing.assert_allclose(adjusted[is_within], original[is_within], atol=1e-9)
    np.testing.assert_array_equal(adjusted, adjusted.T)


def test_missing_distances_stay_missing(survey):
    distances = cd.distances(survey)
    matrix = distances.matrix.copy()
    matrix[0, 1] = matrix[1, 0] = np.nan
    adjusted = cd.distances(replace(distances, matrix=matrix), **CONTROL).matrix
    np.testing.assert_array_equal(np.isnan(adjusted), np.isnan(matrix))


@pytest.mark.parametrize("layout", ["west-east", "random", "ends", "biased"])
def test_real_border_survives(layout):
    wordlist = simulate_survey(layout=layout)
    assert compute_region_ari(cd.cluster(wordlist, areas=2)) < 0.6
    assert compute_region_ari(cd.cluster(wordlist, areas=2, **CONTROL)) == 1


def test_bootstrap_resamples_adjusted_distances(survey):
    result = cd.cluster(survey, clusterer="bootstrap:runs=10", areas=2, **CONTROL)
    assert compute_region_ari(result) == 1


def test_only_noise_remains_without_a_real_border():
    result = cd.cluster(simulate_survey(has_border=False), **CONTROL)
    assert (result.structure, result.confounds) == ("none", ())


@pytest.mark.parametrize(("layout", "expected"), [("west-east", True), ("random", False)])
def test_note_on_geography(layout, expected):
    notes = cd.distances(simulate_survey(layout=layout), **CONTROL).provenance.notes
    assert any("cannot be told apart from geography" in note for note in notes) == expected


@pytest.mark.parametrize("function", [cd.correspondences, cd.rules])
def test_sound_tests_compare_within_strata(survey, function):
    assert list_found_sounds(function(survey, groups="Region")) == set("hkɑaɾr")
    assert list_found_sounds(function(survey, groups="Region", **CONTROL)) == set("hk")


def test_shibboleths_compare_within_strata(survey):
    def count_findings(**options):
        table = cd.shibboleths(survey, groups="Region", top=0, **options).to_pandas()
        return (table["Caution"].fillna("") == "").sum()

    # Half of the concepts show the real border; all show the fieldworker.
    assert count_findings(**CONTROL) == count_findings() / 2 > 0


@pytest.mark.slow
@pytest.mark.parametrize("name", ["areas.json", "areas.tsv", "cldf"])
def test_saved_areas_keep_the_control(survey, tmp_path, name):
    path = tmp_path / name
    areas = cd.cluster(survey, areas=2, cldf=tmp_path / "cldf", **CONTROL)
    if name != "cldf":
        areas.write(path)
    assert list_found_sounds(cd.correspondences(survey, groups=path)) == set("hk")
    result = cd.shibboleths(survey, groups=path)
    assert all(group.held_out.passed for group in result.by_group)


@pytest.mark.slow
def test_saved_distances_are_restored(survey, tmp_path):
    saved = cd.distances(survey, cldf=tmp_path / "cldf", **CONTROL)
    restored = cd.distances(tmp_path / "cldf")
    assert restored.items is not None
    assert restored.control.name == "Fieldworker"
    np.testing.assert_allclose(restored.matrix, saved.matrix)


@pytest.mark.slow
def test_report_uses_the_control(survey):
    report = cd.report(survey, areas=2, **CONTROL)
    assert compute_region_ari(report.clustering) == 1
    pairs = report.initial_partition.correspondences.by_group[0].pairs
    assert [{p.inside, p.outside} for p in pairs if not p.cautions] == [set("hk")]


def test_control_is_applied_once(survey):
    adjusted = cd.distances(survey, **CONTROL)
    np.testing.assert_array_equal(cd.distances(adjusted, **CONTROL).matrix, adjusted.matrix)
    with pytest.raises(cd.DialectError, match="already have `control='Fieldworker'`"):
        cd.distances(adjusted, control="Age")


def test_several_columns_and_missing_values(survey):
    ages = ("", "NA", *survey.sites.columns["Age"][2:])
    result = cd.distances(add_columns(survey, Age=ages), control="fieldworker, age")
    assert result.provenance.steps["distances"]["control"] == "Fieldworker,Age"
    assert any(note.startswith("Age has no value at 2 sites") for note in result.provenance.notes)
    assert len(result.sites) == 60


@pytest.mark.parametrize(
    ("control", "message"),
    [
        ("Feildworker", 'no column "Feildworker". Did you mean Fieldworker'),
        ("Country", '"Country" is constant'),
        ("Notes", '"Notes" is empty'),
        ("ID", '"ID" has 0 values that several sites share'),
        ("Fieldworker,Recorder", '"Recorder" is collinear with Fieldworker'),
    ],
)
def test_invalid_column_is_named(survey, control, message):
    recorders = tuple(f"{name}r" for name in survey.sites.columns["Fieldworker"])
    wordlist = add_columns(survey, Country=("IT",) * 60, Notes=("",) * 60, Recorder=recorders)
    with pytest.raises(cd.DialectError, match=message):
        cd.distances(wordlist, control=control)


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (cd.correspondences, {"groups": "Fieldworker"}, "collinear with the groups"),
        (cd.cluster, {"clusterer": "mixture"}, "this clusterer uses the forms"),
        (cd.distances, {"groups": "Region"}, "not between the regions"),
        (cd.align, {}, "not alignments"),
        (cd.locate, {"cross_validate": True}, "located by their forms"),
    ],
)
def test_inapplicable_control_is_rejected(survey, function, options, message):
    with pytest.raises(cd.DialectError, match=message):
        function(survey, **options, **CONTROL)
