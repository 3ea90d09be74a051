"""Tests of the `progressive` aligner through the public functions."""

import pytest

import cldfdialect as cd
from support.builders import generate_random_rows, make_wordlist


@pytest.mark.parametrize("group", ["gianelli_savoia_1", "gianelli_savoia_1_2"])
def test_tuscan_correspondences_match_lingpy_aligner(alt, data, group):
    def compute_scores(aligner):
        table = cd.correspondences(
            alt,
            group=f"@{data / 'tuscan' / 'groups' / group}.txt",
            exclude="225_italiano",
            cognates="concept",
            aligner=aligner,
        ).to_table()
        return {(r["Inside"], r["Outside"]): r["Characteristicness"] for r in table.to_records()}

    progressive_scores, lingpy_scores = compute_scores("progressive"), compute_scores("sca")
    assert list(progressive_scores) == list(lingpy_scores)
    assert progressive_scores == pytest.approx(lingpy_scores, abs=0.005)
    assert {("θ", "t"), ("ɸ", "p"), ("h", "k")} <= set(list(progressive_scores)[:5])


@pytest.mark.parametrize(
    ("options", "expected_row"),
    [
        ({}, "a x - a"),
        ({"segment_distance": "pmi"}, "a - x a"),
        ({"aligner": "progressive:segment_distance=pmi"}, "a - x a"),
        (
            {"aligner": "progressive:segment_distance=built-in", "segment_distance": "pmi"},
            "a x - a",
        ),
    ],
)
def test_pmi_costs_override_built_in_scores(options, expected_row):
    templates = ["{} a", "i {} o", "u {}", "m e {} i", "{} o l", "n u {} e"]
    rows = [("north", "word", "a k r a"), ("south", "word", "a x a")]
    rows += generate_random_rows(1, sounds="p t s m n l a e i o u")
    for concept, template in enumerate(templates):
        rows += [("north", f"r{concept}", template.format("r"))]
        rows += [("south", f"r{concept}", template.format("x"))]
        rows += [("north", f"k{concept}", template.format("k"))]
        rows += [("south", f"k{concept}", template.format("g"))]
    table = cd.align(make_wordlist(rows), cognates="concept", **options).to_table()
    assert [r["ALIGNMENT"] for r in table.to_records() if r["TOKENS"] == "a x a"] == [expected_row]
