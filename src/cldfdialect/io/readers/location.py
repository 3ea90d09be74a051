"""Resolution of a dataset name to a path or URL."""

import hashlib
import importlib.util
import os
import re
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path

from cldfdialect._utils.cache import create_cache_entry, get_cache_directory
from cldfdialect._utils.download import (
    HostUnreachableError,
    RemoteFileDeniedError,
    TransientDownloadError,
)
from cldfdialect._utils.paths import expand_user_path
from cldfdialect.exceptions import DialectError, format_suggestion
from cldfdialect.io.readers.download import fetch_github_dataset

_REPOSITORY = r"(?P<owner>[A-Za-z0-9][A-Za-z0-9-]*)/(?P<name>(?!\.+(?:[@/]|$))[A-Za-z0-9_.-]+?)"
_SHORT_GITHUB = re.compile(rf"{_REPOSITORY}(?:@(?P<ref>\w[\w./-]*))?")
_LONG_GITHUB = re.compile(
    rf"https://github\.com/{_REPOSITORY}(?:\.git|/(?:tree|releases/tag)/(?P<ref>\w[\w.-]*))?/?"
)
_DOI = re.compile(r"(?:doi:)?(10\.\d{4,}/\S+)", re.IGNORECASE)
# pycldf drops a URL's port before it asks its resolvers, so a URL with one must not go to them.
_METADATA_URL = re.compile(r"https?://([^/]*:.*|[^?#]*\.json([?#].*)?)")
# A mistyped file name must not be sent to GitHub as the name of a repository.
_FILE_NAME = re.compile(
    r".*\.(csv|tsv|txt|json|xlsx?|ods|py|qlc|zip|np[yz]|wav|u16)", re.IGNORECASE
)


# File in a resolver's cache entry that stores the dataset's relative path or URL.
_SOURCE_FILE = ".folder"


@dataclass(frozen=True)
class Location:
    source: Path | str
    """A file or directory, or the URL of CLDF metadata."""
    version: str | None = None


def locate_dataset(dataset: str | os.PathLike[str]) -> Location:
    """Resolve `dataset`, trying in order: path, installed dataset, CLDFDIALECT_DATA, GitHub, URL
    or DOI.
    """
    name = os.fspath(dataset)
    if not name:
        raise DialectError(
            'The dataset name is empty. Pass a path, "demo", or owner/name on GitHub.'
        )
    if os.path.exists(path := os.path.expanduser(name)):  # noqa: PTH110, PTH111 (these never raise)
        return Location(Path(path))
    if local_path := _find_installed_dataset(name) or _find_in_data_directories(name):
        return Location(local_path)

    failures = ["no such file or directory", "no installed dataset", _describe_data_directories()]
    repository = _SHORT_GITHUB.fullmatch(name) or _LONG_GITHUB.fullmatch(name)
    try:
        if repository and isinstance(dataset, str) and not _FILE_NAME.fullmatch(name):
            return Location(*fetch_github_dataset(*repository.group("owner", "name", "ref")))
        if doi := _DOI.fullmatch(name):
            return _resolve_url(f"https://doi.org/{doi[1]}")
        if name.startswith(("http://", "https://")):
            return _resolve_url(name)
    except HostUnreachableError as error:  # The name may be a mistyped path.
        failures.append(str(error).rstrip("."))
    except TransientDownloadError, RemoteFileDeniedError:
        raise
    except DialectError as error:
        failures.append(str(error).rstrip("."))
    directory = Path(name).parent
    sibling_paths = [str(path) for path in directory.glob("*")] if os.path.isdir(directory) else []  # noqa: PTH112
    raise DialectError(
        f'Cannot find the dataset "{name}": {"; ".join(failures)}.'
        f"{format_suggestion(name, sibling_paths)} "
        'Pass its path, set CLDFDIALECT_DATA to its parent directory, or try "demo".'
    )


def _find_installed_dataset(name: str) -> Path | None:
    """Return the CLDF directory of an installed dataset without importing its module, which
    often fails.
    """
    if name == "demo":
        modules = ["cldfdialect_demo"]
    elif re.fullmatch(r"[\w-]+", name):
        points = entry_points()
        groups = (points.select(group=group) for group in ("cldfbench.dataset", "lexibank.dataset"))
        modules = [p.module for group in groups for p in group if p.name.lower() == name.lower()]
    else:
        return None
    for module in modules:
        spec = importlib.util.find_spec(module.partition(".")[0])
        if spec and spec.origin and (directory := Path(spec.origin).parent / "cldf").is_dir():
            return directory
    return None


def _get_data_directories() -> list[Path]:
    directories = os.environ.get("CLDFDIALECT_DATA", "").split(os.pathsep)
    return [expand_user_path(directory) for directory in directories if directory]


def _describe_data_directories() -> str:
    if directories := _get_data_directories():
        return f"nothing under CLDFDIALECT_DATA ({', '.join(map(str, directories))})"
    return "CLDFDIALECT_DATA is not set"


def _find_in_data_directories(name: str) -> Path | None:
    parts = name.strip("/").split("/")
    relative_paths = [parts]
    if _SHORT_GITHUB.fullmatch(name) and not _FILE_NAME.fullmatch(name):
        relative_paths.append(parts[1:])
    elif len(parts) == 1:
        relative_paths.append(["lexibank", name])
    matches = (
        _find_path_ignoring_case(directory, relative_path)
        for relative_path in relative_paths
        for directory in _get_data_directories()
    )
    return next(filter(None, matches), None)


def _find_path_ignoring_case(directory: Path, parts: list[str]) -> Path | None:
    """Return the path `parts` below `directory`, matched case-insensitively, or None."""
    for part in parts:
        matches = [path for path in directory.glob("*") if path.name.casefold() == part.casefold()]
        if not matches:
            return None
        directory = min(matches, key=lambda path: (path.name != part, path.name))
    return directory


def _resolve_url(url: str) -> Location:
    """Return a metadata URL unchanged. Download any other URL into the cache with pycldf's
    resolvers.
    """
    from pycldf.ext.discovery import get_dataset

    if _METADATA_URL.fullmatch(url):
        return Location(url)
    entry = get_cache_directory("resolved") / hashlib.sha256(url.encode()).hexdigest()[:24]
    if not entry.is_dir():
        with create_cache_entry(entry) as temporary_path:
            temporary_path.mkdir()
            try:
                dataset = get_dataset(url, temporary_path)
            except Exception as error:  # Resolvers are third-party plugins.
                hint = "; for Zenodo DOIs, run: pip install cldfzenodo" if "zenodo" in url else ""
                raise DialectError(f"pycldf found no dataset at {url} ({error}){hint}") from error
            source = str(dataset.directory)  # For remote metadata this is its URL.
            if isinstance(dataset.directory, Path):
                # Without a URL fragment, pycldf selects an arbitrary dataset in the directory.
                dataset_path = dataset.directory / (dataset.filename if "#" in url else "")
                source = str(dataset_path.relative_to(temporary_path))
            (temporary_path / _SOURCE_FILE).write_text(source, encoding="utf-8")
    source = (entry / _SOURCE_FILE).read_text(encoding="utf-8")
    return Location(source if "://" in source else entry / source)
