"""The local CPU time that `--scheduler` saves.

The scheduler runs in this process and the workers do not. So the second figure is the local CPU
time with any number of workers, and a cluster is useful only where it is well below the first.
"""

import tempfile
import time
from functools import partial
from pathlib import Path

from distributed import LocalCluster

import cldfdialect as cd
from harness import print_measurement
from simulated.inputs import SHAPES, write_atlas


def measure_cpu_seconds(job, **options):
    start_time = time.process_time()
    job(**options)
    return time.process_time() - start_time


def generate_jobs(shape, directory):
    write_atlas(SHAPES[shape], directory)
    atlas = cd.load(directory / "atlas.tsv", sites=directory / "sites.tsv")
    yield "distances", partial(cd.distances, atlas)
    if shape in ("tiny", "usual", "10x sites"):
        aligned = cd.align(atlas)
        for resamples in (100, 1000):
            rank = partial(cd.correspondences, aligned, groups="Area", resamples=resamples)
            yield f"`--resamples {resamples}`", rank
        yield (
            "`--clusterer bootstrap`",
            partial(cd.cluster, cd.distances(atlas), clusterer="bootstrap"),
        )


if __name__ == "__main__":
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        tempfile.TemporaryDirectory() as temporary_directory,
        LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
    ):
        for shape in ("tiny", "usual", "10x sites", "20 responses"):
            for name, job in generate_jobs(shape, Path(temporary_directory, shape)):
                local_seconds = measure_cpu_seconds(job, jobs=1)
                residual_seconds = measure_cpu_seconds(job, scheduler=cluster.scheduler_address)
                if shape != "tiny":  # That shape is only a warm-up.
                    print_measurement(
                        f"{shape}: {name}",
                        f"{local_seconds:.2g} s alone, {residual_seconds:.2g} s with a cluster",
                    )
