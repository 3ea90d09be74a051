import subprocess
import sys
from collections import Counter
from itertools import combinations, pairwise, product

import numpy as np
import pytest

from cldfdialect_sca import Progressive
from cldfdialect_sca.progressive import columns
from cldfdialect_sca.progressive.sounds import describe_segment
from cldfdialect_sca.progressive.weights import read_weights
from support.builders import generate_random_rows
from support.cognate_sets import decode_alignments, make_cognate_sets, remove_gaps

WEIGHTS = read_weights()


def align_forms(*form_counts, segment_distance=None, **options):
    cognate_sets = make_cognate_sets(form_counts, **options)
    return decode_alignments(cognate_sets, Progressive(segment_distance).align(cognate_sets))


def make_random_sets(seed, sounds="p t k s m n r j a e i o u ə + ⁵⁵ ²¹ ★", **sizes):
    sets = {}
    for _, concept, form in generate_random_rows(seed, sounds=sounds, **sizes):
        sets.setdefault(concept, Counter())[form] += 1
    return [forms for forms in sets.values() if len(forms) > 1]


@pytest.mark.parametrize(
    "rows",
    [
        ["k a s a", "h a s a", "- a z a"],
        ["d i t o", "d i θ o", "d i h o", "d i - o"],
        ["tʰ ɔ x t ɐ -", "d ɔː - t ə ɹ", "d ɔ χ t ə r"],
        ["- s k o l a", "e s k o l a", "- ʃ - u l ə"],
        ["m ɛ l - k", "m ɛ l ə k", "m ɪ l - ç"],
        ["t a j ⁵¹ + j a ŋ ³⁵", "tʰ ɛ - ³³ + j ã - ²¹", "- - - - - j a ŋ ³⁵"],
        ["ə n + h ʊ n t", "- - - h ɔ n t", "ə - + - ʊ n -"],
        ["★ a t", "☂ a t", "- a t"],
        ["甲 乙 丙", "甲 - 丙"],
        ["A B C D", "- B C D", "A B X D"],
    ],
)
def test_unambiguous_sets_align_as_expected(rows):
    expected = {remove_gaps(row.split()): row for row in rows}
    assert align_forms(dict.fromkeys(expected, 1)) == [expected]


@pytest.mark.parametrize(
    ("segment", "role", "manner", "place", "letter"),
    [
        ("tʃʰ", "consonant", "affricate", "postalveolar", "tʃ"),
        ("ç", "consonant", "fricative", "palatal", "ç"),
        ("cː", "consonant", "stop", "palatal", "c"),
        ("ʰp", "consonant", "stop", "labial", "p"),
        ("n̩", "syllabic", "syllabic", "coronal", "n"),
        ("i̯", "consonant", "glide", "close-front", "i"),
        ("ai̯", "vowel", "long-vowel", "open", "a"),
        ("ũ", "vowel", "close-vowel", "close-back", "u"),
        ("²¹", "tone", "tone", "tone", "²¹"),
        ("★", "consonant", "consonant", "consonant", "★"),
    ],
)
def test_describe_segment_returns_expected_properties(segment, role, manner, place, letter):
    sound, letters = describe_segment(segment)
    assert (sound.role, sound.manner, sound.place, letters) == (role, manner, place, letter)


@pytest.mark.parametrize("seed", range(5))
def test_forms_are_preserved_and_tones_and_boundaries_have_separate_columns(seed):
    sets = make_random_sets(seed, sites=20, concepts=30)
    for forms, rows in zip(sets, align_forms(*sets), strict=True):
        assert list(rows) == list(forms)
        for column in zip(*map(str.split, rows.values()), strict=True):
            kinds = {"tone" if s in ("⁵⁵", "²¹") else s == "+" for s in column if s != "-"}
            assert len(kinds) == 1


@pytest.mark.parametrize("seed", range(3))
def test_alignment_is_independent_of_order_threads_and_other_sets(seed, monkeypatch):
    sets = make_random_sets(seed, sites=20)
    expected = align_forms(*sets)
    rng = np.random.default_rng(seed)
    shuffled = [{form: forms[form] for form in rng.permutation(list(forms))} for forms in sets]
    inventory = sorted({s for forms in sets for form in forms for s in form.split()} - {"+"})
    monkeypatch.setattr(columns, "CELLS_PER_BLOCK", 300)
    assert align_forms(*shuffled[::-1], inventory=["ʘ", *inventory[::-1]], jobs=2) == expected[::-1]
    assert [align_forms(forms)[0] for forms in sets] == expected


def test_ambiguous_segment_aligns_with_more_frequent_form():
    assert align_forms({"a s t a": 200, "a k ʃ a": 1, "a z a": 1})[0]["a z a"] == "a z - a"
    assert align_forms({"a s t a": 1, "a k ʃ a": 200, "a z a": 1})[0]["a z a"] == "a - z a"


def compute_reference_score(rows, masses):
    """Return the alignment score by the formula in the manual."""

    def iter_labels(form):
        nuclei, was_nucleus, previous_class = 0, False, None
        for segment in form:
            sound, letter = describe_segment(segment)
            is_nucleus = sound.role in ("vowel", "syllabic")
            nuclei += is_nucleus and not was_nucleus
            yield (
                sound,
                {
                    "letter": letter,
                    "class_before": previous_class,
                    "syllable": min(2 * nuclei - is_nucleus, 7),
                },
            )
            was_nucleus, previous_class = is_nucleus, sound.sound_class

    def score_pair(first, second):
        terms = [f"same {tier}" for tier in first[1] if first[1][tier] == second[1][tier]]
        for name, a, b in zip(first[0]._fields, first[0], second[0], strict=True):
            terms += ["any pair", f"{name} {a}", f"{name} {b}", f"{name} {min(a, b)} {max(a, b)}"]
            terms += [f"{name} alike"] * (a == b)
        return sum(WEIGHTS.get(term, 0) for term in terms)

    cells, links = {}, set()
    for row, mass in zip(rows, masses, strict=True):
        indices = [n for n, segment in enumerate(row) if segment != "-"]
        links.update(pairwise(indices))
        for index, label in zip(indices, iter_labels(row[n] for n in indices), strict=True):
            cells.setdefault(index, []).append((label, mass))
    score, penalty = 0, WEIGHTS["distinct link"] * len(links)
    for column in cells.values():
        pairs = sum(m * n * score_pair(a, b) for (a, m), (b, n) in product(column, repeat=2))
        score += pairs / sum(mass for _, mass in column) ** 0.5
        penalty += WEIGHTS["distinct letter"] * len({label[1]["letter"] for label, _ in column})
        classes = {label[0].sound_class for label, _ in column}
        penalty += WEIGHTS["distinct sound_class"] * len(classes)
    return score - penalty * sum(masses) ** 1.5 / len(masses)


def iter_all_alignments(forms):
    for width in range(max(map(len, forms)), sum(map(len, forms)) + 1):
        for indices in product(*(combinations(range(width), len(form)) for form in forms)):
            if len(set().union(*indices)) == width:
                filled = [dict(zip(p, f, strict=True)) for p, f in zip(indices, forms, strict=True)]
                yield [[row.get(column, "-") for column in range(width)] for row in filled]


@pytest.mark.parametrize("seed", range(25))
def test_pairwise_alignment_matches_exhaustive_search(seed):
    rng = np.random.default_rng(seed)
    sounds = ["p", "t", "tʃ", "s", "n", "l̩", "j", "a", "eː", "ə", "u"]
    forms = [rng.choice(sounds, length).tolist() for length in (4, rng.integers(1, 4))]
    roots = rng.integers(1, 6, 2)
    (rows,) = align_forms(
        {" ".join(form): root**2 for form, root in zip(forms, roots, strict=True)}
    )
    best = max(
        compute_reference_score(candidate, 4 * roots) for candidate in iter_all_alignments(forms)
    )
    actual = compute_reference_score([row.split() for row in rows.values()], 4 * roots)
    assert actual == pytest.approx(best, rel=1e-4)


@pytest.mark.parametrize(
    ("similar", "row"), [("p", "a ★ - a"), ("k", "a - ★ a"), (None, "a ★ - - a")]
)
def test_segment_distance_determines_alignment(similar, row):
    def make_costs(inventory):
        table = 1 - np.eye(len(inventory))
        star = inventory.index("★")
        table[star, 2:] = table[2:, star] = [
            0 if s == "★" else 0.2 if s == similar else np.inf for s in inventory[2:]
        ]
        return table

    forms = {"a p k a": 5, "a ★ a": 1}
    assert align_forms(forms, segment_distance="any", costs=make_costs)[0]["a ★ a"] == row


@pytest.mark.slow
def test_long_forms_with_deletions_align_exactly():
    rng = np.random.default_rng(1)
    phrase = np.ravel([rng.choice(list("ptkmnsl"), 500), rng.choice(list("aiu"), 500)], "F")
    forms = [" ".join(np.delete(phrase, range(n, n + 4))) for n in range(0, 900, 100)]
    (rows,) = align_forms(dict.fromkeys([" ".join(phrase), *forms], 1))
    columns = list(zip(*map(str.split, rows.values()), strict=True))
    assert [set(column) - {"-"} for column in columns] == [{segment} for segment in phrase]


def test_empty_input_returns_no_alignments():
    assert align_forms() == []


@pytest.mark.slow
def test_lingpy_and_scipy_optimisers_are_not_imported():
    code = (
        "import sys, cldfdialect_sca\n"
        "assert 'numba' not in sys.modules\n"
        "import cldfdialect_sca.progressive.columns\n"
        "assert not {'lingpy', 'scipy.optimize'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
