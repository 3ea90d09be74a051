"""Reproduction of the results of Rubehn, Montemagni & Nerbonne (2024)."""

import csv

import numpy as np
import pytest

import cldfdialect as cd

TABLES = [
    "general_gorgia",
    "general_gorgia_contextfree",
    "gianelli_savoia_1",
    "gianelli_savoia_1_2",
    "gianelli_savoia_2",
    "gianelli_savoia_3",
    "gianelli_savoia_3_4",
    "gianelli_savoia_3_vs_2",
]


@pytest.fixture(scope="module")
def published_alignments(alt):
    return cd.align(alt, aligner="sca", cognates="concept", exclude="225_italiano")


@pytest.fixture(scope="module")
def default_alignments(alt):
    return cd.align(alt, exclude="225_italiano")


@pytest.fixture
def get_group_path(data):
    return lambda name: data / "tuscan" / "groups" / f"{name}.txt"


def find_pairs(alignments, **options):
    return {p.pair: p for p in cd.correspondences(alignments, **options).by_group[0].pairs}


@pytest.mark.parametrize("table", TABLES)
def test_npmi_published_reproduces_published_table(
    data, get_group_path, published_alignments, table
):
    sites = {"group": get_group_path(table)}
    if table == "gianelli_savoia_3_vs_2":
        sites = {
            "group": get_group_path("gianelli_savoia_3_4"),
            "exclude": get_group_path("gianelli_savoia_1"),
        }
    actual = find_pairs(published_alignments, metric="npmi-published", top=0, **sites)
    with (data / "tuscan" / "published" / f"{table}.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if float(row["DIST"]) > 0]
    assert len(rows) > 20
    for row in rows:
        pair = actual[row["CORR"].replace("[", "").replace("]", "")]
        assert (pair.distinctiveness, pair.representativeness, pair.characteristicness) == (
            pytest.approx([float(row[name]) for name in ("DIST", "REPR", "CHAR")], abs=0.0015)
        )


@pytest.mark.parametrize(
    ("name", "pair", "score"),
    [
        ("gianelli_savoia_1", "ɲː : ɲ", 0.612),
        ("gianelli_savoia_1", "θ : t", 0.563),
        ("gianelli_savoia_1", "sː : ts", 0.468),
        ("gianelli_savoia_1_2", "- : h", 0.146),
    ],
)
def test_npmi_matches_published_formula(get_group_path, published_alignments, name, pair, score):
    actual = find_pairs(published_alignments, group=get_group_path(name), metric="npmi", top=0)[
        pair
    ]
    assert actual.npmi == actual.characteristicness == pytest.approx(score, abs=0.001)


def test_top_pair_has_caution_and_gorgia_has_none(get_group_path, default_alignments):
    pairs = find_pairs(default_alignments, group=get_group_path("gianelli_savoia_1"), metric="npmi")
    palatal, gorgia = pairs["ɲː : ɲ"], pairs["θ : t"]
    assert (palatal.rate_inside, palatal.rate_outside) == pytest.approx((0.98, 0.93), abs=0.01)
    assert (gorgia.rate_inside, gorgia.rate_outside) == pytest.approx((0.82, 0.28), abs=0.02)
    assert palatal.cautions == ("common outside",)
    assert "few concepts" in pairs["sː : ts"].cautions
    assert gorgia.cautions == ()


@pytest.mark.parametrize("name", ["gianelli_savoia_1", "gianelli_savoia_2", "gianelli_savoia_3"])
def test_cognate_detection_preserves_top_scores(alt, get_group_path, default_alignments, name):
    by_concept = cd.align(alt, cognates="concept", exclude="225")
    estimated = find_pairs(default_alignments, group=get_group_path(name), top=0)
    for label, pair in find_pairs(by_concept, group=get_group_path(name)).items():
        assert estimated[label].characteristicness == pytest.approx(
            pair.characteristicness, abs=0.01
        )


def test_gorgia_is_significant_and_postvocalic_with_narrow_interval(
    get_group_path, default_alignments
):
    pairs = find_pairs(
        default_alignments, group=get_group_path("gianelli_savoia_1"), resamples=1000, context=True
    )
    assert pairs["θ : t"].p < 0.01
    assert pairs["θ : t"].high - pairs["θ : t"].low < 0.1
    assert pairs["sː : ts"].low == 0
    environments = [pairs[p].context.environment for p in ("θ : t", "ɸ : p", "h : k")]
    assert environments == ["V_", "V_", "V_V"]  # The atlas has h : k only between vowels.


def test_false_positive_rate_of_random_groups_is_controlled(default_alignments):
    rng = np.random.default_rng(0)
    sites = default_alignments.wordlist.sites
    candidates = sites.get_ids(sites.counted)
    false_positive_count = 0
    for _ in range(200):
        sample = rng.choice(candidates, rng.integers(5, 100), replace=False)
        result = cd.correspondences(default_alignments, group=sample, top=1)
        false_positive_count += any(not pair.cautions for pair in result.by_group[0].pairs)
    print(f"{false_positive_count} of 200 random groups")
    assert false_positive_count <= 16  # The mean is 10, and P(more than 16) is about 1/60.


def test_default_options_find_gorgia(data, cli, monkeypatch):
    monkeypatch.setenv("CLDFDIALECT_DATA", str(data))
    outcome = cli("correspondences", "lexibank/ALT")
    assert outcome.status == 0
    unflagged_text = outcome.out.split("Set apart")[0]
    assert all(pair in unflagged_text for pair in ("θ : t", "ɸ : p", "h : k", "Most typical"))
