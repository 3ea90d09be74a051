"""Clustering and evaluation on Dutch613 (613 sites, 562 concepts), against general libraries."""

import tempfile
from pathlib import Path

import numpy as np
import pandas
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from skbio.stats.distance import DistanceMatrix, mantel

import cldfdialect as cd
from cldfdialect.analysis.evaluation.mantel import run_mantel_test
from cldfdialect.analysis.evaluation.reliability import compute_reliability
from cldfdialect.kernels.geodesy import compute_great_circle_distances
from cldfdialect.kernels.trees import LINKAGES
from harness import (
    get_data_directory,
    measure_command,
    print_measurement,
    print_speedup,
    print_with_limit,
    time_call,
)


def benchmark_linkage_selection(distances):
    pairs = squareform(distances.matrix)

    def run_scipy():
        return [hierarchy.cophenet(hierarchy.linkage(pairs, name), pairs) for name in LINKAGES]

    ratio = time_call(lambda: cd.cluster(distances), 9) / time_call(run_scipy, 9)
    print_with_limit(
        "`cluster(distances)` against SciPy's seven `linkage` and `cophenet`", ratio, 1.5, "x"
    )


def benchmark_bootstrap(atlas):
    baseline = time_call(lambda: cd.cluster(atlas), 5)
    ratio = time_call(lambda: cd.cluster(atlas, clusterer="bootstrap")) / baseline
    print_with_limit("100 bootstrap runs against one plain `cluster(atlas)`", ratio, 20, "x")


def benchmark_alpha(distances):
    pairs = np.triu_indices(len(distances.sites), 1)
    frame = pandas.DataFrame({item.item: item.between(*pairs) for item in distances.items})
    duration = time_call(lambda: compute_reliability(distances, cd.ExecutionConfig()))
    print_speedup(
        "Cronbach's alpha against pandas' pairwise `cov`", duration, time_call(frame.cov, 1), 10
    )


def benchmark_mantel_test(distances):
    matrices = (
        distances.matrix,
        compute_great_circle_distances(distances.sites.latitude, distances.sites.longitude),
    )
    peer_matrices = [DistanceMatrix(matrix) for matrix in matrices]
    duration = time_call(lambda: run_mantel_test(*matrices, 999, cd.ExecutionConfig()), 9)
    peer_duration = time_call(lambda: mantel(*peer_matrices, permutations=999), 9)
    print_speedup("Mantel test, 999 permutations, against scikit-bio", duration, peer_duration, 2)


def benchmark_commands(table_path, sites_path):
    measurement = measure_command("evaluate", table_path, "--sites", sites_path)
    print_measurement("`dialect.evaluate`", f"{measurement.seconds:.2f} s")
    print_with_limit(
        "`dialect.evaluate`, alpha included: peak memory", measurement.megabytes, 1000, "MB"
    )
    baseline = measure_command("cluster", table_path)
    print_measurement("`dialect.cluster`", f"{baseline.seconds:.2f} s")
    with tempfile.TemporaryDirectory() as directory:
        large = measure_command(
            "cluster", write_enlarged_table(table_path, Path(directory)), repeats=1
        )
    print_with_limit(
        "`dialect.cluster` with ten times the sites", large.seconds / baseline.seconds, 40, "x"
    )
    print_with_limit("The same: peak memory", large.megabytes, 4000, "MB")


def write_enlarged_table(table_path, directory):
    """Write a table with ten copies of each site, each with 20% of its forms from other sites."""
    header, *lines = table_path.read_text(encoding="utf-8-sig").splitlines()
    cells = np.array([line.split("\t")[1:] for line in lines], object)
    rng, (site_count, concept_count) = np.random.default_rng(0), cells.shape
    rows = [header]
    for site in range(10 * site_count):
        others = rng.integers(site_count, size=concept_count)
        sources = np.where(rng.random(concept_count) < 0.2, others, site % site_count)
        rows.append("\t".join([f"site {site}", *cells[sources, np.arange(concept_count)]]))
    path = directory / "large.txt"
    path.write_text("\n".join(rows), encoding="utf-8")
    return path


if __name__ == "__main__":
    table_path, sites_path = (
        get_data_directory() / "gabmap" / f"Dutch613.{end}" for end in ("txt", "kml")
    )
    dutch = cd.load(table_path, sites=sites_path)
    dutch_distances = cd.distances(dutch)
    benchmark_linkage_selection(dutch_distances)
    benchmark_bootstrap(dutch)
    benchmark_mantel_test(dutch_distances)
    benchmark_alpha(dutch_distances)
    benchmark_commands(table_path, sites_path)
