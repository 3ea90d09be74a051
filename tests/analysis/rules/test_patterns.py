"""The notation of sound patterns, natural classes, and the matching of patterns in alignments."""

import random

import numpy as np
import pytest

import cldfdialect as cd
from cldfdialect.analysis.patterns.classes import find_natural_classes, get_change_keys
from cldfdialect.analysis.patterns.variables import PatternIndex
from support.builders import make_wordlist
from support.sound_laws import simulate_laws

INVENTORY = ["-", "+", "a", "aː", "e", "i", "k", "s", "t", "tʃ", "x", "ɛ"]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("tʃ:k / _[e i]", "tʃ : k / _[e i]"),
        ("s k:s x / #_", "s k : s x / #_"),
        ("sk:sx/#_", "s k : s x / #_"),
        ("[ɸ θ h]:[p, t, k] / V_V", "[ɸ θ h] : [p t k] / V_V"),
        ("ɛi:i", "ɛ i : i"),
        ("tʃa:ka", "tʃ a : k a"),
        ("a::a", "aː : a"),
        ("a:a:", "a : aː"),
        ("[a:] : [e]", "aː : e"),
        ("∅:e / _n#", "- : e / _n#"),
        ("k -> tʃ / _ C i", "tʃ : k / _C i"),
        ("e:a / _ [-stress] [tone ³⁵ ⁵⁵]", "e : a / _ [-stress] [tone ³⁵ ⁵⁵]"),
        ("e:a / _[C #]", "e : a / _[C #]"),
    ],
)
def test_patterns_are_parsed_and_round_trip(text, expected):
    pattern = cd.parse_pattern(text, INVENTORY)
    assert str(pattern) == expected
    assert cd.parse_pattern(expected, INVENTORY) == pattern
    assert cd.parse_pattern(pattern.to_text(arrow=True), INVENTORY) == pattern


@pytest.mark.parametrize(
    "text", ["", "a", "a:a", ":a", "a:e / V", "a:e / _ _ a_", "[a:e", "[]:e", "#:a", "a>e>i"]
)
def test_invalid_patterns_raise_dialect_error(text):
    with pytest.raises(cd.DialectError, match="is not a sound pattern"):
        cd.parse_pattern(text, INVENTORY)


def test_random_text_raises_only_dialect_error():
    rng, parsed_count = random.Random(0), 0
    for _ in range(3000):
        text = "".join(rng.choices("aekV#:::_/[] ->ˈ,", k=rng.randint(1, 9)))
        try:
            cd.parse_pattern(text, INVENTORY)
        except cd.DialectError:
            continue
        parsed_count += 1
    assert parsed_count > 50


def test_natural_classes_follow_the_ipa_chart():
    segments = "a e i o u y p t k b d g m n s z l r j".split()
    classes = {name: " ".join(c) for c, name in find_natural_classes(segments).items()}
    assert classes["front vowels"] == "e i y"
    assert classes["rounded vowels"] == "o u y"
    assert classes["voiceless stops"] == "p t k"
    assert classes["nasals"] == "m n"
    assert classes["liquids"] == "l r"
    assert classes["sonorants"] == "m n l r j"


@pytest.mark.parametrize(
    "first, second, expected",
    [
        ("tθ", "kh", True),
        ("ei", "ou", True),
        ("mŋ", "nŋ", True),
        ("tθ", "td", False),
        ("sh", "rʁ", False),
    ],
)
def test_parallel_changes_share_a_key(first, second, expected):
    assert bool(set(get_change_keys(*first)) & set(get_change_keys(*second))) == expected


@pytest.fixture(scope="module")
def alignments():
    forms = {
        "school": ["s k o l", "s k o l", "s x o l"],
        "fish": ["f i s k", "f i s x", "f i s x"],
        "time": ["t i t", "t ɛ i t", "t a i t"],
        "eat": ["e t ə n", "e t ə", "e θ ə n"],
        "ape": ["a p ə", "a ɸ ə", "a θ ə"],
    }
    rows = [
        (site, c, form) for c, row in forms.items() for site, form in zip("ABC", row, strict=True)
    ]
    return cd.align(make_wordlist(rows), cognates="concept")


@pytest.mark.parametrize(
    "text, expected",
    [
        ("k:x", [1, 0.5, 0]),
        ("s k:s x / #_", [1, 1, 0]),
        ("k:x / s_#", [1, 0, 0]),
        ("ɛi:i", [0, 1, 0]),
        ("i:ɛi", [1, 0, 0]),
        ("-:n / _#", [0, 1, 0]),
        ("n:- / ə_#", [1, 0, 1]),
        ("[ɸ θ]:[p t] / V_V", [0, 0.5, 0.5]),
        ("θ:t / #_", [np.nan] * 3),
    ],
)
def test_site_rates_of_patterns(alignments, text, expected):
    variable = PatternIndex(alignments).find_variable(cd.parse_pattern(text))
    np.testing.assert_allclose(variable.compute_site_rates(np.unique(variable.locus)), expected)


@pytest.mark.parametrize(
    "text, message",
    [("q:k", 'no segment "q"'), ("k:x / _[ø y]", "no segment"), ("k:x / _ [+stress]", "not mark")],
)
def test_patterns_that_the_data_cannot_show_are_rejected(alignments, text, message):
    with pytest.raises(cd.DialectError, match=message):
        cd.correspondences(alignments, group="A", evidence=text)


@pytest.mark.slow
def test_evidence_and_map_take_a_pattern_and_test_it():
    atlas = simulate_laws(0, ["s k > ʃ / #_"], site_count=15, noise=0.02).wordlist
    evidence = cd.correspondences(atlas, group="Area=North", evidence="ʃ:sk / #_")
    words = evidence.words["North"]
    assert len(words) >= 5
    assert all("".join(word.outside).replace("-", "").startswith("sk") for word in words)
    assert evidence.site_p_values["North"] < 0.001
    assert "Evidence for ʃ : s k / #_" in str(evidence)
    assert "[s  k]" in str(evidence)
    rates = cd.map(atlas, correspondence="ʃ:sk / #_").to_pandas().Rate
    np.testing.assert_allclose(rates, evidence.site_rates)
    assert rates[:6].min() > 0.7 > 0.1 > rates[6:].max()
    mixed = cd.correspondences(atlas, group="s00,s01,s07,s08,s09", evidence="ʃ:sk / #_")
    assert min(mixed.site_p_values.values()) > 0.2


def test_context_names_a_class_and_its_example_fits():
    atlas = simulate_laws(0, ["k > tʃ / _[e i]"], noise=0.02).wordlist
    pair = cd.correspondences(atlas, group="Area=North", context=True).by_group[0].pairs[0]
    assert (pair.pair, pair.context.environment) == ("tʃ : k", "_[e i]")
    assert pair.context[1:] == (1, 0)
    assert "".join(pair.example.outside[pair.example.position :]).replace("-", "")[1] in "ei"
