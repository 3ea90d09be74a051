"""Authentication of requests, and the security headers of responses."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
RESULT_POLICY = "sandbox allow-scripts allow-downloads; frame-ancestors 'self'"
"""Gives a result file an opaque origin, so that its scripts cannot call the API."""
_DEFAULT_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class AccessMiddleware:
    """Rejects a request unless its `Host` and `Origin` are local and its path starts with `token`.

    The token is in the path because browsers send a cookie to every port of a host.
    """

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token
        port_suffix = "" if port == 80 else f":{port}"
        self._hosts = {f"{HOST}{port_suffix}", f"localhost{port_suffix}"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _DEFAULT_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self._app
        if scope["type"] != "lifespan" and (reason := self._get_rejection_reason(scope)):
            app = PlainTextResponse(reason, 403)
        await app(scope, receive, send_with_headers)

    def _get_rejection_reason(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        if (host := headers.get("host")) not in self._hosts:
            return f"The Host header must be {min(self._hosts)}."
        if headers.get("origin") not in (None, f"http://{host}"):
            return "Requests from other origins are not accepted."
        token = scope["path"].removeprefix("/").partition("/")[0]
        if not secrets.compare_digest(token.encode(errors="replace"), self._token.encode()):
            return (
                "Open the complete address that cldfbench dialect.serve printed. "
                "It changes at each start."
            )
        return None
