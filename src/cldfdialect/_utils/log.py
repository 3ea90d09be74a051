"""The package's logger, and suppression of its warnings within one context."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_warnings_suppressed = ContextVar("warnings_suppressed", default=False)

log = logging.getLogger("cldfdialect")
log.addFilter(lambda record: record.levelno < logging.WARNING or not _warnings_suppressed.get())


@contextmanager
def suppress_warnings() -> Iterator[None]:
    """Suppress logged warnings in an internal run, which do not concern the user's result.

    Progress messages and the warnings of other threads are still logged.
    """
    token = _warnings_suppressed.set(True)
    try:
        yield
    finally:
        _warnings_suppressed.reset(token)
