"""The report in Firefox. Selenium drives it, since Playwright needs a Firefox of its own."""

import re
import shutil
from xml.etree import ElementTree

import openpyxl
import pytest

from support.report_atlas import REGIONS

webdriver = pytest.importorskip("selenium.webdriver", reason="needs Selenium")
from selenium.webdriver.support.select import Select  # noqa: E402
from selenium.webdriver.support.wait import WebDriverWait  # noqa: E402

pytestmark = pytest.mark.browser

TIMEOUT_SECONDS = 30


@pytest.fixture(scope="module")
def download_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def firefox(download_directory):
    binary = shutil.which("firefox-esr") or shutil.which("firefox")
    if not (binary and (geckodriver := shutil.which("geckodriver"))):
        pytest.skip("needs firefox or firefox-esr, and geckodriver, on the PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(download_directory))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        driver.set_window_size(1366, 850)
        yield driver


@pytest.fixture
def page(firefox, atlas_report, tmp_path):
    """Open `atlas_report`. An uncaught error in a script fails the test."""
    atlas_report.write(tmp_path / "report.html")
    firefox.get((tmp_path / "report.html").as_uri())
    wait_until(firefox, get_heading)
    firefox.execute_script(
        "addEventListener('error', (event) => (document.body.dataset.error = event.message))"
    )
    yield firefox
    assert find_element(firefox, "body").get_attribute("data-error") is None


def wait_until(page, condition):
    return WebDriverWait(page, TIMEOUT_SECONDS, poll_frequency=0.05).until(condition)


def find_element(page, selector):
    return page.find_element("css selector", selector)


def find_elements(page, selector):
    return page.find_elements("css selector", selector)


def get_heading(page):
    return page.execute_script("return document.querySelector('#panel h2')?.textContent")


def click_button(page, text):
    page.find_element("xpath", f"//*[@id='panel']//button[.='{text}']").click()


def test_all_layers_and_tabs_render(page):
    for selector in ("#controls > .choices label", "#planes label", "[role=tab]"):
        for control in find_elements(page, selector):
            control.click()
            html = find_element(page, "main").get_property("innerHTML")
            assert not re.search(r"NaN|undefined|\bnull\b|\[object", html)
            assert len(find_elements(page, "#map [data-site]")) == len(REGIONS)
    assert get_heading(page) == "Downloads"


def test_navigation_from_area_to_correspondence_to_pattern(page, atlas_report):
    site = atlas_report.distances.sites.index["west5"]
    cell = find_element(page, f"#map [data-site='{site}']")
    actions = webdriver.ActionChains(page)
    actions.move_to_element_with_offset(cell, 0, int(0.35 * cell.rect["height"])).click().perform()
    assert get_heading(page) == f"Area {atlas_report.clustering.assignment[site] + 1}"
    click_button(page, "θ : t")
    assert {cell.text for cell in find_elements(page, "td.inside")} == {"θ"}
    find_element(page, ".alignment h4 button").click()
    find_element(page, "#panel input").send_keys("[θʧ]", webdriver.Keys.ENTER)
    forms = [link.text for link in find_elements(page, "#panel tbody button")]
    assert forms and all("θ" in form for form in forms)


def test_reload_restores_compared_site_and_zoom(page):
    find_element(page, "#search input").send_keys("ÉAST3", webdriver.Keys.ENTER)
    Select(find_element(page, "#panel select")).select_by_visible_text("west1")
    find_element(page, "[aria-label='Zoom in']").click()
    wait_until(page, lambda _: "zoom=1.6" in page.current_url)
    expected = find_element(page, "#map .ring").rect
    page.refresh()
    assert wait_until(page, get_heading) == "east3"
    assert Select(find_element(page, "#panel select")).first_selected_option.text == "west1"
    assert find_element(page, "#map .ring").rect == pytest.approx(expected, abs=1)


def test_back_restores_scroll_position_sorting_and_filter(page):
    find_element(page, "#tab-Sites").click()
    find_element(page, ".filter").send_keys("st")
    click_button(page, "Mean distance")
    panel = find_element(page, "#panel")
    page.execute_script("arguments[0].scrollTop = 100", panel)
    expected = panel.text
    find_elements(page, "#panel tbody button")[5].click()
    page.back()
    wait_until(page, lambda _: get_heading(page) == "30 sites")
    assert (panel.text, panel.get_property("scrollTop")) == (expected, 100)


def test_keyboard_selects_site_on_map(page):
    keys = webdriver.Keys
    find_element(page, ".partitions input:checked").send_keys(keys.ARROW_LEFT)
    assert len(find_elements(page, ".card")) == 2
    page.execute_script("document.getElementById('map').focus()")
    webdriver.ActionChains(page).send_keys(keys.ARROW_LEFT * 8, keys.ENTER).perform()
    assert get_heading(page).startswith("west")


def test_downloads_are_valid(page, download_directory):
    def wait_for_download(pattern):
        def find_complete_file(_):
            paths = [path for path in download_directory.glob(pattern) if path.stat().st_size]
            return not list(download_directory.glob("*.part")) and next(iter(paths), None)

        return wait_until(page, find_complete_file)

    find_element(page, "#tab-Downloads").click()
    click_button(page, "tables.xlsx")
    workbook = openpyxl.load_workbook(wait_for_download("*.xlsx"))
    assert workbook["sites"].max_row == len(REGIONS) + 1
    find_element(page, "[aria-label='Save this map as SVG']").click()
    svg = ElementTree.parse(wait_for_download("*.svg"))
    assert len(svg.findall(".//*[@data-site]")) == len(REGIONS)
    assert "Area 3 (8)" in svg.getroot().itertext()


def test_narrow_window_shows_legend_without_overflow(page):
    page.set_window_size(500, 800)
    try:
        click_button(page, "θ : t")
        assert page.execute_script(
            """const { bottom } = document.getElementById("caption").getBoundingClientRect();
            return document.documentElement.scrollWidth <= innerWidth && bottom <= innerHeight"""
        )
    finally:
        page.set_window_size(1366, 850)
