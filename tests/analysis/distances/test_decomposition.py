import numpy as np
import pytest

import cldfdialect as cd
from cldfdialect_levenshtein.measures.levenshtein import Levenshtein
from support.builders import generate_random_rows, make_wordlist

GROUP = ["s1", "s2", "s5"]


def run_decomposition(wordlist, group=GROUP, top=0, **options):
    return cd.correspondences(wordlist, group=group, decompose=True, top=top, **options)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"responses": "mean", "segment_distance": "lamsas"},
        {"responses": "min", "measure": "levenshtein:swap=0.5,normalisation=sum"},
        {"responses": "bilbao", "measure": "levenshtein:bigrams=mean", "weights": {"c2": 5}},
        {"cognates": "auto", "exclude": "s0"},
        {"cognates": "auto", "responses": "bilbao", "concepts": "c1,c2"},
        {"measure": "dialectality:cap=0.7", "reference": "s7"},
    ],
)
def test_concept_and_correspondence_shares_sum_to_mean_distance(options):
    rows = generate_random_rows(1)
    wordlist = make_wordlist(rows + rows[::4])
    matrix = cd.distances(wordlist, **options).to_pandas()
    expected = np.nanmean(matrix.loc[GROUP].drop(columns=GROUP).to_numpy())
    for top in (0, 3):
        sums = run_decomposition(wordlist, top=top, **options).to_pandas().groupby("Kind").sum()
        assert sums.Distance.to_dict() == pytest.approx(
            {"concept": expected, "correspondence": expected}
        )
        assert sums.Share.tolist() == pytest.approx([1, 1])


def test_shares_match_hand_computed_values():
    forms = {"a": ["l a θ o", "θ e"], "b": ["l a t o", "t e"], "c": ["l a t", None]}
    rows = [(s, c, f) for s in forms for c, f in zip(["side", "you"], forms[s], strict=True) if f]
    result = run_decomposition(make_wordlist(rows), "a")
    (group,) = result.groups
    # a–b is (1/4 + 1/2) / 2, all of it θ:t; a–c is 2/4, half of it θ:t.
    assert group.distance == pytest.approx((3 / 8 + 1 / 2) / 2)
    assert group.correspondences == [
        ("θ", "t", pytest.approx(5 / 16), 2, "side"),
        ("o", "-", pytest.approx(2 / 16), 1, "side"),
    ]
    assert dict(group.concepts) == pytest.approx({"side": 5 / 16, "you": 2 / 16})
    assert "71.4%" in str(result)


def test_edits_fallback_matches_apportion():
    class OnlyEdits:
        compare, edits = staticmethod(Levenshtein().compare), staticmethod(Levenshtein().edits)

    wordlist = make_wordlist(generate_random_rows(2))
    with_apportion, with_edits = (
        {
            share[:2]: share.distance
            for share in run_decomposition(wordlist, measure=m).groups[0].correspondences
        }
        for m in (None, OnlyEdits())
    )
    assert with_apportion == pytest.approx(with_edits)


def test_measure_without_edits_reports_only_concepts(caplog):
    table = run_decomposition(make_wordlist(generate_random_rows(3)), measure="goebl").to_pandas()
    assert set(table.Kind) == {"concept"}
    assert "only concepts are listed" in caplog.text


def test_identical_groups_have_zero_distance_and_no_rows():
    result = run_decomposition(make_wordlist([("a", "x", "p a"), ("b", "x", "p a")]), "a")
    assert (result.groups[0].distance, result.to_table().rows) == (0, [])
