"""Timing and reporting helpers. Each benchmark prints a Markdown table row per comparison."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class ResourceUsage(NamedTuple):
    seconds: float
    megabytes: float


def get_data_directory():
    """Return the directory of real datasets: the first entry of CLDFDIALECT_DATA."""
    directory = Path(os.environ.get("CLDFDIALECT_DATA", "").split(os.pathsep)[0])
    if not (directory / "lexibank").is_dir():
        sys.exit("The benchmarks need the real datasets: set CLDFDIALECT_DATA to their directory.")
    return directory.resolve()


def time_call(function, repeats=3):
    """Return the minimum wall time of `repeats` calls of `function`, in seconds."""
    times = []
    for _ in range(repeats):
        start_time = time.perf_counter()
        function()
        times.append(time.perf_counter() - start_time)
    return min(times)


def measure_process(*arguments, repeats=3):
    """Return the wall time (with start-up) and peak memory of the fastest of `repeats` runs."""
    return min(_run_once([str(argument) for argument in arguments]) for _ in range(repeats))


def measure_command(name, *arguments, repeats=3):
    """Measure `cldfbench dialect.NAME ARGUMENTS` in a subprocess."""
    cldfbench = Path(sys.executable).with_name("cldfbench")
    return measure_process(cldfbench, f"dialect.{name}", *arguments, repeats=repeats)


def measure_script(source, *arguments, repeats=3):
    """Measure the Python program `source` in a subprocess."""
    return measure_process(sys.executable, "-c", source, *arguments, repeats=repeats)


def _run_once(arguments):
    with tempfile.TemporaryFile() as stderr_file, tempfile.NamedTemporaryFile("r") as result_file:
        # A child inherits its parent's peak RSS, so a minimal launcher process spawns it.
        launcher = [sys.executable, "-S", "-c", _LAUNCHER, result_file.name, *arguments]
        if subprocess.run(launcher, stdout=subprocess.DEVNULL, stderr=stderr_file).returncode:
            stderr_file.seek(0)
            sys.exit(f"{' '.join(arguments)} failed:\n{stderr_file.read().decode()[-2000:]}")
        elapsed, peak = map(float, result_file.read().split())
    return ResourceUsage(elapsed, peak / (1e6 if sys.platform == "darwin" else 1e3))


_LAUNCHER = """
import os, sys, time
start_time = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as result_file:
    print(time.perf_counter() - start_time, usage.ru_maxrss, file=result_file)
sys.exit(status != 0)
"""


def print_speedup(label, our_seconds, peer_seconds, target):
    """Print the ratio of `peer_seconds` to `our_seconds`, and whether it reaches `target`."""
    _print_row(
        label,
        f"{our_seconds:.3g} s against {peer_seconds:.3g} s: {peer_seconds / our_seconds:.1f}x",
        f"≥ {target}x",
        peer_seconds / our_seconds >= target,
    )


def print_with_limit(label, value, limit, unit):
    """Print `value`, and whether it is at most `limit`."""
    _print_row(label, f"{value:.4g} {unit}", f"≤ {limit} {unit}", value <= limit)


def print_measurement(label, text):
    """Print a measurement that has no target."""
    print(f"| {label} | {text} | |", flush=True)


def _print_row(label, measurement, target, is_met):
    print(f"| {label} | {measurement} | {target}{'' if is_met else ', MISSED'} |", flush=True)
