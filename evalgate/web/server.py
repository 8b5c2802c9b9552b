"""Listens on loopback, and ends when it is interrupted."""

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
from evalgate.web.guard import HOST, Guard
from evalgate.web.replies import Replies


def serve(port: int, announce: Callable[[str], None]) -> None:
    """Calls `announce` with the address and its token, once a request would be taken."""
    root, token = Workspace.find(".").root, secrets.token_urlsafe(32)
    with _listening(port) as listener:
        port, replies = listener.getsockname()[1], Replies(token)
        app = Starlette(
            routes=[*pages.routes(root, replies), *api.routes(root, replies)],
            exception_handlers={HTTPException: replies.refusal},
        )
        # No log at all: the first request has the token in its address, and a traceback may quote anything.
        config = uvicorn.Config(
            Guard(app, port, token, replies),
            log_config=None,
            log_level="critical",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        announce(f"http://{HOST}:{port}/?token={token}")
        uvicorn.Server(config).run([listener])


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        why = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({os.strerror(error.errno or 0)})"
        raise InputError(f"port {port} {why}. Choose another with --port, or take a free one with --port 0.") from None
