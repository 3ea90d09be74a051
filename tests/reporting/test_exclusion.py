"""A report holds nothing of an excluded site."""

import base64
import json
import zipfile
import zlib
from io import BytesIO

import pytest

import cldfdialect as cd
from support.report_atlas import write_atlas
from support.report_page import extract_payload

SITE_ID, SITE_NAME, COORDINATES = "withdrawn7", "Zzyzx", ("-41.2345", "-171.5432")
UNIQUE_FORMS = ("ʘʘǂq", "t§§a")
# This spelling normalizes to a form that other sites have.
UNIQUE_SPELLING = "ɡaɡaɡa"
SENTINELS = (SITE_ID, SITE_NAME, *COORDINATES, "ʘ", "ǂ", "§", UNIQUE_SPELLING)


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    """Write an atlas whose first site has the sentinels, and return its two paths."""
    atlas, sites = write_atlas(tmp_path_factory.mktemp("atlas"))
    header, *rows = (line.split("\t") for line in atlas.read_text("utf-8").splitlines())
    for row in rows[:12]:
        row[1] = "gagaga"
    rows.insert(0, [SITE_ID, UNIQUE_SPELLING, *UNIQUE_FORMS * 4, *rows[0][10:]])
    atlas.write_text("".join("\t".join(row) + "\n" for row in [header, *rows]), "utf-8")
    header, *rows = sites.read_text("utf-8").splitlines()
    rows = [f"{row}\t{row.split()[0]}" for row in rows]
    rows.append("\t".join([SITE_ID, *COORDINATES, "west", "private", SITE_NAME]))
    sites.write_text("\n".join([f"{header}\tName", *rows]), "utf-8")
    return atlas, sites


def find_sentinels(report):
    """Return the sentinels in the page, its decoded payload and workbook, and the other formats."""
    payload = extract_payload(report)
    workbook = zlib.decompress(base64.b64decode(payload["workbook"]["packed"]))
    with zipfile.ZipFile(BytesIO(workbook)) as archive:
        sheets = [archive.read(name).decode() for name in archive.namelist()]
    texts = [
        report.html,
        json.dumps(payload, ensure_ascii=False),
        *sheets,
        json.dumps(json.loads("".join(report.render("json"))), ensure_ascii=False),
        str(report),
        report.reproduction.command,
    ]
    return {sentinel for sentinel in SENTINELS if any(sentinel in text for text in texts)}


@pytest.mark.slow
def test_sentinels_are_found_without_exclusion(paths):
    assert find_sentinels(cd.report(paths[0], sites=paths[1])) >= set(SENTINELS) - {UNIQUE_SPELLING}


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"exclude": SITE_ID},
        {"exclude": SITE_NAME, "groups": "Region"},
        {"exclude": [SITE_ID], "groups": {SITE_ID: SITE_NAME, "west0": "x", "east0": "y"}},
        {"exclude": SITE_ID, "data": "categories"},
    ],
    ids=["ID", "name", "group of its own", "categories"],
)
def test_excluded_site_is_absent(paths, options):
    report = cd.report(paths[0], sites=paths[1], **options)
    assert find_sentinels(report) == set()
    assert "The analysis excludes 1 further site." in report.html
    assert "Add --exclude with the 1 site" in report.html


@pytest.mark.slow
@pytest.mark.parametrize("function", [cd.load, cd.distances, cd.cluster])
@pytest.mark.parametrize("excludes_first", [True, False])
def test_excluded_site_is_absent_from_report_of_result(paths, function, excludes_first):
    options = [{}, {"exclude": SITE_ID}]
    result = function(paths[0], sites=paths[1], **options[excludes_first])
    assert find_sentinels(cd.report(result, **options[not excludes_first])) == set()


def test_spelling_of_excluded_site_is_not_used(tmp_path):
    path = tmp_path / "atlas.tsv"
    path.write_text(f"Site\tx\na\t{UNIQUE_SPELLING}\nb\tgagaga\nc\tkakaka\n", "utf-8")
    assert UNIQUE_SPELLING in extract_payload(cd.report(path))["words"]["forms"]
    assert extract_payload(cd.report(path, exclude="a"))["words"]["forms"] == ["gagaga", "kakaka"]
