"""Who may ask, and the headers of every reply.

A browser sends a cookie to every port of a host. So the cookie is a second secret, which opens the pages and stores
nothing. The API takes only the token, which a page keeps in storage that belongs to this port alone.
"""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from evalgate.web.replies import Replies, is_api

HOST = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, port: int, token: str, replies: Replies) -> None:
        self._app, self._token, self._replies = app, token, replies
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}
        self._cookie, self._pass = f"evalgate-{port}", secrets.token_urlsafe(32)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        refusal = self._refusal(request)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if not refusal and self._enters(request):
                    headers["Set-Cookie"] = f"{self._cookie}={self._pass}; Path=/; HttpOnly; SameSite=Strict"
            await send(message)

        app = self._replies.refusal(request, refusal) if refusal else self._app
        await app(scope, receive, with_headers)

    def _refusal(self, request: Request) -> HTTPException | None:
        host = request.headers.get("host", "").lower()
        if host not in self._hosts:
            return HTTPException(403, "The workbench answers only at the address that `evalgate serve` printed.")
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return HTTPException(403, "The workbench takes no request from another site's page.")
        if request.scope["path"].startswith("/static/") or self._bears_token(request):
            return None
        if not is_api(request) and (self._enters(request) or _same(request.cookies.get(self._cookie), self._pass)):
            return None
        message = "The token is missing or out of date. Open the address that `evalgate serve` printed, whole."
        return HTTPException(401, message, {"WWW-Authenticate": "Bearer"})

    def _bears_token(self, request: Request) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and _same(token, self._token)

    def _enters(self, request: Request) -> bool:
        """Only at the first page, whose script takes the token out of the address bar."""
        return request.scope["path"] == "/" and _same(request.query_params.get("token"), self._token)


def _same(given: str | None, secret: str) -> bool:
    return secrets.compare_digest((given or "").encode(errors="replace"), secret.encode())
