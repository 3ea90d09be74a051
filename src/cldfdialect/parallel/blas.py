"""Restriction of the BLAS library to one thread."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController


@contextmanager
def limit_blas_threads() -> Iterator[None]:
    """Limit BLAS to one thread, as a context manager or decorator.

    Use it for many small matrix products, or for products on our own threads. BLAS threads would
    spend more time synchronizing than computing, ignore `jobs`, and round differently on each
    machine.
    """
    with _get_controller(with_scipy="scipy.linalg" in sys.modules).limit(limits=1, user_api="blas"):
        yield


@cache
def _get_controller(with_scipy: bool) -> ThreadpoolController:
    """Return a controller of the loaded thread pool libraries.

    Discovery takes milliseconds, so it is cached. `with_scipy` is only the cache key: SciPy
    loads a BLAS of its own.
    """
    return ThreadpoolController()
