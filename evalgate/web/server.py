"""Runs the web server of `evalgate serve`. Without `--team`, it listens only on the loopback address."""

import errno
import os
import secrets
import socket
from collections.abc import Callable, Iterable
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.routing import Route
from starlette.types import ASGIApp

from evalgate.model.errors import InputError
from evalgate.store.personal_links import LinkStore
from evalgate.store.workspace import Workspace
from evalgate.web import api, pages
from evalgate.web.guard import HOST, SECRET_BYTES, AccessGuard
from evalgate.web.responses import Responder
from evalgate.web.team.guard import TeamGuard
from evalgate.web.team.identity import LinkIdentity, ProxyIdentity
from evalgate.web.team.links import describe_server
from evalgate.web.team.people import Directory
from evalgate.web.team.settings import TeamSettings
from evalgate.web.testing import routes as testing


def run_server(port: int, announce: Callable[[str], None]) -> None:
    """Serve the current workspace until the process is interrupted. Port 0 takes a free port.

    Once the port is listening, `announce` is called with the address to open, which contains a new access token.
    """
    workspace_root = Workspace.find(".").root
    token = secrets.token_urlsafe(SECRET_BYTES)
    responder = Responder(token)
    app = _build_app(workspace_root, responder)
    with _open_listener(HOST, port) as listener:
        bound_port = listener.getsockname()[1]
        server = build_server(AccessGuard(app, bound_port, token, responder))
        announce(f"http://{HOST}:{bound_port}/?token={token}")
        server.run([listener])


def run_team_server(port: int, settings: TeamSettings, announce: Callable[[list[str]], None]) -> None:
    """Serve the current workspace to the people whom its rulesets list, until the process is interrupted.

    Once the port is listening, `announce` is called with the lines to print, which contain no secret.
    """
    workspace = Workspace.find(".")
    Directory(workspace).list_people()  # Raises if nobody could sign in.
    with _open_listener(settings.host, port) as listener:
        bound_port = listener.getsockname()[1]
        origin = settings.public_origin(bound_port)
        if not settings.proxy_header:
            LinkStore(workspace.root).remember_address(origin)
        server = build_server(build_team_app(workspace, settings, bound_port))
        announce(describe_server(workspace, settings, origin))
        server.run([listener])


def build_team_app(workspace: Workspace, settings: TeamSettings, port: int) -> TeamGuard:
    """Return the workbench behind the guard of a team's server that listens on this port."""
    origin = settings.public_origin(port)
    identity: LinkIdentity | ProxyIdentity
    if settings.proxy_header:
        identity = ProxyIdentity(settings, settings.proxy_header)
    else:
        identity = LinkIdentity(LinkStore(workspace.root), origin, port)
    responder = Responder()
    app = _build_app(workspace.root, responder, identity.build_routes(responder))
    return TeamGuard(app, responder, identity, Directory(workspace), settings.allowed_hosts(port), origin)


def build_server(app: ASGIApp) -> uvicorn.Server:
    """Return a server that keeps no log: a request may have a token in its address, and a traceback quote anything."""
    config = uvicorn.Config(
        app,
        log_config=None,
        log_level="critical",
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,  # The guard must see the address that a connection really comes from.
        server_header=False,
        timeout_graceful_shutdown=3,
    )
    return uvicorn.Server(config)


def _build_app(workspace_root: Path, responder: Responder, further_routes: Iterable[Route] = ()) -> Starlette:
    routes = [
        *pages.build_routes(workspace_root, responder),
        *api.build_routes(workspace_root, responder),
        *testing.build_routes(workspace_root, responder),
        *further_routes,
    ]
    return Starlette(routes=routes, exception_handlers={HTTPException: responder.error_response})


def _open_listener(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL or (error.errno or 0) < 0:  # A name that cannot be looked up is negative.
            raise InputError(f"{host} is not an address of this machine. Give --host one that is.") from None
        why = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({os.strerror(error.errno or 0)})"
        raise InputError(f"port {port} {why}. Choose another with --port, or take a free one with --port 0.") from None
