"""The URL fragment and the browser history."""

from urllib.parse import urldefrag

import pytest

import cldfdialect as cd
from support.report_page import (
    click_button,
    get_heading,
    get_table_rows,
    open_tab,
    parametrize_screens,
    select_search_result,
)


@pytest.fixture(scope="module")
def rebuilt_report(atlas_paths):
    """A report in which the indices of sites, concepts and areas differ from `atlas_report`."""
    concepts = [f"word{number}" for number in range(2, 40)]
    return cd.report(
        atlas_paths[0],
        sites=atlas_paths[1],
        areas=4,
        exclude=[f"west{number}" for number in range(6, 12)] + ["east0"],
        concepts=concepts,
    )


def get_fragment(page):
    return "#" + urldefrag(page.evaluate("location.href")).fragment


def get_ring_positions(page):
    return page.locator("#map .ring").evaluate_all(
        "rings => rings.map(ring => Math.round(ring.cx.baseVal.value + ring.cy.baseVal.value))"
    )


def test_url_restores_compared_site_and_zoom(open_page, atlas_report):
    page = open_page(atlas_report)
    select_search_result(page, "middle1")
    page.get_by_label("Compare with").select_option(label="east3")
    for _ in range(2):
        page.get_by_role("button", name="Zoom in").click()
    page.locator("#map").press("ArrowRight")
    page.wait_for_function("() => location.hash.includes('zoom=2.56')")
    page.locator("#map").blur()
    page.wait_for_timeout(300)
    restored = open_page(atlas_report, fragment=get_fragment(page))
    assert get_heading(restored) == "middle1"
    assert restored.locator("option:checked").inner_text() == "east3"
    assert get_ring_positions(restored) == pytest.approx(get_ring_positions(page), abs=1)


def test_url_opens_same_names_in_rebuilt_report(open_page, atlas_report, rebuilt_report):
    page = open_page(atlas_report)

    def check_heading():
        rebuilt = open_page(rebuilt_report, fragment=get_fragment(page))
        assert get_heading(rebuilt) == get_heading(page)
        assert rebuilt.locator("#link-warning").is_hidden()

    click_button(page, "θ : t")
    check_heading()
    select_search_result(page, "middle1")
    check_heading()
    select_search_result(page, "word7")
    page.locator("#panel tbody button").first.click()
    check_heading()


@pytest.mark.parametrize(
    "fragment", ["#site-id=east0", "#site=3", "#areas=40&sounds=x&tab=x&zoom=a,b&form=a&compare=x"]
)
def test_unresolved_url_opens_overview_with_warning(open_page, rebuilt_report, fragment):
    page = open_page(rebuilt_report, fragment=fragment)
    assert get_heading(page) == "What the data shows"
    assert f"“{fragment.rpartition('=')[2]}”" in page.locator("#link-warning").inner_text()
    open_tab(page, "Sites")
    assert page.locator("#link-warning").is_hidden()


@parametrize_screens
def test_back_restores_scroll_position_sorting_and_filter(open_page, atlas_report, screen):
    page = open_page(atlas_report, screen)
    open_tab(page, "Sites")
    page.get_by_label("Filter the sites").fill("st")
    click_button(page, "Mean distance")
    link = page.locator("#panel tbody button").last
    link.scroll_into_view_if_needed()
    scroll_script = "scrollY + document.getElementById('panel').scrollTop"
    expected_rows, expected_offset = get_table_rows(page, "Sites"), page.evaluate(scroll_script)
    link.dispatch_event("click")
    page.go_back()
    assert page.get_by_label("Filter the sites").input_value() == "st"
    assert get_table_rows(page, "Sites") == expected_rows
    assert page.evaluate(scroll_script) == expected_offset > 0
