"""The ASGI application: its routes, error responses and lifespan."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from cldfdialect.exceptions import DialectError, describe_error
from cldfdialect.web.endpoints import Endpoints
from cldfdialect.web.forms import describe_commands
from cldfdialect.web.jobs import JobManager
from cldfdialect.web.projects import NotFoundError, ProjectStore
from cldfdialect.web.security import AccessMiddleware
from cldfdialect.web.uploads import SizeLimitError

_STATUS_BY_ERROR: dict[type[Exception], int] = {NotFoundError: 404, SizeLimitError: 413}


def create_app(store: ProjectStore, token: str, port: int, max_upload_bytes: int) -> Starlette:
    """Return the app for `store`, which answers only below `/token/` on the local `port`."""
    job_manager = JobManager()

    @asynccontextmanager
    async def manage_lifespan(_: Starlette) -> AsyncIterator[None]:
        await asyncio.to_thread(describe_commands)  # It imports every analysis.
        yield
        await job_manager.cancel_all_jobs()

    return Starlette(
        routes=[
            Mount(f"/{token}/api", routes=Endpoints(store, job_manager, max_upload_bytes).routes),
            Mount(f"/{token}", StaticFiles(directory=Path(__file__).parent / "static", html=True)),
        ],
        middleware=[Middleware(AccessMiddleware, token, port)],
        exception_handlers=dict.fromkeys(
            [DialectError, OSError, ClientDisconnect], _create_error_response
        ),
        lifespan=manage_lifespan,
    )


def _create_error_response(_: Request, error: Exception) -> Response:
    message = describe_error(error).encode(errors="replace").decode()
    return JSONResponse({"error": message}, _STATUS_BY_ERROR.get(type(error), 400))
