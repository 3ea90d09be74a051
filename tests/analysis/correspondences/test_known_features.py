"""The default table names what real atlases are known for. The lists are model-labelled."""

import pytest

import cldfdialect as cd


@pytest.fixture(scope="module")
def dutch_alignments(data):
    return cd.align(data / "gabmap" / "Dutch613.txt", sites=data / "gabmap" / "Dutch613-sites.csv")


def get_findings(entry):
    findings = [pair for pair in entry.pairs if not pair.cautions]
    assert all(pair.sites_inside > 0.5 for pair in findings)
    return {pair.pair for pair in findings}


@pytest.mark.parametrize(
    ("group", "expected"),
    [
        ("Province=Fr", {"k : x", "f : v", "g : x"}),
        ("Province=Gn,Dr,Ov", {"n : -", "m : -", "ŋ : -"}),
        ("Province=BeWv", {"ɦ : ɣ"}),
        ("Province=Lb,BeLb", {"ʃ : s", "ʀ : r"}),
        (["Kerkrade Lb", "Vaals Lb"], {"s : t"}),
    ],
)
def test_dutch_features_are_findings(dutch_alignments, group, expected):
    assert expected <= get_findings(cd.correspondences(dutch_alignments, group=group).by_group[0])


def test_norwegian_features_are_findings(data):
    result = cd.correspondences(
        data / "ndc" / "atlas.tsv", sites=data / "ndc" / "sites.csv", groups="Area"
    )
    findings = {entry.group.label: get_findings(entry) for entry in result.by_group}
    expected = {"East": "L : l", "North": "d : t", "Trondersk": "- : e"}
    assert all(pair in findings[area] for area, pair in expected.items())


def test_gorgia_is_finding(alt, data):
    result = cd.correspondences(alt, group=data / "tuscan" / "groups" / "gianelli_savoia_1.txt")
    assert {"θ : t", "ɸ : p", "h : k"} <= get_findings(result.by_group[0])


def test_rhoticity_is_finding_of_northern_lamsas_area(data):
    result = cd.correspondences(data / "gabmap" / "LAMSAS483-Loman.txt", areas=2)
    sites = result.groups.sites
    north = next(e for e in result.by_group if e.group.inside[sites.index["DE1"]])
    assert "ɚ : ə" in get_findings(north)
