"""Failure handling, with processes started by `dask scheduler` and `dask worker`."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import cldfdialect as cd
from cldfdialect.parallel import dask_cluster

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.slow

TIMEOUT_SECONDS = 120


class SubprocessCluster:
    def __init__(self, directory):
        self.directory, self.workers = directory, []
        path = directory / "scheduler.json"
        self.scheduler = self._start_process("scheduler", "--port", "0", "--scheduler-file", path)
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not (path.exists() and path.read_text().rstrip().endswith("}")):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        self.address = json.loads(path.read_text())["address"]

    def add_workers(self, count):
        options = ["--no-nanny", "--nthreads", "1", "--local-directory", self.directory]
        self.workers += [
            self._start_process("worker", self.address, *options) for _ in range(count)
        ]
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(len(self.workers), TIMEOUT_SECONDS)

    def _start_process(self, *arguments):
        loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        executable = Path(sys.executable).with_name("dask")
        return subprocess.Popen([executable, *arguments, *loopback], stderr=subprocess.DEVNULL)

    def stop_processes(self):
        for process in [*self.workers, self.scheduler]:
            process.kill()
            process.wait()


@pytest.fixture
def cluster(tmp_path):
    cluster = SubprocessCluster(tmp_path)
    yield cluster
    cluster.stop_processes()


def test_block_is_rescheduled_when_its_worker_dies(cluster, tmp_path):
    cluster.add_workers(2)
    pid_path, failure_status = tmp_path / "failed.pid", 42

    def square_block(block):
        # The first attempt at block 10 ends its worker, so the failure does not depend on timing.
        if block == 10 and not pid_path.exists():
            pid_path.write_text(str(os.getpid()))
            os._exit(failure_status)
        return block**2

    run = cd.ExecutionConfig(scheduler=cluster.address)
    assert list(run.map(square_block, range(20), "Test")) == [block**2 for block in range(20)]
    workers_by_pid = {worker.pid: worker for worker in cluster.workers}
    assert workers_by_pid[int(pid_path.read_text())].wait(TIMEOUT_SECONDS) == failure_status


def test_missing_workers_and_lost_scheduler_raise_dialect_error(cluster, monkeypatch):
    monkeypatch.setattr(dask_cluster, "WORKER_TIMEOUT_SECONDS", 1)
    monkeypatch.setattr(dask_cluster, "POLL_INTERVAL_SECONDS", 1)
    monkeypatch.setattr(dask_cluster, "CONNECT_TIMEOUT_SECONDS", 3)
    run = cd.ExecutionConfig(scheduler=cluster.address)
    with pytest.raises(cd.DialectError, match="no workers"):
        list(run.map(abs, [-1], "Test"))

    def generate_blocks():
        yield -1
        cluster.scheduler.kill()
        cluster.scheduler.wait()

    with pytest.raises(cd.DialectError, match="Lost the connection to the Dask scheduler"):
        list(run.map_iterable(abs, generate_blocks(), 1, "Test"))
    with pytest.raises(cd.DialectError, match="no Dask scheduler responds"):
        list(run.map(abs, [-1], "Test"))
