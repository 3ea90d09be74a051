"""Benchmark distances on Dutch613 and LAMSAS against RapidFuzz."""

import tempfile
from collections import deque
from itertools import pairwise
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from threadpoolctl import threadpool_limits

import cldfdialect as cd
import harness
from cldfdialect.analysis.distances.costs import compute_segment_costs
from cldfdialect.analysis.distances.tokens import Tokenisation
from cldfdialect.kernels.edit_distance import compute_edit_distances

WEIGHTED_SEGMENT_DISTANCE = "lamsas"

# The baseline script: unit costs on characters, over all pairs of sites.
BASELINE_SCRIPT = """
import sys
import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

def read_concepts(path):
    rows = [line.rstrip("\\n").split("\\t") for line in open(path, encoding="utf-8")][1:]
    return list(zip(*rows))[1:]

def compute_distances(concepts, threads):
    total, shared = np.zeros((2, len(concepts[0]), len(concepts[0])))
    for forms in concepts:
        present = np.array([bool(form) for form in forms])
        both = np.outer(present, present)
        total += both * cdist(forms, forms, scorer=Levenshtein.normalized_distance, workers=threads)
        shared += both
    return total / shared

if __name__ == "__main__":
    matrix = compute_distances(read_concepts(sys.argv[1]), int(sys.argv[2]))
    np.savetxt(sys.stdout, matrix, "%.7g", "\\t")
"""


def compare_kernels(dutch):
    wordlist = Tokenisation().apply(dutch)
    costs = compute_segment_costs(wordlist, WEIGHTED_SEGMENT_DISTANCE, cd.ExecutionConfig())
    arrays = wordlist.segments, wordlist.form_starts, wordlist.concept_starts, costs
    kernel_seconds = harness.time_call(lambda: deque(compute_edit_distances(*arrays), 0), 9)
    # RapidFuzz is fastest on strings of one byte a character, which IPA is not.
    encoders = {
        "in IPA": lambda form: "".join(wordlist.get_form(form)),
        "recoded as bytes": lambda form: bytes(
            map(wordlist.inventory.index, wordlist.get_form(form))
        ),
    }
    for name, encode in encoders.items():
        concepts = [[*map(encode, range(*bounds))] for bounds in pairwise(wordlist.concept_starts)]

        def run_baseline(concepts=concepts):
            for forms in concepts:
                cdist(forms, forms, scorer=Levenshtein.distance)

        label = f"Weighted kernel against `cdist` on Dutch613's distinct forms, {name}"
        harness.print_speedup(label, kernel_seconds, harness.time_call(run_baseline, 9), 2)


def compare_functions(path, dutch, threads):
    baseline = {"__name__": "peer"}
    exec(BASELINE_SCRIPT, baseline)
    concepts = baseline["read_concepts"](path)

    def time_distances(costs):
        return harness.time_call(
            lambda: cd.distances(dutch, segment_distance=costs, jobs=threads), 5
        )

    with threadpool_limits(threads):
        baseline_seconds = harness.time_call(
            lambda: baseline["compute_distances"](concepts, threads)
        )
        label = f"`distances()` on Dutch613, weighted, against the script, threads: {threads}"
        harness.print_speedup(
            label, time_distances(WEIGHTED_SEGMENT_DISTANCE), baseline_seconds, 10
        )
        ratio = time_distances("pmi") / time_distances("vowel-consonant")
        harness.print_with_limit(f"PMI on Dutch613, threads: {threads}", ratio, 10, "plain runs")


def write_enlarged_atlas(path, output_path, copy_count):
    """Write `copy_count` copies of each site to `output_path`, with the ending of 10% of the
    forms taken from a random other site.
    """
    rng = np.random.default_rng(0)
    header, *rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    with output_path.open("w", encoding="utf-8") as file:
        print(*header, sep="\t", file=file)
        for copy in range(copy_count):
            for (site, *forms), other in zip(rows, rng.permutation(len(rows)), strict=True):
                changes = zip(forms, rows[other][1:], rng.random(len(forms)) < 0.1, strict=True)
                varied = (a[:2] + b[2:] if change and a and b else a for a, b, change in changes)
                print(f"{site} {copy}", *varied, sep="\t", file=file)


def main():
    directory, core_count = (
        harness.get_data_directory() / "gabmap",
        cd.ExecutionConfig().thread_count,
    )
    path = directory / "Dutch613.txt"
    dutch = cd.load(path)
    compare_kernels(dutch)
    for threads in sorted({1, core_count}):
        compare_functions(path, dutch, threads)

    command_usage = harness.measure_command(
        "distances", path, "--segment-distance", "sca", "--format", "tsv"
    )
    baseline_seconds = harness.measure_script(BASELINE_SCRIPT, path, core_count).seconds
    harness.print_speedup(
        "`dialect.distances` on Dutch613 against the script",
        command_usage.seconds,
        baseline_seconds,
        1.5,
    )
    harness.print_with_limit("Peak memory on Dutch613", command_usage.megabytes, 1000, "MB")

    group = dutch.sites.ids[:200]
    decomposition_seconds = harness.time_call(
        lambda: cd.correspondences(dutch, group=group, decompose=True)
    )
    harness.print_measurement("Decomposing one group of Dutch613", f"{decomposition_seconds:.2f} s")

    lamsas = cd.load(directory / "LAMSAS483-all.txt")
    matching, mean = (
        harness.time_call(lambda rule=rule: cd.distances(lamsas, responses=rule))
        for rule in ("matching", "mean")
    )
    harness.print_with_limit("`matching` on LAMSAS483-all", matching / mean, 10, "`mean` runs")
    memory = harness.measure_command(
        "distances", directory / "LAMSAS483-all.txt", repeats=1
    ).megabytes
    harness.print_with_limit("Peak memory on LAMSAS483-all", memory, 1000, "MB")

    with tempfile.TemporaryDirectory() as temporary_directory:
        output_path = Path(temporary_directory, "larger.tsv")
        write_enlarged_atlas(path, output_path, 10)
        usage = harness.measure_command("distances", output_path, "--format", "tsv", repeats=1)
    harness.print_with_limit("Peak memory with 6,130 sites", usage.megabytes, 4000, "MB")
    harness.print_measurement("`dialect.distances` with 6,130 sites", f"{usage.seconds:.1f} s")


if __name__ == "__main__":
    main()
