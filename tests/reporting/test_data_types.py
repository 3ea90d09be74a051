"""The report in a browser, for each data type and for degenerate site coordinates."""

import io
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest

import cldfdialect as cd
from support.builders import generate_random_rows, make_wordlist
from support.report_atlas import REGIONS, write_atlas
from support.report_page import (
    check_all_views,
    compute_lightness,
    download_file,
    get_heading,
    get_site_colours,
    get_table_rows,
    open_tab,
    parametrize_screens,
    select_search_result,
)

MARKUP = {
    "west0": "</script><b>",
    "west1": "<!--<script>",
    "east0": "=1+1 &amp; $title ${x}",
    "word0": "<img src=x onerror=alert(1)>",
}


def test_markup_is_escaped(open_page, tmp_path):
    atlas, sites_path = write_atlas(tmp_path, MARKUP)
    groups = {MARKUP.get(site, site): f"<i>{region}" for site, region in REGIONS.items()}
    report = cd.report(atlas, sites=sites_path, groups=groups, title="</title><b>&")
    page = open_page(report)
    assert page.title().startswith("</title><b>&")
    for label in MARKUP.values():
        select_search_result(page, label)
        assert get_heading(page).strip("“”") == label
        svg = ElementTree.parse(download_file(page, "Save this map as SVG"))
        assert any(label in text for text in svg.getroot().itertext())
    for tab in page.get_by_role("tab").all():
        tab.click()
        assert not page.locator("b, i, img").count()
    sheet = openpyxl.load_workbook(io.BytesIO(download_file(page, "tables.xlsx").read_bytes()))[
        "sites"
    ]
    assert {cell.value: cell.data_type for cell in sheet["A"]}[MARKUP["east0"]] == "s"


def test_markup_in_real_atlas_is_escaped(open_page, data):
    report = cd.report(data / "gabmap/PA-euro.txt", sites=data / "gabmap/PA-euro.kml")
    names = [*report.distances.sites.names, *report.distances.items.names]
    markup_names = [name for name in names if "<" in name]
    assert len(markup_names) == 2
    page = open_page(report)
    for name in markup_names:
        select_search_result(page, name)
        assert page.locator("#panel h2").text_content().strip("“”") == name


@parametrize_screens
def test_distance_matrix_without_coordinates_renders(open_page, atlas_paths, tmp_path, screen):
    cd.distances(atlas_paths[0]).write(tmp_path / "matrix.tsv")
    report = cd.report(tmp_path / "matrix.tsv")
    page = open_page(report, screen)
    assert "no coordinates" in page.locator("#panel").inner_text()
    assert len(get_site_colours(page, report)) == len(REGIONS)
    check_all_views(page)
    page.locator("#map [data-site]").last.click()
    assert get_heading(page) == report.distances.sites.ids[-1]


def test_recordings_map_word_distances_to_area(open_page, data):
    directory = data / "gtrp-audio"
    report = cd.report(
        directory / "wav", sites=directory / "sites.csv", groups="Group", acoustic="dtw:model=mfcc"
    )
    page = open_page(report)
    page.locator(".card", has_text="Limburgish").locator(".chip button").first.click()
    assert "distance to Limburgish" in page.locator("#caption").inner_text()
    colours, sites = get_site_colours(page, report), report.distances.sites
    lightness = np.array([compute_lightness(colours[site]) for site in sites.ids])
    inside = np.array(sites.columns["Group"]) == "Limburgish"
    assert lightness[inside].mean() < lightness[~inside].mean()
    page.keyboard.press("Escape")
    check_all_views(page)


def test_classifier_report_displays_accuracy_table(open_page):
    rng = np.random.default_rng(0)
    regions = np.repeat(["a", "b", "c"], 8)
    speakers = cd.Sites.from_ids(
        [f"s{n:02}" for n in range(24)], columns={"Region": regions.tolist()}
    )
    vectors = rng.normal(size=(24, 5)) + 3 * (regions == "a")[:, None]
    page = open_page(cd.report(cd.Embeddings.of(speakers, vectors), groups="Region"))
    assert "3 sites" in page.locator("header").inner_text()
    assert "beats chance in 2 of 3 pairs" in page.locator("#panel").inner_text()
    check_all_views(page)
    open_tab(page, "Quality")
    assert page.get_by_role("columnheader", name="Shuffled").is_visible()


def test_categorical_variants_are_listed(open_page, tmp_path):
    lines = ["Site\tx\ty\tz", *(f"s{n}\t{n // 3}\t{n % 2}\t{n // 2 or ''}" for n in range(6))]
    (tmp_path / "table.tsv").write_text("\n".join(lines))
    page = open_page(cd.report(tmp_path / "table.tsv", data="categories"))
    check_all_views(page)
    select_search_result(page, "z")
    assert sorted(
        (float(value), sites) for value, sites, *_ in get_table_rows(page, "Variants")
    ) == [
        (1, "2"),
        (2, "2"),
    ]


@pytest.mark.parametrize(
    "coordinates",
    [
        pytest.param([(47, 10), (47.2, 10.5)], id="two"),
        pytest.param([(47, 10), (47, 10), (47.3, 10.2), (47, 10.6)], id="coincident"),
        pytest.param([(47, 10)] * 4, id="one location"),
        pytest.param([(47, 10), (47, 10.2), (47, 10.4), (47, 10.6)], id="collinear"),
        pytest.param([(-16.8, 179.4), (-16.6, 179.8), (-16.8, -179.9), (-17.2, -179)], id="180°"),
        pytest.param(
            [(47, 10), (47.4, 10.2), (np.nan, np.nan), (47, 10.6)], id="one without coordinates"
        ),
        pytest.param([(64, -21), (35, 139), (-33, 18), (-12, -77)], id="worldwide"),
    ],
)
def test_every_located_site_is_clickable(open_page, coordinates):
    latitude, longitude = zip(*coordinates, strict=True)
    ids = [f"s{n}" for n in range(len(coordinates))]
    sites = cd.Sites.from_ids(ids, latitude=latitude, longitude=longitude)
    report = cd.report(make_wordlist(generate_random_rows(1, len(coordinates)), sites))
    page = open_page(report, fragment="#site-id=s0")
    x_by_site = page.evaluate("""() => {
        const box = document.getElementById("map").getBoundingClientRect(), hits = {};
        for (let x = box.left; x < box.right; x += 6)
          for (let y = box.top; y < box.bottom; y += 6) {
            const site = document.elementFromPoint(x, y)?.dataset.site;
            if (site) (hits[site] ??= []).push(x);
          }
        return hits;
    }""")
    assert sorted(f"s{site}" for site in x_by_site) == sites.get_ids(sites.located)
    if len(set(longitude)) == len(coordinates) and sites.located.all() and np.ptp(latitude) < 1:
        west_to_east = sorted(x_by_site, key=lambda site: np.mean(x_by_site[site]))
        assert west_to_east == sorted(x_by_site)
    page.keyboard.press("Escape")
    check_all_views(page)


@pytest.mark.parametrize(
    "options",
    [
        {"areas": 1},
        {"areas": 15, "clusterer": "ward"},
        {"clusterer": "bootstrap", "resamples": 40, "top": 3},
        {"clusterer": "bipartite-spectral", "reference": "middle0"},
        {"groups": {"west0": "x", "west1": "x", "east0": "y"}, "exclude": "east0"},
    ],
    ids=lambda options: " ".join(options),
)
def test_all_views_render_with_options(open_page, atlas_paths, options):
    check_all_views(open_page(cd.report(atlas_paths[0], sites=atlas_paths[1], **options)))
