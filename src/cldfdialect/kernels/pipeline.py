"""A Numba pipeline for functions that only kernels call.

Numba optimizes each function and generates its machine code, and repeats both in every caller
that links it. This pipeline leaves both steps to the outermost kernel. It uses Numba's private
API, so `compiled.py` enables it only for tested versions.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _LinkOnlyLibrary(JITCodeLibrary):
    """LLVM IR that can be linked into a caller, but is never loaded for execution."""

    # Only code that handles Python objects needs an environment.
    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        """Do nothing. The caller's module is optimized after linking."""

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class LinkOnlyCompiler(Compiler):
    def compile_extra(self, func: Any) -> Any:
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), func.__qualname__)
        return super().compile_extra(func)
