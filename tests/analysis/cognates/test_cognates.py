import pytest

import cldfdialect as cd
from support.builders import make_wordlist, write_cldf


def get_set_members(result):
    members = {}
    for row in result.to_table().to_records():
        members.setdefault(row["COGID"], []).append(f"{row['DOCULECT']}: {row['TOKENS']}")
    return sorted(members.values())


def test_estimation_splits_morphemes_and_ignores_tones():
    rows = [("a", "x", "t o ⁵⁵"), ("b", "x", "m i n ³ + t u ²¹³"), ("c", "x", "s a l a k")]
    assert get_set_members(cd.align(make_wordlist(rows))) == [
        ["a: t o ⁵⁵", "b: t u ²¹³"],
        ["b: m i n ³"],
        ["c: s a l a k"],
    ]


def test_a_short_toneless_morpheme_stays_with_its_stem():
    rows = [("a", "x", "k a + s a l a k + t u m i n + u"), ("b", "x", "s a l a k")]
    assert get_set_members(cd.align(make_wordlist(rows))) == [
        ["a: k a + s a l a k", "b: s a l a k"],
        ["a: t u m i n + u"],
    ]


def test_stems_with_affixes_survive_cldf_output(tmp_path):
    forms = [("a", "x", "k a + s a l a k + t u m i n + u"), ("b", "x", "s a l a k")]
    result = cd.align(write_cldf(tmp_path / "input", forms), cldf=tmp_path / "output")
    assert get_set_members(cd.align(tmp_path / "output")) == get_set_members(result)


FORMS = [
    ("a", "x", "+ m a + t o"),
    ("b", "x", "t u"),
    ("c", "x", "t u"),
    ("a", "y", "t o"),
    ("b", "y", "t u"),
]


@pytest.mark.parametrize("slices", [("3", "1"), ("5:6", "1 2")], ids=["morphemes", "segments"])
def test_slices_are_aligned_and_sets_are_split_by_concept(tmp_path, slices):
    judgements = [
        (1, "k", slices[0]),
        (1, "whole", ""),
        (2, "k", slices[1]),
        (4, "k", ""),
        (5, "k", ""),
    ]
    assert get_set_members(cd.align(write_cldf(tmp_path, FORMS, judgements))) == [
        ["a: t o", "b: t u"],
        ["a: t o", "b: t u"],
        ["c: t u"],
    ]


def test_a_form_in_two_sets_is_counted_once(tmp_path):
    judgements = [(4, "k", ""), (4, "l", ""), (5, "k", "")]
    assert len(cd.align(write_cldf(tmp_path, FORMS, judgements)).to_table().rows) == len(FORMS)


def test_each_partial_judgement_of_liusinitic_is_a_row(data):
    rows = cd.align(data / "lexibank" / "liusinitic").to_table().to_records()
    assert len(rows) == 5909
    assert not any("+" in row["TOKENS"] for row in rows)


def test_dataset_mode_requires_judgements():
    with pytest.raises(cd.DialectError, match="no cognate judgements"):
        cd.align(make_wordlist(FORMS[1:]), cognates="dataset")
