"""Reflex tables against a reference variety."""

import pytest

import cldfdialect as cd
from support.builders import make_wordlist

CHANGES = {
    "proto": {},
    "open": {" n": ""},
    "merged": {"e": "i", "³⁵": "⁵⁵"},
    "split": {"k i": "tʃ i", "k e": "tʃ e"},
    "broken": {"o": "u ə"},
}


@pytest.fixture(scope="module")
def result():
    roots = [f"{c} {v} n {tone}" for c in "kp" for v in "aeiou" for tone in ("³⁵", "⁵⁵", "²¹")]
    rows = []
    for site, changes in CHANGES.items():
        for index, form in enumerate(roots):
            for source, target in changes.items():
                form = form.replace(source, target)
            rows.append((site, f"c{index}", form))
    return cd.rules(make_wordlist(rows), reference="proto", table="reflexes", cognates="concept")


def get_rows(result, site, sound):
    return [
        (row["Context"], row["Reflex"], row["Concepts"], row["Change"])
        for row in result.to_table().to_records()
        if (row["Site"], row["Sound"]) == (site, sound)
    ]


def test_mergers_include_tones(result):
    assert get_rows(result, "merged", "e") == [(None, "i", 6, "merger")]
    assert get_rows(result, "merged", "i") == [(None, "i", 6, "merger")]
    assert get_rows(result, "merged", "³⁵") == [(None, "⁵⁵", 10, "merger")]
    assert get_rows(result, "merged", "²¹") == [(None, "²¹", 10, None)]


def test_split_has_its_context_at_every_site(result):
    assert get_rows(result, "split", "k") == [("_[e i]", "tʃ", 6, "split"), (None, "k", 9, "split")]
    assert get_rows(result, "open", "k") == [("_[e i]", "k", 6, None), (None, "k", 9, None)]


def test_reflex_can_be_a_sequence_or_no_sound(result):
    assert get_rows(result, "broken", "o") == [(None, "u ə", 6, None)]
    assert get_rows(result, "open", "n") == [(None, "-", 30, None)]


def test_text_is_a_grid(result):
    lines = [line.split() for line in str(result).splitlines()]
    assert ["Sound", "broken", "merged", "open", "split"] in lines
    assert ["k", "/", "_[e", "i]", "k", "k", "k", "tʃ<"] in lines


@pytest.mark.slow
def test_figure_labels_sounds_and_reflexes(result):
    axes = result.plot().axes[0]
    assert "k elsewhere" in [label.get_text() for label in axes.get_yticklabels()]
    assert {"tʃ", "uə"} <= {text.get_text() for text in axes.texts}


@pytest.mark.parametrize(
    "options, message", [({}, "needs one site as `reference`"), ({"group": "a"}, "does not apply")]
)
def test_invalid_options_raise_dialect_error(options, message):
    with pytest.raises(cd.DialectError, match=message):
        cd.rules(make_wordlist([("a", "c", "p a"), ("b", "c", "b a")]), table="reflexes", **options)
