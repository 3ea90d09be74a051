"""Jobs: each runs in a worker subprocess, which reports events as lines of JSON."""

import asyncio
import json
import os
import sys
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from pathlib import Path
from subprocess import PIPE
from typing import Any

from cldfdialect.exceptions import DialectError, describe_error
from cldfdialect.web.projects import (
    CACHE_DIRECTORY,
    RECORD_FILE,
    RESULTS_DIRECTORY,
    Project,
    write_json,
)

INSPECTION = "inspection"
"""The ID and command of the job that shows how a project's dataset is read."""
MAX_RUNNING_JOB_COUNT = 4
_MAX_EVENT_BYTES = 2**28
_WORKER_COMMAND = (sys.executable, "-P", "-m", "cldfdialect.web.worker")


class Job:
    """One job. It writes into a temporary directory, which becomes a run only on success."""

    def __init__(self, project: Project, job_id: str, request: dict[str, Any]) -> None:
        self.project, self.request = project, request
        self.state: dict[str, Any] = {
            "id": job_id,
            **{name: request[name] for name in ("command", "dataset", "options")},
            "started": datetime.now(UTC).isoformat(timespec="seconds"),
            "status": "running",
            "progress": {"label": "Starting"},
            "notes": [],
        }
        self._changed = asyncio.Event()
        self._task = asyncio.create_task(self._run())

    @property
    def is_running(self) -> bool:
        return not self._task.done()

    async def cancel(self) -> None:
        """Stop the worker, and wait until its temporary files are removed."""
        if not self._task.cancelling():
            self._task.cancel()
        await asyncio.wait([self._task])
        if self.state["status"] == "running":
            self._update_state(status="cancelled")

    async def iter_states(self) -> AsyncIterator[dict[str, Any]]:
        """Yield the current state, and then the latest after each change, until the job ends."""
        while True:
            changed, state = self._changed, self.state
            yield state
            if state["status"] != "running":
                return
            await changed.wait()

    def _update_state(self, **changes: Any) -> None:
        self.state = self.state | changes
        self._changed.set()
        self._changed = asyncio.Event()

    async def _run(self) -> None:
        try:
            with self.project.create_temporary_directory() as directory:
                output_directory = directory / "output"
                output_directory.mkdir()
                changes = {"status": "done", "result": await self._run_worker(output_directory)}
                if self.state["command"] != INSPECTION:
                    self._store_run(output_directory, self.state | changes)
            self._update_state(**changes)
        except Exception as error:
            self._update_state(status="failed", error=describe_error(error))

    def _store_run(self, output_directory: Path, record: dict[str, Any]) -> None:
        del record["progress"]
        write_json(output_directory / RECORD_FILE, record)
        (self.project.directory / RESULTS_DIRECTORY).mkdir(exist_ok=True)
        output_directory.rename(self.project.directory / RESULTS_DIRECTORY / record["id"])

    async def _run_worker(self, output_directory: Path) -> Any:
        process = await asyncio.create_subprocess_exec(
            *_WORKER_COMMAND,
            stdin=PIPE,
            stdout=PIPE,
            cwd=self.project.directory,
            env=_build_environment(self.project, output_directory.parent),
            limit=_MAX_EVENT_BYTES,
            start_new_session=True,  # Ctrl-C reaches only the server, which stops its jobs.
        )
        assert process.stdin and process.stdout
        try:
            request = self.request | {"output_directory": str(output_directory)}
            process.stdin.write(json.dumps(request).encode() + b"\n")
            async for line in process.stdout:
                match json.loads(line):
                    case {"progress": progress}:
                        self._update_state(progress=progress)
                    case {"note": note} if note not in self.state["notes"]:
                        self._update_state(notes=[*self.state["notes"], note])
                    case {"error": message}:
                        raise DialectError(message)
                    case {"result": result}:
                        return result
            raise DialectError(
                f"The analysis stopped with exit status {await process.wait()}. It may have run "
                "out of memory."
            )
        finally:
            if process.returncode is None:
                process.kill()
            process.stdin.close()
            await process.wait()


def _build_environment(project: Project, temporary_directory: Path) -> dict[str, str]:
    environment = {name: value for name, value in os.environ.items() if name != "CLDFDIALECT_DATA"}
    if paths := environment.get("PYTHONPATH"):  # The worker has another working directory.
        absolute_paths = (str(Path(path).absolute()) for path in paths.split(os.pathsep) if path)
        environment["PYTHONPATH"] = os.pathsep.join(absolute_paths)
    return environment | {
        "CLDFDIALECT_CACHE": str(project.directory / CACHE_DIRECTORY),
        "TMPDIR": str(temporary_directory),
        "HF_HUB_OFFLINE": "1",
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
    }


class JobManager:
    """The jobs since the server started, by project directory and job ID."""

    def __init__(self) -> None:
        self._jobs: dict[Path, dict[str, Job]] = {}

    def get_jobs(self, project: Project) -> dict[str, Job]:
        return self._jobs.setdefault(project.directory, {})

    def start_analysis(self, project: Project, request: dict[str, Any]) -> Job:
        if sum(job.is_running for job in self._list_jobs()) >= MAX_RUNNING_JOB_COUNT:
            raise DialectError(
                f"{MAX_RUNNING_JOB_COUNT} jobs are already running. Wait for one, or cancel it."
            )
        jobs = self.get_jobs(project)
        numbers = map(parse_run_number, [*project.list_run_ids(), *jobs.keys() - {INSPECTION}])
        job_id = f"{max(numbers, default=0) + 1}-{request['command']}"
        jobs[job_id] = Job(project, job_id, request)
        return jobs[job_id]

    async def start_inspection(self, project: Project, request: dict[str, Any]) -> Job:
        """Return the inspection for `request`: the previous one if it is still valid."""
        jobs = self.get_jobs(project)
        previous = jobs.get(INSPECTION)
        is_reusable = previous and previous.state["status"] in ("running", "done")
        if previous and is_reusable and previous.request == request:
            return previous
        job = jobs[INSPECTION] = Job(project, INSPECTION, request)
        if previous:
            await previous.cancel()
        return job

    async def discard_jobs(self, project: Project) -> None:
        """Cancel and remove the jobs of `project`."""
        for job in self._jobs.pop(project.directory, {}).values():
            await job.cancel()

    async def cancel_all_jobs(self) -> None:
        for job in self._list_jobs():
            await job.cancel()

    def _list_jobs(self) -> list[Job]:
        return [job for jobs in self._jobs.values() for job in jobs.values()]


def parse_run_number(run_id: str) -> int:
    return int(run_id.partition("-")[0])
