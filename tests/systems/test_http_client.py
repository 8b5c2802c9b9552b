"""A call ends at its deadline, or when the client is closed, whatever it waits for. All servers are on loopback."""

import socket
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from threading import Event, Thread

import pytest
import trustme

from bots import Reply, serving
from evalgate.systems.base import CallError, FatalError
from evalgate.systems.http_client import HttpClient

LONG = 60
WHOLE = b"HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nfine"


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


def get(client, url, timeout=LONG):
    return client.send("GET", url, {}, None, timeout).content


@contextmanager
def listening(queue_is_full=False):
    """Yield a socket that accepts nobody until it is told to. With a full queue, a client cannot even connect."""
    with socket.create_server(("127.0.0.1", 0), backlog=0) as listener, socket.socket() as filler:
        listener.settimeout(LONG)
        if queue_is_full:
            filler.connect(listener.getsockname())
        yield listener, f"http://127.0.0.1:{listener.getsockname()[1]}"


def resolve_to(monkeypatch, *addresses):
    found = [(socket.AF_INET, socket.SOCK_STREAM, 0, "", address) for address in addresses]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: found)


@pytest.mark.parametrize("secure", [False, True])
def test_a_reply_without_a_length_is_not_taken_for_whole_when_time_is_up(secure, tmp_path, monkeypatch):
    client_left = Event()

    def stall(file):
        file.write(b"HTTP/1.0 200 OK\r\n\r\nRefunds are possible")
        with suppress(OSError):
            while True:
                file.write(b" ")
                time.sleep(0.02)
        client_left.set()

    context = None
    if secure:
        authority = trustme.CA()
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1").configure_cert(context)
    with serving(Reply(stall), context) as server, closing(HttpClient(server.url)) as client:
        with pytest.raises(TimeoutError):
            get(client, server.url, timeout=0.5)
        assert client_left.wait(LONG)


@pytest.mark.lowest
@pytest.mark.parametrize("begun", [b"", b"HTTP/1.1 200 OK\r\n\r\nRefunds are possible"])
def test_a_connection_is_reused_until_a_call_on_it_runs_out_of_time(begun):
    with listening() as (listener, url), closing(HttpClient(url)) as client, ThreadPoolExecutor() as threads:
        first = threads.submit(get, client, url)
        with listener.accept()[0] as connection:
            connection.recv(4096)
            connection.sendall(WHOLE)
            assert first.result() == b"fine"

            second = threads.submit(get, client, url, timeout=0.3)
            assert connection.recv(4096).startswith(b"GET ")
            connection.sendall(begun)
            assert isinstance(second.exception(), TimeoutError)

        third = threads.submit(get, client, url)
        with listener.accept()[0] as connection:
            connection.recv(4096)
            connection.sendall(WHOLE)
            assert third.result() == b"fine"


@pytest.mark.parametrize("waits_for", ["a connection", "TLS", "a reply"])
def test_the_deadline_and_closing_end_any_wait(waits_for):
    for is_closed, error in ((False, TimeoutError), (True, FatalError)):
        with listening(queue_is_full=waits_for == "a connection") as (_, url):
            url = url.replace("http:", "https:") if waits_for == "TLS" else url
            with closing(HttpClient(url)) as client:
                if is_closed:
                    Thread(target=lambda: (time.sleep(0.2), client.close())).start()
                with pytest.raises(error):
                    get(client, url, timeout=3600 if is_closed else 0.2)


def test_a_call_that_ran_out_of_time_in_the_name_lookup_is_never_sent(monkeypatch):
    may_resolve, real_lookup = Event(), socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda *query: may_resolve.wait() and real_lookup(*query))
    with listening() as (listener, url), closing(HttpClient(url)) as client:
        with pytest.raises(TimeoutError):
            get(client, url, timeout=0.2)
        may_resolve.set()
        with listener.accept()[0] as connection:
            assert connection.recv(4096) == b""


def test_an_address_that_never_answers_gives_way_to_the_next(monkeypatch):
    monkeypatch.setattr("evalgate.systems.http_channel._SECONDS_FOR_EACH_ADDRESS", 0.2)
    with listening(queue_is_full=True) as (silent, _), serving("fine") as server:
        resolve_to(monkeypatch, silent.getsockname(), server.server_address)
        with closing(HttpClient(server.url)) as client:
            assert get(client, server.url) == b'"fine"'
    assert len(server.requests) == 1


def test_a_busy_server_is_waited_for_although_its_other_address_refuses(monkeypatch):
    monkeypatch.setattr("evalgate.systems.http_channel._SECONDS_FOR_EACH_ADDRESS", 0.1)
    with listening(queue_is_full=True) as (listener, url), socket.socket() as refusing, ThreadPoolExecutor() as threads:
        refusing.bind(("127.0.0.1", 0))
        resolve_to(monkeypatch, listener.getsockname(), refusing.getsockname())
        with closing(HttpClient(url)) as client:
            call = threads.submit(get, client, url)
            time.sleep(0.4)
            assert not call.done()
            listener.accept()[0].close()  # This makes room in the queue.
            with listener.accept()[0] as connection:
                connection.recv(4096)
                connection.sendall(WHOLE)
            assert call.result() == b"fine"


def test_a_host_name_that_cannot_be_looked_up_is_named():
    url = "http://bot..invalid"  # Python refuses the name before any lookup.
    with closing(HttpClient(url)) as client, pytest.raises(CallError, match=r"cannot connect to bot\.\.invalid"):
        get(client, url)
