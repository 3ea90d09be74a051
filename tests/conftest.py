import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

import cldfdialect as cd

MARKER_BY_FIXTURE = {"data": "slow", "programs": "slow", "browser": "browser"}


def pytest_itemcollected(item):
    for fixture_name in MARKER_BY_FIXTURE.keys() & set(item.fixturenames):
        item.add_marker(MARKER_BY_FIXTURE[fixture_name])


@pytest.fixture(scope="session")
def data():
    """The directory of real datasets."""
    for directory in os.environ.get("CLDFDIALECT_DATA", "").split(os.pathsep):
        if directory and (Path(directory) / "lexibank" / "alt").is_dir():
            return Path(directory).resolve()
    pytest.skip("needs the real datasets: set CLDFDIALECT_DATA to their directory")


@pytest.fixture(scope="session")
def alt(data):
    return cd.load(data / "lexibank" / "alt")


@pytest.fixture(scope="session", autouse=True)
def _isolate_cache_and_network(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLDFDIALECT_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("CLDFDIALECT_GITHUB", "unreachable://")
        patch.setattr("cldfdialect._utils.download.BACKOFF_SECONDS", (0.01, 0.02))
        yield


class CommandResult(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run `cldfbench dialect.COMMAND ...` in this process: `cli("align", "demo")`."""
    from cldfbench.__main__ import main

    def run_command(command, *arguments):
        capsys.readouterr()
        try:
            status = main(["--no-config", f"dialect.{command}", *map(str, arguments)])
        except SystemExit as system_exit:
            status = system_exit.code
        result = CommandResult(status, *capsys.readouterr())
        assert "Error: unexpected" not in result.err
        return result

    return run_command


@pytest.fixture(scope="session")
def programs():
    """The bin directory of an environment with pylexibank and cldfviz."""
    if not os.environ.get("LEXIBANK_BIN"):
        pytest.skip("needs pylexibank and cldfviz: set LEXIBANK_BIN to their bin directory")
    return Path(os.environ["LEXIBANK_BIN"])


@pytest.fixture(scope="session")
def snapshot():
    """Every file below a directory with its bytes, and every directory with None."""

    def take_snapshot(directory):
        paths = (path for path in directory.rglob("*") if "__pycache__" not in path.parts)
        return {
            path.relative_to(directory).as_posix(): path.read_bytes() if path.is_file() else None
            for path in paths
        }

    return take_snapshot


@pytest.fixture
def write(tmp_path):
    """Write text, bytes, or rows for a workbook, and return the path."""

    def write_file(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, list):
            import openpyxl

            workbook = openpyxl.Workbook()
            for row in content:
                workbook.active.append(row)
            workbook.save(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write_file


@pytest.fixture(scope="module")
def browser():
    """Chromium. Playwright runs an event loop, so only one module at a time may hold it."""
    playwright = pytest.importorskip("playwright.sync_api", reason="needs Playwright")
    if not (path := os.environ.get("CLDFDIALECT_CHROMIUM") or shutil.which("chromium")):
        pytest.skip("needs a browser: put chromium on the PATH, or set CLDFDIALECT_CHROMIUM")
    playwright.expect.set_options(timeout=120_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)
