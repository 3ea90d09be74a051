"""Rates over alternating columns, and correspondences of tone and stress."""

import pytest
from matplotlib.text import Text

import cldfdialect as cd
from cldfdialect.model.sites import Sites
from support.builders import make_wordlist


def list_pairs(result):
    return [pair.pair for pair in result.by_group[0].pairs if not pair.cautions]


@pytest.mark.slow
def test_rate_map_ignores_columns_with_stray_forms():
    rows = [(f"s{s:02}", f"sk{c}", "s k a" if s < 5 else "s x a") for s in range(20) for c in "abc"]
    rows += [
        (f"s{s:02}", f"k{c}", "x u" if s == c else "k u") for s in range(20) for c in range(8, 18)
    ]
    ids = sorted({row[0] for row in rows})
    sites = Sites.from_ids(ids, latitude=range(20), longitude=[s % 4 for s in range(20)])
    figure = cd.map(make_wordlist(rows, sites), correspondence="k:x", cognates="concept")
    assert list(figure.to_pandas()["Rate"]) == [1] * 5 + [0] * 15
    assert "3 of 13 concepts" in " ".join(
        text.get_text() for text in figure.figure.findobj(Text)
    ).replace("\n", " ")


def write_atlas(path, first, second):
    """Write two sites that differ by the templates `first` and `second` in twelve words."""
    words = [consonant + vowel for consonant in "mnls" for vowel in "iuo"]
    forms = [[template.format(word) for word in words] for template in (first, second)]
    lines = [["Site", *words], ["A", *forms[0]], ["B", *forms[1]]]
    path.write_text("\n".join(map("\t".join, lines)), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("first", "second", "prosody", "expected"),
    [
        ("pa{}⁵⁵", "ba{}²¹", None, {"p : b", "⁵⁵ : ²¹"}),
        ("pa{}⁵⁵", "ba{}²¹", "only", {"⁵⁵ : ²¹"}),
        ("pa{}⁵⁵", "ba{}²¹", "ignore", {"p : b"}),
        ("pá{}", "bà{}", "only", {"◌́ : ◌̀"}),
        ("ˈpa{}", "ba{}", "only", {"ˈ : -"}),
    ],
)
def test_prosody_selects_compared_symbols(tmp_path, first, second, prosody, expected):
    atlas = write_atlas(tmp_path / "atlas.tsv", first, second)
    result = cd.correspondences(atlas, group="A", prosody=prosody, context=True)
    assert set(list_pairs(result)) == expected
    evidence = result.evidence(list_pairs(result)[0].replace(" ", ""))
    assert list(evidence.site_rates) == [1, 0]
    assert "".join(evidence.words["A"][0].inside).replace("ˈ", "").startswith("p")


def test_prosody_only_requires_tone_or_stress(tmp_path):
    atlas = write_atlas(tmp_path / "atlas.tsv", "pa{}", "ba{}")
    with pytest.raises(cd.DialectError, match="no tones or stress marks"):
        cd.correspondences(atlas, group="A", prosody="only")
