"""The map's legend, its SVG export, the comparison of sites, and touch input."""

from xml.etree import ElementTree

import pytest

import cldfdialect as cd
from support.report_page import (
    PHONE_SCREEN,
    click_button,
    download_file,
    get_heading,
    parametrize_screens,
    select_area_count,
    select_search_result,
)
from support.simulation import simulate_distances


def is_caption_visible(page):
    return page.locator("#caption").evaluate(
        """caption => caption.scrollHeight <= caption.clientHeight
            && caption.getBoundingClientRect().top >= -1
            && caption.getBoundingClientRect().bottom <= innerHeight + 1"""
    )


@parametrize_screens
def test_svg_contains_whole_legend(open_page, screen):
    page = open_page(cd.report(simulate_distances("areas", 0), areas=12), screen)
    for heading, expected in (("Area", "Area 12"), ("s003", "≤ "), ("s003", "the more alike")):
        if heading != "Area":
            select_search_result(page, heading)
        path = download_file(page, "Save this map as SVG")
        text = " ".join(ElementTree.parse(path).getroot().itertext())
        assert expected in text
        for entry in page.locator("#caption .legend > *").all_inner_texts():
            assert all(line.strip() in text for line in entry.splitlines())


def test_legend_of_twelve_areas_is_not_clipped(open_page, atlas_report):
    page = open_page(atlas_report, {"viewport": {"width": 900, "height": 600}})
    select_area_count(page, 12)
    assert page.locator("#caption .legend button").count() == 12
    assert is_caption_visible(page)


def test_comparison_shows_distance_and_marks_both_sites(open_page, atlas_report):
    page = open_page(atlas_report, fragment="#site-id=west1")
    page.get_by_label("Compare with").select_option(label="east3")
    distance = page.locator("#panel p", has_text="Their distance").locator("strong").inner_text()
    expected = atlas_report.distances.to_pandas().loc["west1", "east3"]
    assert float(distance) == pytest.approx(expected, rel=5e-3)
    assert f"east3 ({distance})" in page.locator("#caption").inner_text()
    ring = page.locator("#map .ring").last.bounding_box()
    page.mouse.click(ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2)
    assert get_heading(page) == "east3"


def test_phone_opens_view_with_title_and_legend(open_page, atlas_report):
    page = open_page(atlas_report, PHONE_SCREEN)
    assert is_caption_visible(page)
    select_search_result(page, "east3")
    assert is_caption_visible(page)
    click_button(page, "All findings")
    click_button(page, "θ : t")
    assert is_caption_visible(page)
    assert is_caption_visible(open_page(atlas_report, PHONE_SCREEN, "#concept=word3"))


def test_first_tap_shows_form_and_second_opens_site(open_page, atlas_report):
    page = open_page(atlas_report, PHONE_SCREEN, "#concept=word3")
    responses = atlas_report.distances.wordlist.to_pandas().set_index(["Site", "Concept"])
    cell = page.locator(f"#map [data-site='{atlas_report.distances.sites.index['middle1']}']")
    cell.tap()
    assert responses.Form["middle1", "word3"] in page.locator("#tooltip").inner_text()
    assert page.locator("#tooltip").is_visible()
    assert get_heading(page) == "“word3”"
    cell.tap()
    assert get_heading(page) == "middle1"
