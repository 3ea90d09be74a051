"""Read one request from standard input, run it, and write its events to standard output."""

import json
import logging
import os
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import Any

from cldfdialect._utils.log import log
from cldfdialect.exceptions import DialectError, describe_error
from cldfdialect.io.writers.serialization import to_json_value
from cldfdialect.parallel.execution import PROGRESS_LISTENER
from cldfdialect.web.worker.sandbox import install_sandbox

_PROGRESS_INTERVAL_SECONDS = 0.2


class EventWriter(logging.Handler):
    """Sends events to the server. Warnings become notes, and other log records progress labels."""

    def __init__(self) -> None:
        super().__init__()
        self._stream = os.fdopen(os.dup(1), "w", encoding="ascii")
        os.dup2(2, 1)  # Text that a plugin prints must not corrupt the events.
        self._stream_lock = threading.Lock()
        self._progress_time = 0.0

    def send_event(self, **event: Any) -> None:
        line = json.dumps(to_json_value(event))
        with self._stream_lock:
            print(line, file=self._stream, flush=True)

    def send_progress(self, label: str, completed_count: int, total: int | None) -> None:
        is_boundary = completed_count in (0, total)
        if is_boundary or time.monotonic() - self._progress_time > _PROGRESS_INTERVAL_SECONDS:
            self._progress_time = time.monotonic()
            # The step that follows a completed one has no label of its own.
            progress = {"label": label, "completed": completed_count, "total": total}
            self.send_event(
                progress={"label": "Analysing"} if completed_count == total else progress
            )

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            self.send_event(note=record.getMessage())
        else:
            self.send_event(progress={"label": record.getMessage()})


def _exit_at_end_of_input() -> None:
    """Exit when the server closes standard input, so that a killed server leaves no worker."""
    os.read(0, 1)
    os._exit(1)


def _run_request(request: dict[str, Any]) -> dict[str, Any]:
    install_sandbox(Path.cwd())
    dataset, options = request["dataset"], request["options"]
    if request["command"] == "inspection":
        from cldfdialect.web.worker.inspection import inspect_dataset

        log.info("Reading the data")
        return inspect_dataset(dataset, options, should_assign=request["assign"])
    from cldfdialect.web.worker.analysis import run_analysis

    log.info("Analysing")
    return run_analysis(request["command"], dataset, options, Path(request["output_directory"]))


def main() -> None:
    request, writer = json.loads(sys.stdin.buffer.readline()), EventWriter()
    if os.name != "nt":  # On Windows, a blocking read of standard input stalls DLL loading.
        threading.Thread(target=_exit_at_end_of_input, daemon=True).start()
    log.addHandler(writer)
    log.setLevel(logging.INFO)
    log.propagate = False
    PROGRESS_LISTENER.set(writer.send_progress)
    try:
        writer.send_event(result=_run_request(request))
    except Exception as error:
        if not isinstance(error, DialectError | OSError | MemoryError):
            traceback.print_exc()
        writer.send_event(error=describe_error(error))


if __name__ == "__main__":
    main()
