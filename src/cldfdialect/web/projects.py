"""Projects: directories with `project.json`, the inputs in `data/` and runs in `results/`."""

import json
import ntpath
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any

from cldfdialect.exceptions import DialectError
from cldfdialect.io.writers.files import write_atomically

SETTINGS_FILE, RECORD_FILE = "project.json", "run.json"
DATA_DIRECTORY, RESULTS_DIRECTORY, CACHE_DIRECTORY = "data", "results", ".cache"
_MAX_NAME_BYTES = 200
_INVALID_NAME = re.compile(r"^[.\s]|\s$|[/\\\x00-\x1f\x7f\ud800-\udfff]")


class NotFoundError(DialectError):
    """A project, run or file does not exist."""


def validate_name(name: object) -> str:
    """Return `name` if it is a valid name of one visible file or directory."""
    if (
        not isinstance(name, str)
        or _INVALID_NAME.search(name)
        or not 0 < len(name.encode()) <= _MAX_NAME_BYTES
        or (os.name == "nt" and ntpath.isreserved(name))
    ):
        raise DialectError(
            f"{name!r} is not a valid name. It must have 1 to {_MAX_NAME_BYTES} bytes, no slash, "
            "no initial dot and no surrounding spaces."
        )
    return name


def resolve_inside(directory: Path, relative_path: str) -> Path:
    """Return `directory / relative_path`. Raise if it resolves outside `directory`."""
    path = directory.joinpath(*map(validate_name, relative_path.split("/")))
    if not path.resolve().is_relative_to(directory.resolve()):
        raise DialectError(f"{relative_path} is a link to a file outside the project.")
    return path


def remove_path(path: Path) -> None:
    """Remove the file, link or directory at `path`, if it exists."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def write_json(path: Path, value: object) -> None:
    """Write `value` to `path` atomically."""
    with write_atomically(path) as temporary_path:
        temporary_path.write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise DialectError(f"{path} is not a valid JSON object: {error}.") from error


@dataclass(frozen=True)
class Project:
    directory: Path

    @property
    def name(self) -> str:
        return self.directory.name

    def read_settings(self) -> dict[str, Any]:
        """Return the relative path of the `dataset`, and the `options` that it is loaded with."""
        return {"dataset": None, "options": {}} | _read_json(self.directory / SETTINGS_FILE)

    def write_settings(self, dataset: str | None, options: dict[str, Any]) -> None:
        write_json(self.directory / SETTINGS_FILE, {"dataset": dataset, "options": options})

    def resolve_input(self, relative_path: str) -> Path:
        """Return the path of the input `data/...`, which may not exist."""
        if not relative_path.startswith(f"{DATA_DIRECTORY}/"):
            raise DialectError(f"{relative_path} is not a file of this project. Add it first.")
        return resolve_inside(self.directory, relative_path)

    def list_inputs(self) -> list[dict[str, Any]]:
        """Return the relative path and size of each input file, sorted by path."""
        inputs: list[dict[str, Any]] = []
        for parent, directories, names in (self.directory / DATA_DIRECTORY).walk():
            directories[:] = [name for name in directories if not name.startswith(".")]
            for path in (parent / name for name in names if not name.startswith(".")):
                relative_path, status = path.relative_to(self.directory).as_posix(), path.lstat()
                inputs.append(
                    {"path": relative_path, "size": status.st_size, "modified": status.st_mtime}
                )
        return sorted(inputs, key=lambda entry: entry["path"])

    def resolve_run(self, relative_path: str) -> Path:
        """Return the path of a run's directory, or of a file in it, which must exist."""
        path = resolve_inside(self.directory, f"{RESULTS_DIRECTORY}/{relative_path}")
        if not path.exists():
            raise NotFoundError(f"There is no result {relative_path}.")
        return path

    def list_run_ids(self) -> list[str]:
        """Return the directory names of the completed runs, such as `3-cluster`."""
        paths = (self.directory / RESULTS_DIRECTORY).glob(f"*/{RECORD_FILE}")
        return [path.parent.name for path in paths if re.fullmatch(r"\d+-\w+", path.parent.name)]

    def read_run(self, run_id: str) -> dict[str, Any]:
        return _read_json(self.resolve_run(f"{run_id}/{RECORD_FILE}"))

    @contextmanager
    def create_temporary_directory(self) -> Iterator[Path]:
        """Yield an empty directory on the project's file system, so that renaming is atomic."""
        (self.directory / CACHE_DIRECTORY).mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.directory / CACHE_DIRECTORY) as directory:
            yield Path(directory)


class ProjectStore:
    """The projects in the directory `root`. Subdirectories without `project.json` are ignored."""

    def __init__(self, root: Path) -> None:
        root.mkdir(parents=True, exist_ok=True)
        self.root = root.resolve()

    def list_projects(self) -> list[Project]:
        paths = self.root.glob(f"[!.]*/{SETTINGS_FILE}")
        return [Project(path.parent) for path in paths if not path.parent.is_symlink()]

    def get_project(self, name: str) -> Project:
        directory = resolve_inside(self.root, validate_name(name))
        if not (directory / SETTINGS_FILE).is_file():
            raise NotFoundError(f'There is no project "{name}".')
        return Project(directory)

    def create_project(self, name: str) -> Project:
        """Create an empty project. If `name` is in use, append a number to it."""
        names = chain([validate_name(name)], (f"{name} {number}" for number in count(2)))
        paths = (self.root / validate_name(candidate) for candidate in names)
        project = Project(next(path for path in paths if not path.exists(follow_symlinks=False)))
        (project.directory / DATA_DIRECTORY).mkdir(parents=True)
        project.write_settings(None, {})
        return project

    def rename_project(self, project: Project, name: str) -> Project:
        target = self.root / validate_name(name)
        if target.exists() and not target.samefile(project.directory):
            raise DialectError(f'The name "{name}" is already in use.')
        return Project(project.directory.rename(target))
