"""The JSON API that the app's page calls."""

import json
from collections.abc import AsyncIterator
from typing import Any

from starlette.requests import Request
from starlette.responses import FileResponse, Response, StreamingResponse
from starlette.routing import Route

from cldfdialect._utils.version import VERSION
from cldfdialect.exceptions import DialectError, check_choice
from cldfdialect.web.forms import describe_commands, describe_dataset_fields, describe_plugins
from cldfdialect.web.jobs import INSPECTION, Job, JobManager, parse_run_number
from cldfdialect.web.projects import (
    NotFoundError,
    Project,
    ProjectStore,
    remove_path,
    validate_name,
)
from cldfdialect.web.security import RESULT_POLICY
from cldfdialect.web.uploads import SizeLimitError, add_demo, check_upload_size, store_upload
from cldfdialect.web.validation import check_input_exists, validate_options

MAX_JSON_BYTES = 10**6
_SUMMARY_KEYS = ("id", "command", "dataset", "options", "started", "status")


class Endpoints:
    """The request handlers. Requests and responses are JSON, except for the contents of files."""

    def __init__(self, store: ProjectStore, job_manager: JobManager, max_upload_bytes: int) -> None:
        self._store, self._job_manager = store, job_manager
        self._max_upload_bytes = max_upload_bytes
        project = "/projects/{project}"
        self.routes = [
            Route(path, handler, methods=[method])
            for method, path, handler in (
                ("GET", "/configuration", self.get_configuration),
                ("GET", "/projects", self.list_projects),
                ("POST", "/projects", self.create_project),
                ("GET", project, self.get_project),
                ("PATCH", project, self.rename_project),
                ("DELETE", project, self.delete_project),
                ("PUT", project + "/settings", self.update_settings),
                ("PUT", project + "/files/{path:path}", self.upload_file),
                ("DELETE", project + "/files/{path:path}", self.delete_file),
                ("POST", project + "/inspection", self.start_inspection),
                ("POST", project + "/jobs", self.start_analysis),
                ("GET", project + "/jobs/{job}/events", self.stream_job_states),
                ("POST", project + "/jobs/{job}/cancel", self.cancel_job),
                ("DELETE", project + "/jobs/{job}", self.delete_job),
                ("GET", project + "/jobs/{job}/files/{name}", self.download_file),
            )
        ]

    async def get_configuration(self, _: Request) -> Response:
        return _create_response(
            version=VERSION,
            root=str(self._store.root),
            maxUploadBytes=self._max_upload_bytes,
            commands=describe_commands(),
            datasetFields=describe_dataset_fields(),
            plugins=describe_plugins(),
        )

    async def list_projects(self, _: Request) -> Response:
        projects = [
            {
                "name": project.name,
                "modified": max(path.lstat().st_mtime for path in project.directory.iterdir()),
                "runCount": len(project.list_run_ids()),
            }
            for project in self._store.list_projects()
        ]
        return _create_response(projects=projects)

    async def create_project(self, request: Request) -> Response:
        body = await _read_body(request)
        project = self._store.create_project(validate_name(body.get("name")))
        if body.get("demo"):
            add_demo(project)
        return _create_response(name=project.name)

    async def get_project(self, request: Request) -> Response:
        project = self._get_project(request)
        states = {run_id: project.read_run(run_id) for run_id in project.list_run_ids()}
        for job_id, job in self._job_manager.get_jobs(project).items():
            if job_id != INSPECTION and job.state["status"] != "done":
                states[job_id] = job.state
        jobs = [
            {key: states[job_id].get(key) for key in _SUMMARY_KEYS} | {"id": job_id}
            for job_id in sorted(states, key=parse_run_number, reverse=True)
        ]
        return _create_response(
            name=project.name,
            directory=str(project.directory),
            settings=project.read_settings(),
            files=project.list_inputs(),
            jobs=jobs,
        )

    async def rename_project(self, request: Request) -> Response:
        project, name = self._get_project(request), (await _read_body(request)).get("name")
        jobs = self._job_manager.get_jobs(project)
        if any(job.is_running for job_id, job in jobs.items() if job_id != INSPECTION):
            raise DialectError(
                "An analysis is running. Wait for it, or cancel it, before renaming."
            )
        await self._job_manager.discard_jobs(project)
        return _create_response(name=self._store.rename_project(project, validate_name(name)).name)

    async def delete_project(self, request: Request) -> Response:
        project = self._get_project(request)
        await self._job_manager.discard_jobs(project)
        remove_path(project.directory)
        return _create_response()

    async def update_settings(self, request: Request) -> Response:
        project, body = self._get_project(request), await _read_body(request)
        if (dataset := body.get("dataset")) is not None:
            check_input_exists(project, dataset)
        options = validate_options(project, body.get("options", {}), describe_dataset_fields())
        project.write_settings(dataset, options)
        return _create_response()

    async def upload_file(self, request: Request) -> Response:
        project, path = self._get_project(request), request.path_params["path"]
        declared_size = int(request.headers.get("content-length", 0))
        check_upload_size(path, declared_size, self._max_upload_bytes)
        return _create_response(
            path=await store_upload(project, path, request.stream(), self._max_upload_bytes)
        )

    async def delete_file(self, request: Request) -> Response:
        project, path = self._get_project(request), request.path_params["path"]
        remove_path(project.resolve_input(path))

        def is_retained(value: object) -> bool:
            return not f"{value}/".startswith(f"{path}/")

        settings = project.read_settings()
        project.write_settings(
            settings["dataset"] if is_retained(settings["dataset"]) else None,
            {name: value for name, value in settings["options"].items() if is_retained(value)},
        )
        return _create_response()

    async def start_inspection(self, request: Request) -> Response:
        """Start reading the dataset. With `assign`, unset file roles are first inferred."""
        project, body = self._get_project(request), await _read_body(request)
        job_request = _build_job_request(project, INSPECTION, {})
        # The sizes and modification times of the files invalidate the previous inspection.
        job_request |= {"assign": bool(body.get("assign")), "files": project.list_inputs()}
        job = await self._job_manager.start_inspection(project, job_request)
        return _create_response(id=job.state["id"])

    async def start_analysis(self, request: Request) -> Response:
        project, body = self._get_project(request), await _read_body(request)
        commands, command = describe_commands(), str(body.get("command"))
        check_choice("command", command, list(commands))
        options = validate_options(project, body.get("options", {}), commands[command]["fields"])
        job_request = _build_job_request(project, command, options)
        if job_request["dataset"] is None:
            raise DialectError("The project has no dataset. Add one on the Data page.")
        job = self._job_manager.start_analysis(project, job_request)
        return _create_response(id=job.state["id"])

    async def stream_job_states(self, request: Request) -> Response:
        """Send the job's states as server-sent events. A stored run has one state."""
        if (job := self._find_job(request)) is None:
            job_id = request.path_params["job"]
            record = self._get_project(request).read_run(job_id) | {"id": job_id}
            return Response(_format_event(record), media_type="text/event-stream")

        async def iter_events() -> AsyncIterator[str]:
            async for state in job.iter_states():
                yield _format_event(state)

        return StreamingResponse(iter_events(), media_type="text/event-stream")

    async def cancel_job(self, request: Request) -> Response:
        if (job := self._find_job(request)) is None:
            raise NotFoundError(f"There is no job {request.path_params['job']}.")
        await job.cancel()
        return _create_response()

    async def delete_job(self, request: Request) -> Response:
        project, job_id = self._get_project(request), request.path_params["job"]
        if job := self._job_manager.get_jobs(project).pop(job_id, None):
            await job.cancel()
        if job_id in project.list_run_ids():
            remove_path(project.resolve_run(job_id))
        return _create_response()

    async def download_file(self, request: Request) -> Response:
        path = self._get_project(request).resolve_run("{job}/{name}".format(**request.path_params))
        return FileResponse(path, headers={"Content-Security-Policy": RESULT_POLICY})

    def _get_project(self, request: Request) -> Project:
        return self._store.get_project(request.path_params["project"])

    def _find_job(self, request: Request) -> Job | None:
        jobs = self._job_manager.get_jobs(self._get_project(request))
        return jobs.get(request.path_params["job"])


def _build_job_request(project: Project, command: str, options: dict[str, Any]) -> dict[str, Any]:
    """Add the project's settings to `options`. They are validated, as users may edit the file."""
    settings = project.read_settings()
    if (dataset := settings["dataset"]) is not None:
        project.resolve_input(str(dataset))
    dataset_options = validate_options(project, settings["options"], describe_dataset_fields())
    return {"command": command, "dataset": dataset, "options": dataset_options | options}


async def _read_body(request: Request) -> dict[str, Any]:
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        if len(content) > MAX_JSON_BYTES:
            raise SizeLimitError(f"The request exceeds {MAX_JSON_BYTES:,} bytes.")
    try:
        return dict(json.loads(content))
    except (ValueError, TypeError, RecursionError) as error:
        raise DialectError("The request body must be a JSON object.") from error


def _create_response(**content: Any) -> Response:
    # Unlike JSONResponse, this escapes the surrogates that stand for undecodable file names.
    return Response(json.dumps(content), media_type="application/json")


def _format_event(state: dict[str, Any]) -> str:
    return f"data: {json.dumps(state)}\n\n"
