"""Selection of the torch device, and the single thread that submits work to an accelerator."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace

from cldfdialect.exceptions import DialectError, import_extra
from cldfdialect.parallel.execution import ExecutionConfig

#: Concurrent use of Apple's MPS aborts the process. The thread starts on first use.
_DEVICE_EXECUTOR = ThreadPoolExecutor(1, "cldfdialect-device")


def resolve_device(device: str) -> str:
    """Return "cpu", "cuda" or "mps" for `device`. Unless it is "cpu", this imports torch."""
    if device == "cpu":
        return device
    torch = import_extra("torch", "acoustic")
    available = [name for name in ("cuda", "mps") if getattr(torch, name).is_available()]
    if device == "auto":
        return next(iter(available), "cpu")
    if device not in available:
        raise DialectError(
            f"`device={device!r}` is not available to torch {torch.__version__} on this computer. "
            "Use `device='cpu'`, or install a build of torch for your GPU."
        )
    return device


def resolve_execution(run: ExecutionConfig) -> ExecutionConfig:
    """Return `run` with its device resolved. On a cluster, each worker resolves it instead."""
    if run.scheduler:
        return run
    device = resolve_device(run.device)
    # Two blocks in flight suffice to overlap the host's work with the accelerator's.
    return replace(run, device=device, jobs=run.jobs if device == "cpu" else 2)


def call_on_device[Result](device: str, function: Callable[[str], Result]) -> Result:
    """Return `function` of the resolved `device`. For an accelerator, it runs on one thread that
    all callers share.
    """
    device = resolve_device(device)
    if device == "cpu":
        return function(device)
    return _DEVICE_EXECUTOR.submit(copy_context().run, function, device).result()
