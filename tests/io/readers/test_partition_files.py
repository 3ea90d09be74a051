"""Reading a partition from the file layouts that users write."""

import json

import pandas
import pytest

import cldfdialect as cd
from cldfdialect.io.readers.partition import resolve_partition

SITES = cd.Sites.from_ids(
    ["Berg", "Heide", "Norden", "See"], columns={"Side": ["N", "n", "N", "S"]}
)


def read_labels(spec):
    areas = resolve_partition(SITES, spec, "groups")
    return [areas.labels[area] for area in areas.assignment]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{site},{area}"),
        ("Place,Region\n", "{site},{area}"),
        ("Area,Site\n", "{area},{site}"),
        ("Area,Place\n", "{area},{site}"),
        ("Region,ID\n", "{area},{site}"),
        ("Outlier,Site,Area\n", "false,{site},{area}"),
        ("Site,Latitude,Longitude,Region\n", "{site},53.1,7.2,{area}"),
        ("Place,Name,Region\n", "{site},{site}dorf,{area}"),
    ],
)
def test_columns_are_detected_by_name_or_position(header, row, tmp_path):
    rows = (row.format(site=s, area=a) for s, a in zip(SITES.ids, "NnNS", strict=True))
    (tmp_path / "groups.csv").write_text(header + "\n".join(rows))
    assert read_labels(tmp_path / "groups.csv") == read_labels("Side") == list("NNNS")


def test_one_column_per_group_raises(tmp_path):
    (tmp_path / "groups.csv").write_text("N,S\nNorden,Berg\nHeide,See\n")
    with pytest.raises(cd.DialectError, match="sites in both columns"):
        read_labels(tmp_path / "groups.csv")


def test_group_label_may_equal_site_id(tmp_path):
    (tmp_path / "groups.csv").write_text("Berg,See\nHeide,Norden\nNorden,Norden\nSee,See\n")
    assert read_labels(tmp_path / "groups.csv") == ["See", "Norden", "Norden", "See"]


def test_newer_format_version_raises(tmp_path):
    (tmp_path / "areas.json").write_text(json.dumps({"format_version": 2, "areas": {"See": "1"}}))
    with pytest.raises(cd.DialectError, match="Update cldfdialect"):
        read_labels(tmp_path / "areas.json")


def test_several_possible_group_columns_raise(tmp_path):
    (tmp_path / "groups.csv").write_text("Site,Sex,Region\nBerg,f,N\nHeide,m,N\nSee,m,S\n")
    with pytest.raises(cd.DialectError, match=r"Sex, Region.*`groups='Sex'`"):
        read_labels(tmp_path / "groups.csv")


FRAME = pandas.DataFrame({"Place": SITES.ids, "Region": [1, 1, None, 2]})


@pytest.mark.parametrize(
    "table", [FRAME, FRAME.set_index("Place"), FRAME.set_index("Place")["Region"]]
)
def test_pandas_objects_are_read_with_missing_values(table):
    areas = resolve_partition(SITES, table, "gold")
    assert (areas.labels, areas.assignment.tolist()) == (("1", "2"), [0, 0, -1, 1])


def test_series_without_sites_raises():
    with pytest.raises(cd.DialectError, match="Index it by site"):
        resolve_partition(SITES, FRAME["Region"], "gold")
