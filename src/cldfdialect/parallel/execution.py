"""The parallel map over blocks of work, and the execution settings that all steps share."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from cldfdialect._utils.progress import is_stderr_interactive
from cldfdialect.exceptions import check_at_least

DEFAULT_SEED = 1
PROGRESS_DELAY_SECONDS = 2
MAX_CONCURRENT_BLOCK_BYTES = 1.5e9
PROGRESS_LISTENER: ContextVar[Callable[[str, int, int | None], None] | None] = ContextVar(
    "progress_listener", default=None
)
"""If set, it receives the label, the completed count and the total instead of a progress bar."""


@dataclass(frozen=True)
class ExecutionConfig:
    """The random `seed`, the thread count (`jobs`) or Dask `scheduler` address, and the torch
    `device` of a run.
    """

    seed: int = DEFAULT_SEED
    jobs: int | None = None
    scheduler: str | None = None
    device: str = "auto"

    def __post_init__(self) -> None:
        check_at_least("seed", self.seed, 0)
        check_at_least("jobs", self.jobs, 1)

    @property
    def thread_count(self) -> int:
        """`jobs`, or by default the number of CPUs available to this process."""
        if self.jobs:
            return self.jobs
        if hasattr(os, "sched_getaffinity"):  # os.process_cpu_count requires Python 3.13.
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1

    def limit_jobs_by_memory(self, block_bytes: int) -> Self:
        """Return a copy whose `jobs` is capped so that concurrent blocks of `block_bytes` fit in
        memory.
        """
        max_jobs = max(2, int(MAX_CONCURRENT_BLOCK_BYTES / max(block_bytes, 1)))
        return replace(self, jobs=min(self.thread_count, max_jobs))

    def random(self, *stream: int) -> np.random.Generator:
        """Return the generator of the numbered `stream`. Use one per block, never per thread."""
        return np.random.default_rng([self.seed, *stream])

    def map[Block, Result](
        self, function: Callable[[Block], Result], blocks: Sequence[Block], label: str
    ) -> Iterator[Result]:
        """Yield `function(block)` for each of `blocks`, in order, with a progress bar named
        `label`.

        `function` and the blocks must be picklable.
        """
        return self.map_iterable(function, blocks, len(blocks), label)

    def map_iterable[Block, Result](
        self, function: Callable[[Block], Result], blocks: Iterable[Block], total: int, label: str
    ) -> Iterator[Result]:
        """Like `map`, for `total` lazily generated blocks, of which only a few are in memory at
        a time.
        """
        if self.scheduler and total:
            return track_progress(_map_on_cluster(function, blocks, self.scheduler), total, label)
        if self.thread_count == 1 or total < 2:
            return track_progress(map(function, blocks), total, label)
        return track_progress(_map_on_threads(function, blocks, self.thread_count), total, label)


def _map_on_threads[Block, Result](
    function: Callable[[Block], Result], blocks: Iterable[Block], thread_count: int
) -> Iterator[Result]:
    # Workers inherit the context, so that `suppress_warnings` also covers them.
    with ThreadPoolExecutor(thread_count) as pool:
        yield from _collect_results(
            (pool.submit(copy_context().run, function, block).result for block in blocks),
            thread_count,
        )


def _map_on_cluster[Block, Result](
    function: Callable[[Block], Result], blocks: Iterable[Block], address: str
) -> Iterator[Result]:
    from cldfdialect.parallel.dask_cluster import connect_to_cluster

    with connect_to_cluster(address) as cluster:
        # Two blocks per thread: one is transferred while the other is processed.
        prefetch_count = 2 * max(cluster.count_threads(), 2)
        yield from _collect_results(cluster.submit_blocks(function, blocks), prefetch_count)


def _collect_results[Result](
    result_getters: Iterable[Callable[[], Result]], prefetch_count: int
) -> Iterator[Result]:
    """Yield the result of each of `result_getters` in order, with `prefetch_count` more
    submitted.

    The limit bounds memory use, and keeps the response to Ctrl-C fast.
    """
    pending: deque[Callable[[], Result]] = deque()
    for get_result in result_getters:
        pending.append(get_result)
        if len(pending) > prefetch_count:
            yield pending.popleft()()
    while pending:
        yield pending.popleft()()


def split_into_blocks(costs: ArrayLike, block_cost: float) -> list[slice]:
    """Partition consecutive items into slices whose `costs` sum to about `block_cost`.

    The partition does not depend on the thread count.
    """
    block_indices = np.cumsum(costs) // block_cost
    boundaries = [0, *(np.flatnonzero(np.diff(block_indices)) + 1).tolist(), len(block_indices)]
    return [slice(start, stop) for start, stop in pairwise(boundaries) if stop > start]


def track_progress[Result](
    steps: Iterable[Result], total: int | None, label: str
) -> Iterator[Result]:
    """Yield `steps`. After `PROGRESS_DELAY_SECONDS`, show a progress bar on standard error if it
    is a terminal or a notebook.
    """
    if listener := PROGRESS_LISTENER.get():
        listener(label, 0, total)
        for completed_count, step in enumerate(steps, 1):
            yield step
            listener(label, completed_count, total)
        return
    if not is_stderr_interactive():
        yield from steps
        return
    start_time = time.monotonic()
    remaining = iter(steps)
    for completed_count, step in enumerate(remaining, 1):
        yield step
        if completed_count != total and time.monotonic() - start_time > PROGRESS_DELAY_SECONDS:
            from tqdm import tqdm

            yield from tqdm(
                remaining, label, total, initial=completed_count, leave=False, mininterval=1
            )
            return
