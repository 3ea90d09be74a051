"""`regress` against vegan's `adonis2` on Dutch613, and its false-positive rate in simulations."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import cldfdialect as cd
from cldfdialect.analysis.regression.basis import SpatialBasis
from harness import get_data_directory, print_speedup, print_with_limit

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.spatial_surveys import simulate_null_p_value

SIMULATION_COUNT = 500
SCENARIOS = {
    "a broad trend": {"scale": 0.5},
    "regional patches": {"scale": 0.15, "location_count": 100},
    "a rough surface": {"scale": 0.3, "is_smooth": False},
    "1 to 5 speakers a location": {"scale": 0.25, "speaker_counts": (1, 3, 5)},
    "distances over 20 features": {"scale": 0.25, "column_count": 20},
}
ADONIS_PROGRAM = """suppressMessages(library(vegan)); sites <- read.csv("sites.csv")
d <- as.dist(read.table("matrix.txt")); smooth <- as.matrix(read.table("smooth.txt"))
seconds <- system.time(fit <- adonis2(d ~ smooth + Province, sites, by="margin", permutations=999))
cat(sum(seconds[1:2]), fit$R2[1:2])"""


def benchmark_adonis():
    """Compare the CPU time of the same model on one thread, from the distance matrix."""
    directory = get_data_directory() / "gabmap"
    distances = cd.distances(directory / "Dutch613.txt", sites=directory / "Dutch613-sites.csv")
    distances = distances.take_sites(np.array(distances.sites.columns["Province"]) != "")
    cd.regress(distances, permutations=0)  # Exclude the imports, as for R.
    start_time = time.process_time()
    terms = cd.regress(distances, predictors="Province", jobs=1).partitioning.terms
    our_seconds = time.process_time() - start_time
    basis = SpatialBasis.from_sites(distances.sites)
    with tempfile.TemporaryDirectory() as name:
        pd.DataFrame(distances.sites.columns).to_csv(Path(name, "sites.csv"))
        np.savetxt(Path(name, "matrix.txt"), distances.matrix)
        np.savetxt(Path(name, "smooth.txt"), basis.smooth[basis.location])
        output = subprocess.check_output(["Rscript", "-e", ADONIS_PROGRAM], cwd=name, text=True)
    peer_seconds, *peer_r2 = map(float, output.split())
    print_speedup("`regress` against `adonis2`, 999 permutations", our_seconds, peer_seconds, 10)
    error = max(abs(term.r2 - r2) for term, r2 in zip(terms, peer_r2, strict=True))
    print_with_limit("The same: largest difference in R²", error, 1e-6, "")


def benchmark_false_positives():
    for index, (name, scenario) in enumerate(SCENARIOS.items(), 1):
        seeds = range(index * SIMULATION_COUNT, (index + 1) * SIMULATION_COUNT)
        rate = np.mean([simulate_null_p_value(seed, **scenario) <= 0.05 for seed in seeds])
        print_with_limit(f"False positives of a smooth column: {name}", 100 * rate, 7, "%")


if __name__ == "__main__":
    benchmark_adonis()
    benchmark_false_positives()
