"""The classifier on speaker embeddings."""

import json

import numpy as np
import pytest

import cldfdialect as cd
from cldfdialect_acoustic.classifier import learners, pipeline
from support.corpora import (
    find_clades,
    get_accuracies,
    join_notes,
    make_embeddings,
    run_classifier,
    simulate_tree,
)


def make_noise(speaker_count, dimension_count=30, seed=0):
    return np.random.default_rng(seed).normal(size=(speaker_count, dimension_count))


def test_vctk_accuracy_reflects_accent_similarity(data, cli):
    vctk = data / "vctk"
    arguments = [vctk / "vctk-lde-3.txt", "--sites", vctk / "speakers.csv", "--groups", "Accent"]
    status, out, err = cli("distances", *arguments, "--format", "json")
    assert status == 0
    pairs = {(r["RegionA"], r["RegionB"]): r for r in json.loads(out)["tables"]["accuracies"]}
    assert pairs["American", "English"]["Accuracy"] >= 0.8
    assert pairs["American", "Canadian"]["Accuracy"] <= 0.7
    assert "1 speaker with no metadata" in err
    assert "too few speakers" in err
    assert "Welsh (1)" in err


def test_gender_predicts_vctk_accent_unless_balanced(data):
    vctk = cd.load(data / "vctk" / "vctk-lde-3.txt", sites=data / "vctk" / "speakers.csv")
    for balance, expected in [("none", 0.64), ("auto", 0.5)]:
        rows = get_accuracies(run_classifier(vctk, f"balance={balance},metadata=Gender", "Accent"))
        (row,) = (r for r in rows if (r["RegionA"], r["RegionB"]) == ("English", "Scottish"))
        assert row["Metadata"] == pytest.approx(expected, abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize("learner", ["logistic", "network", "multiclass"])
def test_pure_noise_is_at_chance(learner):
    rows = []
    for seed in range(3):
        regions = np.repeat(list("ABCDEF"), [30, 30, 30, 35, 40, 60])
        options = f"learner={learner},epochs=8,learning_rate=0.003,controls=false"
        rows += get_accuracies(
            run_classifier(make_embeddings(make_noise(225, 100, seed), regions), options)
        )
    assert np.mean([row["Accuracy"] for row in rows]) == pytest.approx(0.5, abs=0.04)
    assert np.mean([row["Low"] < 0.5 < row["High"] for row in rows]) >= 0.85


@pytest.mark.slow
@pytest.mark.parametrize("learner", ["logistic", "network", "multiclass"])
def test_simulated_tree_is_recovered(learner):
    speakers, clades = simulate_tree(8, 321, 16, step=1.1)
    options = "epochs=10,learning_rate=0.001,tested=99,controls=false"
    result = run_classifier(speakers, f"learner={learner},{options}")
    assert find_clades(result) == clades
    assert ("confusion" in result.tables) == (learner == "multiclass")


@pytest.mark.slow
@pytest.mark.parametrize("learner", ["logistic", "network"])
def test_balancing_removes_confound(learner):
    regions = np.repeat(["A", "B"], 200)
    female = np.r_[np.arange(200) < 160, np.arange(200) < 40]
    genders = np.where(female, np.where(regions == "A", "F", "female"), "M")
    speakers = make_embeddings(make_noise(400, 5) + 3 * female[:, None], regions, Sex=genders)
    options = f"learner={learner},learning_rate=0.001,epochs=10"
    (balanced,) = get_accuracies(run_classifier(speakers, options))
    assert balanced["Low"] < 0.5 < balanced["High"]
    assert balanced["Metadata"] == pytest.approx(0.5, abs=0.02)
    unbalanced = run_classifier(speakers, f"{options},balance=none")
    assert get_accuracies(unbalanced)[0]["Low"] > 0.55
    assert get_accuracies(unbalanced)[0]["Metadata"] == pytest.approx(0.8)
    assert "metadata alone (Sex) tells the regions apart" in join_notes(unbalanced)


def test_numeric_column_is_balanced_in_quantile_bins():
    rng = np.random.default_rng(0)
    ages = np.r_[rng.normal(40, 12, 150), rng.normal(55, 12, 150)].round()
    speakers = make_embeddings(
        make_noise(300, 3) + ages[:, None], np.repeat(["A", "B"], 150), Age=ages
    )
    assert run_classifier(speakers).matrix[0, 1] > 0.68
    assert run_classifier(speakers, "balance=age").matrix[0, 1] < 0.6


def test_shuffled_labels_are_at_chance_where_regions_differ():
    rows = get_accuracies(run_classifier(simulate_tree(6, 30, 20, step=4)[0]))
    assert min(row["Accuracy"] for row in rows) > 0.9
    assert np.mean([row["Shuffled"] for row in rows]) == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("options", ["learner=logistic", "learner=network,epochs=3"])
def test_neither_jobs_nor_row_order_changes_the_result(options):
    speakers, _ = simulate_tree(5, 30, 40, step=1)
    regions = dict(zip(speakers.sites.ids, speakers.sites.columns["Region"], strict=True))
    forwards = cd.Embeddings.of(speakers.sites.ids, speakers.vectors)
    backwards = cd.Embeddings.of(speakers.sites.ids[::-1], speakers.vectors[::-1])
    first = run_classifier(forwards, options, regions, jobs=1).matrix
    assert np.array_equal(first, run_classifier(backwards, options, regions, jobs=3).matrix)
    assert not np.array_equal(first, run_classifier(forwards, options, regions, seed=2).matrix)


@pytest.mark.slow
def test_pairs_run_on_a_cluster():
    distributed = pytest.importorskip("distributed")
    speakers, _ = simulate_tree(4, 20, 10, step=1)
    settings = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp"}
    with distributed.LocalCluster(n_workers=1, processes=False, **settings) as cluster:
        for options in ("learner=logistic", "learner=network,epochs=2"):
            remote = run_classifier(speakers, options, scheduler=cluster.scheduler_address)
            assert np.array_equal(remote.matrix, run_classifier(speakers, options).matrix)


def test_default_learner_depends_on_speaker_count(monkeypatch):
    for module in (learners, pipeline):
        monkeypatch.setattr(module, "MAX_LOGISTIC_SPEAKERS", 40)
    for sizes, learner, test_count in [([20, 60], "logistic", 60), ([50, 60], "network", 70)]:
        result = run_classifier(
            make_embeddings(make_noise(sum(sizes)), np.repeat(["A", "B"], sizes)), "epochs=1"
        )
        assert f"({learner};" in join_notes(result)
        assert get_accuracies(result)[0]["Speakers"] == test_count


def test_region_location_is_mean_of_speaker_locations():
    speakers = make_embeddings(
        make_noise(15),
        np.repeat(["Fiji", "Inland", "Nowhere"], 5),
        latitude=[-16, -17, -18, -19, np.nan, 1, 2, 3, 4, 5, *[np.nan] * 5],
        longitude=[179, -179, -178, 180, np.nan, 10, 20, 30, 40, 50, *[np.nan] * 5],
    )
    sites = run_classifier(speakers).sites
    assert sites.latitude == pytest.approx([-17.5, 3, np.nan], nan_ok=True)
    assert sites.longitude == pytest.approx([-179.5, 30, np.nan], nan_ok=True)


def test_small_regions_and_unassigned_speakers_are_reported():
    regions = [*"AAAAABBBBBCC", ""]
    result = run_classifier(make_embeddings(make_noise(13), regions))
    assert result.sites.ids == ("A", "B")
    assert "too few speakers (under 5): C (2)" in join_notes(result)
    assert "no metadata or no Region: s0012" in join_notes(result)


def test_regions_that_share_no_gender_are_not_compared():
    genders = [*"FFFFFF", *"MMMMMM", *"FFFMMM"]
    result = run_classifier(
        make_embeddings(make_noise(18), np.repeat(list("ABC"), 6), Gender=genders)
    )
    assert np.isnan(result.matrix).sum() == 2
    assert "compare A and B once they are matched in Gender" in join_notes(result)


@pytest.mark.parametrize(
    ("options", "groups", "message"),
    [
        ("", None, "region column as `groups`"),
        ("min_speakers=7", "Region", r"two regions with at least 7 .* A \(8\), B \(6\)"),
        ("balance=Age", "Region", 'names "Age".*Gender'),
        ("balance=Region", "Region", 'names "Region"'),
        ("learner=network", "Region", "Too few speakers for a network: the regions have 0"),
        ("", "Region", "Too few speakers to compare A and B"),
        ("epochs=0", "Region", "epochs must be at least 1"),
        ("speechbrain=some/model", "Region", "trust=true"),
    ],
)
def test_invalid_options_raise_dialect_error(options, groups, message):
    speakers = make_embeddings(make_noise(14), [*"A" * 8, *"B" * 6], Gender=[*"F" * 8, *"M" * 6])
    with pytest.raises(cd.DialectError, match=message):
        run_classifier(speakers, options, groups)


@pytest.fixture
def files(tmp_path):
    speakers, _ = simulate_tree(6, 10, 12, step=1.5)
    np.savez(tmp_path / "e.npz", speakers=speakers.sites.ids, embeddings=speakers.vectors)
    rows = [f"s{n:04},R{n // 10},{50 + n // 20},{5 + n // 10 % 2 + n / 50}" for n in range(60)]
    (tmp_path / "speakers.csv").write_text("\n".join(["ID,Region,Latitude,Longitude", *rows, ""]))
    return tmp_path / "e.npz", tmp_path / "speakers.csv"


def test_speaker_in_two_regions_is_rejected(files, cli):
    vectors, table = files
    table.write_text(table.read_text() + "s0003,R4,50,5\n")
    status, _, err = cli("distances", vectors, "--sites", table, "--groups", "Region")
    assert status != 0
    assert "s0003" in err
    assert "row 62" in err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "output"),
    [("cluster", "out.json"), ("evaluate", "out.json"), ("map", "out.png"), ("report", "out.html")],
)
def test_downstream_commands_accept_regions(files, cli, tmp_path, command, output):
    vectors, table = files
    arguments = ["--sites", table, "--groups", "Region", "--output", tmp_path / output]
    result = cli(command, vectors, *arguments)
    assert result.status == 0, result.err
    assert "Mean accuracy" in result.err
    assert (tmp_path / output).stat().st_size


@pytest.mark.parametrize("learner", ["logistic", "network", "multiclass"])
def test_identical_speakers_are_exactly_at_chance(learner):
    speakers = make_embeddings(np.full((30, 8), 0.1), np.repeat(list("ABC"), 10))
    rows = get_accuracies(run_classifier(speakers, f"learner={learner},epochs=2"))
    assert [row["Accuracy"] for row in rows] == [0.5] * 3


@pytest.mark.parametrize("learner", ["logistic", "network"])
def test_provenance_records_only_used_options(learner):
    speakers = make_embeddings(make_noise(30), np.repeat(list("ABC"), 10))
    method = run_classifier(speakers, f"learner={learner},epochs=2").provenance.steps["distances"]
    assert ("epochs=2" in method["acoustic"]) == (learner == "network")
    assert "min_speakers=5" in method["acoustic"]
    assert "model" not in method["acoustic"]
    assert "responses" not in method
