import math
from itertools import combinations

import numpy as np
import pytest

import cldfdialect as cd
from cldfdialect.analysis.distances.costs import compute_segment_costs
from cldfdialect_levenshtein.segments.pmi import compute_pmi_costs, sample_form_pairs
from support.builders import generate_random_rows, make_wordlist
from support.reference_distances import compute_site_matrix, find_optimal_alignment


def make_cost_lookup(spec, segments):
    wordlist = make_wordlist([("a", "x", segments)])
    table = compute_segment_costs(wordlist, spec, cd.ExecutionConfig())
    return lambda a, b: table[wordlist.inventory.index(a), wordlist.inventory.index(b)]


@pytest.mark.parametrize(
    "first, second, steps",
    [
        ("i", "u", 4 + 2),
        ("i", "e", 1),
        ("ɪ", "ɪ˄", 0.25),
        ("ɪ", "ɪ˗", 1.4),
        ("u", "u˂", 1),
        ("i˂", "u˃", 6 + 2),
        ("i˄", "a˅", 3.5),
        ("a", "aː", 1),
        ("ă", "aˑ", 1),
        ("a", "ã", 1),
        ("ə", "ɚ", 1),
        ("a", "aˤ", 1),
        ("a", "ḁ", 1),
        ("a", "ˈa", 0.7),
        ("ˌa", "ˈa", 0.35),
    ],
)
def test_lamsas_vowel_costs_match_published_features(first, second, steps):
    cost = make_cost_lookup("lamsas", f"{first} {second}")
    assert cost(first, second) == pytest.approx(math.log(1 + steps))


def test_superscript_segments_cost_half():
    cost = make_cost_lookup("lamsas", "ə {ə} i")
    assert (cost("{ə}", "i"), cost("{ə}", "-")) == (cost("ə", "i") / 2, cost("ə", "-") / 2)


@pytest.mark.parametrize("spec", ["lamsas", "features", "sca"])
def test_similar_sounds_have_lower_costs(spec):
    cost = make_cost_lookup(spec, "a æ ɛ i ɪ u p b pʰ s z m")
    assert 0 < cost("p", "b") < cost("p", "z")
    assert 0 < cost("p", "pʰ") < cost("p", "m")
    assert 0 < cost("i", "ɪ") < cost("i", "u")
    assert cost("a", "p") == np.inf
    # The paper's "path".
    assert spec == "sca" or cost("a", "æ") <= cost("a", "ɛ")


@pytest.mark.parametrize("spec", ["lamsas", "features"])
def test_segment_without_features_logs_warning(spec, caplog):
    cost = make_cost_lookup(spec, "p ж ⁵⁵ ²¹ ai tʃ")
    assert cost("p", "ж") == cost("p", "-")
    assert "known for ж." in caplog.text


def test_third_party_costs_match_reference_distances():
    class Alphabet:
        def costs(self, data):
            position = np.array([ord(segment) / 20 for segment in data.inventory])
            table = abs(position[:, None] - position)
            table[0] = table[:, 0] = 0.4
            return table

    rows = generate_random_rows(1, sites=5, concepts=5)
    wordlist = make_wordlist(rows)
    table = compute_segment_costs(wordlist, Alphabet, cd.ExecutionConfig())

    def compute_reference_distance(*forms):
        cost, length = find_optimal_alignment(
            *([*map(wordlist.inventory.index, f)] for f in forms), table
        )
        return cost / length

    result = cd.distances(wordlist, segment_distance=Alphabet())
    assert result.matrix == pytest.approx(compute_site_matrix(rows, compute_reference_distance))


@pytest.mark.parametrize(
    "table, message",
    [
        (np.ones((2, 2)), "shape"),
        (-np.ones((4, 4)), "negative"),
        (np.full((4, 4), np.inf), "indel"),
        (np.tri(4), "asymmetric cost for - and a"),
    ],
)
def test_invalid_cost_matrix_raises_plugin_error(table, message):
    class InvalidCosts:
        def costs(self, data):
            return table

    with pytest.raises(cd.PluginError, match=f"InvalidCosts.*{message}"):
        make_cost_lookup(InvalidCosts(), "p a")


@pytest.mark.parametrize(
    "text",
    [
        "\t-\tɡ\tʧ\n-\t0\t0.3\t1\nɡ\t0.3\t0\t0.25\nʧ\t1\t0.25\t0\n",
        "\t-\tg\ttʃ\n-\t0\t\t\ng\t0.3\t0\t\ntʃ\t1\t0.25\t0\n",
        "First;Second;Cost\ng;t͡ʃ;0,25\ng;-;0,3\n",
        "Cost,Note,Second,First\n0.25,palatal,g,tʃ\n0.3,,g,-\n",
        "g\ttʃ\t0.25\n-\tg\t0.3\n",
    ],
)
def test_cost_file_is_read_in_square_and_long_formats(tmp_path, text, caplog):
    (tmp_path / "costs.txt").write_text(text, encoding="utf-8")
    cost = make_cost_lookup(f"table:file={tmp_path / 'costs.txt'}", "g tʃ a")
    assert (cost("tʃ", "g"), cost("g", "-"), cost("a", "-"), cost("a", "g")) == (
        0.25,
        0.3,
        1,
        np.inf,
    )
    assert "lacks 1 of the 3 segments" in caplog.text


@pytest.mark.parametrize(
    "text, message",
    [
        ("p\tt\t0.5\nt\tp\t0.7\n", "both 0.5 and 0.7"),
        ("p\tt\t0.5\np\tk\tfar\n", '"far" is not a cost'),
        ("p\tt\t0.5\np\t-\tinf\n", "must be finite"),
        ("x\ty\t0.5\nx\tz\t1\n", "none of the data's segments"),
        ("\tp\tt\np\t0\t1\nt\t1\t0\nk\t1\t1\n", "not a cost table"),
        ("p\tt\nk\ts\n", "not a cost table"),
    ],
)
def test_invalid_cost_file_raises_dialect_error(tmp_path, text, message):
    (tmp_path / "costs.tsv").write_text(text)
    with pytest.raises(cd.DialectError, match=message):
        make_cost_lookup(f"table:file={tmp_path / 'costs.tsv'}", "p t k")


def test_pmi_costs_match_formula():
    counts = np.array(
        [[0, 0, 1, 2, 0], [0] * 5, [1, 0, 0, 8, 1], [2, 0, 8, 0, 5], [0, 0, 1, 5, 0]], float
    )
    p = counts / counts.sum()
    pmi = {(x, y): math.log2(p[x, y] / (p[x].sum() * p[y].sum())) for x, y in np.argwhere(counts)}
    low, high = min(pmi.values()), max(pmi.values())
    costs = compute_pmi_costs(counts, np.ones((5, 5), bool))
    assert [costs[pair] for pair in pmi] == pytest.approx(
        [(high - v) / (high - low) for v in pmi.values()]
    )
    assert costs[0, 4] == 1


def test_pmi_gives_alternating_sounds_lowest_cost():
    rng = np.random.default_rng(2)
    partner = dict(zip("ptkieo", "bdgyau", strict=True))
    rows = []
    for concept in range(40):
        root = [rng.choice(list(sounds)) for sounds in ("ptk", "ieo", "ptk", "ieo")]
        for site in range(20):
            form = [partner[sound] if rng.random() < 0.3 else sound for sound in root]
            form[0] = rng.choice(list("ptkbdg")) if rng.random() < 0.1 else form[0]
            rows.append((f"s{site}", f"c{concept}", " ".join(form)))
    costs = cd.distances(make_wordlist(rows), segment_distance="pmi").costs
    off_diagonal = costs.matrix + np.diag(np.full(len(costs.matrix), np.inf))
    assert {
        s: costs.segments[off_diagonal[costs.segments.index(s)].argmin()] for s in partner
    } == partner


def test_sample_weights_sum_to_total_pair_weight():
    wordlist = make_wordlist(generate_random_rows(3, sites=40))
    starts, counts = wordlist.concept_starts, wordlist.form_counts
    all_pairs = [
        pair for c in range(12) for pair in combinations(range(starts[c], starts[c + 1]), 2)
    ]
    pairs, weights = sample_form_pairs(wordlist, 0)
    assert list(map(tuple, pairs.tolist())) == all_pairs
    assert weights == pytest.approx([counts[a] * counts[b] for a, b in all_pairs])
    sample, sample_weights = sample_form_pairs(wordlist, 800)
    assert 600 < len(sample) < 850 < len(all_pairs)
    assert sample_weights.sum() == pytest.approx(weights.sum(), rel=0.03)


@pytest.mark.parametrize("name", ["pmi.tsv", "pmi.xlsx"])
def test_learned_costs_round_trip_through_file(tmp_path, name):
    wordlist = make_wordlist(generate_random_rows(4))
    learned = cd.distances(wordlist, segment_distance="pmi")
    learned.part("segments").write(tmp_path / name)
    reloaded = cd.distances(wordlist, segment_distance=f"table:file={tmp_path / name}")
    assert reloaded.matrix == pytest.approx(learned.matrix, abs=1e-6)
    with pytest.raises(cd.DialectError, match="is an input"):
        reloaded.write(tmp_path / name)


def test_pmi_without_variation_raises_dialect_error():
    with pytest.raises(cd.DialectError, match="vary too little"):
        cd.distances(make_wordlist([("a", "x", "p a"), ("b", "x", "p a")]), segment_distance="pmi")
