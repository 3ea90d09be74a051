"""Access to LingPy without its log output and without changes to the logging configuration."""

import logging
import logging.config
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cldfdialect import DialectError


@contextmanager
def import_lingpy() -> Iterator[Any]:
    """Import and yield the `lingpy` module, with its logger disabled.

    On import, LingPy calls `fileConfig`, which closes every handler in the process and replaces
    those of the root logger. That is irreversible, so the function is patched out.
    """
    logger = logging.getLogger("lingpy")
    level, original_file_config = logger.level, logging.config.fileConfig
    logger.setLevel(logging.CRITICAL)
    logging.config.fileConfig = lambda *arguments, **options: None
    try:
        with warnings.catch_warnings(action="ignore"):
            import lingpy

            yield lingpy
    except PermissionError as error:
        raise DialectError(
            f"LingPy has no permission to write to {error.filename}. Set XDG_CACHE_HOME to a "
            "writable directory, or use `aligner='progressive'`."
        ) from error
    finally:
        logging.config.fileConfig = original_file_config
        logger.setLevel(level)
