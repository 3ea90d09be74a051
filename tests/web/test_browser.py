"""The whole path through the app, in a browser."""

import json

import pytest

from support.report_atlas import REGIONS, write_atlas

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect
MARKUP = "<img src=x onerror=alert(1)>"
WEST_SITES = {site for site, region in REGIONS.items() if region == "west"}


@pytest.fixture
def page(browser, server):
    """The app's first page. Console messages, dialogs and outside requests fail the test."""
    errors, local_prefixes = [], (server.address, "data:", "blob:")
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        context.set_default_timeout(120_000)
        page = context.new_page()
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: r.url.startswith(local_prefixes) or errors.append(r.url))
        page.goto(server.address)
        yield page
    assert not errors


def get_control(page, role, name):
    return page.get_by_role(role, name=name, exact=True)


def press_tab_until(page, locator):
    locator.wait_for()
    for _ in range(150):
        if locator.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"{locator} is not reachable by keyboard")


def activate_by_keyboard(page, role, name):
    press_tab_until(page, get_control(page, role, name))
    page.keyboard.press("Space" if role == "checkbox" else "Enter")


def test_keyboard_path_from_spreadsheet_to_download(page, server, tmp_path):
    paths = write_atlas(tmp_path, {"east0": MARKUP, "word0": f"{MARKUP}?"})
    with page.expect_file_chooser() as chooser:
        activate_by_keyboard(page, "button", "Choose files")
    chooser.value.set_files(paths)
    expect(page.locator("h1")).to_have_text("30 sites, 40 concepts, 1,200 forms")
    expect(page.locator(".preview .concept").first).to_have_text(f"{MARKUP}?")
    expect(page.locator(".preview .site").first).to_have_text("west0")
    assert page.locator(".preview .form").first.locator(".segment").count() in (6, 7)
    expect(page.locator(".site-map circle")).to_have_count(30)

    activate_by_keyboard(page, "button", "Make the report")
    expect(page.frame_locator("iframe").locator("#panel")).to_contain_text("3 areas")
    activate_by_keyboard(page, "link", "Select sites to explain")
    (record_path,) = server.root.glob("valley*/results/1-report/run.json")
    areas = json.loads(record_path.read_bytes())["result"]["areas"]
    (west_label,) = (label for label, sites in areas.items() if set(sites) == WEST_SITES)
    activate_by_keyboard(page, "button", f"Area {west_label}")
    activate_by_keyboard(page, "checkbox", MARKUP)
    activate_by_keyboard(page, "checkbox", MARKUP)
    expect(page.locator(".site-map .selected")).to_have_count(len(WEST_SITES))
    activate_by_keyboard(page, "button", "Sound correspondences")
    expect(page.locator("pre")).to_contain_text("θ : t")
    with page.expect_download() as download:
        activate_by_keyboard(page, "link", "Main table, tab-separated")
    assert "θ\tt" in download.value.path().read_text("utf-8")


def test_layout_is_corrected_by_clicking(page, server):
    text = "Code\tPlace\thouse\ttree\tmilk\n" + "".join(
        f"x{n}\tTown{n}\thʊs\tbom\tmɛlk\n" for n in range(6)
    )
    transfer = page.evaluate_handle(
        """text => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "towns.tsv"));
            return transfer;
        }""",
        text,
    )
    page.locator(".drop-zone").dispatch_event("drop", {"dataTransfer": transfer})
    page.get_by_label("Role of column 1").select_option("ignored")
    page.get_by_role("button", name="Detect the layout again").wait_for()
    page.get_by_label("Role of column 4").select_option("ignored")
    expect(page.locator("h1")).to_have_text("6 sites, 2 concepts, 12 forms")
    expect(page.locator(".preview .site").first).to_have_text("Town0")

    get_control(page, "button", "Rename").click()
    page.get_by_label("Name", exact=True).fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator("#project-bar strong")).to_have_text(MARKUP)
    assert '"ignore_columns": "1,4"' in (server.root / MARKUP / "project.json").read_text()
    get_control(page, "button", "Delete project").click()
    get_control(page, "button", "Delete").click()
    get_control(page, "button", "Open the demo").wait_for()
    assert not (server.root / MARKUP).exists()


def test_form_cancellation_and_error(page, server, project):
    page.goto(f"{server.address}#/{project.name}/analyses/cluster")
    page.get_by_label("Clusterer").select_option("bootstrap")
    page.get_by_label("Runs").fill("10000")
    get_control(page, "button", "Run").click()
    get_control(page, "button", "Cancel").click()
    expect(page.get_by_role("status")).to_have_text("Cancelled. The project is unchanged.")
    get_control(page, "button", "Change options").click()
    expect(page.get_by_label("Runs")).to_have_value("10000")
    page.get_by_label("Number of areas").fill("0")
    page.keyboard.press("Enter")
    expect(page.locator(".error")).to_contain_text("“Number of areas” must be at least")


def test_lasso_selection_and_typed_speaker(page, server, project, atlas_paths):
    page.goto(f"{server.address}#/{project.name}/selection")
    markers = page.locator(".site-map circle")
    expect(markers).to_have_count(30)
    boxes = [
        marker.bounding_box() for marker in markers.all() if marker.text_content() in WEST_SITES
    ]
    left, top = (min(box[axis] for box in boxes) - 3 for axis in "xy")
    right, bottom = (max(box[axis] + box["width"] for box in boxes) + 3 for axis in "xy")
    page.mouse.move(left, top)
    page.mouse.down()
    for x, y in [(right, top), (right, bottom), (left, bottom)]:
        page.mouse.move(x, y, steps=3)
    page.mouse.up()
    markers.filter(has_text="east3").click()
    assert set(page.locator(".site-map .selected").all_text_contents()) == WEST_SITES | {"east3"}

    # The atlas's layout options must not apply to the table of the typed speaker.
    project.update_settings("data/valley.tsv", sites="data/places.tsv", site_column="1")
    page.goto(f"{server.address}#/{project.name}/analyses/locate")
    page.get_by_role("button", name="Type in").click()
    concepts, forms = (
        line.split("\t") for line in atlas_paths[0].read_text("utf-8").split("\n")[:2]
    )
    for concept, form in zip(concepts[1:11], forms[1:11], strict=True):
        page.get_by_label(concept, exact=True).fill(form)
    page.keyboard.press("Enter")
    expect(page.locator("pre, .error")).to_contain_text("New speaker")
    expect(page.locator("pre")).to_contain_text("west")
