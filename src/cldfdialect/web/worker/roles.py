"""Inference of which input is the dataset, and which has the coordinates of the sites."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cldfdialect._utils.log import suppress_warnings
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.geography import read_sites
from cldfdialect.io.readers.recordings.directory import contains_recordings
from cldfdialect.io.readers.tables import WORKBOOK_SUFFIXES
from cldfdialect.web.projects import DATA_DIRECTORY

_MAP_SUFFIXES = (".kml", ".kmz", ".geojson")
_TABLE_SUFFIXES = (".tsv", ".csv", ".txt", *WORKBOOK_SUFFIXES)
_CLDF_PATTERNS = ("*metadata.json", "forms.csv", "cldf/*metadata.json", "cldf/forms.csv")


def assign_roles(dataset: str | None, options: dict[str, Any]) -> tuple[str | None, dict[str, Any]]:
    """Return `dataset` and `options`, with the dataset and `sites` inferred if they are unset.

    The site file is a map, or the smallest table with coordinates unless it is the only input.
    The dataset is the largest other input.
    """
    paths = sorted(_iter_candidates(Path(DATA_DIRECTORY)), key=_compute_size)
    maps = [path for path in paths if path.suffix.lower() in _MAP_SUFFIXES]
    others = [path for path in paths if path not in maps]
    if "sites" not in options:
        tables = filter(_has_coordinates, others) if len(others) > 1 else ()
        largest_file = others[-1] if others and others[-1].is_file() else None
        site_files = maps or [path for path in tables if path != largest_file]
        if site_files:
            options = options | {"sites": site_files[0].as_posix()}
    if dataset in (None, options.get("sites")):
        names = (path.as_posix() for path in reversed(others))
        dataset = next((name for name in names if name != options.get("sites")), None)
    return dataset, options


def _iter_candidates(directory: Path) -> Iterator[Path]:
    """Yield each file and dataset directory. A directory of unrelated tables is searched."""
    for path in sorted(directory.glob("[!.]*")):
        is_collection = (
            path.is_dir()
            and not any(any(path.glob(pattern)) for pattern in _CLDF_PATTERNS)
            and not contains_recordings(path)
            and any(child.suffix.lower() in _TABLE_SUFFIXES for child in path.iterdir())
        )
        yield from _iter_candidates(path) if is_collection else [path]


def _compute_size(path: Path) -> int:
    return sum(file.lstat().st_size for file in [path, *path.rglob("*")])


def _has_coordinates(path: Path) -> bool:
    if path.suffix.lower() not in (*_TABLE_SUFFIXES, ".json"):
        return False
    try:
        with suppress_warnings():
            return bool(read_sites(path).located.any())
    except DialectError:  # It is not a site table. Other errors appear when it is loaded.
        return False
