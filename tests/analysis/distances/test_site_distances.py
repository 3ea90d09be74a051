import logging
import pickle
from dataclasses import replace

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

import cldfdialect as cd
from cldfdialect.analysis.distances import aggregate
from support.builders import generate_random_rows, make_wordlist
from support.reference_distances import compute_site_matrix

UNIT_COST_OPTIONS = {"measure": "levenshtein:normalisation=longer", "segment_distance": "unit"}
RULES = ["matching", "mean", "min", "bilbao"]


@pytest.fixture
def small_blocks(monkeypatch):
    for name in ("MIN_BLOCK_WORK", "CONCEPTS_PER_BLOCK", "STREAMED_CELL_PAIRS"):
        monkeypatch.setattr(aggregate, name, 3)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("seed", range(3))
def test_the_matrix_is_the_weighted_mean_over_shared_concepts(rule, seed, small_blocks):
    rows = generate_random_rows(seed)
    rows += rows[::5] + rows[::7]
    weights = {"c0": 0, "c1": 2.5, "c2": 0.1}
    result = cd.distances(make_wordlist(rows), responses=rule, weights=weights, **UNIT_COST_OPTIONS)
    expected = compute_site_matrix(rows, Levenshtein.normalized_distance, rule, weights)
    assert result.matrix == pytest.approx(expected)


def test_single_response_cells_match_reference(small_blocks):
    rows = list({row[:2]: row for row in generate_random_rows(3, sites=40)}.values())
    expected = compute_site_matrix(rows, Levenshtein.normalized_distance)
    assert cd.distances(make_wordlist(rows), **UNIT_COST_OPTIONS).matrix == pytest.approx(expected)


def test_equal_cells_have_zero_distance_and_repeats_act_as_weights():
    cells = {"a": "pa pa ta", "b": "ta pa pa", "c": "pa ta", "d": "pa ta pa ta"}
    rows = [(site, "x", " ".join(form)) for site, cell in cells.items() for form in cell.split()]
    matrix = cd.distances(make_wordlist(rows)).matrix
    assert matrix[0, 1] == matrix[2, 3] == 0
    assert matrix[0, 2] == pytest.approx((2 / 3 - 1 / 2) * 1 / 2)


def test_matrix_is_independent_of_jobs_and_row_order(small_blocks):
    rows = generate_random_rows(4, sites=30, concepts=25)
    shuffled = [rows[n] for n in np.random.default_rng(0).permutation(len(rows))]
    first = cd.distances(make_wordlist(rows), segment_distance="pmi:pairs=500", jobs=1)
    second = cd.distances(make_wordlist(shuffled), segment_distance="pmi:pairs=500", jobs=3)
    assert np.array_equal(first.matrix, second.matrix)


def test_sites_without_shared_concepts_get_nan_and_warning(caplog):
    rows = [("Arni", "x", "p a"), ("Buti", "y", "t a"), ("Cune", "x", "p i"), ("Cune", "y", "t a")]
    with caplog.at_level(logging.WARNING):
        result = cd.distances(make_wordlist(rows))
    assert np.array_equal(result.matrix, [[0, np.nan, 0.5], [np.nan, 0, 0], [0.5, 0, 0]], True)
    assert "Arni – Buti" in caplog.text
    assert result.coverage.tolist() == [1, 1, 2]


def test_items_are_reiterable_and_average_to_matrix(small_blocks):
    result = cd.distances(make_wordlist(generate_random_rows(5)), weights={"c3": 4}, exclude="s2")
    for distances in (result, result.take_sites(np.arange(7) % 2 == 0)):
        sites = np.arange(len(distances.sites))
        assert [item.item for item in distances.items] == list(range(12))
        squares = np.ma.masked_invalid([i.between(sites[:, None], sites) for i in distances.items])
        mean = np.ma.average(squares, axis=0, weights=distances.items.weights)
        assert mean.filled(np.nan) == pytest.approx(distances.matrix)


def test_blocks_and_results_are_picklable():
    result = cd.distances(make_wordlist(generate_random_rows(6)))
    block = result.items.comparison.take_block(slice(2, 5))
    sums, _ = aggregate._sum_block(block)
    assert np.array_equal(aggregate._sum_block(pickle.loads(pickle.dumps(block)))[0], sums)
    assert np.array_equal(pickle.loads(pickle.dumps(result)).matrix, result.matrix)


def test_excluded_sites_do_not_affect_result():
    rows = [*generate_random_rows(7), ("s0", "only here", "p a")]
    expected_wordlist = make_wordlist([row for row in rows if row[0] != "s0"])
    for options in ({"measure": "goebl"}, {"segment_distance": "pmi"}):
        excluded = cd.distances(make_wordlist(rows), exclude="s0", **options)
        assert excluded.matrix == pytest.approx(cd.distances(expected_wordlist, **options).matrix)
        assert (
            excluded.items.names
            == excluded.wordlist.concepts.names
            == expected_wordlist.concepts.names
        )


def test_concepts_and_weights_are_read_from_files(tmp_path):
    rows = generate_random_rows(8)
    (tmp_path / "concepts.txt").write_text("# chosen\nC1, c2\nc5\n")
    (tmp_path / "weights.csv").write_text("Weight;Note;Concept\n0,5;rare;c1\n3;;c5\n")
    options = {"concepts": f"@{tmp_path / 'concepts.txt'}", "weights": tmp_path / "weights.csv"}
    result = cd.distances(make_wordlist(rows), **options, **UNIT_COST_OPTIONS)
    weights = dict.fromkeys((row[1] for row in rows), 0) | {"c1": 0.5, "c2": 1, "c5": 3}
    expected = compute_site_matrix(rows, Levenshtein.normalized_distance, weights=weights)
    assert result.matrix == pytest.approx(expected, nan_ok=True)
    with pytest.raises(cd.DialectError, match="is an input"):
        result.write(tmp_path / "concepts.txt")


@pytest.mark.parametrize(
    "options, message",
    [
        ({"concepts": "c1,c111"}, 'no concept "c111". Did you mean c11'),
        ({"weights": {"c1": -1}}, "must be 0 or more"),
        ({"concepts": "c1", "weights": {"c1": 0}}, "No concept is left"),
        ({"responses": "best"}, "matching, mean, min, bilbao"),
        ({"measure": "numeric"}, "compares numbers"),
        ({"measure": "seguy", "segment_distance": "pmi"}, "does not use `segment_distance`"),
        ({"measure": "dialectality"}, "`reference`"),
        ({"measure": "levenshtein:swap=-1"}, "swap must be"),
        ({"preset": "gabmap", "tokens": "segments"}, "`preset` sets"),
        ({"preset": "gabmap", "prosody": "ignore"}, "raw, unsegmented forms"),
        ({"prosody": "only"}, "no tones or stress marks"),
        ({"table": "pmi"}, "concepts, segments"),
    ],
)
def test_invalid_options_raise_dialect_error(options, message):
    with pytest.raises(cd.DialectError, match=message):
        cd.distances(make_wordlist(generate_random_rows(9)), **options)


def test_unknown_keyword_raises_type_error():
    with pytest.raises(TypeError, match="Did you mean 'segment_distance'"):
        cd.distances(make_wordlist(generate_random_rows(9)), segment_distanse="pmi")


def test_precomputed_distances_are_not_recomputed():
    measured = cd.distances(make_wordlist(generate_random_rows(10)))
    assert cd.distances(measured, exclude="s0").matrix == pytest.approx(measured.matrix[1:, 1:])
    with pytest.raises(cd.DialectError, match=r"already contains distances.*`segment_distance`"):
        cd.distances(measured, segment_distance="pmi")


class LengthDifference:
    def __init__(self, transform=lambda matrix: matrix):
        self.transform = transform

    def compare(self, data):
        for forms in data.forms:
            lengths = np.array([len(form) for form in forms], float)
            yield self.transform(abs(lengths[:, None] - lengths))


def test_response_rules_apply_to_third_party_measure():
    rows = generate_random_rows(11)
    result = cd.distances(make_wordlist(rows), measure=LengthDifference(), responses="bilbao")
    expected = compute_site_matrix(rows, lambda a, b: abs(len(a) - len(b)), "bilbao")
    assert result.matrix == pytest.approx(expected)


def test_nan_form_distances_are_omitted_from_mean():
    forms = {"a": ["p", "p"], "b": ["p a", "p a t a"], "c": ["p a t a k a", "p a t a k a t"]}
    rows = [(site, f"c{n}", form) for site in forms for n, form in enumerate(forms[site])]
    measure = LengthDifference(lambda matrix: np.where(matrix > 3, np.nan, matrix))
    matrix = cd.distances(make_wordlist(rows), measure=measure).matrix
    assert np.array_equal(matrix, [[0, 2, np.nan], [2, 0, 3], [np.nan, 3, 0]], equal_nan=True)


@pytest.mark.parametrize(
    "transform, message",
    [
        (lambda matrix: matrix[1:], "shape"),
        (lambda matrix: -matrix, "negative"),
        (np.triu, "not symmetric"),
        (lambda matrix: matrix + np.inf, "infinite"),
        (lambda matrix: 1 // 0, "ZeroDivisionError"),
    ],
)
def test_invalid_measure_output_raises_plugin_error(transform, message):
    with pytest.raises(cd.PluginError, match=f"LengthDifference.*{message}"):
        cd.distances(make_wordlist(generate_random_rows(12)), measure=LengthDifference(transform))


def test_reference_sites_appear_only_in_dialectality_table():
    wordlist = make_wordlist(generate_random_rows(13))
    full_matrix = cd.distances(wordlist).matrix
    sites = replace(wordlist.sites, reference=np.arange(8) < 2)
    result = cd.distances(replace(wordlist, sites=sites))
    assert result.matrix == pytest.approx(full_matrix[2:, 2:])
    table = result.part("dialectality").to_pandas().set_index("Site")
    assert list(table.columns) == ["s0", "s1"]
    assert table.to_numpy() == pytest.approx(full_matrix[2:, :2])


def test_take_items_matches_distances_of_concept_subset():
    wordlist = make_wordlist(generate_random_rows(14))
    concept_mask, sites = np.arange(12) % 3 > 0, np.arange(8) != 2
    subset = cd.distances(wordlist).take_sites(sites).take_items(concept_mask)
    expected = cd.distances(wordlist.take_concepts(concept_mask).take_sites(sites))
    assert np.array_equal(subset.matrix, expected.matrix)
    assert np.array_equal(subset.coverage, expected.coverage)
    assert subset.items.names == subset.wordlist.concepts.names == expected.items.names
    assert [len(item.cell) for item in subset.items] == [7] * 8
