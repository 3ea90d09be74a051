import pytest

import cldfdialect as cd
from cldfdialect.analysis.distances.tokens import split_typed_letters

UNNORMALISED_MEASURE = "levenshtein:normalisation=none"


@pytest.fixture
def compute_distance(tmp_path):
    def compute(first, second, **options):
        (tmp_path / "atlas.tsv").write_text(f"\tx\na\t{first}\nb\t{second}\n", encoding="utf-8")
        if "preset" not in options:
            options.setdefault("measure", UNNORMALISED_MEASURE)
        return cd.distances(tmp_path / "atlas.tsv", **options).matrix[0, 1]

    return compute


@pytest.mark.parametrize(
    "first, second, default, ignore, include, only",
    [
        ("ma⁵⁵", "ma²¹", 1, 0, 1, 1),
        ("ma⁵⁵", "pa⁵⁵", 1, 1, 1, 0),
        ("mák", "màk", 1, 0, 1, 1),
        ("mák", "mík", 1, 1, 1, 0),
        ("ˈsola", "ˌsola", 0, 0, 1, 1),
        ("ˈsola", "soˈla", 0, 0, 2, 1),
        ("ˈsola", "ˈsul", 2, 2, 2, 0),
        ("ˈˈsola", "ˈsola", 1, 0, 1, 1),
        # The paper's two "contract"s differ in both vowels once stress counts.
        ("kən.ˈtrækt", "ˈkɔn.trækt", 1, 1, 2, 1),
    ],
)
def test_prosody_option_selects_compared_tones_and_stress(
    compute_distance, first, second, default, ignore, include, only
):
    actual = [
        compute_distance(first, second, prosody=p) for p in (None, "ignore", "include", "only")
    ]
    assert actual == [default, ignore, include, only]


def test_forms_that_differ_only_in_ignored_stress_are_one_variant(compute_distance):
    assert compute_distance("ˈsola", "soˈla", measure="seguy") == 0
    assert compute_distance("ˈsola", "soˈla", measure="seguy", prosody="include") == 1


@pytest.mark.parametrize(
    "first, second, vowels, consonants",
    [("pata", "pitu", 2, 0), ("pata", "kasta", 0, 2), ("pa", "p", 1, 0), ("pa⁵⁵", "pa²¹", 0, 0)],
)
def test_only_option_restricts_to_vowels_or_consonants(
    compute_distance, first, second, vowels, consonants
):
    assert compute_distance(first, second, only="vowels") == vowels
    assert compute_distance(first, second, only="consonants") == consonants


def test_characters_are_the_code_points_of_the_segments(compute_distance):
    assert compute_distance("pʰãː", "pa") == 2
    assert compute_distance("pʰãː", "pa", tokens="characters") == 3
    assert compute_distance("g\u00e3", "ɡa\u0303", tokens="characters") == 0


@pytest.mark.parametrize(
    "first, second, expected",
    [("pa", "pi", 2 / 4), ("ga", "ɡa", 2 / 4), ("\u00e3", "a\u0303", 3 / 3), ("ˈa-+", "a", 3 / 5)],
)
def test_gabmap_plain_preset_compares_raw_characters(compute_distance, first, second, expected):
    assert compute_distance(first, second, preset="gabmap-plain") == pytest.approx(expected)


@pytest.mark.parametrize(
    "first, second, expected",
    [
        ("paː", "pa", 0.5 / 4),
        ("pa", "pi", 1 / 4),
        ("pa", "pt", 2 / 4),
        ("ˈpa", "pa", 0.5 / 5),
        ("pa", "p", 1 / 3),
    ],
)
def test_gabmap_preset_applies_token_costs(compute_distance, first, second, expected):
    assert compute_distance(first, second, preset="gabmap") == pytest.approx(expected)


def test_typed_letters_keep_their_modifiers():
    assert split_typed_letters("aˈtʰɪ˗·$ə̃:") == ("a", "ˈ", "tʰ", "ɪ˗·", "$", "ə̃:")


def test_form_over_token_limit_raises_dialect_error(compute_distance):
    with pytest.raises(cd.DialectError, match='site "a" for "x" has 1,200 tokens'):
        compute_distance("pʰa" * 400, "pa", tokens="characters")
