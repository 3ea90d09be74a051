"""Analyses of transcriptions run on worker processes with `scheduler`, and equal the local
result.
"""

import os
import time
from functools import partial

import numpy as np
import pytest

import cldfdialect as cd
from support.builders import simulate_wordlist

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def address():
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **settings) as cluster:
        yield cluster.scheduler_address


@pytest.fixture(scope="module")
def atlas():
    return simulate_wordlist()


def forbid_local_call(monkeypatch, target):
    def fail_call(*_):
        raise AssertionError("Expected this function to run on the cluster.")

    monkeypatch.setattr(target, fail_call)


@pytest.mark.parametrize("options", [{}, {"segment_distance": "pmi", "cognates": "auto"}])
def test_remote_distances_equal_local(address, atlas, options, monkeypatch):
    monkeypatch.setattr("cldfdialect.analysis.distances.aggregate.MIN_BLOCK_WORK", 1)
    local = cd.distances(atlas, **options)
    forbid_local_call(monkeypatch, "cldfdialect.analysis.distances.aggregate.add_item_distances")
    assert np.array_equal(cd.distances(atlas, scheduler=address, **options).matrix, local.matrix)


@pytest.mark.parametrize("metric", ["npmi", "wieling-nerbonne"])
def test_remote_permutations_and_intervals_equal_local(address, atlas, metric):
    rank = partial(cd.correspondences, atlas, groups="Area", metric=metric, resamples=60)
    client = distributed.Client(address, set_as_default=False)
    with client, distributed.get_task_stream(client) as tasks:
        remote = rank(scheduler=address).to_pandas()
    assert remote.equals(rank().to_pandas())
    permutation_block_count = resample_block_count = 2 * remote.Group.nunique()
    assert sum("block" in str(task["key"]) for task in tasks.data) == (
        permutation_block_count + resample_block_count
    )


def test_remote_clustering_bootstrap_equals_local(address, atlas, monkeypatch):
    distances = cd.distances(atlas)
    monkeypatch.setattr(
        "cldfdialect.analysis.clustering.resampling.MAX_SUM_BYTES", distances.matrix.size * 16
    )
    cluster = partial(cd.cluster, distances, clusterer="bootstrap:runs=20", areas=5)
    local = cluster()
    forbid_local_call(
        monkeypatch, "cldfdialect.analysis.clustering.resampling._compute_weighted_sums"
    )
    remote = cluster(scheduler=address)
    assert np.array_equal(remote.tree.merges, local.tree.merges)
    assert np.array_equal(remote.certainty, local.certainty)


def test_function_is_serialized_once_and_all_workers_receive_blocks(address):
    serializations = []

    class LargePayload:
        def __reduce__(self):
            serializations.append(1)
            return bytes, (bytes(5_000_000),)

    def get_worker_pid(_large, _block):
        time.sleep(0.1)
        return os.getpid()

    def count_serializations(block_count):
        serializations.clear()
        function = partial(get_worker_pid, LargePayload())
        assert (
            len(
                set(cd.ExecutionConfig(scheduler=address).map(function, range(block_count), "Test"))
            )
            == 2
        )
        return len(serializations)

    assert count_serializations(30) == count_serializations(15)
