"""Decides which requests `evalgate serve --team` answers, and tells the handlers who is asking."""

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.routing import Match, Route
from starlette.types import Receive, Scope, Send

from evalgate.web.guard import find_foreign_request_error, with_security_headers
from evalgate.web.responses import Responder
from evalgate.web.team.identity import LinkIdentity, ProxyIdentity
from evalgate.web.team.people import Directory
from evalgate.web.team.permissions import ROUTE_ACCESS, Access


class TeamGuard:
    """ASGI middleware that checks each request's host, origin, person and route before the app sees it."""

    def __init__(
        self,
        app: Starlette,
        responder: Responder,
        identity: LinkIdentity | ProxyIdentity,
        directory: Directory,
        allowed_hosts: set[str],
        origin: str,
    ) -> None:
        self.app = app
        self._responder = responder
        self._identity = identity
        self._directory = directory
        self._allowed_hosts = allowed_hosts
        self._origin = origin

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass the request to the app, or answer it with an error. Either way, add the security headers."""
        request = Request(scope)
        send = with_security_headers(send)
        try:
            await run_in_threadpool(self._admit, request)
        except Exception as error:
            await self._responder.error_response(request, error)(scope, receive, send)
        else:
            await self.app(scope, receive, send)

    def _admit(self, request: Request) -> None:
        """Put the person into the request's state, or raise the error with which to refuse the request."""
        foreign_error = find_foreign_request_error(request, self._allowed_hosts, self._origin)
        if foreign_error:
            raise foreign_error
        route_name = self._find_route_name(request)
        access = ROUTE_ACCESS.get(route_name or "")
        if access is Access.PUBLIC:
            return
        person = self._directory.look_up(self._identity.identify(request))
        if not person.grants:
            message = f"No ruleset that can be read lists {person.id}. Ask whoever runs this server."
            raise HTTPException(403, message)
        if not route_name:
            raise HTTPException(404)
        if not access:
            raise HTTPException(403, "This is not available on a team's server.")
        if not access.admits(person):
            raise HTTPException(403, f"This is only for {access.value}.")
        request.state.person = person

    def _find_route_name(self, request: Request) -> str | None:
        """Return the route that the app would take, as `ROUTE_ACCESS` spells it, or None if there is none."""
        method = "GET" if request.method == "HEAD" else request.method
        for route in self.app.routes:
            match, _ = route.matches(request.scope)
            if match is Match.FULL:
                return f"{method} {route.path}" if isinstance(route, Route) else None
        return None
