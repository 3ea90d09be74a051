"""Expansion of user-supplied paths."""

import os
from pathlib import Path


def expand_user_path(path: str | os.PathLike[str]) -> Path:
    """Expand a leading `~`. Unlike `Path.expanduser`, do not raise for a name like `~a.tsv`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
