"""`tones="contours"` grades the costs between tones."""

import pytest

import cldfdialect as cd
from support.builders import make_wordlist


def compute_distances(first, second, **options):
    rows = [(site, c, form) for c in "xy" for site, form in zip("ab", (first, second), strict=True)]
    return cd.distances(make_wordlist(rows), measure="levenshtein:normalisation=none", **options)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("³⁵", "³⁴", (0.5 + 1) / 4),
        ("˧˥", "34", (0.5 + 1) / 4),
        ("⁵⁵", "⁴⁴", 1 / 4),
        ("²¹⁴", "²¹³", (0.25 + 1) / 4),
        ("³⁵", "²¹", 1),
        ("³⁵", "⁵³", 1),
        ("⁵", "⁵⁵", 0.125),
        ("⁰", "¹¹", 1),
        ("³⁵", "³⁵", 0),
    ],
)
def test_contour_cost(first, second, expected):
    forms = f"m a {first}", f"p a {second}"
    assert compute_distances(*forms, tones="contours").matrix[0, 1] == pytest.approx(1 + expected)
    assert compute_distances(*forms).matrix[0, 1] == 1 + (first != second)


def test_contours_scale_the_segment_distance_and_are_recorded():
    result = compute_distances(
        "a ⁵⁵", "a ⁴⁴", tones="contours", segment_distance="unit:substitution=2"
    )
    assert result.matrix[0, 1] == pytest.approx(0.5)
    assert result.provenance.steps["distances"]["tones"] == "contours"


def test_contours_require_compared_tones():
    with pytest.raises(cd.DialectError, match="requires tones written as pitch levels"):
        compute_distances("a ⁵⁵", "e ⁴⁴", tones="contours", prosody="ignore")
    with pytest.raises(cd.DialectError, match="does not compare segments"):
        cd.distances("demo", tones="contours", measure="seguy")
