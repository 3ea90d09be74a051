"""`locate` on simulated atlases."""

import json

import numpy as np
import pandas as pd
import pytest

import cldfdialect as cd
from support.location_atlas import measure_errors, simulate_tables

FORMS, SITES = simulate_tables()
TRAINING, SPEAKERS = FORMS[:70], FORMS[70:]
FIELDS = ["Speaker", "Latitude", "Longitude", "Radius", "Area", "Probability", "NearestSite"]


@pytest.fixture(scope="module")
def atlas():
    return cd.load(TRAINING, sites=SITES[:70])


@pytest.fixture(scope="module")
def result(atlas):
    return cd.locate(atlas, speakers=SPEAKERS)


def test_estimates_are_nearer_than_most_similar_site(result):
    mismatches = (SPEAKERS.values[:, None, 1:] != TRAINING.values[:, 1:]).sum(axis=2)
    points = SITES[["Latitude", "Longitude"]].to_numpy()
    baseline = 111.2 * np.linalg.norm(points[mismatches.argmin(axis=1)] - points[70:], axis=1)
    assert measure_errors(result, SITES).mean() < 0.8 * baseline.mean()
    assert list(result.to_pandas().columns)[:7] == FIELDS
    np.testing.assert_allclose(result.probabilities.sum(axis=1), 1, rtol=1e-5)


def test_nearest_site_is_nearest_to_point(result):
    for row in result.rows:
        squares = (SITES.Latitude - row.latitude) ** 2 + (SITES.Longitude - row.longitude) ** 2
        assert list(row.nearest_sites) == list(SITES.Site[squares[:70].nsmallest(3).index])


def test_area_probability_is_sum_over_its_sites(atlas):
    result = cd.locate(atlas, speakers=SPEAKERS, groups="Half")
    for row, probabilities in zip(result.rows, result.probabilities, strict=True):
        if not row.is_elsewhere:
            expected = probabilities[SITES.Half[:70] == row.area].sum()
            assert row.probability == pytest.approx(expected, abs=1e-5)
            assert row.probability >= 0.5


def test_estimate_is_independent_of_other_speakers_and_blocks(atlas, result, monkeypatch):
    alone = cd.locate(atlas, speakers=SPEAKERS[3:4]).rows[0]
    assert alone[1:4] == pytest.approx(result.rows[3][1:4], rel=1e-4)
    monkeypatch.setattr("cldfdialect.analysis.location.blocks.SPEAKERS_PER_BLOCK", 7)
    blocked = cd.locate(atlas, speakers=SPEAKERS, jobs=2)
    np.testing.assert_allclose(blocked.probabilities, result.probabilities, atol=1e-4)


@pytest.mark.parametrize("is_long", [False, True])
@pytest.mark.parametrize("is_file", [False, True])
def test_table_is_read_in_blocks(atlas, result, monkeypatch, tmp_path, is_long, is_file):
    monkeypatch.setattr("cldfdialect.analysis.location.blocks.SPEAKERS_PER_BLOCK", 7)
    monkeypatch.setattr("cldfdialect.analysis.location.blocks.SAMPLE_LINE_COUNT", 10)
    monkeypatch.setattr("cldfdialect.model.sites.MAX_SITE_COUNT", 7)
    speakers = SPEAKERS.assign(Site=SPEAKERS.Site + ", new")
    if is_long:
        speakers = speakers.melt("Site", None, "Concept", "Form").sort_values("Site")
    if is_file:
        speakers.to_csv(tmp_path / "new.csv", index=False)
    blocked = cd.locate(atlas, speakers=tmp_path / "new.csv" if is_file else speakers)
    assert [row.speaker for row in blocked.rows] == [f"{site}, new" for site in SPEAKERS.Site]
    np.testing.assert_allclose(blocked.probabilities, result.probabilities, atol=1e-4)


@pytest.mark.slow
def test_dask_gives_same_result(atlas, result, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("cldfdialect.analysis.location.blocks.SPEAKERS_PER_BLOCK", 7)
    settings = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp"}
    with distributed.LocalCluster(n_workers=1, processes=False, **settings) as cluster:
        remote = cd.locate(atlas, speakers=SPEAKERS, scheduler=cluster.scheduler_address)
        assert cluster.scheduler.n_tasks >= 2
    np.testing.assert_allclose(remote.probabilities, result.probabilities, atol=1e-4)


def test_unseen_forms_count_by_similarity(atlas):
    speakers = SPEAKERS.replace({"koθu": "koθuː", "kati": "kʰati"})
    assert measure_errors(cd.locate(atlas, speakers=speakers), SITES).mean() < 15


def test_categories_are_located():
    codes = FORMS.replace({"koθu": "v1", "kati": "v2"})
    result = cd.locate(codes[:70], sites=SITES[:70], speakers=codes[70:], data="categories")
    assert measure_errors(result, SITES).mean() < 10


def test_speaker_with_unrelated_forms_is_from_elsewhere(atlas, result):
    foreign = cd.locate(atlas, speakers=SPEAKERS[:1].replace({"koθu": "mlen", "kati": "ʃwe"}))
    assert foreign.rows[0].area == "elsewhere"
    assert "resembles no site" in str(foreign)
    assert sum(row.is_elsewhere for row in result.rows) <= 2


def test_deciding_words_are_commoner_at_probable_sites(result):
    for row, probabilities in zip(result.rows, result.probabilities, strict=True):
        assert len(row.words) == 5
        for concept, form in (word.split(": ") for word in row.words):
            assert SPEAKERS.set_index("Site")[concept][row.speaker] == form
            has_form = TRAINING[concept] == form
            assert probabilities @ has_form > has_form.mean() + 0.1


def test_fewer_answers_give_larger_radius(atlas, result):
    short = cd.locate(atlas, speakers=SPEAKERS.iloc[:, :7])
    assert short.to_pandas().Radius.mean() > 1.5 * result.to_pandas().Radius.mean()


def test_speaker_with_too_few_answers_has_no_estimate(atlas):
    speakers = SPEAKERS[:2].copy()
    speakers.iloc[0, 3:] = None
    result = cd.locate(atlas, speakers=speakers)
    assert result.to_pandas().Latitude.isna().tolist() == [True, False]
    assert any("Cannot locate 1 speaker" in note for note in result.provenance.notes)


def test_too_few_shared_concepts_lists_unmatched_ones(atlas):
    speakers = SPEAKERS.iloc[:, :5].rename(columns={"c002": "moon", "c003": "sun"})
    with pytest.raises(cd.DialectError, match=r"shares 2 concepts.*Unmatched: moon.*sun"):
        cd.locate(atlas, speakers=speakers)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "exactly one"),
        ({"cross_validate": True, "questionnaire": 2}, "exactly one"),
        ({"questionnaire": 81, "sites": SITES}, "exceeds the atlas's 80 concepts"),
        ({"cross_validate": True}, "distinct coordinates.*`sites`"),
    ],
)
def test_invalid_options(options, message):
    with pytest.raises(cd.DialectError, match=message):
        cd.locate(FORMS, **options)


@pytest.mark.slow
def test_cross_validation_keeps_speakers_of_one_place_together():
    # Three identical speakers per place, in noise: only a leak between folds could locate them.
    random = np.random.default_rng(0)
    forms = FORMS[:40].copy()
    forms.iloc[:, 1:] = random.choice(["kati", "koθu"], (40, 80))
    forms, sites = (
        pd.concat([table.assign(Site=table.Site + suffix) for suffix in "abc"])
        for table in (forms, SITES[:40])
    )
    result = cd.locate(forms, sites=sites, cross_validate=True)
    assert result.errors.mean() > 30
    np.testing.assert_allclose(result.errors, measure_errors(result, sites), atol=0.01)


@pytest.mark.slow
def test_circle_holds_nine_in_ten():
    forms, sites = simulate_tables(1, 500)
    atlas = cd.load(forms[:150], sites=sites[:150])
    for speakers in (forms[150:], forms[150:].iloc[:, :21]):
        result = cd.locate(atlas, speakers=speakers)
        assert 0.85 <= (measure_errors(result, sites) <= result.to_pandas().Radius).mean() <= 0.96


def test_questionnaire_omits_noise_and_duplicates():
    forms = FORMS.copy()
    forms.iloc[:, 1:31] = np.random.default_rng(0).choice(["kati", "koθu"], (90, 30))
    duplicates = [f"c{concept:03}" for concept in range(30, 55)]
    forms[duplicates] = np.where(SITES.Longitude > 0.5, "kati", "koθu")[:, None].repeat(25, 1)
    table = cd.locate(forms, sites=SITES, questionnaire=6).to_pandas()
    assert list(table.columns)[:2] == ["Rank", "Concept"]
    assert (table.Concept >= "c030").all()
    assert table.Concept.isin(duplicates).sum() <= 1
    pairs = np.triu_indices(90, 1)
    full, short = (cd.distances(forms, concepts=c).matrix[pairs] for c in (None, [*table.Concept]))
    assert table.Correlation.iloc[-1] == pytest.approx(np.corrcoef(full, short)[0, 1], abs=1e-4)


@pytest.mark.slow
def test_command_writes_json_and_maps(cli, tmp_path):
    for name, table in {"atlas": TRAINING, "sites": SITES[:70], "new": SPEAKERS[:1]}.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    arguments = [tmp_path / "atlas.csv", "--sites", tmp_path / "sites.csv"]
    arguments += ["--speakers", tmp_path / "new.csv"]
    document = json.loads(cli("locate", *arguments, "--format", "json").out)
    assert document["rows"][0]["Speaker"] == "s070"
    cli("locate", *arguments, "--output", tmp_path / "map.geojson")
    features = json.loads((tmp_path / "map.geojson").read_text())["features"]
    mapped = [feature["properties"]["Probability"] for feature in features]
    assert mapped == pytest.approx(document["probabilities"][0], abs=1e-5)


@pytest.mark.slow
def test_figures(atlas, result):
    def get_texts(figure):
        return [text.get_text() for text in figure.findobj(lambda a: hasattr(a, "get_text"))]

    assert "The probable origins of 20 speakers" in get_texts(result.plot())
    assert "The probable origin of s071" in get_texts(result.plot(site="s071"))
    assert "The concepts to ask" in get_texts(cd.locate(atlas, questionnaire=3).plot())
    with pytest.raises(cd.DialectError, match="not among the 20 speakers"):
        result.plot(site="s001")


@pytest.mark.parametrize("line_terminator", ["\n", "\r\n"])
def test_standard_table_is_read_without_atlas_layout(result, tmp_path, line_terminator):
    path, speakers = tmp_path / "new.tsv", SPEAKERS.melt("Site", None, "Concept", "Form")
    speakers.to_csv(path, sep="\t", index=False, lineterminator=line_terminator)
    training = TRAINING.rename(columns={"Site": "Village"})
    located = cd.locate(training, sites=SITES[:70], site_column="Village", speakers=path)
    np.testing.assert_allclose(located.probabilities, result.probabilities, atol=1e-4)
