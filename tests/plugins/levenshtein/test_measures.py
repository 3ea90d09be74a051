import math
from dataclasses import replace

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore

import cldfdialect as cd
from support.builders import generate_random_rows, make_wordlist
from support.reference_distances import compute_site_matrix

UNNORMALISED_MEASURE = "levenshtein:normalisation=none"


def make_two_site_wordlist(first, second):
    return make_wordlist([("a", "x", first), ("b", "x", second)])


def compute_distance(first, second, measure=UNNORMALISED_MEASURE, **options):
    return cd.distances(make_two_site_wordlist(first, second), measure=measure, **options).matrix[
        0, 1
    ]


def test_durst_alignment_matches_published_example():
    """Aachen against Vielbrunn: three operations, and ʃ is not aligned with ə."""
    assert (
        compute_distance("t ʊ ə ʃ", "t ɔ ʃ t")
        == compute_distance("t ʊ ə ʃ", "t ɔ ʃ t", segment_distance="unit")
        == 3
    )
    (row,) = (
        cd.align(make_two_site_wordlist("t ʊ ə ʃ", "t ɔ ʃ t"), pair=["a", "b"])
        .to_table()
        .to_records()
    )
    assert row["First"] == "t ʊ ə ʃ -"
    assert row["Second"] in ("t ɔ - ʃ t", "t - ɔ ʃ t")


def test_multiple_responses_match_published_example():
    """One form against two is the mean of the two distances."""
    rows = [("a", "x", "n a t"), ("b", "x", "n a t"), ("b", "x", "n a ɪ t")]
    assert cd.distances(make_wordlist(rows), measure=UNNORMALISED_MEASURE).matrix[0, 1] == 0.5


@pytest.mark.parametrize("normalisation, divisor", [("alignment", 5), ("longer", 4), ("sum", 8)])
def test_normalisation_selects_divisor(normalisation, divisor):
    measure = f"levenshtein:normalisation={normalisation}"
    assert compute_distance("t ʊ ə ʃ", "t ɔ ʃ t", measure) == pytest.approx(3 / divisor)


@pytest.mark.parametrize(
    "first, second, cost",
    [
        ("p", "t", 1),
        ("a", "t", 2),
        ("i", "j", 1),
        ("w", "v", 1),
        ("u", "l̩", 1),
        ("ə", "r", 1),
        ("ə", "t", 2),
        ("a", "r", 2),
        ("a ⁵⁵", "a ²¹", 1),
        ("a 55", "a 21", 1),
        ("a ˥˩", "a ˧", 1),
        ("a ⁵⁵", "a n", 2),
        ("a ⁵⁵", "a j", 2),
        ("a + n", "a n", 0),
    ],
)
def test_default_costs_enforce_syllabicity_constraint(first, second, cost):
    assert compute_distance(first, second) == cost


def test_a_boundary_does_not_lengthen_a_form():
    assert compute_distance("p a + t a", "p a + t i", "levenshtein") == 0.25


def test_a_swap_is_one_operation():
    assert compute_distance("v ɤ r x", "v r ɤ x") == 2
    assert compute_distance("v ɤ r x", "v r ɤ x", f"{UNNORMALISED_MEASURE},swap=1") == 1


def test_max_cost_bigrams_match_rapidfuzz():
    def to_bigrams(form):
        return [f"{x} {y}" for x, y in zip(["#", *form], [*form, "#"], strict=True)]

    rows = generate_random_rows(1)
    result = cd.distances(
        make_wordlist(rows), measure=f"{UNNORMALISED_MEASURE},bigrams=max", segment_distance="unit"
    )
    expected = compute_site_matrix(
        rows, lambda a, b: Levenshtein.distance(to_bigrams(a), to_bigrams(b))
    )
    assert result.matrix == pytest.approx(expected)


def test_bigrams_that_share_a_segment_cost_half():
    result = cd.align(
        make_two_site_wordlist("p a t", "p i t"),
        pair=["a", "b"],
        measure="levenshtein:bigrams=mean",
    )
    (row,) = result.to_table().to_records()
    assert (row["First"], row["Costs"], row["Distance"]) == ("#p pa at t#", "0 0.5 0.5 0", 0.25)


def test_seguy_counts_the_items_that_differ():
    rows = generate_random_rows(2)
    result = cd.distances(make_wordlist(rows), measure="seguy")
    assert result.matrix == pytest.approx(compute_site_matrix(rows, lambda a, b: float(a != b)))


def test_goebl_favours_rare_matches():
    variants = dict(zip("abcde", ["dragonfly"] * 3 + ["darning-needle"] * 2, strict=True))
    wordlist = make_wordlist([(site, "x", v) for site, v in variants.items()], kind="categories")
    matrix = cd.distances(wordlist, measure="goebl").matrix
    assert [matrix[0, 1], matrix[3, 4], matrix[0, 4], matrix[0, 0]] == pytest.approx(
        [0.6, 0.4, 1, 0]
    )
    assert cd.distances(wordlist).provenance.steps["distances"]["measure"] == "seguy"


def test_numbers_are_compared_as_z_scores():
    values = np.random.default_rng(3).integers(0, 9, (12, 5)) * [1, 10, 0.5, -3, 100]
    rows = [
        (f"s{site:02}", f"c{item}", str(value)) for (site, item), value in np.ndenumerate(values)
    ]
    constant = [(f"s{site:02}", "constant", "0.1") for site in range(12)]
    result = cd.distances(make_wordlist(rows + constant, kind="numbers"))
    assert result.matrix == pytest.approx(squareform(pdist(zscore(values), "cityblock")) / 6)


def compute_dialectality(tmp_path, forms, rules, options="", **keyword_arguments):
    wordlist = make_wordlist([(site, "lips", form) for site, form in forms.items()])
    sites = replace(wordlist.sites, reference=np.array(wordlist.sites.ids) == "standard")
    (tmp_path / "rules.txt").write_text(rules, encoding="utf-8")
    keyword_arguments["measure"] = f"dialectality:rules={tmp_path / 'rules.txt'}{options}"
    wordlist = replace(wordlist, sites=sites)
    result = cd.distances(wordlist, **keyword_arguments)
    values = dict(result.tables["dialectality"].rows)
    for site, value in values.items():
        (row,) = (
            cd.align(wordlist, pair=[site, "standard"], **keyword_arguments).to_table().to_records()
        )
        assert sum(map(float, row["Costs"].split())) == pytest.approx(value, abs=1e-4)
    return values, result.matrix


def test_lippen_dialectality_matches_published_example(tmp_path):
    """Eliding the schwa and assimilating the nasal is fast speech, not dialect."""
    forms = {
        "standard": "l ɪ p ə n",
        "a": "l ɪ p ə n",
        "b": "l ɪ p m",
        "c": "l ɛ p m",
        "d": "l ɪ p ə m",
    }
    rules = "# fast speech\nn -> m / [p, b] _ #\nə > ∅ / C _ n#\nn > ŋ / p _\n"
    values, matrix = compute_dialectality(tmp_path, forms, rules)
    assert values == {"a": 0, "b": 0, "c": 1, "d": 1}
    assert matrix[0, 1] == 2


def test_rule_files_take_the_notation_of_patterns(tmp_path):
    forms = {"standard": "a k i t a", "a": "a tʃ i d a", "b": "a g i t a", "c": "a d i t a"}
    values, _ = compute_dialectality(tmp_path, forms, "tʃ:k / _[e i]\n[d g]:[t k] / V_V\n")
    assert values == {"a": 0, "b": 0, "c": 1}


def test_no_segment_costs_more_than_the_cap(tmp_path):
    forms = {"standard": "i p", "a": "u p", "b": "ɪ p"}
    values, _ = compute_dialectality(
        tmp_path, forms, "# none", ",cap=1.2", segment_distance="lamsas"
    )
    assert values == pytest.approx({"a": 1.2, "b": math.log(1 + 0.6 + 0.5)}, abs=1e-6)


@pytest.mark.parametrize(
    "rules, message",
    [
        ("\nn m", "line 2.*is not a valid rule"),
        ("n > m / p", "is not a valid rule"),
        ("n > V", "must name its segments"),
        ("∅ > ə / n _", "unboundedly many variants"),
    ],
)
def test_invalid_rules_raise_dialect_error(tmp_path, rules, message):
    with pytest.raises(cd.DialectError, match=message):
        compute_dialectality(tmp_path, {"standard": "a n", "a": "a", "b": "n"}, rules)
