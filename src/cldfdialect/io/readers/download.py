"""Download of datasets from GitHub, and extraction of zip archives."""

import os
import zipfile
from pathlib import Path
from urllib.parse import quote

from cldfdialect._utils.cache import create_cache_entry, get_cache_directory
from cldfdialect._utils.download import download_file, make_size_limit_error
from cldfdialect._utils.limits import MAX_UNPACKED_BYTES
from cldfdialect._utils.log import log
from cldfdialect.exceptions import DialectError


def fetch_github_dataset(owner: str, name: str, ref: str | None) -> tuple[Path, str]:
    """Return the cached directory and the version of a repository at `ref` (default: HEAD)."""
    ref = ref or "HEAD"
    entry = get_cache_directory("github") / f"{owner}@{name}".lower() / f"at-{quote(ref, safe='')}"
    if not entry.is_dir():
        host = os.environ.get("CLDFDIALECT_GITHUB", "https://github.com").rstrip("/")
        url = f"{host}/{owner}/{name}/archive/{quote(ref)}.zip"
        with create_cache_entry(entry) as temporary_path:
            log.info("Downloading %s", url)
            temporary_path.mkdir()
            download_file(url, temporary_path / "archive.zip")
            # `git archive` puts the commit into the archive's comment.
            commit = extract_zip(temporary_path / "archive.zip", temporary_path / "files", url)[:7]
            (temporary_path / "archive.zip").unlink()
            version = commit or ref if ref == "HEAD" else f"{ref} {commit}".strip()
            (temporary_path / "version").write_text(version, encoding="utf-8")
    content = list((entry / "files").iterdir())
    directory = content[0] if len(content) == 1 else entry / "files"
    return directory, (entry / "version").read_text(encoding="utf-8")


def extract_zip(archive: Path, directory: Path, name: str) -> str:
    """Extract `archive` into `directory` and return its comment. Error messages use `name`."""
    try:
        with zipfile.ZipFile(archive) as zip_file:
            check_unpacked_size(zip_file, name)
            directory.mkdir()
            zip_file.extractall(directory)  # Removes ".." and drives; creates no symlinks.
            return zip_file.comment.decode("ascii", "replace")
    except zipfile.BadZipFile as error:
        raise DialectError(f"{name} is not a valid zip archive: {error}.") from error


def check_unpacked_size(zip_file: zipfile.ZipFile, name: str) -> None:
    # zipfile stops at a member's declared size, so the declaration cannot understate it.
    if sum(member.file_size for member in zip_file.infolist()) > MAX_UNPACKED_BYTES:
        raise make_size_limit_error(name)
