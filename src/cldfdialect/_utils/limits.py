"""Input size limits, set well above real data and checked before computation starts."""

from contextlib import suppress
from pathlib import Path

from cldfdialect.exceptions import DialectError

MAX_SITE_COUNT = 20_000
MAX_SEGMENTS_IN_FORM = 1_000
MAX_UNPACKED_BYTES = 2 * 1024**3


def check_memory(required_bytes: float, description: str, advice: str) -> None:
    """Raise `DialectError` if `required_bytes` exceeds the memory limit.

    The message starts with `description` and ends with `advice`.
    """
    if required_bytes < 1e9:
        return
    if required_bytes > (limit := _get_memory_limit()):
        raise DialectError(
            f"{description} needs about {required_bytes / 1e9:.0f} GB of memory, "
            f"and this machine allows {limit / 1e9:.0f} GB. {advice}"
        )


def _get_memory_limit() -> int:
    """Return the minimum of physical memory, `ulimit -v` and the cgroup limit, in bytes."""
    import psutil

    limits = [psutil.virtual_memory().total]
    with suppress(AttributeError):  # Process.rlimit is not available on all platforms.
        limits.append(psutil.Process().rlimit(psutil.RLIMIT_AS)[0])
    with suppress(OSError, ValueError):
        limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text("ascii")))
    return min(limit for limit in limits if limit > 0)
