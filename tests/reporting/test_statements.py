"""The report's statements about sparse, numeric and degenerate data."""

import re
import shlex

import numpy as np
import pandas
import pytest
import soundfile

import cldfdialect as cd
from support.report_atlas import write_atlas
from support.report_page import (
    check_all_views,
    compute_lightness,
    download_file,
    extract_payload,
    get_site_colours,
    get_table_rows,
    open_tab,
    select_search_result,
)
from support.simulation import simulate_distances


@pytest.fixture(scope="module")
def sparse_report(tmp_path_factory):
    """Only two sites have word0, and middle0 has only two concepts. The east is in no group."""
    atlas, sites = write_atlas(tmp_path_factory.mktemp("atlas"))
    header, *rows = (line.split("\t") for line in atlas.read_text("utf-8").splitlines())
    for row in rows[2:]:
        row[1] = ""
    rows[12][2:] = [*rows[12][2:4], *[""] * 37]
    atlas.write_text("".join("\t".join(row) + "\n" for row in [header, *rows]), "utf-8")
    groups = {row[0]: row[0].rstrip("0123456789") for row in rows[:22]}
    return cd.report(atlas, sites=sites, groups=groups, weights={"word3": 2.5})


def test_share_states_its_denominator(open_page, sparse_report):
    page = open_page(sparse_report, fragment="#concept=word0")
    assert "Recorded at 2 of 30 sites" in page.locator("#panel").inner_text()
    assert get_table_rows(page, "Variants")[0][2:] == ["no data", "100%2/2"]


def test_ungrouped_sites_have_own_legend_entry(open_page, sparse_report):
    page = open_page(sparse_report, fragment="#tab=Plots")
    assert "in no group" in page.locator("#caption").inner_text()
    dot_counts = page.locator(".chart path[opacity]").evaluate_all(
        "paths => paths.map(path => path.getAttribute('d').split('M').length - 1)"
    )
    assert dot_counts == [8 * 22 + 28, 12 * 10, 66 + 45]
    assert "with a site in no group" in page.locator("#panel").inner_text()


def test_low_coverage_site_is_not_ranked(open_page, sparse_report):
    extremes = re.search(
        r"enough data, (\w+) is most like .* and (\w+)\s+least", str(sparse_report)
    )
    assert "middle0" not in extremes.groups()
    page = open_page(sparse_report, fragment="#site-id=middle0")
    text = page.locator("#panel").inner_text()
    assert "only 2 words" in text and "ost like" not in text


@pytest.mark.slow
def test_methods_state_weights_and_groups(sparse_report):
    assert "weighted mean" in sparse_report.html
    assert "differ from 1 are: word3 2.5." in sparse_report.html
    assert re.search(r"given to it: middle \(10 sites\).* west \(12 sites\)", sparse_report.html)


@pytest.mark.slow
@pytest.mark.parametrize("forms", [("pa", "ta"), ("pa", "pa", "pa"), ("pa", "ta", "ka")])
@pytest.mark.parametrize("clusterer", [None, "ward"])
def test_undefined_statistics_are_omitted(tmp_path, forms, clusterer):
    rows = [f"s{index}\t{form}\t{form}\n" for index, form in enumerate(forms)]
    (tmp_path / "atlas.tsv").write_text("".join(["Site\tx\ty\n", *rows]))
    report = cd.report(tmp_path / "atlas.tsv", clusterer=clusterer)
    text = report.html.partition("<body>")[2].partition("<script")[0]
    assert not re.search(
        r"\bnan\b", text + " ".join(extract_payload(report)["quality"]["verdicts"])
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("clusterer", "expected"),
    [("ward", "does not show the distances"), ("average", "mean distance")],
)
def test_tree_describes_its_heights(clusterer, expected):
    report = cd.report(simulate_distances("areas", 0, sites=12), clusterer=clusterer)
    assert expected in extract_payload(report)["tree"]["heightDescription"]


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"segment_distance": "unit", "prosody": "include"}])
def test_command_reproduces_report_of_seeded_result(cli, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("cldfdialect.reporting.api.PAIR_SAMPLE_SIZE", 50)
    atlas, sites = (path.name for path in write_atlas(tmp_path))
    report = cd.report(cd.cluster(atlas, sites=sites, seed=7, **options))
    assert cli("report", *shlex.split(report.reproduction.command)[2:]).status == 0
    rebuilt = (tmp_path / "report.html").read_text("utf-8")
    assert extract_payload(rebuilt) == extract_payload(report)


@pytest.mark.slow
def test_command_includes_numpy_seed(atlas_paths):
    assert "--seed 7" in cd.report(atlas_paths[0], seed=np.int64(7)).reproduction.command


def test_large_report_labels_samples_and_rounded_distances(open_page, monkeypatch):
    monkeypatch.setattr("cldfdialect.reporting.payload.MAX_SITE_COUNT_FOR_FLOATS", 500)
    distances = simulate_distances("areas", 0, sites=510)
    page = open_page(cd.report(distances), fragment="#tab=Plots")
    text = page.locator("#panel").inner_text()
    assert "random sample of 5,000 of the 129,795 pairs" in text
    assert "sample of 500 of the 510 sites" in text
    open_tab(page, "Downloads")
    tolerance = float(re.search(r"±([\d.e-]+);", page.locator("#panel").inner_text())[1])
    matrix = pandas.read_csv(download_file(page, "distances.tsv"), sep="\t", index_col=0)
    assert 0 < np.abs(matrix.to_numpy() - distances.matrix).max() < 1.1 * tolerance < 1e-4


def test_numeric_items_have_statistics_and_map(open_page, tmp_path):
    values = [-3, 9, 10.5, 100, 2, -20]
    rows = [f"s{site}\t{value}\t{site // 3}\n" for site, value in enumerate(values)]
    (tmp_path / "table.tsv").write_text("".join(["Site\tf1\tf2\n", *rows]))
    report = cd.report(tmp_path / "table.tsv", data="numbers")
    page = open_page(report)
    check_all_views(page)
    open_tab(page, "Items")
    assert get_table_rows(page, "Items")[0] == ["f1", "-20", "5.5", "100", "6"]
    assert not re.search("word|commonest|variant", page.locator("main").inner_text(), re.IGNORECASE)
    select_search_result(page, "f1")
    for expected in (sorted(values, reverse=True), sorted(values)):
        page.locator("th button", has_text="Value").click()
        assert [float(row[2]) for row in get_table_rows(page, "Values by site")] == expected
    colours = get_site_colours(page, report)
    assert compute_lightness(colours["s3"]) < compute_lightness(colours["s5"])


@pytest.mark.slow
def test_quality_lists_faulty_recordings(tmp_path):
    times = np.arange(8000) / 16_000
    envelope = np.hanning(len(times)) ** 4
    for site in range(4):
        for word in range(3):
            signal = 0.5 * envelope * np.sin(2 * np.pi * (200 + 40 * site + 90 * word) * times)
            is_silent = (site, word) == (0, 0)
            (tmp_path / f"s{site}").mkdir(exist_ok=True)
            soundfile.write(tmp_path / f"s{site}/w{word}.wav", signal * (not is_silent), 16_000)
    expected = cd.check(tmp_path).to_table().rows
    assert "faulty recording" in [row[0] for row in expected]
    report = cd.report(tmp_path, acoustic="dtw:model=mfcc")
    assert [row[0] for row in report.get_tables()["doubts"].rows] == [row[0] for row in expected]
    assert str(tmp_path) not in report.html + str(extract_payload(report))
