"""Runs the web server of `evalgate serve`, which listens only on the loopback address."""

import errno
import os
import secrets
import socket
from collections.abc import Callable

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException

from evalgate.model.errors import InputError
from evalgate.store.workspace import Workspace
from evalgate.web import api, pages
from evalgate.web.guard import HOST, SECRET_BYTES, AccessGuard
from evalgate.web.responses import Responder


def run_server(port: int, announce: Callable[[str], None]) -> None:
    """Serve the current workspace until the process is interrupted. Port 0 takes a free port.

    Once the port is listening, `announce` is called with the address to open, which contains a new access token.
    """
    workspace_root = Workspace.find(".").root
    token = secrets.token_urlsafe(SECRET_BYTES)
    responder = Responder(token)
    app = Starlette(
        routes=[*pages.build_routes(workspace_root, responder), *api.build_routes(workspace_root, responder)],
        exception_handlers={HTTPException: responder.error_response},
    )
    with _open_listener(port) as listener:
        _, bound_port = listener.getsockname()
        # No log at all: the first request has the token in its address, and a traceback may quote anything.
        config = uvicorn.Config(
            AccessGuard(app, bound_port, token, responder),
            log_config=None,
            log_level="critical",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        announce(f"http://{HOST}:{bound_port}/?token={token}")
        uvicorn.Server(config).run([listener])


def _open_listener(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        why = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({os.strerror(error.errno or 0)})"
        raise InputError(f"port {port} {why}. Choose another with --port, or take a free one with --port 0.") from None
