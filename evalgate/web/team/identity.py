"""Finds out who made a request: from their personal link, or from a trusted proxy's header.

A link ends in `/join#SECRET`. A browser does not send the part after `#`, so it reaches no proxy's log. That page's
script keeps the secret as the API's token, and signs in, which sets the cookie that opens pages. As on the plain
workbench, the API does not take the cookie.
"""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from evalgate.model.roster import normalise_reviewer_id
from evalgate.store.personal_links import LinkStore, PersonalLink, derive_cookie
from evalgate.web.guard import read_bearer_token
from evalgate.web.responses import Responder, is_api_request, render_page
from evalgate.web.team.settings import TeamSettings


class LinkIdentity:
    """Knows people by their personal links."""

    def __init__(self, links: LinkStore, origin: str, port: int) -> None:
        self._links = links
        self._cookie_name = f"evalgate-team-{port}"
        self._is_https = origin.startswith("https:")

    def identify(self, request: Request) -> str:
        """Return the id of the person whose link the request carries. Raises a 401 error if there is no valid one."""
        return self._find_link(request).person

    def build_routes(self, responder: Responder) -> list[Route]:
        """Return the routes by which a browser signs in with a link, and signs out."""
        return [
            responder.route("/join", lambda _: render_page("join")),
            responder.route("/api/sign-in", self._sign_in, "POST"),
            responder.route("/api/sign-out", self._sign_out, "POST"),
        ]

    def _find_link(self, request: Request) -> PersonalLink:
        token = read_bearer_token(request)
        if token or is_api_request(request):
            link = self._links.find(derive_cookie(token))
        else:
            link = self._links.find(request.cookies.get(self._cookie_name, ""))
        if not link:
            message = "Open your personal link. If it has expired or was revoked, ask whoever sent it for a new one."
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
        return link

    def _sign_in(self, request: Request) -> Response:
        link = self._find_link(request)
        response = JSONResponse({"person": link.person, "expires": link.expires.isoformat()})
        cookie = derive_cookie(read_bearer_token(request))
        response.set_cookie(self._cookie_name, cookie, link.seconds_left, secure=self._is_https, httponly=True)
        return response

    def _sign_out(self, _: Request) -> Response:
        response = JSONResponse({})
        response.delete_cookie(self._cookie_name, secure=self._is_https, httponly=True)
        return response


class ProxyIdentity:
    """Knows people by a header that a proxy sets once it has signed them in."""

    def __init__(self, settings: TeamSettings, header: str) -> None:
        self._settings = settings
        self._header = header

    def identify(self, request: Request) -> str:
        """Return the id in the header. Raises a 401 error unless it comes once, and from a trusted address."""
        if not request.client or not self._settings.is_trusted_proxy(request.client.host):
            raise HTTPException(401, "This request did not come through the proxy that signs people in.")
        # A proxy that adds its header to the visitor's own, and does not replace that, sends two.
        values = request.headers.getlist(self._header)
        if len(values) != 1 or not values[0].strip():
            raise HTTPException(401, f"The proxy must name exactly one person in {self._header}. Tell its operator.")
        return normalise_reviewer_id(values[0].encode("latin-1").decode(errors="replace"))

    def build_routes(self, responder: Responder) -> list[Route]:
        """Return no routes, since signing in and out is the proxy's work."""
        return []
