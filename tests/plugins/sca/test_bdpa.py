import numpy as np
import pytest

from cldfdialect_sca.progressive.candidates import CandidatePool
from cldfdialect_sca.progressive.features import FeatureExtractor
from cldfdialect_sca.progressive.labels import LabelledSets
from support.bdpa import (
    GoldAlignment,
    fit_to_gold,
    read_bdpa,
    score_aligner,
    score_alignments,
    score_held_out_family,
)
from support.cognate_sets import make_cognate_sets


@pytest.fixture(scope="module")
def gold_alignments(data):
    return read_bdpa(data / "bdpa", data / "bdpa-even")


def test_the_column_score_is_the_f_score_of_identical_columns():
    gold = GoldAlignment("", [["a", "b", "c"], ["a", "-", "c"]])
    correct, incorrect = {"a b c": "a b c", "a c": "a - c"}, {"a b c": "a b c -", "a c": "a - - c"}
    assert score_alignments([gold, gold], [correct, incorrect]).tolist() == [
        [1, 1],
        [0, pytest.approx(4 / 7)],
    ]


@pytest.mark.slow
def test_a_held_out_family_meets_score_bounds(gold_alignments):
    exact, columns = score_held_out_family(gold_alignments, "Romance").mean(0)
    assert exact >= 0.8
    assert columns >= 0.9


def test_perturbed_alignments_are_valid_and_their_errors_are_positive():
    rows = {"t a n ⁵": [0, 1, 2, 3], "t a ⁵": [0, 1, 3], "a m ³": [1, 2, 3]}
    sets = LabelledSets.from_cognate_sets(make_cognate_sets([dict.fromkeys(rows, 1)]))
    gold = np.concatenate(list(rows.values()))[sets.originals]
    pool, rng = CandidatePool(FeatureExtractor(sets), gold), np.random.default_rng(0)
    for _ in range(30):
        pool.add_perturbations(rng)
    assert len(pool.seen) > 3
    assert min(pool.errors) > 0
    for _, key in pool.seen:
        forms = np.split(np.frombuffer(key, np.int64), sets.form_starts[1:-1])
        assert all((np.diff(columns) > 0).all() for columns in forms)
        assert max(columns[-2] for columns in forms) < min(columns[-1] for columns in forms)


def test_packaged_weights_meet_score_bounds(gold_alignments):
    exact, columns = score_aligner(gold_alignments, "progressive").mean(0)
    assert exact >= 0.85
    assert columns >= 0.935


@pytest.mark.parametrize(("row", "partner"), [("a x - a", "velar"), ("a - x a", "labial")])
def test_fitted_weights_follow_training_alignments(row, partner):
    rows = ["a k p a", row], ["a p k a", row[::-1]]
    weights = fit_to_gold([GoldAlignment("", [form.split() for form in forms]) for forms in rows])
    velar, labial = weights["place velar velar"], weights["place labial velar"]
    assert (velar > labial) == (partner == "velar")
