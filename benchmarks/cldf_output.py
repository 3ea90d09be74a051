"""Time to write results as CLDF, relative to pycldf reading the atlas and to the site count."""

import logging
import tempfile
from pathlib import Path

import numpy as np
import pycldf

import cldfdialect as cd
from harness import (
    get_data_directory,
    measure_command,
    print_measurement,
    print_speedup,
    print_with_limit,
    time_call,
)


def read_with_pycldf(metadata):
    dataset = pycldf.Dataset.from_metadata(metadata)
    for table in dataset.tables:
        list(table)


def compare_with_pycldf(dataset_directory, output_directory):
    metadata = next(
        dataset.directory / dataset.filename
        for dataset in pycldf.iter_datasets(dataset_directory / "cldf")
        if dataset.module == "Wordlist"
    )
    result = cd.correspondences(metadata)
    print_speedup(
        f"{dataset_directory.name}: forms, alignments, distances, areas and correspondences "
        "written as CLDF, against pycldf reading the atlas",
        time_call(lambda: result.to_cldf(output_directory)),
        time_call(lambda: read_with_pycldf(metadata), repeats=1),
        1,
    )
    print_measurement(
        f"{dataset_directory.name}: those results read back",
        f"{time_call(lambda: cd.load(output_directory)):.2f} s",
    )


def measure_command_overhead(dataset_directory, output_directory):
    baseline_seconds = measure_command("correspondences", dataset_directory).seconds
    cldf_seconds = measure_command(
        "correspondences", dataset_directory, "--cldf", output_directory
    ).seconds
    print_measurement(
        f"`correspondences` on {dataset_directory.name}, with `--cldf`",
        f"{baseline_seconds:.2f} s, {cldf_seconds:.2f} s",
    )


def measure_scaling(output_directory):
    """Check that doubling the site count, which quadruples the pairs, takes at most 5 times as
    long.
    """
    times = []
    for site_count in (500, 1000):
        positions = np.random.default_rng(site_count).random(site_count)
        sites = cd.Sites.from_ids([f"s{index:04}" for index in range(site_count)])
        provenance = cd.load("demo").provenance
        distances = cd.Distances(sites, abs(positions[:, None] - positions), provenance)
        times.append(time_call(lambda: cd.distances(distances, cldf=output_directory)))  # noqa: B023
    print_with_limit(
        "Time to write the distances of 1,000 sites, over 500", times[1] / times[0], 5, "x"
    )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as output_directory:
        for name in ("alt", "beidasinitic"):
            compare_with_pycldf(get_data_directory() / "lexibank" / name, Path(output_directory))
        measure_command_overhead(get_data_directory() / "lexibank" / "alt", Path(output_directory))
        measure_scaling(Path(output_directory))
