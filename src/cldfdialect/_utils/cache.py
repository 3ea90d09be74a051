"""The user's cache directory."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from cldfdialect.exceptions import DialectError


def get_cache_directory(name: str) -> Path:
    """Return the cache subdirectory `name`, which may not exist. `CLDFDIALECT_CACHE` sets the
    root.
    """
    root = os.environ.get("CLDFDIALECT_CACHE") or platformdirs.user_cache_dir("cldfdialect")
    return Path(root) / name


@contextmanager
def create_cache_entry(entry: Path) -> Iterator[Path]:
    """Yield a temporary path for a file or directory, and rename it to `entry` on success.

    The rename is atomic, so an interrupted or concurrent run leaves no incomplete entry.
    """
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=entry.parent) as temporary_directory:
            temporary_path = Path(temporary_directory) / "entry"
            yield temporary_path
            try:
                temporary_path.replace(entry)
            except OSError:
                if not entry.exists():  # Otherwise a concurrent run has created the entry.
                    raise
    except OSError as error:
        raise DialectError(
            f"Cannot write to the cache {entry.parent}: {error.strerror}. "
            "Set CLDFDIALECT_CACHE to a writable directory."
        ) from error
