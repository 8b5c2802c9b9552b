"""Remembers what an endpoint hands back in one conversation for the next turn: its cookies and its session id."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any

import httpx

from evalgate.model.redaction import Redactor

_LOOKS_LIKE_TOKEN = re.compile(r"(?=.*\d)[\w.~+/=%:-]{16,}")
"""At least 16 characters without a space, of which one is a digit, as in a session's cookie."""


def _build_cookie_store() -> httpx.Cookies:
    # A conversation has one URL, so a `Secure` cookie goes back the way it came, even to a test server without TLS.
    return httpx.Cookies(CookieJar(DefaultCookiePolicy(secure_protocols=("https", "http"))))


@dataclass
class EndpointSession:
    """The client's side of one conversation with an endpoint. No other conversation sees it."""

    id: Any = None
    """The session id that the endpoint gave last, if it gave one."""
    last_reply: Any = None
    turns_answered: int = 0
    _cookies: httpx.Cookies = field(default_factory=_build_cookie_store)
    _secrets: set[str] = field(default_factory=set)

    @property
    def has_cookies(self) -> bool:
        """Return whether the endpoint has set a cookie that is still valid."""
        return bool(self._cookies)

    def add_cookies(self, request: httpx.Request) -> None:
        """Put the endpoint's cookies on a request, beside any others that its `Cookie` header has already."""
        if not self._cookies:
            return
        configured = request.headers.pop("Cookie", "")
        self._cookies.set_cookie_header(request)
        received = list(_split_cookies(request.headers.get("Cookie", "")))
        names = {cookie.partition("=")[0] for cookie in received}
        kept = [cookie for cookie in _split_cookies(configured) if cookie.partition("=")[0] not in names]
        if kept:
            request.headers["Cookie"] = "; ".join(kept + received)

    def keep_cookies(self, response: httpx.Response) -> None:
        """Store the cookies that a response sets, and drop those that it ends."""
        if "Set-Cookie" in response.headers:
            self._cookies.extract_cookies(response)
            values = [(cookie.value or "").strip('"') for cookie in self._cookies.jar]
            self._secrets.update(filter(_LOOKS_LIKE_TOKEN.fullmatch, values))

    def redact(self, value: Any) -> Any:
        """Return a JSON value without the cookies that look like tokens, since whoever has one has the session."""
        return Redactor({}, secrets=self._secrets).redact_value(value) if self._secrets else value


def _split_cookies(header: str) -> Iterator[str]:
    """Yield each `name=value` of a `Cookie` header."""
    return filter(None, map(str.strip, header.split(";")))
