"""The decorator for compiled kernels. Importing this module imports Numba, so import it late."""

from collections.abc import Callable
from contextlib import suppress
from pickle import UnpicklingError
from typing import Any, overload

import numba
from numba.core import caching, event
from numba.core.runtime import rtsys

from cldfdialect._utils.log import log

_PRIVATE_API_NUMBA_VERSIONS = {(0, 68)}


@overload
def compiled[F: Callable[..., Any]](function: F, /) -> F: ...
@overload
def compiled[F: Callable[..., Any]](**options: Any) -> Callable[[F], F]: ...
def compiled(function: Any = None, /, **options: Any) -> Any:
    """Compile `function` with `numba.njit(**options)`, releasing the GIL and caching on disk.

    Numba writes the cache beside the source or, in a read-only install, to the user's cache
    directory.
    """

    options = {"nogil": True, "no_cfunc_wrapper": True, **options}

    def decorate[F: Callable[..., Any]](function: F) -> F:
        try:
            kernel = numba.njit(cache=True, **options)(function)
        except RuntimeError:  # No cache directory is writable: compile on every run.
            return numba.njit(**options)(function)
        if numba.version_info[:2] in _PRIVATE_API_NUMBA_VERSIONS:
            kernel._cache = _QuickCache(function)
        return kernel

    return decorate if function is None else decorate(function)


def compiled_internal[F: Callable[..., Any]](function: F, /, **options: Any) -> F:
    """Compile `function` for calls from kernels only; a call from Python crashes the process.

    It is optimized and cached as part of its callers, which shortens compilation. Division by
    zero follows NumPy's rules.
    """
    if numba.version_info[:2] in _PRIVATE_API_NUMBA_VERSIONS:
        from cldfdialect.kernels.pipeline import LinkOnlyCompiler

        options["pipeline_class"] = LinkOnlyCompiler
    return numba.njit(
        no_cpython_wrapper=True, no_cfunc_wrapper=True, error_model="numpy", **options
    )(function)


class _QuickCache(caching.FunctionCache):
    """A cache that loads compiled code without first importing the whole compiler.

    Compared with Numba's own cache, this saves more than 5% of the CPU time of
    `dialect.correspondences lexibank/ALT`. It uses Numba's private API, so it is enabled only
    for `_PRIVATE_API_NUMBA_VERSIONS`.
    """

    def load_overload(self, sig: object, target_context: object) -> Any:
        rtsys.initialize(target_context)
        with suppress(OSError, EOFError, UnpicklingError):  # Recompile if the file is corrupt.
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: object, data: object) -> None:
        with suppress(OSError, EOFError, UnpicklingError):  # A full disk must not end the run.
            self._save_overload(sig, data)


class _CompileListener(event.Listener):
    has_logged = False

    def on_start(self, _event: object) -> None:
        if not self.has_logged:
            self.has_logged = True
            log.info("Compiling for this machine. This takes some seconds, and happens once.")

    def on_end(self, _event: object) -> None:
        """Do nothing. `event.Listener` requires this method."""


event.register("numba:compile", _CompileListener())
