import pytest

import cldfdialect as cd
from support.report_atlas import write_atlas
from support.report_page import LAPTOP_SCREEN


@pytest.fixture(scope="session")
def atlas_paths(tmp_path_factory):
    return write_atlas(tmp_path_factory.mktemp("atlas"))


@pytest.fixture(scope="session")
def atlas_report(atlas_paths):
    return cd.report(atlas_paths[0], sites=atlas_paths[1], areas=3)


@pytest.fixture
def open_page(browser, tmp_path):
    """Return a function that opens a report. Console messages and requests fail the test."""
    contexts, errors = [], []

    def open_report(report, screen=LAPTOP_SCREEN, fragment=""):
        path = tmp_path / f"{len(contexts)}.html"
        path.write_text(report if isinstance(report, str) else report.html, encoding="utf-8")
        contexts.append(browser.new_context(offline=True, **screen))
        page = contexts[-1].new_page()
        local_prefixes = (path.as_uri(), "data:", "blob:")
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on(
            "request",
            lambda request: request.url.startswith(local_prefixes) or errors.append(request.url),
        )
        page.goto(path.as_uri() + fragment)
        if not isinstance(report, str) and screen.get("java_script_enabled", True):
            page.wait_for_selector("#panel h2")
        return page

    yield open_report
    for context in contexts:
        context.close()
    assert not errors
