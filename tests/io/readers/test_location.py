import http.server
import io
import os
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

import cldfdialect as cd
from support.builders import write_cldf

FORMS = [("a", "x", "t a"), ("b", "x", "d a")]
COMMIT = b"0123456789abcdef0123456789abcdef01234567"


@pytest.fixture
def repository(tmp_path):
    write_cldf(tmp_path / "owner" / "tiny" / "cldf", FORMS)
    return tmp_path / "owner" / "tiny"


@pytest.fixture
def github(repository, tmp_path, monkeypatch):
    """A loopback server: `pages` maps paths to bodies, and `requested_paths` logs the requests."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            server.requested_paths.append(self.path)
            body = server.pages.get(self.path)
            self.send_response(404 if body is None else 200)
            self.send_header("Content-Length", str(len(body or b"") + server.missing_byte_count))
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *arguments):
            pass

    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zip_file:
        zip_file.comment = COMMIT
        for path in (repository / "cldf").iterdir():
            zip_file.write(path, f"tiny-main/cldf/{path.name}")
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requested_paths, server.missing_byte_count = [], 0
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.pages = {
        f"/owner/tiny/archive/{ref}.zip": archive.getvalue() for ref in ("HEAD", "v1.0")
    }
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("CLDFDIALECT_GITHUB", server.url)
    monkeypatch.setenv("CLDFDIALECT_CACHE", str(tmp_path / "cache"))
    yield server
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(
    "relative_path", ["", "cldf", "cldf/Wordlist-metadata.json", "lexibank_tiny.py"]
)
def test_dataset_is_found_from_each_path_form(repository, relative_path):
    (repository / "lexibank_tiny.py").write_text("raise ImportError('never run')")
    assert cd.load(repository / relative_path).sites.ids == ("a", "b")


@pytest.mark.parametrize(
    ("subdirectory", "name"), [("", "OWNER/Tiny"), ("owner", "tiny"), ("owner", "any/TINY")]
)
def test_dataset_is_found_in_data_directories(
    repository, tmp_path, monkeypatch, subdirectory, name
):
    monkeypatch.setenv(
        "CLDFDIALECT_DATA", os.pathsep.join(["nowhere", str(tmp_path / subdirectory)])
    )
    assert cd.load(name).sites.ids == ("a", "b")


def test_an_installed_dataset_is_read_without_running_its_module(repository, monkeypatch):
    (repository / "lexibank_tiny.py").write_text("raise ImportError('never run')")
    (repository / "tiny-1.dist-info").mkdir()
    (repository / "tiny-1.dist-info/METADATA").write_text("Name: tiny\nVersion: 1\n")
    (repository / "tiny-1.dist-info/entry_points.txt").write_text(
        "[lexibank.dataset]\ntiny = lexibank_tiny:Dataset\n"
    )
    monkeypatch.syspath_prepend(repository)
    assert cd.load("tiny").sites.ids == ("a", "b")


def test_github_download_is_cached_and_versioned(github, cli):
    assert "owner/tiny (0123456)" in cli("align", "owner/tiny").out
    assert cd.load("Owner/TINY").provenance.version == "0123456"
    assert cd.load("owner/tiny@v1.0").provenance.version == "v1.0 0123456"
    assert github.requested_paths == [
        "/owner/tiny/archive/HEAD.zip",
        "/owner/tiny/archive/v1.0.zip",
    ]


def test_concurrent_loads_share_the_cache(github):
    with ThreadPoolExecutor(4) as pool:
        assert {wordlist.sites.ids for wordlist in pool.map(cd.load, ["owner/tiny"] * 4)} == {
            ("a", "b")
        }


def test_truncated_download_leaves_no_cache_entry(github, tmp_path):
    github.missing_byte_count = 100
    with pytest.raises(cd.DialectError, match="could not be downloaded"):
        cd.load("owner/tiny")
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    github.missing_byte_count = 0
    assert cd.load("owner/tiny").sites.ids == ("a", "b")


def test_archive_is_extracted_only_inside_target_directory(github, tmp_path):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zip_file:
        zip_file.writestr("../../../../../escaped.txt", "x")
    github.pages["/owner/odd/archive/HEAD.zip"] = archive.getvalue()
    with pytest.raises(cd.DialectError):
        cd.load("owner/odd")
    assert [path.parent.name for path in tmp_path.rglob("escaped.txt")] == ["files"]


def test_missing_dataset_error_lists_attempted_sources(github, cli):
    result = cli("align", "owner/missing")
    assert result.status == 1
    assert all(part in result.err for part in ("no such file", "CLDFDIALECT_DATA", "404", "demo"))


def test_mistyped_file_name_triggers_no_request(github, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "owner" / "atlas.xlsx").touch()
    with pytest.raises(cd.DialectError, match=r"Did you mean owner/atlas\.xlsx"):
        cd.load("owner/atlsa.xlsx")
    assert github.requested_paths == []


def test_dataset_is_loaded_from_metadata_url(github, repository):
    github.pages |= {
        f"/x/{path.name}": path.read_bytes() for path in (repository / "cldf").iterdir()
    }
    assert cd.load(f"{github.url}/x/Wordlist-metadata.json").sites.ids == ("a", "b")
