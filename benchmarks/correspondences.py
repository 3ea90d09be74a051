"""`dialect.correspondences`, against LingPy loading and aligning the same data."""

import os
import sys
import tempfile
from pathlib import Path

import cldfdialect as cd
from harness import (
    get_data_directory,
    measure_command,
    measure_process,
    measure_script,
    print_measurement,
    print_speedup,
    print_with_limit,
    time_call,
)

LINGPY_SCRIPT = """
import sys, lingpy
wordlist = lingpy.Wordlist.from_cldf(sys.argv[1])
wordlist.renumber("concept", "cogid")
lingpy.Alignments(wordlist, ref="cogid", transcription="form").align()
"""

# Both sides of this comparison filter the entry points, so that only our commands differ.
HELP_SCRIPT = """
import sys, clldutils.clilib as cli, cldfbench.__main__ as cldfbench
get_entrypoints = cli.get_entrypoints
cli.get_entrypoints = lambda group: [p for p in get_entrypoints(group) if p.name != sys.argv[1]]
cldfbench.main(["-h"])
"""


def benchmark_alt(data):
    alt, group = data / "lexibank/alt", f"@{data}/tuscan/groups/gianelli_savoia_1.txt"
    peer = measure_script(LINGPY_SCRIPT, alt / "cldf/cldf-metadata.json", repeats=2).seconds
    default_run = measure_command("correspondences", alt, repeats=5)
    group_run = measure_command("correspondences", alt, "--group", group, repeats=5)
    sca = measure_command("correspondences", alt, "--group", group, "--aligner", "sca")
    print_speedup(
        "ALT, bare command, against LingPy's load and align", default_run.seconds, peer, 10
    )
    print_speedup("ALT, one group", group_run.seconds, peer, 4.5)
    print_speedup("ALT, one group, `--aligner sca`", sca.seconds, peer, 4.5)
    print_with_limit(
        "ALT, peak memory",
        max(default_run.megabytes, group_run.megabytes, sca.megabytes),
        500,
        "MB",
    )
    resampled = measure_command("correspondences", alt, "--group", group, "--resamples", 1000)
    print_with_limit(
        "ALT, `--resamples 1000` over the plain command",
        resampled.seconds / group_run.seconds,
        2,
        "x",
    )

    with tempfile.TemporaryDirectory() as cache_directory:
        os.environ["NUMBA_CACHE_DIR"] = cache_directory
        cold_duration = measure_command("correspondences", alt, repeats=1).seconds
        del os.environ["NUMBA_CACHE_DIR"]
    print_with_limit(
        "ALT, first run, time spent compiling", cold_duration - default_run.seconds, 15, "s"
    )

    aligned = cd.align(alt)

    def time_group_count(count):
        groups = {site: n % count for n, site in enumerate(aligned.wordlist.sites.ids)}
        return time_call(lambda: cd.correspondences(aligned, groups=groups))

    print_with_limit(
        "ALT, each further group",
        1000 * (time_group_count(50) - time_group_count(10)) / 40,
        10,
        "ms",
    )


def benchmark_startup():
    with_commands, without_commands = (
        measure_script(HELP_SCRIPT, excluded_entry_point, repeats=25).seconds
        for excluded_entry_point in ("", "dialect")
    )
    print_with_limit(
        "`cldfbench -h`, slowed by our commands",
        100 * (with_commands / without_commands - 1),
        5,
        "%",
    )
    required_imports = "import cldfbench.__main__, numba"
    imports = (
        measure_script(required_imports, repeats=5).seconds
        - measure_script("import cldfbench.__main__").seconds
    )
    usage = measure_process(Path(sys.executable).with_name("cldfbench"), "-h", repeats=5).seconds
    demo = measure_command("correspondences", "demo", repeats=5).seconds
    print_with_limit(
        "`demo`, over `cldfbench -h` plus Numba's import",
        demo / (usage + imports),
        2,
        "x",
    )


def benchmark_scaling(data):
    dutch = measure_command("correspondences", data / "gabmap/Dutch613.txt", repeats=1)
    print_measurement("Dutch613, bare command", f"{dutch.seconds:.1f} s, {dutch.megabytes:.0f} MB")
    sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
    from support.builders import simulate_wordlist

    def time_simulation(**shape):
        atlas = simulate_wordlist(**shape)
        return time_call(lambda: cd.correspondences(atlas, groups="Area"), repeats=2)

    baseline = time_simulation(sites=200, concepts=200)
    print_with_limit(
        "Ten times the sites, named groups",
        time_simulation(sites=2000, concepts=200) / baseline,
        12,
        "x",
    )
    print_with_limit(
        "Ten times the concepts, named groups",
        time_simulation(sites=200, concepts=2000) / baseline,
        12,
        "x",
    )


if __name__ == "__main__":
    benchmark_alt(get_data_directory())
    benchmark_startup()
    benchmark_scaling(get_data_directory())
