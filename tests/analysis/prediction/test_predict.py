"""`predict` on simulated sound changes, on the SIGTYP 2022 data, and on planted errors."""

import json
from collections import Counter

import numpy as np
import pytest

import cldfdialect as cd
from cldfdialect.analysis.prediction.calibration import Calibration
from cldfdialect.analysis.prediction.network import CandidateScorer
from support import prediction_scores as scores

pytestmark = pytest.mark.slow

SITES = ("plain", "palatal", "apocope", "prothesis")


def derive_forms(proto):
    """Return the forms of `SITES`: k > tʃ / _i; p > f and loss of the last vowel; ∅ > e / #_s."""
    following = [*proto[1:], "#"]
    return [
        " ".join(form)
        for form in (
            proto,
            ["tʃ" if (a, b) == ("k", "i") else a for a, b in zip(proto, following, strict=True)],
            ["f" if sound == "p" else sound for sound in proto[:-1]],
            ["e", *proto] if proto[0] == "s" else proto,
        )
    ]


def simulate_forms(count, seed):
    rng = np.random.default_rng(seed)
    return {
        f"w{seed}x{index}": derive_forms(
            [str(rng.choice(list(sounds))) for sounds in ("ptksmn", "aiu") * 2]
        )
        for index in range(count)
    }


def format_rows(forms, sites=SITES):
    rows = [["COGID", *sites], *([concept, *cells] for concept, cells in forms.items())]
    return "".join("\t".join(row) + "\n" for row in rows)


def hide_forms(forms):
    """Replace one form of each concept by `?`, and return the hidden forms by cell."""
    hidden = {}
    for index, (concept, cells) in enumerate(forms.items()):
        hidden[SITES[index % 4], concept], cells[index % 4] = cells[index % 4], "?"
    return hidden


def get_forms(result):
    return {(row.site, row.concept): row.form for row in result.rows}


@pytest.fixture
def training(write):
    return write("training.tsv", format_rows(simulate_forms(120, 1)))


def test_gaps_follow_conditioned_changes_deletions_and_insertions(write):
    forms = simulate_forms(60, 2)
    expected = hide_forms(forms)
    path = write("atlas.tsv", format_rows(simulate_forms(120, 1) | forms))
    result = cd.predict(path, transpose=True)
    assert get_forms(result) == expected
    assert min(row.confidence for row in result.rows) > 0.8
    assert list(result.to_pandas()) == ["Site", "Concept", "Form", "Confidence"]


def test_target_concepts_are_independent(training, write):
    forms = simulate_forms(40, 2)
    expected = hide_forms(forms)
    together = cd.predict(training, targets=write("all.tsv", format_rows(forms)), transpose=True)
    assert get_forms(together) == expected
    # These rows contradict the training data, and would change any count that included them.
    noise = {concept: cells[::-1] for concept, cells in simulate_forms(200, 3).items()}
    path = write("noise.tsv", format_rows(forms | noise))
    assert cd.predict(training, targets=path, transpose=True, jobs=1).rows == together.rows


def test_site_without_target_forms_is_predicted(training, write):
    path = write("targets.tsv", format_rows({"new": ["k i p a", "?", "k i f", ""]}))
    result = cd.predict(training, targets=path, transpose=True, exclude="prothesis")
    assert get_forms(result) == {("palatal", "new"): "tʃ i p a"}
    assert not any("no forms" in note for note in result.provenance.notes)


@pytest.mark.parametrize("column", [0, 3])
@pytest.mark.parametrize("attested_count", [0, 9])
def test_outer_column_of_question_marks_is_a_site(training, write, column, attested_count):
    forms, expected = simulate_forms(40, 2), {}
    for concept, cells in list(forms.items())[attested_count:]:
        expected[SITES[column], concept], cells[column] = cells[column], "?"
    path = write("targets.tsv", format_rows(forms))
    assert get_forms(cd.predict(training, targets=path, transpose=True)) == expected


def test_site_absent_from_targets_is_reported(training, write):
    path = write("targets.tsv", format_rows({"new": ["k i p a", "?"]}, SITES[:2]))
    result = cd.predict(training, targets=path, transpose=True)
    assert get_forms(result) == {("palatal", "new"): "tʃ i p a"}
    assert "nothing is predicted: apocope, prothesis." in result.provenance.notes[-1]


def test_irregular_forms_come_first(write, cli):
    forms = simulate_forms(120, 1)
    forms["loan"] = ["k i p a", "k i p a", "k i f", "k i p a"]
    forms["typo"] = ["t a m u", "t a m u", "t a m / t a l", "t a m u"]
    path = write("atlas.tsv", format_rows(forms))
    output = cli("predict", path, "--transpose", "--table", "irregular", "--format", "json").out
    rows = json.loads(output)["rows"]
    assert len(rows) == 4 * len(forms) + 1
    assert {(row["Site"], row["Form"], row["Attested"]) for row in rows[:2]} == {
        ("palatal", "tʃ i p a", "k i p a"),
        ("apocope", "t a m", "t a l"),
    }


def test_unpredictable_forms_have_low_confidence(write):
    """Unrelated forms cannot be predicted, unless an attested form leaks into its own features."""
    columns = [[cells[0] for cells in simulate_forms(150, seed).values()] for seed in range(4)]
    forms = {f"w{index}": list(cells) for index, cells in enumerate(zip(*columns, strict=True))}
    result = cd.predict(write("a.tsv", format_rows(forms)), transpose=True, table="irregular")
    assert result.accuracy < 0.05
    assert np.mean([row.confidence for row in result.rows]) < 0.05


def test_chart_ranks_the_site_with_errors_first(write):
    forms = simulate_forms(120, 1)
    for concept, form in zip(forms, ["l o", "r e l", "o r", "w e w"], strict=False):
        forms[concept][3] = form
    result = cd.predict(write("a.tsv", format_rows(forms)), transpose=True, table="irregular")
    assert tuple(cd.map(result).to_table().rows[0]) == ("prothesis", pytest.approx(4 / 120))


def test_complete_atlas_has_no_gaps(training):
    assert "has no gaps" in " ".join(str(cd.predict(training, transpose=True)).split())


def test_invalid_input_is_rejected(training, write):
    other = write("other.tsv", format_rows(simulate_forms(3, 2), ("a", *SITES[1:])))
    with pytest.raises(cd.DialectError, match="has 1 other site: a"):
        cd.predict(training, targets=other, transpose=True)
    with pytest.raises(cd.DialectError, match="Cannot combine `targets`"):
        cd.predict(training, targets=other, table="irregular")
    with pytest.raises(cd.DialectError, match=r"at least 20 forms .* has 12"):
        cd.predict(other, transpose=True)
    with pytest.raises(cd.DialectError, match="needs transcriptions"):
        cd.predict(training, transpose=True, data="categories")


def test_gradients_match_finite_differences():
    rng = np.random.default_rng(1)
    features, slots = rng.normal(size=(6, 4, 3)), rng.integers(3, size=6)
    is_valid = np.arange(4) < rng.integers(3, 5, (6, 1))
    weights = [rng.normal(size=shape) for shape in ((3, 5), 5, 5)]
    scorer = CandidateScorer(np.zeros(3), np.ones(3), *weights)

    def compute_loss():
        return -np.log(scorer.compute_probabilities(features, is_valid)[range(6), slots]).mean()

    loss, gradients = compute_loss(), scorer.compute_gradients(features, is_valid, slots)
    for values, gradient in zip(weights, gradients, strict=True):
        for index in np.ndindex(values.shape):
            values[index] += 1e-7
            assert (compute_loss() - loss) / 1e-7 == pytest.approx(gradient[index], abs=1e-5)
            values[index] -= 1e-7


def test_calibration_corrects_overconfidence():
    rng = np.random.default_rng(1)
    probabilities = rng.uniform(size=5000)
    calibration = Calibration.fit(probabilities, rng.uniform(size=5000) < probabilities**2)
    assert calibration.apply(np.array([0.3, 0.6, 0.9])) == pytest.approx(
        [0.09, 0.36, 0.81], abs=0.03
    )


@pytest.mark.parametrize(("name", "limit"), [("hattorijaponic", 0.17), ("mannburmish", 0.42)])
def test_shared_task_score(data, name, limit):
    score, outcomes = scores.score_shared_task(data / "st2022" / name)
    assert score < limit
    assert scores.compute_calibration_error(outcomes) < 0.09


def test_planted_errors_come_first(alt):
    sample = alt.take_sites(np.arange(len(alt.sites)) % 10 == 0)
    wordlist, errors = scores.plant_errors(sample, scores.ERROR_KINDS, seed=3)
    assert min(Counter(errors.values()).values()) > 10
    recalls = scores.compute_error_recall(cd.predict(wordlist, table="irregular"), errors)
    assert np.mean(list(recalls.values())) > 0.5


def test_affricates_and_diphthongs_are_read_as_supplied(training, write):
    path = write("targets.tsv", format_rows({"new": ["ts ai", "?", "ts ai", "ts ai"]}))
    assert get_forms(cd.predict(training, targets=path, transpose=True)).keys() == {
        ("palatal", "new")
    }
    assert cd.load(path, transpose=True).get_form(0) == ("ts", "ai")
