import json

import pytest

import cldfdialect as cd

ATLAS = """Site,hus,mus,lus,gat,empty,Hus
A,hus,mus,lus,ɡat,,
B,hus,mus,lus,gаt,,
C,h☃s,mus~mys,lus,gat,,hus
D,hʰus,,,,,
Standard,haus,maus,laus,k’at,,
"""
SITES = "ID,Lat,Lon\nA,52,5\nB,52,5\nC,52.1,5.1\nDd,52,5.2\nStandard,5.1,52\n"


@pytest.fixture
def files(write):
    return write("atlas.csv", ATLAS), write("sites.csv", SITES)


def test_findings_report_location_and_fix(files):
    findings = cd.check(files[0], sites=files[1]).findings
    finding_by_key = {(finding.kind, finding.subject.split()[0]): finding for finding in findings}
    assert {key for key in finding_by_key if key[0] != "rare segment"} >= {
        ("unknown symbol", "☃"),
        ("unknown symbol", "~"),
        ("look-alike", "а"),
        ("look-alike", "ɡ"),
        ("look-alike", "’"),
        ("empty item", "empty"),
        ("thin item", "Hus"),
        ("similar name", "hus"),
        ("thin site", "D"),
        ("not on the map", "D"),
        ("only on the map", "Dd"),
        ("same place", "B"),
        ("far from the rest", "Standard"),
        ("likely reference", "Standard"),
    }
    assert finding_by_key["unknown symbol", "☃"].place == 'site "C", concept "hus": h☃s'
    assert finding_by_key["look-alike", "а"].place == 'site "B", concept "gat": gаt'
    assert '" / "' in finding_by_key["unknown symbol", "~"].fix
    assert "Did you mean Dd?" in finding_by_key["not on the map", "D"].fix
    assert "h occurs 5 times" in finding_by_key["rare segment", "hʰ"].fix


def test_a_clean_atlas_has_no_findings(write):
    result = cd.check(write("atlas.csv", ",a,b\nX,pata,ta\nY,pa,tapa\n"))
    assert result.findings == ()
    assert "Nothing looks doubtful" in str(result)


def test_command_outputs_summary_statistics(files, cli):
    document = json.loads(cli("check", files[0], "--format", "json").out)
    assert [document[name] for name in ("sites", "concepts", "forms", "coverage")] == [
        5,
        6,
        18,
        0.6,
    ]
    assert document["inventory"]["s"] == 15
    assert "Unknown symbol" in cli("check", files[0]).out


def test_declared_reference_is_not_suggested(files):
    kinds = [finding.kind for finding in cd.check(files[0], reference="Standard").findings]
    assert "likely reference" not in kinds


def test_sites_with_missing_distances_are_reported(write):
    result = cd.check(write("d.csv", ",A,B,C\nA,0,1,\nB,1,0,2\nC,,2,0\n"))
    assert [finding.subject for finding in result.findings] == ["A", "C"]


def test_standard_varieties_are_detected_in_real_atlases(data, alt):
    for atlas, standard in ((alt, "225_italiano"), (data / "led-a/DutchRND050.xlsx", "SD")):
        findings = cd.check(atlas).findings
        assert [finding.subject for finding in findings if finding.kind == "likely reference"] == [
            standard
        ]
