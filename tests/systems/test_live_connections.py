"""Certificates and proxies, with servers on loopback."""

import ssl
import sys
from datetime import UTC, datetime

import pytest
import trustme

from bots import outputs, run, serving, system
from evalgate.systems.connection import find_proxy

FINE = {"answer": "fine"}
SOCKS = "socks5://me:synthetic-password@127.0.0.1:9"


@pytest.fixture(autouse=True)
def no_inherited_proxy(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.fixture
def as_if_remote(monkeypatch):
    """Lets the proxy settings apply to the tests' own servers."""
    monkeypatch.setattr("evalgate.systems.connection._LOOPBACK_HOSTS", ())


@pytest.fixture
def authority(project):
    authority = trustme.CA()
    project.write("../ca.pem", authority.cert_pem.bytes())
    return authority


def tls(authority, name="127.0.0.1", **options):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(name, **options).configure_cert(context)
    return context


@pytest.mark.lowest
def test_a_certificate_of_this_machine_is_trusted_through_ssl_cert_file(project, authority):
    project.define("ab")
    with serving(FINE, tls(authority)) as server:
        said = project.refused("run", "s", "--name", "r", *system(project, server))
        assert "Set SSL_CERT_FILE" in said and "Start the server" not in said
        run(project, *system(project, server), env={"SSL_CERT_FILE": "../ca.pem"})
    assert outputs(project)["b"]["output"] == "fine"


@pytest.mark.parametrize(
    ("certificate", "remedy"),
    [({"name": "bot.invalid"}, "Use the host name"), ({"not_after": datetime(2020, 1, 1, tzinfo=UTC)}, "Renew it")],
)
def test_a_faulty_certificate_has_its_own_remedy(project, authority, certificate, remedy):
    project.define("a")
    with serving(FINE, tls(authority, **certificate)) as server:
        options = system(project, server)
        assert remedy in project.refused("run", "s", "--name", "r", *options, env={"SSL_CERT_FILE": "../ca.pem"})
    assert not server.requests


def test_https_to_a_plain_server_and_a_missing_certificate_file_are_named(project):
    project.define("a")
    missing = {"SSL_CERT_FILE": "missing.pem"}
    with serving(FINE) as server:
        run(project, *system(project, server), name="plain", env=missing)
        options = system(project, server, url=server.url.replace("http:", "https:"))
        assert "SSL_CERT_FILE" in project.refused("run", "s", "--name", "r", *options, env=missing)
        run(project, *options, "--retries", 0, status=1)
    assert "http://" in outputs(project)["a"]["error"] and "Start the server" not in outputs(project)["a"]["error"]


@pytest.mark.parametrize("proxy", [SOCKS, "socks://127.0.0.1:9"])
def test_a_socks_proxy_matters_only_to_the_hosts_that_use_it(project, monkeypatch, as_if_remote, proxy):
    monkeypatch.setitem(sys.modules, "socksio", None)
    project.define("a")
    with serving(FINE) as server:
        said = project.refused("run", "s", "--name", "r", *system(project, server), env={"ALL_PROXY": proxy})
        assert "NO_PROXY" in said and "synthetic-password" not in said
        run(project, *system(project, server), env={"ALL_PROXY": proxy, "NO_PROXY": "127.0.0.1"})
    assert outputs(project)["a"]["output"] == "fine"


def test_a_proxy_is_used_and_is_blamed_when_it_is_down(project, as_if_remote):
    project.define("a")
    with serving(FINE) as server:
        options = system(project, server)
        with serving({"answer": "by proxy"}) as proxy:
            environment = {"HTTP_PROXY": proxy.url, "ALL_PROXY": SOCKS}
            run(project, *options, env=environment)
        run(project, *options, "--retries", 0, name="down", status=1, env=environment)
    assert outputs(project)["a"]["output"] == "by proxy" and not server.requests
    assert "cannot connect to the proxy" in outputs(project, "down")["a"]["error"]


@pytest.mark.parametrize(
    ("url", "no_proxy", "is_direct"),
    [
        ("https://localhost/", "", True),
        ("https://bot.corp.invalid/", "", False),
        ("https://bot.corp.invalid/", "other.invalid, CORP.invalid", True),
        ("https://bot.corp.invalid/", ".corp.invalid", True),
        ("https://bot.corp.invalid/", "*.corp.invalid", True),
        ("https://botcorp.invalid/", "corp.invalid", False),
        ("https://bot.invalid/", "other.invalid,*", True),
        ("https://bot.invalid/", "https://bot.invalid", True),
        ("https://bot.invalid/", "bot.invalid:443", True),
        ("https://bot.invalid:8443/", "bot.invalid:443", False),
        ("https://[2001:db8::1]/", "2001:db8::1", True),
    ],
)
def test_no_proxy_is_read_as_other_clients_read_it(monkeypatch, url, no_proxy, is_direct):
    monkeypatch.setenv("HTTPS_PROXY", "proxy.invalid:3128")
    monkeypatch.setenv("NO_PROXY", no_proxy)
    assert find_proxy(url) == (None if is_direct else "http://proxy.invalid:3128")


def test_a_user_and_password_in_the_url_are_sent_as_basic_authorization(project):
    project.define("a")
    with serving({"answer": "fine"}) as server:
        url = server.url.replace("://", "://me:${BOT_PASSWORD}@")
        run(project, *system(project, server, url=url), env={"BOT_PASSWORD": "synthetic"})
    assert server.requests[0].headers["Authorization"] == "Basic bWU6c3ludGhldGlj"
