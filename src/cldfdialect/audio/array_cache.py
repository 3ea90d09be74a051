"""A disk cache of arrays, keyed by the hash of their inputs."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from cldfdialect._utils.cache import create_cache_entry, get_cache_directory
from cldfdialect.model.arrays import Floats


def compute_content_hash(content: Floats | str) -> str:
    data = (
        content.encode(errors="surrogateescape") if isinstance(content, str) else content.tobytes()
    )
    return hashlib.sha256(data).hexdigest()[:32]


@dataclass(frozen=True)
class ArrayCache:
    """The cached arrays for one combination of settings."""

    directory: Path

    @classmethod
    def from_settings(cls, *settings: object) -> Self:
        return cls(get_cache_directory("features") / compute_content_hash(repr(settings)))

    def get(self, key: str) -> Floats | None:
        """Return the array for `key`, or None if it is missing or corrupt; `put` overwrites it."""
        try:
            return np.load(self._get_path(key), allow_pickle=False)
        except (OSError, ValueError, EOFError):
            return None

    def put(self, key: str, array: Floats) -> None:
        with (
            create_cache_entry(self._get_path(key)) as temporary_path,
            temporary_path.open("wb") as file,
        ):
            np.save(file, array, allow_pickle=False)

    def _get_path(self, key: str) -> Path:
        return self.directory / key[:2] / f"{key}.npy"
