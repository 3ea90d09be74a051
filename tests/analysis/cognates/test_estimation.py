from itertools import product

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

import cldfdialect as cd
from cldfdialect.analysis.cognates import build_cognate_sets
from cldfdialect.analysis.cognates.estimation import _cluster_sequences
from support.bcubed import compute_bcubed, score_cognate_mode
from support.builders import generate_random_rows, make_wordlist

LINGPY_SCA_F_SCORES = {
    "deepadungpalaung": 0.893,
    "leeainu": 0.950,
    "cals": 0.920,
    "crossandean": 0.905,
}


def count_sets(wordlist, concept):
    set_concepts = build_cognate_sets(wordlist, "auto").set_concept
    return np.count_nonzero(set_concepts == wordlist.concepts.ids.index(concept))


def make_sound_change_rows(reflex):
    """Return 40 concepts in which `t` at site a is `reflex` at site b, and the concept `probe`,
    which has `t` against `m` twice.
    """
    rows = [("a", "probe", "t a t"), ("b", "probe", "m a m")]
    for number, (onset, vowel, coda) in enumerate(product("pksl", "aeiou", "rk")):
        rows += [
            (site, f"c{number}", f"{onset} {vowel} {sound} {vowel} {coda}")
            for site, sound in (("a", "t"), ("b", reflex))
        ]
    return rows


@pytest.mark.parametrize(("reflex", "expected_count"), [("m", 1), ("t", 2), ("w", 2)])
def test_dissimilar_forms_are_joined_only_by_a_recurrent_correspondence(reflex, expected_count):
    assert count_sets(make_wordlist(make_sound_change_rows(reflex)), "probe") == expected_count


def test_a_selection_of_concepts_uses_the_correspondences_of_all_concepts():
    table = cd.align(make_wordlist(make_sound_change_rows("m")), concepts="probe").to_pandas()
    assert table["COGID"].tolist() == [1, 1]


def test_unrelated_words_are_rarely_joined():
    rng = np.random.default_rng(0)
    rows = [
        (site, f"c{n}", " ".join(rng.choice(list(s)) for s in ("ptkmnslr", "aiu") * 3))
        for n in range(200)
        for site in "ab"
    ]
    assert len(build_cognate_sets(make_wordlist(rows), "auto").set_concept) >= 380


@pytest.mark.parametrize("seed", range(3))
def test_sets_do_not_depend_on_row_order_jobs_or_seed(seed):
    rows = generate_random_rows(seed, concepts=20)
    expected = cd.align(make_wordlist(rows), jobs=1).to_table().rows
    assert cd.align(make_wordlist(rows[::-1]), jobs=2, seed=7).to_table().rows == expected


@pytest.mark.parametrize("forms", [("⁵⁵", "²¹"), ("a", "a"), ("⁵⁵", "t a"), ("水", "火")])
@pytest.mark.parametrize("concept_count", [1, 12])
def test_degenerate_forms_are_all_assigned_to_a_set(forms, concept_count):
    rows = [(str(s), str(n), form) for n in range(concept_count) for s, form in enumerate(forms)]
    assert sorted(cd.align(make_wordlist(rows)).to_pandas()["TOKENS"]) == sorted(
        forms * concept_count
    )


@pytest.mark.parametrize("seed", range(5))
def test_weighted_clustering_equals_scipy_on_repeated_leaves(seed):
    rng = np.random.default_rng(seed)
    distances, weights = squareform(rng.random(66)), rng.integers(1, 6, 12)
    leaves = np.repeat(np.arange(12), weights)
    merges = linkage(squareform(distances[np.ix_(leaves, leaves)]), "average")
    labels = np.array(_cluster_sequences(distances, weights, 0.45))[leaves]
    expected = fcluster(merges, 0.45, "distance")
    assert np.array_equal(labels[:, None] == labels, expected[:, None] == expected)


def test_bcubed_of_a_worked_example():
    assert compute_bcubed("aaaa", "xxxy")[:2] == (0.625, 1)


@pytest.mark.slow
def test_f_scores_exceed_those_of_lingpy(data):
    scores = {
        name: score_cognate_mode(cd.load(data / "lexibank" / name), "auto")[2]
        for name in LINGPY_SCA_F_SCORES
    }
    assert all(scores[name] >= score for name, score in LINGPY_SCA_F_SCORES.items()), scores
    assert np.mean(list(scores.values())) >= 0.92


@pytest.mark.slow
@pytest.mark.parametrize("path", ["lexibank/alt", "gabmap/Dutch613.txt"])
def test_pronunciation_atlases_stay_comparable(data, path):
    wordlist = cd.load(data / path)
    sets = build_cognate_sets(wordlist, "auto").get_sets_by_response().codes
    joined, total = (np.bincount(labels) for labels in (sets, wordlist.responses.concept))
    assert joined @ (joined - 1) >= 0.9 * total @ (total - 1)
    if "Dutch" in path:
        assert count_sets(wordlist, "eten") == 1
