"""The options, errors and outputs of `regress`."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cldfdialect as cd
from support.builders import make_wordlist
from support.spatial_surveys import simulate_survey


@pytest.fixture(scope="module")
def distances():
    survey = simulate_survey(0, 20, (2,))
    x, z = survey.draw_noise(2).T
    return survey.build_distances(
        survey.draw_noise(3),
        X=x,
        Z=z,
        Sum=x + 2 * z,
        Other=survey.draw_noise(),
        Constant=["a"] * 40,
        Partial=["NA", "", *x[2:]],
        Mistyped=["1O", *x[1:]],
        Code=np.arange(40) % 3,
        Village=[f"v{index}" for index in survey.location],
        Speaker=[f"p{index}" for index in range(40)],
    )


@pytest.fixture(scope="module")
def wordlist():
    """The young replace θ with t. The north has e for a, at any age."""
    survey = simulate_survey(1, 20, (4,))
    sites, rows = survey.build_sites(Age=["old", "young"] * 40), []
    for site, age, latitude in zip(sites.ids, sites.columns["Age"], sites.latitude, strict=True):
        for coda in "mnlrpbfv":
            onset = "θ" if survey.rng.random() < (0.5 if age == "old" else 0.1) else "t"
            vowel = "e" if survey.rng.random() < latitude else "a"
            rows.append((site, coda, f"{onset} {vowel} {coda}"))
    return make_wordlist(rows, sites)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"predictors": "X,Vilage"}, 'no column "Vilage".*Did you mean Village'),
        ({"predictors": "Constant"}, "Constant is constant"),
        ({"predictors": "X,Other,Z,Sum"}, "Sum is collinear with X and Z,"),
        ({"predictors": "Village"}, "Village is collinear with geography"),
        ({"predictors": "Speaker"}, r"too few.*Speaker \(39\)"),
        ({"predictors": "Mistyped"}, 'Mistyped has "1O" at s0000'),
        ({"predictors": "X", "categorical": "Code"}, "names Code"),
        ({"predictors": "X", "response": "X"}, "X is both"),
        ({"response": "Village"}, "Village has .* not a number"),
        ({"response": "Height"}, "'Height'` is not a column"),
        ({"response": "reference"}, "requires `reference`"),
        ({"response": "θ:t"}, "require a wordlist"),
        ({"population": "X"}, "X is not positive"),
        ({"predictors": "geography", "table": "features"}, "requires a column"),
        ({"response": "X", "control": "Code"}, "`control` adjusts only"),
        ({"table": "gravity"}, "requires `population`"),
    ],
)
def test_invalid_column_is_named(distances, options, message):
    with pytest.raises(cd.DialectError, match=message):
        cd.regress(distances, **options)


def test_missing_values_are_counted(distances):
    result = cd.regress(distances, predictors="Partial")
    assert result.provenance.notes == ("Omitted 2 of 40 sites with a missing value: Partial (2).",)
    assert len(result.partitioning.sites) == 38


def test_categorical_codes_have_one_row_per_level(distances):
    table = cd.regress(distances, predictors="Code", categorical="Code", response="X").to_pandas()
    assert list(table.columns[:6]) == ["Predictor", "Share", "P", "Estimate", "Low", "High"]
    assert list(table["Predictor"]) == ["geography", "Code", "Code=1", "Code=2"]


def test_without_coordinates_effect_is_ordinary_least_squares(distances):
    from scipy.stats import linregress, t

    sites = cd.Sites.from_ids(distances.sites.ids, columns=distances.sites.columns)
    result = cd.regress(replace(distances, sites=sites), predictors="X", response="Sum")
    expected = linregress(*(np.array(sites.columns[name], float) for name in ("X", "Sum")))
    [term] = result.partitioning.terms
    assert term.r2 == pytest.approx(expected.rvalue**2)
    assert term.effects[0].high == pytest.approx(
        expected.slope + t.isf(0.025, 38) * expected.stderr
    )
    assert "no geographic term" in result.provenance.notes[0]


def test_reference_distance_is_the_response(distances, wordlist):
    result = cd.regress(distances, response="reference", reference="s0000")
    assert result.partitioning.response.values == pytest.approx(distances.matrix[0, 1:])
    result = cd.regress(wordlist, response="reference", reference="s0000")
    assert result.partitioning.response.values == pytest.approx(
        cd.distances(wordlist).matrix[0, 1:]
    )


def test_distances_result_retains_its_reference(wordlist):
    expected = cd.regress(wordlist, response="reference", reference="s0000")
    actual = cd.regress(cd.distances(wordlist, reference="s0000"), response="reference")
    assert str(actual) == str(expected)


def test_share_is_at_most_explained_variation():
    survey = simulate_survey(0, 3, (4,))
    x = survey.draw_noise()
    partitioning = cd.regress(survey.build_distances(x, X=x), predictors="X").partitioning
    assert partitioning.terms[1].share <= partitioning.explained <= 1


@pytest.mark.slow
@pytest.mark.parametrize("pattern", ["θ:t", "θ:t / #_V"])
def test_young_speakers_have_lower_rate(wordlist, pattern):
    term = cd.regress(wordlist, predictors="Age", response=pattern).partitioning.terms[1]
    assert -0.5 < term.effects[0].low < -0.4 < term.effects[0].high < -0.25
    assert term.p == 0.001


@pytest.mark.slow
def test_only_changing_feature_is_significant(wordlist):
    table = cd.regress(wordlist, predictors="Age", table="features").to_pandas()
    assert len(table) == 2
    assert list(table["Feature"][table["Q"] <= 0.05]) == ["θ:t"]
    single = cd.regress(wordlist, predictors="Age", response="θ:t").to_pandas()
    assert table["Estimate"][0] == pytest.approx(single["Estimate"][1])


@pytest.mark.slow
def test_command_writes_json_and_map(cli, tmp_path):
    arguments = "regress", "demo", "--predictors", "Area", "--response", "x:k"
    document = json.loads(cli(*arguments, "--format", "json").out)
    assert [row["Predictor"] for row in document["predictors"]][:2] == ["geography", "Area"]
    assert document["provenance"]["steps"]["regress"]["response"] == "x:k"
    assert cli(*arguments, "--output", tmp_path / "term.png").status == 0
    assert (tmp_path / "term.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_figures_show_result(distances, wordlist):
    result = cd.regress(distances, response="X")
    assert cd.map(result).to_pandas()["Geography"].tolist() == result.partitioning.surface.tolist()
    for table, label in (("predictors", "geography"), ("features", "θ:t")):
        axes = cd.regress(wordlist, predictors="Age", table=table).plot().axes[0]
        assert axes.get_yticklabels()[0].get_text() == label


def test_categorical_variants_are_features(wordlist):
    survey = simulate_survey(1, 20, (4,))
    is_new = survey.rng.random(80) < np.tile([0.1, 0.8], 40)
    forms = {"changing": np.where(is_new, "a", "b"), "stable": survey.rng.choice(["c", "d"], 80)}
    frame = pd.DataFrame({"Site": wordlist.sites.ids, **forms})
    sites = pd.DataFrame({"Site": wordlist.sites.ids, **wordlist.sites.columns})
    result = cd.regress(frame, sites=sites, data="categories", predictors="Age", table="features")
    assert [(row.feature.split(":")[0], row.q <= 0.05) for row in result.features] == [
        ("changing", True),
        ("stable", False),
    ]


def test_norwegian_speech_varies_with_age(data):
    result = cd.regress(data / "ndc/atlas.tsv", sites=data / "ndc/sites.csv", predictors="Age,Sex")
    geography, age, sex = result.partitioning.terms
    assert geography.share > 10 * age.share > 100 * sex.share
    assert age.p == 0.001


def test_smaller_dutch_communities_are_further_from_standard(data):
    """Wieling, Nerbonne & Baayen (2011)."""
    result = cd.regress(
        data / "gabmap/Dutch613.txt",
        sites=data / "gabmap/Dutch613-sites.csv",
        response="StandardDistance",
        predictors="LogPopulation,MeanAge,LogIncome",
    )
    geography, population, *_ = result.partitioning.terms
    assert len(result.partitioning.sites) == 424
    assert geography.p == 0.001
    assert population.effects[0].high < 0
    assert population.p <= 0.05
