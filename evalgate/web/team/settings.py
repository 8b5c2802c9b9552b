"""Validates the options of `evalgate serve --team`: where it listens, where people reach it, and whom it trusts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from typing import Self
from urllib.parse import urlsplit

from evalgate.model.errors import InputError
from evalgate.web.guard import HOST

_EVERY_ADDRESS = ("0.0.0.0", "::")
_LOOPBACK_ADDRESSES = (HOST, "::1")
_DEFAULT_PORTS = {"http": 80, "https": 443}
_HEADER_NAME = re.compile(r"[A-Za-z0-9-]+")


@dataclass(frozen=True)
class TeamSettings:
    """The validated options of a team's server."""

    host: str = HOST
    """The address to listen on."""
    url: str | None = None
    """The origin at which people reach the server, such as `https://review.example.com`, if it is not the host."""
    proxy_header: str | None = None
    """The header in which a proxy names the person. With it, links are not accepted."""
    proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    """The addresses from which that header is believed."""

    @classmethod
    def parse(cls, host: str | None, url: str | None, proxy_header: str | None, proxies: Sequence[str]) -> Self:
        """Return the settings for these options as they were typed. Raises InputError if one is unusable."""
        host = (host or HOST).strip("[]")
        if host in _EVERY_ADDRESS and not url:
            raise InputError(f"--host {host} listens on every address. Say with --url which one people open.")
        if proxy_header is None and proxies:
            raise InputError("--proxy says whose header to trust. Name that header with --proxy-header.")
        if proxy_header is not None and not _HEADER_NAME.fullmatch(proxy_header):
            raise InputError("--proxy-header takes just the name of a header, such as X-Forwarded-Email.")
        if proxy_header and not proxies and not is_loopback(host):
            raise InputError(f"anyone who reaches {host} could send {proxy_header}. Give the proxy's IP with --proxy.")
        networks = tuple(_parse_network(typed) for typed in proxies or _LOOPBACK_ADDRESSES)
        return cls(host, parse_origin(url) if url else None, proxy_header, networks)

    def public_origin(self, port: int) -> str:
        """Return the origin that people open, for a server that listens on this port."""
        return self.url or self._direct_origin(port)

    def allowed_hosts(self, port: int) -> set[str]:
        """Return the values of the Host header to answer. A proxy may pass the public one on, or send our own."""
        return {urlsplit(origin).netloc for origin in (self.public_origin(port), self._direct_origin(port))}

    def is_trusted_proxy(self, peer: str) -> bool:
        """Return whether a connection from this IP address may name a person."""
        return any(ip_address(peer) in network for network in self.proxies)

    def _direct_origin(self, port: int) -> str:
        return _format_origin("http", self.host, port)


def is_loopback(host: str) -> bool:
    """Return whether a host's name or address stands for this machine alone."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def parse_origin(url: str) -> str:
    """Return `--url` as a browser would send it in an Origin header. Raises InputError if it is more than that."""
    problem = InputError("--url takes an address with no path and no login, such as https://review.example.com.")
    try:
        parts = urlsplit(url.strip())
        port = parts.port
        host = (parts.hostname or "").encode("idna").decode()
    except ValueError:
        raise problem from None
    has_more = parts.path.strip("/") or parts.query or parts.fragment or parts.username is not None
    if parts.scheme not in _DEFAULT_PORTS or not host or has_more:
        raise problem
    return _format_origin(parts.scheme, host, port)


def _format_origin(scheme: str, host: str, port: int | None) -> str:
    """Return an origin as a browser writes it: in lower case, and without the scheme's default port."""
    origin = f"{scheme}://[{host}]" if ":" in host else f"{scheme}://{host}"
    return origin.lower() if port in (None, _DEFAULT_PORTS[scheme]) else f"{origin.lower()}:{port}"


def _parse_network(typed: str) -> IPv4Network | IPv6Network:
    try:
        network = ip_network(typed.strip(), strict=False)
    except ValueError:
        raise InputError(f"--proxy takes an IP address or a network, such as 10.0.0.5, and not `{typed}`.") from None
    if network.prefixlen == 0:
        raise InputError(f"--proxy {typed} would let anyone claim to be anyone. Give the proxy's own address.")
    return network
