"""Start-up of the server: the socket, the token and the browser."""

import gc
import secrets
import socket
import threading
import webbrowser
from contextlib import suppress

import uvicorn

from cldfdialect._utils.paths import expand_user_path
from cldfdialect.exceptions import DialectError
from cldfdialect.web.app import create_app
from cldfdialect.web.options import ServeOptions
from cldfdialect.web.projects import ProjectStore
from cldfdialect.web.security import HOST

_SHUTDOWN_TIMEOUT_SECONDS = 2


def run_server(options: ServeOptions) -> None:
    """Serve the app until the process is interrupted."""
    store = ProjectStore(expand_user_path(options.get_value("projects")))
    try:
        listener = socket.create_server((HOST, options.port or 0))
    except OSError as error:
        raise DialectError(
            f"Cannot listen on `port={options.port}`: {error.strerror}. Choose another, or omit it."
        ) from error
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    address = f"http://{HOST}:{port}/{token}/"
    config = uvicorn.Config(
        create_app(store, token, port, options.get_value("max_upload") * 10**6),
        log_level="warning",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=_SHUTDOWN_TIMEOUT_SECONDS,
    )
    print(f"The app is at {address}\nProjects are in {store.root}. Stop with Ctrl-C.", flush=True)
    if not options.no_browser:
        # A text-mode browser blocks until it exits.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    gc.set_threshold(2000)  # The command line suspends collection, which suits only short runs.
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
