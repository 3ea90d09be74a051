"""Downloads against a loopback server that plays a script of responses."""

import io
import threading
import time
import zipfile
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from typing import NamedTuple

import pytest

import cldfdialect as cd
from cldfdialect._utils import download
from cldfdialect.audio.media import UnusableAudioError, resolve_local_path
from cldfdialect.model.recordings import Recording
from support.builders import write_cldf

ARCHIVE_PATH = "/owner/tiny/archive/HEAD.zip"
HTML_PAGE = b"\n<!DOCTYPE html><html><body>Please sign in</body></html>"


class Response(NamedTuple):
    status: int = 200
    body: bytes = b""
    headers: tuple = ()
    missing_byte_count: int = 0


@pytest.fixture
def server(tmp_path, monkeypatch):
    """`responses` lists the responses to each path; the last repeats. `delays` logs the sleeps."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            queue = http.responses.get(self.path, [Response(404)])
            response = queue.pop(0) if len(queue) > 1 else queue[0]
            self.send_response(response.status)
            size = len(response.body) + response.missing_byte_count
            for name, value in (*response.headers, ("Content-Length", size)):
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(response.body)

        def log_message(self, *_):
            pass

    http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    http.url, http.delays, archive = f"http://127.0.0.1:{http.server_port}", [], io.BytesIO()
    files = list(write_cldf(tmp_path / "in", [("a", "x", "t a"), ("b", "x", "d a")]).iterdir())
    with zipfile.ZipFile(archive, "w") as zip_file:
        for path in files:
            zip_file.write(path, f"tiny/cldf/{path.name}")
    http.responses = {f"/{path.name}": [Response(200, path.read_bytes())] for path in files}
    http.responses[ARCHIVE_PATH] = [Response(200, archive.getvalue())]
    monkeypatch.setattr(download, "time", SimpleNamespace(sleep=http.delays.append))
    monkeypatch.setattr(download, "BACKOFF_SECONDS", (1, 2, 4))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("CLDFDIALECT_GITHUB", http.url)
    monkeypatch.setenv("CLDFDIALECT_CACHE", str(tmp_path / "cache"))
    threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
    yield http
    http.shutdown()
    http.server_close()


@pytest.mark.parametrize("path", [ARCHIVE_PATH, "/Wordlist-metadata.json", "/forms.csv"])
def test_transient_errors_are_retried_with_backoff_and_retry_after(path, server):
    server.responses[path][:0] = [
        Response(503, headers=[("Retry-After", "soon")]),
        Response(429, headers=[("Retry-After", "7")]),
        Response(200, b"cut", missing_byte_count=9),
    ]
    name = "owner/tiny" if path == ARCHIVE_PATH else f"{server.url}/Wordlist-metadata.json"
    assert cd.load(name).sites.ids == ("a", "b")
    assert server.delays == [1, 7, 4]


def test_retry_after_accepts_a_date(server):
    header = ("Retry-After", formatdate(time.time() + 100, usegmt=True))
    server.responses[ARCHIVE_PATH].insert(0, Response(503, headers=[header]))
    cd.load("owner/tiny")
    assert 70 < server.delays[0] <= 100


@pytest.mark.parametrize(
    ("response", "message", "retry_count"),
    [
        (Response(429), "rate limit is reached: try again later", 3),
        (Response(403, headers=[("X-RateLimit-Remaining", "0")]), "rate limit", 3),
        (Response(429, headers=[("Retry-After", "3600")]), "try again in 3,600 s", 0),
        (Response(200, b"PK", missing_byte_count=9), "could not be downloaded", 3),
        (Response(200, HTML_PAGE), "HTML page", 0),
        (Response(403), "403", 0),
    ],
)
def test_failed_download_names_its_cause_and_is_not_cached(
    response, message, retry_count, server, tmp_path
):
    server.responses[ARCHIVE_PATH] = [response]
    with pytest.raises(cd.DialectError, match=message) as error:
        cd.load("owner/tiny")
    assert "Cannot find" not in str(error.value) and len(server.delays) == retry_count
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


@pytest.mark.parametrize("response", [Response(403), Response(200, HTML_PAGE)])
def test_denied_recording_is_unusable_and_not_cached(response, server):
    server.responses["/a.wav"] = [response, Response(200, b"RIFF")]
    recording = Recording(site="a", item="x", source=f"{server.url}/a.wav")
    with pytest.raises(UnusableAudioError, match="refused by the server"):
        resolve_local_path(recording)
    assert resolve_local_path(recording).read_bytes() == b"RIFF"
    resolve_local_path(recording).write_bytes(HTML_PAGE)
    assert resolve_local_path(recording).read_bytes() == b"RIFF"
