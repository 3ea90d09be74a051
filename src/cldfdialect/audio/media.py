"""Resolution of recordings to local files. Downloads and archive members are cached."""

import shutil
import urllib.request
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from cldfdialect._utils.cache import create_cache_entry, get_cache_directory
from cldfdialect._utils.download import (
    RemoteFileDeniedError,
    RemoteFileNotFoundError,
    download_file,
    is_html_file,
    make_size_limit_error,
)
from cldfdialect._utils.limits import MAX_UNPACKED_BYTES
from cldfdialect.audio.array_cache import compute_content_hash
from cldfdialect.exceptions import DialectError
from cldfdialect.model.recordings import Recording
from cldfdialect.parallel.execution import ExecutionConfig

MAX_CONCURRENT_DOWNLOADS = 6


class UnusableAudioError(DialectError):
    """`recording` is unusable because of `fault`. Callers report it and continue with the
    others.
    """

    def __init__(self, recording: Recording, fault: str) -> None:
        super().__init__(recording, fault)
        self.recording, self.fault = recording, fault

    def __str__(self) -> str:
        return f"{self.recording} is {self.fault}."


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://", "data:"))


def resolve_local_path(recording: Recording) -> Path:
    """Return the local file of `recording`, downloading and extracting it if necessary."""
    path = _download_recording(recording) if is_url(recording.source) else Path(recording.source)
    return _extract_member(recording, path) if recording.member else path


def download_recordings(recordings: Iterable[Recording]) -> None:
    """Download each distinct URL of `recordings` concurrently, before `resolve_local_path` needs
    it.
    """
    recordings_by_url = {take.source: take for take in recordings if is_url(take.source)}

    def prefetch_recording(recording: Recording) -> None:
        with suppress(UnusableAudioError):  # It is reported when the recording is read.
            _download_recording(recording)

    for _ in ExecutionConfig(jobs=MAX_CONCURRENT_DOWNLOADS).map(
        prefetch_recording, list(recordings_by_url.values()), "Downloading"
    ):
        pass


def _download_recording(recording: Recording) -> Path:
    path = get_cache_directory("media") / compute_content_hash(recording.source)
    if path.exists() and not is_html_file(path):
        return path
    with create_cache_entry(path) as temporary_path:
        try:
            if recording.source.lower().startswith("data:"):
                temporary_path.write_bytes(urllib.request.urlopen(recording.source).read())
            else:
                download_file(recording.source, temporary_path)
        except RemoteFileNotFoundError:
            raise UnusableAudioError(recording, "not on the server") from None
        except RemoteFileDeniedError:
            raise UnusableAudioError(recording, "refused by the server") from None
        except ValueError:
            raise UnusableAudioError(recording, "damaged") from None
    return path


def _extract_member(recording: Recording, archive_path: Path) -> Path:
    status = archive_path.stat()
    version = status.st_mtime_ns, status.st_size
    path = get_cache_directory("media") / compute_content_hash(
        repr((archive_path, version, recording.member))
    )
    if path.exists():
        return path
    try:
        archive = _open_archive(archive_path, version)
        if archive.getinfo(recording.member).file_size > MAX_UNPACKED_BYTES:
            raise make_size_limit_error(f"{recording.member} in {recording.source}")
        with (
            archive.open(recording.member) as member,
            create_cache_entry(path) as temporary_path,
            temporary_path.open("wb") as file,
        ):
            shutil.copyfileobj(member, file)
    except KeyError:
        raise UnusableAudioError(recording, "not in its archive") from None
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise DialectError(f"Cannot unpack {recording.source}: {error}.") from error
    return path


@lru_cache(maxsize=4)
def _open_archive(path: Path, _version: object) -> zipfile.ZipFile:
    """Open the archive at `path`. `_version` is only part of the cache key.

    It stays open, because reading its directory once per member would take quadratic time.
    """
    return zipfile.ZipFile(path)
