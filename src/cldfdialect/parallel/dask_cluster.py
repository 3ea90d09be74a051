"""Execution of blocks on a Dask cluster."""

import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any
from uuid import uuid4

from cldfdialect.exceptions import DialectError, import_extra

CONNECT_TIMEOUT_SECONDS = 10
#: The maximum time that a cluster may have no workers, at the start or after losing them.
WORKER_TIMEOUT_SECONDS = 60
POLL_INTERVAL_SECONDS = 2


@dataclass(frozen=True)
class Cluster:
    """A `distributed.Client` that is connected to the scheduler at `address`."""

    client: Any
    address: str

    def count_threads(self) -> int:
        return sum(self.client.nthreads().values())

    def submit_blocks(
        self, function: Callable[[Any], Any], blocks: Iterable[Any]
    ) -> Iterator[Callable[[], Any]]:
        """Lazily submit each of `blocks`, and yield a callable that waits for its result.

        `function` can hold much data, so it is sent once and the workers replicate it.
        """
        key_prefix = f"block-{uuid4().hex}"
        function_future = self._submit(
            partial(_return_argument, function), key=f"function-{uuid4().hex}"
        )
        for index, block in enumerate(blocks):
            # Dask distributes tasks with one key prefix evenly, whichever worker has `function`.
            future = self._submit(
                partial(_apply_function, block), function_future, key=(key_prefix, index)
            )
            yield partial(self._wait_for_result, future)

    def _submit(self, task: Callable[..., Any], *futures: Any, key: object) -> Any:
        """Submit `task` under `key`, with `futures` as its arguments.

        Data is embedded in the task, so the scheduler can reassign it when a worker dies.
        Scattered data would be lost with its worker.
        """
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.client.submit(task, *futures, key=key)

    def _wait_for_result(self, future: Any) -> Any:
        last_worker_seen = time.monotonic()
        while True:
            try:
                return future.result(POLL_INTERVAL_SECONDS)
            except TimeoutError:
                if future.done():
                    return future.result()
            if self.count_threads():
                last_worker_seen = time.monotonic()
            elif time.monotonic() - last_worker_seen > WORKER_TIMEOUT_SECONDS:
                raise DialectError(
                    f"The Dask cluster has had no workers for {WORKER_TIMEOUT_SECONDS} s. "
                    f"Start one with: dask worker {self.address}"
                )


def _return_argument(function: object) -> object:
    return function


def _apply_function(block: Any, function: Callable[[Any], Any]) -> Any:
    return function(block)


@contextmanager
def connect_to_cluster(address: str) -> Iterator[Cluster]:
    """Connect to the scheduler at `address`, and convert Dask's failures to `DialectError`."""
    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DialectError(
            f'`scheduler`: no Dask scheduler responds at "{address}". Start one with '
            '"dask scheduler", and pass the address that it prints.'
        ) from error
    connection_errors = distributed.comm.CommClosedError, distributed.client.FutureCancelledError
    try:
        yield Cluster(client, address)
    except distributed.KilledWorker as error:
        raise DialectError(
            "Several Dask workers died on the same block. Increase their memory limit."
        ) from error
    except connection_errors as error:
        raise DialectError(
            f"Lost the connection to the Dask scheduler at {address}. Run again."
        ) from error
    finally:
        client.close()
