"""User interaction with the report, in a browser."""

import io
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas
import pytest

import cldfdialect as cd
from cldfdialect.plotting.geometry.palette import get_area_colours
from support.report_atlas import REGIONS, WEST
from support.report_page import (
    check_all_views,
    click_button,
    compute_lightness,
    download_file,
    fits_viewport,
    get_heading,
    get_site_colours,
    get_table_rows,
    open_tab,
    parametrize_screens,
    select_area_count,
    select_search_result,
)


def click_cell(page, site):
    """Click the cell of `site` off centre, since a click on its marker would select the site."""
    cell = page.locator(f"#map [data-site='{site}']")
    box = cell.bounding_box()
    position = {"x": 0.5 * box["width"], "y": 0.85 * box["height"]}
    (cell.tap if page.viewport_size["width"] < 500 else cell.click)(position=position)


@parametrize_screens
def test_initial_viewport_contains_map_and_findings(open_page, atlas_report, screen):
    page = open_page(atlas_report, screen)
    finding = page.locator("main").get_by_text("into 3 areas").locator("visible=true").first
    for part in (page.locator("#map"), finding):
        box = part.bounding_box()
        assert box["y"] + box["height"] / 2 < page.viewport_size["height"]
    assert len(get_site_colours(page, atlas_report)) == len(REGIONS)
    check_all_views(page)


@parametrize_screens
def test_navigation_from_area_to_correspondence_to_word(open_page, atlas_report, screen):
    page = open_page(atlas_report, screen)
    site = atlas_report.distances.sites.index["west5"]
    click_cell(page, site)
    assert get_heading(page) == f"Area {atlas_report.clustering.assignment[site] + 1}"
    assert get_table_rows(page, "Characteristic forms") and get_table_rows(
        page, "Characteristic words"
    )

    click_button(page, "θ : t")
    assert get_heading(page) == "θ : t"
    assert page.locator("#viewport").bounding_box()["y"] >= -1
    lightness_by_site = {
        site: compute_lightness(colour)
        for site, colour in get_site_colours(page, atlas_report).items()
    }
    assert {site for site in lightness_by_site if lightness_by_site[site] < 300} == {
        site for site, region in REGIONS.items() if region == WEST
    }
    assert set(page.locator("td.inside").all_inner_texts()) == {"θ"}
    assert set(page.locator("td.outside").all_inner_texts()) == {"t"}
    assert fits_viewport(page)

    word = page.locator(".alignment h4 button").first
    name = word.inner_text()
    word.click()
    responses = atlas_report.distances.wordlist.to_pandas()
    concept_responses = responses[responses.Concept == name]
    site_counts = {form: int(sites) for form, sites, *_ in get_table_rows(page, "Variants")}
    assert site_counts == concept_responses.Form.value_counts().to_dict()
    page.go_back()
    assert get_heading(page) == "θ : t"


def test_area_count_updates_map_tree_and_tables(open_page, atlas_paths, atlas_report):
    page = open_page(atlas_report)
    for count in (2, 5):
        select_area_count(page, count)
        clustering = cd.cluster(atlas_paths[0], areas=count)
        colours = get_area_colours(clustering.assignment, count)
        assert get_site_colours(page, atlas_report) == dict(
            zip(clustering.sites.ids, colours, strict=True)
        )
        open_tab(page, "Tree")
        strips = page.locator(".tree rect").evaluate_all(
            "all => all.map(r => r.getAttribute('fill'))"
        )
        assert set(strips) == set(colours)
        open_tab(page, "Sites")
        assert {site: area for site, area, *_ in get_table_rows(page, "Sites")} == {
            site: f"Area {area}" for site, area in clustering.to_dict()["areas"].items()
        }
        open_tab(page, "Findings")
        assert page.locator(".card").count() == count


def test_selected_correspondence_persists_across_partitions_and_reload(open_page, atlas_report):
    page = open_page(atlas_report)
    click_button(page, "θ : t")
    select_area_count(page, 2)
    assert get_heading(page) == "θ : t"
    page.reload()
    assert get_heading(page) == "θ : t"


@parametrize_screens
def test_site_search_displays_sorted_distances(open_page, atlas_report, screen):
    page = open_page(atlas_report, screen)
    select_search_result(page, "ÉAST3")
    assert get_heading(page) == "east3"
    expected = atlas_report.distances.to_pandas()["east3"].drop("east3")
    click_button(page, "Show 21 more")
    actual = {site: float(value) for site, _, value in get_table_rows(page, "Distances")}
    assert actual == pytest.approx(expected.to_dict(), rel=5e-3)
    assert list(actual.values()) == sorted(actual.values())
    colours = get_site_colours(page, atlas_report)
    assert compute_lightness(colours[expected.idxmin()]) < compute_lightness(
        colours[expected.idxmax()]
    )


def test_marker_click_selects_site_after_zoom_and_pan(open_page, atlas_report):
    page = open_page(atlas_report)
    select_search_result(page, "middle1")
    page.get_by_role("button", name="Zoom in").click()
    initial_box = page.locator("#map .ring").first.bounding_box()
    page.mouse.move(300, 300)
    page.mouse.down()
    page.mouse.move(260, 280, steps=3)
    page.mouse.up()
    ring = page.locator("#map .ring").first.bounding_box()
    assert ring["x"] == pytest.approx(initial_box["x"] - 40, abs=1)
    assert get_heading(page) == "middle1"
    page.keyboard.press("Escape")
    assert get_heading(page) == "What the data shows"
    page.mouse.click(ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2)
    assert get_heading(page) == "middle1"


def test_keyboard_navigation(open_page, atlas_report):
    page = open_page(atlas_report)

    def press_keys(*names):
        for name in names:
            page.keyboard.press(name)

    def tab_to(selector):
        for _ in range(60):
            press_keys("Tab")
            if page.locator(selector).and_(page.locator(":focus")).count():
                return
        pytest.fail(f"the keyboard does not reach {selector}")

    tab_to(".partitions input")
    press_keys("ArrowLeft")
    assert page.locator(".card").count() == 2
    tab_to("#map")
    press_keys(*["ArrowLeft"] * 8)
    assert page.locator("#live-region").text_content().startswith("west")
    press_keys("Enter")
    assert get_heading(page).startswith("west")
    press_keys("Space")
    assert get_heading(page).startswith("Area")
    tab_to("#panel tbody button:has-text('θ : t')")
    press_keys("Enter")
    assert page.locator("h2:focus").inner_text() == "θ : t"
    press_keys("/", *"east", "ArrowDown", "Enter")
    assert page.locator("h2:focus").inner_text() == "east1"
    tab_to("[role=tab]")
    press_keys("End")
    tab_to("#panel button")
    with page.expect_download() as download_info:
        press_keys("Enter")
    assert download_info.value.suggested_filename.endswith("tables.xlsx")


def test_regex_filter_maps_matching_forms(open_page, atlas_report):
    page = open_page(atlas_report)
    click_button(page, "θ : t")
    page.locator(".alignment h4 button").first.click()
    box = page.get_by_label("Map the forms that match")
    box.fill("[θ")
    box.press("Enter")
    assert "Forms with" not in get_heading(page)
    box.fill("[θɸ]")
    box.press("Enter")
    assert all("θ" in form for form, *_ in get_table_rows(page, "Variants"))
    colours = get_site_colours(page, atlas_report)
    assert all(
        (compute_lightness(colours[site]) < 300) == (REGIONS[site] == WEST) for site in REGIONS
    )


def test_tables_sort_and_filter(open_page, atlas_report):
    page = open_page(atlas_report)
    open_tab(page, "Sites")
    page.get_by_label("Filter the sites").fill("EAST")
    click_button(page, "Mean distance")
    table_rows = get_table_rows(page, "Sites")
    assert sorted(row[0] for row in table_rows) == [f"east{number}" for number in range(8)]
    means = [float(row[2]) for row in table_rows]
    assert means == sorted(means, reverse=True) != sorted(means)


def test_downloads_match_command_output(open_page, atlas_paths, atlas_report):
    page = open_page(atlas_report)
    open_tab(page, "Downloads")

    matrix = pandas.read_csv(download_file(page, "distances.tsv"), sep="\t", index_col=0)
    expected = cd.distances(atlas_paths[0])
    assert tuple(matrix.index) == tuple(matrix.columns) == expected.sites.ids
    np.testing.assert_allclose(matrix, expected.matrix, rtol=1e-6)

    pairs = pandas.read_csv(download_file(page, "correspondences.tsv"), sep="\t")
    command = "".join(cd.correspondences(atlas_paths[0], areas=4, context=True).render("tsv"))
    pandas.testing.assert_frame_equal(
        pairs[pairs.Areas == 4].drop(columns="Areas").reset_index(drop=True),
        pandas.read_csv(io.StringIO(command), sep="\t").drop(columns="Chance"),
        check_dtype=False,
    )
    workbook = openpyxl.load_workbook(io.BytesIO(download_file(page, "tables.xlsx").read_bytes()))
    assert workbook["correspondences"].max_row == len(pairs) + 1
    assert download_file(page, "tree.nwk").read_text().strip() == cd.cluster(expected).to_newick()
    svg = ElementTree.parse(download_file(page, "Save this map as SVG"))
    assert len(svg.findall(".//*[@data-site]")) == len(REGIONS)
    assert "Area 3 (8)" in svg.getroot().itertext()


def test_findings_and_methods_render_without_javascript(open_page, atlas_report):
    text = open_page(atlas_report, {"java_script_enabled": False}).locator("body").inner_text()
    assert "into 3 areas" in text and "cldfbench dialect.report" in text


def test_notebook_iframe_is_interactive(open_page, atlas_report):
    frame = open_page(atlas_report._repr_html_()).frame_locator("iframe")
    frame.locator(".card h4 button").first.click()
    assert frame.locator("#panel h2").inner_text().strip() == "Area 1"


@parametrize_screens
def test_tuscany_shows_the_gorgia_around_florence(open_page, tuscany_report, screen):
    page = open_page(tuscany_report, screen)
    click_button(page, "θ : t")
    sites = tuscany_report.distances.sites
    distance_to_florence = np.hypot(sites.latitude - 43.77, 0.72 * (sites.longitude - 11.26))
    colours = get_site_colours(page, tuscany_report)
    is_dark = np.array([compute_lightness(colours[site]) < 350 for site in sites.ids])
    assert is_dark[distance_to_florence < 0.25].mean() > 0.8
    assert is_dark[distance_to_florence > 0.9].mean() < 0.2
    assert "environment V_:" in page.locator("#panel").inner_text()
    click_button(page, "All findings")
    check_all_views(page)


@pytest.fixture(scope="module")
def tuscany_report(alt):
    return cd.report(alt)
