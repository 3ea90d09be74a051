"""Benchmarks of reading atlas tables: against LingPy's segmenter, and scaling with table size."""

import logging
import tempfile
import tracemalloc
from pathlib import Path

import cldfdialect as cd
from harness import (
    get_data_directory,
    measure_command,
    print_measurement,
    print_speedup,
    print_with_limit,
    time_call,
)


def compare_with_lingpy(path):
    from lingpy import ipa2tokens

    forms = list(set(cd.load(path).responses.spelling.tolist()))
    print_speedup(
        f"{path.name} read, segmented and coded, against `ipa2tokens` on its distinct forms",
        time_call(lambda: cd.load(path), repeats=7),
        time_call(lambda: [ipa2tokens(form) for form in forms], repeats=7),
        1,
    )


def measure_peak_bytes(path):
    tracemalloc.start()
    cd.load(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def measure_scaling(path, directory):
    """Compare the table with every tenth row of it, so that the distinct forms scale too."""
    header, *rows = path.read_text("utf-8").splitlines(keepends=True)
    rows = rows[: len(rows) // 10 * 10]
    small, large = directory / "small.txt", directory / "large.txt"
    small.write_text(header + "".join(rows[::10]), "utf-8")
    large.write_text(header + "".join(rows), "utf-8")
    times = [time_call(lambda table=table: cd.load(table), repeats=7) for table in (small, large)]
    print_with_limit("Ten times the rows: time", times[1] / times[0], 12, "times")
    print_with_limit(
        "Ten times the rows: memory",
        measure_peak_bytes(large) / measure_peak_bytes(small),
        12,
        "times",
    )


def main():
    logging.disable(logging.WARNING)
    gabmap = get_data_directory() / "gabmap"
    dutch = gabmap / "Dutch613.txt"
    with tempfile.TemporaryDirectory() as temporary_directory:
        measure_scaling(dutch, Path(temporary_directory))
        compare_with_lingpy(dutch)
        sites = ("--sites", dutch.with_suffix(".kml"))
        for name, options in (
            ("check", ()),
            ("import", ("--output", Path(temporary_directory, "cldf"))),
        ):
            cost = measure_command(name, dutch, *sites, *options)
            print_measurement(
                f"`dialect.{name}` on Dutch613", f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB"
            )


if __name__ == "__main__":
    main()
