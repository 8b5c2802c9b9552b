"""Decides which requests `evalgate serve` answers, and adds security headers to every response.

There are two secrets. The token is in the address that the command prints. Opening that address sets a cookie, which is
a different secret, because a browser sends a cookie to every port of a host. The cookie only opens pages, and cannot
store anything. The API takes only the token, which a page keeps in browser storage that belongs to this port alone.
"""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from evalgate.web.responses import Responder, is_api_request

HOST = "127.0.0.1"
SECRET_BYTES = 32
_SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class AccessGuard:
    """ASGI middleware that checks each request's host, origin and credentials before the app sees it."""

    def __init__(self, app: ASGIApp, port: int, token: str, responder: Responder) -> None:
        self._app = app
        self._token = token
        self._responder = responder
        # A browser leaves the default port out of the Host header.
        self._allowed_hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}
        self._cookie_name = f"evalgate-{port}"
        self._cookie_secret = secrets.token_urlsafe(SECRET_BYTES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass the request to the app, or answer it with an error. Either way, add the security headers."""
        request = Request(scope)
        refusal = self._find_refusal(request)
        cookie = None
        if not refusal and self._is_login(request):
            cookie = f"{self._cookie_name}={self._cookie_secret}; Path=/; HttpOnly; SameSite=Strict"
        app = self._responder.error_response(request, refusal) if refusal else self._app
        await app(scope, receive, with_security_headers(send, cookie))

    def _find_refusal(self, request: Request) -> HTTPException | None:
        """Return the error with which to refuse the request, or None if it is allowed."""
        foreign_error = find_foreign_request_error(request, self._allowed_hosts)
        if foreign_error:
            return foreign_error
        if request.scope["path"].startswith("/static/") or self._has_bearer_token(request):
            return None
        if not is_api_request(request) and (self._is_login(request) or self._has_cookie(request)):
            return None
        message = "The token is missing or out of date. Open the whole address that `evalgate serve` printed."
        return HTTPException(401, message, {"WWW-Authenticate": "Bearer"})

    def _has_bearer_token(self, request: Request) -> bool:
        return _matches_secret(read_bearer_token(request), self._token)

    def _has_cookie(self, request: Request) -> bool:
        return _matches_secret(request.cookies.get(self._cookie_name), self._cookie_secret)

    def _is_login(self, request: Request) -> bool:
        """Return whether this is the home page with the token in its query.

        No other page accepts the token there, since only this one's script removes it from the address bar.
        """
        return request.scope["path"] == "/" and _matches_secret(request.query_params.get("token"), self._token)


def with_security_headers(send: Send, cookie: str | None = None) -> Send:
    """Return a `send` that adds the security headers to the response, and sets the cookie if one is given."""

    async def send_with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            for name, value in _SECURITY_HEADERS.items():
                headers.setdefault(name, value)
            if cookie:
                headers["Set-Cookie"] = cookie
        await send(message)

    return send_with_headers


def find_foreign_request_error(
    request: Request, allowed_hosts: set[str], origin: str | None = None
) -> HTTPException | None:
    """Return the error for a request to another host or from another site's page, or None if it is neither.

    `origin` is that of the server's own pages. By default it follows from the request's host.
    """
    host = request.headers.get("host", "").lower()
    if host not in allowed_hosts:
        return HTTPException(403, "The workbench answers only at the address that `evalgate serve` printed.")
    own_origin = origin or f"http://{host}"
    if request.headers.get("origin", own_origin) != own_origin:
        return HTTPException(403, "The workbench takes no request from another site's page.")
    return None


def read_bearer_token(request: Request) -> str:
    """Return the token in the request's Authorization header, or "" if there is none."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else ""


def _matches_secret(given: str | None, secret: str) -> bool:
    """Return whether the given text is the secret, comparing in constant time."""
    return secrets.compare_digest((given or "").encode(errors="replace"), secret.encode())
