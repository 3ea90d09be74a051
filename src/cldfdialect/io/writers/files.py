"""Atomic writing of an output file."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from cldfdialect.exceptions import DialectError


def check_output_path(path: Path, inputs: Iterable[Path]) -> None:
    """Raise DialectError if `path` is a directory, has no parent, or is one of `inputs`."""
    if path.is_dir():
        raise DialectError(f"Output path {path} is a directory; expected a file.")
    if not path.parent.is_dir():
        raise DialectError(f"Cannot write {path}: directory {path.parent} does not exist.")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise DialectError(f"Output path {path} is an input file and would be overwritten.")


@contextmanager
def write_atomically(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a temporary path with the suffix of `path`, and rename it to `path` on success."""
    check_output_path(path, inputs)
    target = path.resolve()
    temporary_path = target.with_name(f".{secrets.token_hex(6)}{path.suffix}")
    try:
        yield temporary_path
        if target.exists():
            shutil.copymode(target, temporary_path)
        temporary_path.replace(target)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise DialectError(f"Cannot write {path}: {reason}.") from error
    finally:
        if temporary_path.exists():
            temporary_path.unlink()
