"""The contents of the report file and the validation of options, without a browser."""

import json
import shlex

import numpy as np
import pytest

import cldfdialect as cd
from cldfdialect.io.writers.redaction import PathRedactor
from cldfdialect.model.provenance import Provenance
from cldfdialect.reporting import api
from support.builders import generate_random_rows, make_wordlist
from support.report_atlas import write_atlas
from support.report_page import extract_payload


def test_findings_report_simulated_sound_change(atlas_report):
    text = " ".join(str(atlas_report).split())
    assert "The 30 sites were divided, as asked, into 3 areas." in text
    changes = (
        "θ where other sites have t",
        "ɸ where other sites have p",
        "h where other sites have k",
        "u where other sites have o",
    )
    assert any(change in text for change in changes)


def test_noise_yields_no_finding():
    rng = np.random.default_rng(3)
    rows = [
        (f"s{site}", f"c{word}", f"m a {rng.choice(list('tdpb'))} {rng.choice(list('aeio'))}")
        for site in range(20)
        for word in range(30)
    ]
    assert "No sound correspondence clearly marks" in " ".join(
        str(cd.report(make_wordlist(rows))).split()
    )


def test_shibboleths_match_shibboleths_function(atlas_paths, atlas_report):
    words = atlas_report.get_tables()["words"]
    for count in (2, 7):
        expected = cd.shibboleths(atlas_paths[0], areas=count).get_tables()["words"]
        assert [repr(row[1:]) for row in words.rows if row[0] == count] == [
            *map(repr, expected.rows)
        ]


@pytest.mark.slow
def test_reproduction_command_writes_identical_file(cli, tmp_path, monkeypatch):
    atlas, sites_path = write_atlas(tmp_path, {"west0": "it's -a site"})
    options = [
        "--sites",
        sites_path,
        "--reference",
        "it's -a site",
        "--groups",
        "Region",
        "--top",
        4,
    ]
    first = cli(
        "report", atlas, *options, "--jobs", 1, "--format", "json", "--output", tmp_path / "a.html"
    )
    assert first.status == 0
    assert "INFO" not in first.err
    monkeypatch.chdir(tmp_path)
    command = shlex.split(json.loads(first.out)["command"])
    assert command[:2] == ["cldfbench", "dialect.report"]
    assert cli("report", *command[2:]).status == 0
    first_page, second_page = ((tmp_path / n).read_text("utf-8") for n in ("a.html", "report.html"))
    assert first_page.replace(" Files are named without their folders.", "") == second_page


@pytest.mark.slow
def test_reproduction_command_includes_options_of_input_result(atlas_paths, monkeypatch):
    clustering = cd.cluster(
        atlas_paths[0], sites=atlas_paths[1], preset="gabmap", areas=4, clusterer="ward"
    )
    report = cd.report(clustering)
    assert report.clustering is clustering
    monkeypatch.chdir(atlas_paths[0].parent)
    _, _, dataset, *words = shlex.split(report.reproduction.command)[:-2]
    options = {
        flag[2:]: int(value) if value.isdigit() else value
        for flag, value in zip(words[::2], words[1::2], strict=True)
    }
    assert extract_payload(cd.report(dataset, **options)) == extract_payload(report)


@pytest.mark.slow
def test_methods_cite_only_used_plugins(atlas_paths, atlas_report):
    for author in ("Nerbonne, J. &amp; Heeringa", "Prokić"):
        assert author in atlas_report.html
    assert "Rubehn" in cd.report(atlas_paths[0], metric="npmi").html
    assert "Margaretha" not in atlas_report.html
    assert "Bartelds" not in atlas_report.html
    assert "Margaretha" in cd.report(atlas_paths[0], segment_distance="pmi").html


def test_html_omits_directories_site_columns_and_excluded_forms(atlas_paths):
    atlas, sites_path = atlas_paths
    report = cd.report(atlas, sites=sites_path, exclude="Region=west")
    text = report.html + json.dumps(extract_payload(report))
    assert atlas.parent.name not in text
    assert "private" not in text
    assert not any("θ" in form for form in extract_payload(report)["words"]["forms"])


def test_url_credentials_are_redacted():
    url = "https://ann:secret@example.org/atlas.zip"
    assert PathRedactor(Provenance(url)).redact_text(url) == "https://example.org/atlas.zip"


@pytest.mark.slow
def test_html_is_independent_of_row_order():
    rows = generate_random_rows(2)
    assert cd.report(make_wordlist(rows)).html == cd.report(make_wordlist(rows[::-1]), jobs=1).html


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_variant_form_indices_are_valid_for_sparse_atlases(seed):
    wordlist = make_wordlist(generate_random_rows(seed, sites=3 + seed % 4, concepts=4 + seed))
    data = extract_payload(cd.report(wordlist, exclude="s0"))
    starts = np.cumsum([0, *data["words"]["variants"]])
    variants = [variant for area in data["shibboleths"] for variant in area["variants"]]
    assert variants
    assert all(
        starts[value["word"]] <= value["form"] < starts[value["word"] + 1] for value in variants
    )


@pytest.mark.slow
def test_default_output_does_not_overwrite_existing_file(cli, atlas_paths, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "report.html").write_text("mine")
    result = cli("report", atlas_paths[0])
    assert "30 sites" in result.out
    assert "report-2.html" in result.err
    assert (tmp_path / "report.html").read_text() == "mine"
    assert (tmp_path / "report-2.html").read_text("utf-8").startswith("<!doctype html>")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--output", "a.pdf"], "--output must end in .html or .htm, but is a.pdf"),
        (["--output", "missing/a.html"], "directory missing does not exist"),
        (["--top", 0], "--top must be at least 1"),
        (["--top", 101], "--top must be at most 100"),
        (["--metric", "npm"], "Did you mean npmi"),
        (["--groups", "Informant"], "does not divide the sites"),
        (["--data", "categories", "--aligner", "sca"], "contains no transcriptions"),
    ],
)
def test_invalid_options_write_no_file(cli, atlas_paths, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    result = cli("report", atlas_paths[0], "--sites", atlas_paths[1], *options)
    assert result.status == 1
    assert message in result.err
    assert not list(tmp_path.iterdir())


def test_site_count_above_limit_raises_error():
    rows = [(f"s{site}", "c", "a") for site in range(api.MAX_SITE_COUNT + 1)]
    with pytest.raises(cd.DialectError, match="at most 5,000 sites, not 5,001"):
        cd.report(make_wordlist(rows))


@pytest.mark.slow
def test_plot_draws_initial_partition(atlas_report):
    texts = [
        text.get_text() for text in atlas_report.plot().findobj(lambda a: hasattr(a, "get_text"))
    ]
    assert any("12 sites" in text for text in texts)
