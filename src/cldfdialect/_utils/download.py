"""HTTP download of a single file, with retries."""

import re
import tempfile
import time
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

from cldfdialect._utils.limits import MAX_UNPACKED_BYTES
from cldfdialect._utils.log import log
from cldfdialect._utils.progress import is_stderr_interactive
from cldfdialect.exceptions import DialectError

TIMEOUT_SECONDS = 30
BACKOFF_SECONDS = (0.5, 1.0, 2.0, 4.0)
"""The delay before each retry, unless the server sends a longer `Retry-After`."""
MAX_RETRY_AFTER_SECONDS = 120

_TRANSIENT_STATUSES = (408, 429, 500, 502, 503, 504)
_HTML_START = re.compile(
    rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|body|title|h1)", re.I
)


class RemoteFileNotFoundError(DialectError):
    """The server responded with status 404 or 410."""


class RemoteFileDeniedError(DialectError):
    """The server responded with status 401, 403 or 451, or with an HTML page instead of data."""


class TransientDownloadError(DialectError):
    """A rate limit, a server error or an incomplete transfer."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class HostUnreachableError(TransientDownloadError):
    """No connection to the server could be established."""


def download_file(url: str, target: Path) -> None:
    """Download `url` to the file `target`, up to `MAX_UNPACKED_BYTES`, retrying transient errors.

    The loop includes the transfer of the body, which urllib3's `Retry` does not repeat.
    """
    for backoff in BACKOFF_SECONDS:
        try:
            return _download_once(url, target)
        except TransientDownloadError as error:
            if error.retry_after > MAX_RETRY_AFTER_SECONDS:
                raise
            delay = max(backoff, error.retry_after)
            log.info("Retrying %s in %g s", url, delay)
            time.sleep(delay)
    return _download_once(url, target)


def read_bytes(location: Path | str) -> bytes:
    """Return the contents of the file or HTTP URL `location`."""
    if not str(location).startswith(("http://", "https://")):
        return Path(location).read_bytes()
    with tempfile.TemporaryDirectory() as directory:
        download_file(str(location), path := Path(directory, "download"))
        return path.read_bytes()


def is_html_file(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_HTML_START.match(file.read(1024)))


def _download_once(url: str, target: Path) -> None:
    import requests
    from tqdm import tqdm
    from urllib3.exceptions import MaxRetryError

    try:
        with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
            _check_status(url, response)
            size = int(response.headers.get("Content-Length", 0)) or None
            progress_bar = tqdm(
                total=size,
                unit="B",
                unit_scale=True,
                delay=2,
                leave=False,
                disable=not is_stderr_interactive(),
            )
            with target.open("wb") as file, progress_bar:
                for chunk in response.iter_content(1 << 16):
                    progress_bar.update(file.write(chunk))
                    if file.tell() > MAX_UNPACKED_BYTES:
                        raise make_size_limit_error(url)
    except requests.RequestException as error:
        message = (
            f"{url} could not be downloaded ({type(error).__name__}). "
            "Check the network connection, and try again."
        )
        if isinstance(error, ValueError | requests.TooManyRedirects):  # The URL is invalid.
            raise DialectError(message) from error
        is_unreachable = any(isinstance(cause, MaxRetryError) for cause in error.args)
        error_class = HostUnreachableError if is_unreachable else TransientDownloadError
        raise error_class(message) from error
    if is_html_file(target):
        raise RemoteFileDeniedError(
            f"{url} returned an HTML page instead of data. Open it in a browser to see why."
        )


def _check_status(url: str, response: Any) -> None:
    """Raise the error class for the status of `response`, unless it is a success."""
    if response.ok:
        return
    status, headers = response.status_code, response.headers
    message = f"{url} returned HTTP {status} {response.reason}."
    # GitHub also reports a rate limit as 403.
    is_rate_limited = status == HTTPStatus.TOO_MANY_REQUESTS or (
        status == HTTPStatus.FORBIDDEN
        and ("Retry-After" in headers or headers.get("X-RateLimit-Remaining") == "0")
    )
    if is_rate_limited or status in _TRANSIENT_STATUSES:
        delay = _parse_retry_after(headers.get("Retry-After", "0"))
        cause = "The server's rate limit is reached" if is_rate_limited else "The server is failing"
        advice = f"try again in {delay:,.0f} s" if delay >= 1 else "try again later"
        raise TransientDownloadError(f"{message} {cause}: {advice}.", delay)
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        raise RemoteFileNotFoundError(message)
    raise (RemoteFileDeniedError if status in (401, 403, 451) else DialectError)(message)


def _parse_retry_after(header: str) -> float:
    """Return the delay in seconds for a number or an HTTP date, or 0 for an invalid `header`."""
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    with suppress(InvalidHeader):
        return Retry().parse_retry_after(header)
    return 0


def make_size_limit_error(name: str) -> DialectError:
    """Return the error for a download or archive `name` that exceeds `MAX_UNPACKED_BYTES`."""
    return DialectError(
        f"{name} exceeds the size limit of {MAX_UNPACKED_BYTES // 1024**3} GiB. "
        "Extract the required files manually and pass their path."
    )
