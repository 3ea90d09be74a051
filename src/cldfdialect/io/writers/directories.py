"""Atomic writing of an output directory, without loss of the user's files or edits."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from cldfdialect._utils.log import log
from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.io.writers.checksums import compute_checksum

Manifest = Mapping[str, str | None]
"""The checksum of each file of a previous output by name; None if it was not recorded."""

_SYSTEM_FILENAMES = ("thumbs.db", "desktop.ini")
_STAGING_NAME = "staging"


def check_output_directory(
    path: Path, inputs: Iterable[Path], read_manifest: Callable[[Path], Manifest]
) -> Manifest:
    """Raise DialectError unless `path` can be an output directory, and return its manifest.

    It must not contain any of `inputs`, and its visible files must be those that
    `read_manifest` lists, with the same checksums.
    """
    target = path.resolve()
    if target.exists() and not target.is_dir():
        raise DialectError(f"Output path {path} is a file; expected a directory.")
    if any(source.resolve().is_relative_to(target) for source in inputs):
        raise DialectError(
            f"Output directory {path} contains an input file. Specify a new directory."
        )
    files = _list_visible_files(target)
    manifest = read_manifest(target) if files else {}
    if other_names := [file.name for file in files if file.name not in manifest or file.is_dir()]:
        raise DialectError(
            f"Output directory {path} contains other files: {format_list(other_names)}. "
            "Specify a new or empty directory."
        )
    if edited_names := [
        file.name
        for file in files
        if manifest[file.name] and manifest[file.name] != compute_checksum(file)
    ]:
        raise DialectError(
            f"Output directory {path} contains edits that would be lost: "
            f"{format_list(edited_names)}. Specify a new directory, or delete this one."
        )
    return manifest


@contextmanager
def write_directory_atomically(
    path: Path, inputs: Iterable[Path], read_manifest: Callable[[Path], Manifest]
) -> Iterator[Path]:
    """Yield an empty temporary directory whose files replace the visible files of `path` on
    success. A previous output without checksums is first copied to a backup.
    """
    target = path.resolve()
    try:
        manifest = check_output_directory(path, inputs, read_manifest)
        # Keep an existing directory: it may be a mount point or a shell's working directory.
        parent = target if target.exists() else target.parent
        parent.mkdir(parents=True, exist_ok=True)
        previous_files = _list_visible_files(target)
        abandoned_directories = list(filter(_is_abandoned_staging, target.glob(".*")))
        with tempfile.TemporaryDirectory(prefix=".", dir=parent) as temporary_directory:
            staging_directory = Path(temporary_directory, _STAGING_NAME)
            staging_directory.mkdir()
            yield staging_directory
            if parent != target:
                staging_directory.rename(target)
                return
            if None in manifest.values():
                _create_backup(target, previous_files)
            moves = [
                (file, Path(temporary_directory, f"old-{file.name}"))
                for file in previous_files + abandoned_directories
            ]
            _rename_all(
                [*moves, *((file, target / file.name) for file in staging_directory.iterdir())]
            )
    except OSError as error:
        raise DialectError(f"Cannot write {path}: {error.strerror or error}.") from error


def _list_visible_files(directory: Path) -> list[Path]:
    """Return the entries of `directory`, except hidden ones and those of file managers."""
    return [
        path
        for path in (sorted(directory.iterdir()) if directory.exists() else ())
        if not path.name.startswith(".") and path.name.lower() not in _SYSTEM_FILENAMES
    ]


def _is_abandoned_staging(path: Path) -> bool:
    """Return whether `path` is the temporary directory of a killed run, with only new files."""
    is_temporary = re.fullmatch(r"\.[a-z0-9_]{8}", path.name) and path.is_dir()
    # Version 0.1.0 names its staging directory "draft".
    return bool(is_temporary) and {entry.name for entry in path.iterdir()} in (
        {_STAGING_NAME},
        {"draft"},
    )


def _create_backup(directory: Path, files: list[Path]) -> None:
    """Copy `files` to a new sibling of `directory`, with a warning."""
    candidates = (directory.with_name(f"{directory.name}.backup{n}") for n in count(1))
    backup_directory = next(path for path in candidates if not path.exists())
    backup_directory.mkdir()
    for file in files:
        shutil.copy2(file, backup_directory)
    log.warning(
        f"{directory} has no checksums, so edits cannot be detected. Its previous files are kept "
        f"in {backup_directory}: delete that directory if you need nothing from it."
    )


def _rename_all(moves: list[tuple[Path, Path]]) -> None:
    """Rename each (source, destination) pair, and roll all of them back if one fails."""
    with ExitStack() as rollback:
        for source, destination in moves:
            source.rename(destination)
            rollback.callback(destination.rename, source)
        rollback.pop_all()
