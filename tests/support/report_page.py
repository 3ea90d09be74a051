"""Playwright helpers that query the report page and simulate user actions."""

import base64
import json
import re
import zlib

import pytest

LAPTOP_SCREEN = {"viewport": {"width": 1366, "height": 768}}
PHONE_SCREEN = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
parametrize_screens = pytest.mark.parametrize(
    "screen", [LAPTOP_SCREEN, PHONE_SCREEN], ids=["laptop", "phone"]
)


def extract_payload(report):
    """Return the payload of `report`, a result or its HTML, with its sections decompressed."""
    html = report if isinstance(report, str) else report.html
    payload = json.loads(re.search(r'type="application/json">(.*?)</script>', html)[1])
    return {
        name: json.loads(zlib.decompress(base64.b64decode(section["packed"])))
        if isinstance(section, dict) and section.get("isJson")
        else section
        for name, section in payload.items()
    }


def get_heading(page):
    return page.locator("#panel h2").inner_text().strip()


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def click_button(page, name):
    page.locator("#panel").get_by_role("button", name=name, exact=True).first.click()


def select_area_count(page, count):
    page.get_by_role("radio", name=re.compile(rf"^{count} areas")).check()


def select_search_result(page, text):
    page.get_by_role("combobox", name="Find a site").fill(text)
    page.get_by_role("option").first.click()


def get_table_rows(page, table):
    return page.get_by_role("table", name=table, exact=True).evaluate(
        "table => [...table.tBodies[0].rows].map(row => [...row.cells].map(c => c.textContent))"
    )


def get_site_colours(page, report):
    """Return the fill colour of each site on the map, keyed by site ID."""
    pairs = page.locator("#map [data-site]").evaluate_all(
        "cells => cells.map(cell => [Number(cell.dataset.site), cell.getAttribute('fill')])"
    )
    return {report.distances.sites.ids[site]: colour for site, colour in pairs}


def compute_lightness(colour):
    return sum(map(int, re.findall(r"\d+", colour)))


def fits_viewport(page):
    return page.evaluate(
        """width => document.documentElement.scrollWidth <= width
            && document.getElementById("panel").scrollWidth <= width""",
        page.viewport_size["width"],
    )


def download_file(page, button):
    with page.expect_download() as download_info:
        page.get_by_role("button", name=button, exact=True).click()
    return download_info.value.path()


def check_all_views(page):
    """Check each layer on both planes, each tab, and the first link in each table of an area."""
    for plane in page.locator("#planes input").all()[::-1] or [None]:
        if plane:
            plane.check()
        for layer in page.get_by_role("radiogroup", name="Kind of map").get_by_role("radio").all():
            layer.check()
            assert "NaN" not in page.locator("#figure").inner_html()
    for tab in page.get_by_role("tab").all()[::-1]:
        tab.click()
        check_panel(page)
    page.locator(".card h4 button").last.click()
    for table in range(page.locator("#panel table").count()):
        page.locator("#panel table").nth(table).locator("tbody button").first.click()
        check_panel(page)
        page.go_back()


def check_panel(page):
    assert not re.search(r"NaN|undefined|\bnull\b|\[object", page.locator("main").inner_html())
    assert get_heading(page)
    assert fits_viewport(page)
