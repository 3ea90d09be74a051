"""Outputs contain nothing of an excluded site, and read back with the same findings."""

import csv
import json
import zipfile
from dataclasses import replace

import numpy as np
import pycldf
import pytest
from cldfdialect_demo.generator import simulate_atlas

import cldfdialect as cd
from cldfdialect.lexibank.publishing import publish_analyses
from cldfdialect.model.exclusion import remove_excluded_sites
from cldfdialect.model.provenance import Provenance
from support.builders import generate_random_rows, make_wordlist

SECRETS = ("Zqid", "Zqname", "12.3456", "ʘ", "Zqspeaker", "§")


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    """A long table and a site table, in which only the site Zqid has any of `SECRETS`."""
    directory, atlas = tmp_path_factory.mktemp("input"), simulate_atlas(sites=12, concepts=25)
    forms = [(f.site, f.concept, "".join(f.segments), "x") for f in atlas.forms]
    forms += [
        ("Zqid", concept, f"ʘ{form}" if index % 5 else "ʘuʘ§", f"Zqspeaker{index}")
        for index, (site, concept, form, _) in enumerate(forms)
        if site == forms[0][0]
    ]
    sites = [(site.name, site.name, site.latitude, site.longitude) for site in atlas.sites]
    tables = {
        "atlas.csv": [("Site", "Concept", "Form", "Comment"), *forms],
        "sites.csv": [
            ("ID", "Name", "Latitude", "Longitude"),
            ("Zqid", "Zqname", 12.3456, 1),
            *sites,
        ],
    }
    for name, rows in tables.items():
        with (directory / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    return directory / "atlas.csv", directory / "sites.csv"


def find_secrets(directory):
    """Return the file name and secret of each occurrence, also in workbooks and JSON escapes."""
    found = []
    for path in filter(lambda path: path.is_file(), directory.rglob("*")):
        content = path.read_bytes()
        if path.suffix == ".xlsx":
            with zipfile.ZipFile(path) as archive:
                content = b"".join(map(archive.read, archive.namelist()))
        for secret in SECRETS:
            if secret in content.decode() or json.dumps(secret)[1:-1] in content.decode():
                found.append((path.name, secret))
    return found


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "load",
        "check",
        "align",
        "distances",
        "cluster",
        "correspondences",
        "shibboleths",
        "evaluate",
        "map",
    ],
)
def test_no_output_contains_an_excluded_site(command, paths, tmp_path):
    result = getattr(cd, command)(paths[0], sites=paths[1], exclude="Zqname")
    for suffix in ("json", "xlsx", "tsv", "txt", *["geojson"] * (command == "map")):
        result.write(tmp_path / f"out.{suffix}")
    if command not in ("check", "map"):
        result.to_cldf(tmp_path / "cldf")
    assert find_secrets(tmp_path) == []
    provenance = json.loads((tmp_path / "out.json").read_bytes())["provenance"]
    assert provenance["steps"]["load"]["excluded_count"] == 1


@pytest.mark.slow
def test_lexibank_hook_omits_an_excluded_site(paths, tmp_path):
    metadata_path = cd.to_cldf(paths[0], tmp_path / "cldf", sites=paths[1])
    publish_analyses(metadata_path, "atlas", tmp_path / "dialect", {"exclude": "Zqid"})
    (tmp_path / "dialect" / "areas.png").unlink()
    assert find_secrets(tmp_path / "dialect") == []


def test_site_can_be_excluded_from_existing_distances(paths, tmp_path):
    distances = cd.distances(cd.distances(paths[0], sites=paths[1]), exclude="Zqid")
    distances.to_cldf(tmp_path / "cldf")
    distances.write(tmp_path / "distances.json")
    assert find_secrets(tmp_path) == []
    assert "Zqid" not in remove_excluded_sites(distances).wordlist.sites.ids


def test_import_keeps_everything_but_the_excluded_site(paths, tmp_path):
    cd.to_cldf(paths[0], tmp_path / "all", sites=paths[1])
    assert {secret for _, secret in find_secrets(tmp_path)} == set(SECRETS)
    metadata_path = cd.to_cldf(paths[0], tmp_path / "some", sites=paths[1], exclude="Zqid")
    dataset = pycldf.Dataset.from_metadata(metadata_path)
    assert dataset.validate() and {row["Comment"] for row in dataset["FormTable"]} == {"x"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("align", {}),
        ("correspondences", {"context": True}),
        ("shibboleths", {}),
        ("shibboleths", {"cognates": "auto"}),
        ("shibboleths", {"segment_distance": "features"}),
        ("shibboleths", {"segment_distance": "pmi"}),
    ],
)
def test_saved_result_has_the_same_rows(command, options, paths, tmp_path):
    function, excluded = getattr(cd, command), ["Zqid", cd.load(paths[0]).sites.ids[0]]
    result = function(paths[0], sites=paths[1], exclude=excluded, cldf=tmp_path, **options)
    reloaded = function(tmp_path, **{key: options[key] for key in options.keys() & {"context"}})
    # Sets are renumbered, and the order of the forms breaks ties between examples.
    expected, actual = (
        table.loc[:, ~table.columns.str.fullmatch("COGID|Example.*|Form.+")]
        for table in (result.to_pandas(), reloaded.to_pandas())
    )
    assert len(expected) and actual.equals(expected)


@pytest.mark.parametrize("seed", range(3))
def test_alignments_lose_only_the_excluded_rows(seed):
    aligned = cd.align(make_wordlist(generate_random_rows(seed)))
    sites = replace(
        aligned.wordlist.sites, excluded=np.isin(aligned.wordlist.sites.ids, ["s0", "s3"])
    )
    aligned = replace(aligned, wordlist=replace(aligned.wordlist, sites=sites))
    removed = remove_excluded_sites(aligned)
    expected, actual = (r.to_pandas().drop(columns="COGID") for r in (aligned, removed))
    assert len(removed.wordlist.sites) == 6 and actual.equals(expected)


def test_notes_that_mention_an_excluded_site_are_omitted():
    kept = ("Pooled 7 speakers.", "No forms: Bergen, 17.")
    provenance = Provenance(
        steps={"load": {"exclude": ["Berg", "7"], "reference": ["Berg", "Eck"]}},
        notes=(*kept, "Berg_one.wav is silent.", "No coordinates: 7, Eck."),
    ).to_dict()
    assert provenance["notes"] == [*kept, "Notes that mention an excluded site are omitted."]
    assert provenance["steps"] == {"load": {"reference": ["Eck"], "excluded_count": 2}}
