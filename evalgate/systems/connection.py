"""Decides how a URL is reached, through which proxy and with which certificates, and explains a failure to connect."""

import ssl
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass_environment  # type: ignore[attr-defined]

import httpx

from evalgate.model.errors import InputError
from evalgate.systems.base import CallError, FatalError

_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
_DEFAULT_PORTS = {"http": 80, "https": 443}

_TRUST_THE_ISSUER = "Set SSL_CERT_FILE to a file that holds its issuer's certificate."
_USE_ITS_NAME = "Use the host name that it was issued for."
_REMEDIES_BY_VERIFY_CODE = {
    9: "Check this machine's clock.",  # X509_V_ERR_CERT_NOT_YET_VALID
    10: "Renew it, or check this machine's clock.",  # X509_V_ERR_CERT_HAS_EXPIRED
    62: _USE_ITS_NAME,  # X509_V_ERR_HOSTNAME_MISMATCH
    64: _USE_ITS_NAME,  # X509_V_ERR_IP_ADDRESS_MISMATCH
}


def find_proxy(url: str) -> str | None:
    """Return the URL of the proxy that the environment sets for a URL, or None. A loopback host never gets one.

    Left to itself, httpx prepares every proxy in the environment, and fails on an unusable one that it would not use.
    """
    parts = urlsplit(url)
    proxies = getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or parts.hostname in _LOOPBACK_HOSTS:
        return None
    # People also write an exception as `http://host` or `*.domain`, which urllib would not match.
    exceptions = [entry.strip().rpartition("://")[2].removeprefix("*.") for entry in proxies.get("no", "").split(",")]
    address = f"{parts.hostname}:{parts.port or _DEFAULT_PORTS.get(parts.scheme)}"
    if "*" in exceptions or proxy_bypass_environment(address, {"no": ",".join(exceptions)}):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def build_transport(certificates: ssl.SSLContext, proxy: str | None) -> httpx.AsyncHTTPTransport:
    """Return a transport with connections of its own. Raise InputError if the proxy is unusable."""
    # The errors' own texts are left out, since they may hold the proxy's password.
    try:
        return httpx.AsyncHTTPTransport(verify=certificates, proxy=proxy)
    except ImportError:
        raise InputError("a SOCKS proxy is set. Install `httpx[socks]`, or add the host to NO_PROXY.") from None
    except (ValueError, httpx.InvalidURL):
        raise InputError(
            "the proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY is not an http://, https:// or socks5:// URL. "
            "Correct it, or add the host to NO_PROXY."
        ) from None


def load_certificates(url: str) -> ssl.SSLContext:
    """Return a context that trusts SSL_CERT_FILE, or SSL_CERT_DIR, or else the public authorities."""
    if urlsplit(url).scheme == "http":
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # It trusts nobody, and is never used.
    try:
        return httpx.create_ssl_context()
    except OSError as error:
        raise InputError(f"the certificates cannot be read ({error.strerror}). Check SSL_CERT_FILE.") from None


def explain_failure_to_connect(error: Exception, host: str, through_proxy: bool) -> CallError | FatalError:
    """Return the error to raise for a failed connection. A certificate that is refused is fatal."""
    tls_error = _find_tls_error(error)
    if isinstance(tls_error, ssl.SSLCertVerificationError):
        remedy = _REMEDIES_BY_VERIFY_CODE.get(tls_error.verify_code, _TRUST_THE_ISSUER)
        return FatalError(f"the certificate of {host} is refused: {tls_error.verify_message}", remedy)
    if tls_error and tls_error.errno == ssl.SSL_ERROR_SSL:  # The other kinds mean a lost connection.
        return CallError(f"TLS with {host} failed ({tls_error.reason}). If it has no TLS, start its URL with http://")
    if through_proxy:
        return CallError(
            f"cannot connect to the proxy for {host} ({error}). Check the proxy's address, or add the host to NO_PROXY"
        )
    return CallError(f"cannot connect to {host} ({error}). Start the server, or correct its URL")


def _find_tls_error(error: BaseException | None) -> ssl.SSLError | None:
    """Return the TLS error that is behind an error of httpx, if there is one."""
    while error:
        if isinstance(error, ssl.SSLError):
            return error
        error = error.__cause__ or error.__context__
    return None
