"""Time and peak memory (seconds / megabytes) of each command and plugin on simulated inputs.

Pass any of `commands`, `python` and `plugins` as arguments to print only those tables.
"""

import json
import os
import shutil
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import cldfdialect as cd
from harness import measure_script
from simulated import inputs

TIMEOUT_SECONDS = 15
SIZES = ("tiny", "usual", "10x sites")

COMMANDS = {
    "check": {},
    "import": {"output": "cldf"},
    "align": {"output": "out.tsv"},
    "distances": {"output": "out.tsv"},
    "cluster": {},
    "evaluate": {},
    "correspondences": {},
    "shibboleths": {"groups": "Area"},
    "map": {"output": "out.png"},
    "report": {"output": "out.html", "groups": "Area"},
}
COMMAND_BY_PLUGIN_KIND = {
    "aligner": "align",
    "metric": "correspondences",
    "segment-distance": "distances",
    "measure": "distances",
    "acoustic": "distances",
    "clusterer": "cluster",
}
PLUGIN_SPECS = {"table": "table:file=costs.tsv", "dtw": "dtw:model=mfcc"}

_CLI_LAUNCHER = """
import os, signal, sys
signal.alarm(int(sys.argv[1]))  # The alarm persists across exec.
os.execv(sys.argv[2], sys.argv[2:])
"""
_API_LAUNCHER = """
import json, pathlib, shutil, signal, sys, time
import cldfdialect as cd
timeout, name, calls = json.loads(sys.argv[1])
for options in calls:
    shutil.rmtree("cldf", ignore_errors=True)
    signal.alarm(timeout)
    start_time = time.perf_counter()
    getattr(cd, name)(**options)
pathlib.Path("seconds").write_text(str(time.perf_counter() - start_time))
"""


def measure_cli(name, options):
    shutil.rmtree("cldf", ignore_errors=True)
    flags = [
        f"--{key.replace('_', '-')}={value}" for key, value in options.items() if key != "dataset"
    ]
    command_line = [
        Path(sys.executable).with_name("cldfbench"),
        f"dialect.{name}",
        options["dataset"],
    ]
    return measure_with_timeout(_CLI_LAUNCHER, TIMEOUT_SECONDS, *command_line, *flags)


def measure_api(name, options, warm_up_options):
    """Measure one API call, after a warm-up call with `warm_up_options` has done the imports."""
    name = "to_cldf" if name == "import" else name
    calls = json.dumps([TIMEOUT_SECONDS, name, [warm_up_options, options]], default=str)
    return measure_with_timeout(
        _API_LAUNCHER, calls, read_seconds=lambda: float(Path("seconds").read_text())
    )


def measure_with_timeout(source, *arguments, read_seconds=None):
    start_time = time.perf_counter()
    try:
        usage = measure_script(source, *arguments, repeats=1)
    except SystemExit:
        if time.perf_counter() - start_time < TIMEOUT_SECONDS:
            raise
        return f"over {TIMEOUT_SECONDS}"
    return f"{read_seconds() if read_seconds else usage.seconds:.2g} / {usage.megabytes:.0f}"


def get_atlas_options(shape):
    return {"dataset": Path(shape, "atlas.tsv"), "sites": Path(shape, "sites.tsv")}


def get_command_options(name, shape):
    if name == "embed":
        return {"dataset": Path(shape, "wav"), "model": "mfcc"}
    return get_atlas_options(shape) | COMMANDS[name]


def get_api_options(name, shape):
    options = get_command_options(name, shape)
    return options if name == "import" else {k: v for k, v in options.items() if k != "output"}


def get_plugin_options(kind, name, shape):
    overrides = {
        "numeric": {"dataset": Path(shape, "numbers.tsv"), "data": "numbers"},
        "dialectality": {"reference": "site 0"},
        "dtw": {"dataset": Path(shape, "wav"), "sites": None},
        "classifier": {"dataset": Path(shape, "vectors.npz"), "groups": "Area"},
    }
    options = get_atlas_options(shape) | {kind.replace("-", "_"): PLUGIN_SPECS.get(name, name)}
    options |= {"groups": "Area"} if kind == "metric" else overrides.get(name, {})
    return {key: value for key, value in options.items() if value is not None}


def print_table(header, rows):
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def benchmark_commands():
    def measure_row(shape):
        return shape, *(measure_cli(name, get_command_options(name, shape)) for name in COMMANDS)

    print_table(["Command line", *COMMANDS], map(measure_row, inputs.SHAPES))


def benchmark_api():
    def measure_row(name):
        warm_up_options = get_api_options(name, "tiny")
        return name, *(
            measure_api(name, get_api_options(name, size), warm_up_options) for size in SIZES
        )

    print_table(["Python, the call alone", *SIZES], map(measure_row, [*COMMANDS, "embed"]))


def benchmark_plugins():
    def measure_row(plugin):
        kind, name, command = plugin.Kind, plugin.Name, COMMAND_BY_PLUGIN_KIND[plugin.Kind]
        tiny_options, usual_options, large_options = (
            get_plugin_options(kind, name, size) for size in SIZES
        )
        return (
            f"{kind} {name}",
            measure_cli(command, usual_options),
            measure_api(command, large_options, tiny_options),
        )

    header = ["Plugin", "usual, command line", "10x sites, Python"]
    print_table(header, map(measure_row, cd.plugins().to_pandas().itertuples()))


def write_inputs():
    for name, shape in inputs.SHAPES.items():
        inputs.write_atlas(shape, Path(name))
        if name in SIZES:
            for write in (inputs.write_numbers, inputs.write_recordings, inputs.write_embeddings):
                write(shape, Path(name))
    inputs.write_costs(Path("costs.tsv"))


if __name__ == "__main__":
    tables = {"commands": benchmark_commands, "python": benchmark_api, "plugins": benchmark_plugins}
    with tempfile.TemporaryDirectory() as directory, chdir(directory):
        os.environ["CLDFDIALECT_CACHE"] = directory
        write_inputs()
        for table_name in sys.argv[1:] or tables:
            tables[table_name]()
