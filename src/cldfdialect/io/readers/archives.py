"""Access to zip archives, including workbooks and KMZ files."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.download import check_unpacked_size


@contextmanager
def open_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    """Open `path` after checking its unpacked size, and convert read errors to `DialectError`."""
    try:
        with zipfile.ZipFile(path) as archive:
            check_unpacked_size(archive, str(path))
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise DialectError(
            f"{path} is damaged, encrypted or not a {path.suffix} file ({error}). Save it again."
        ) from error
    except OSError as error:
        raise DialectError(f"Cannot read {path}: {error.strerror or error}.") from error
