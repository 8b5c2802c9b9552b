"""A call ends at its deadline whatever it waits for, and a part of a reply is never taken for the whole."""

import socket
import ssl
import struct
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
RESET_ON_CLOSE = struct.pack("ii", 1, 0)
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


@pytest.fixture(params=["http", "https"])
def tls(request, tmp_path, monkeypatch):
    """Return None, and then a server's context whose certificate the client trusts."""
    if request.param == "http":
        return None
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    return context


def test_a_reply_without_a_length_is_not_taken_for_whole_when_the_connection_is_reset(tls):
    """Before Python 3.13, a blocking TLS socket reports a reset as an ordinary end."""
    with listening() as (listener, url), ThreadPoolExecutor() as threads:
        url = url.replace("http:", "https:") if tls else url
        with closing(HttpClient(url)) as client:
            call = threads.submit(get, client, url)
            accepted = listener.accept()[0]
            with tls.wrap_socket(accepted, server_side=True) if tls else accepted as connection:
                connection.recv(4096)
                connection.sendall(b"HTTP/1.0 200 OK\r\n\r\nRefunds take 5 days, and we")
                time.sleep(0.1)
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, RESET_ON_CLOSE)
            with pytest.raises(CallError, match="the connection broke off"):
                call.result()


def test_a_reply_without_a_length_is_not_taken_for_whole_when_time_is_up(tls):
    client_left = Event()

    def stall(file):
        file.write(b"HTTP/1.0 200 OK\r\n\r\nRefunds are possible")
        with suppress(OSError):
            while True:
                file.write(b" ")
                time.sleep(0.02)
        client_left.set()

    with serving(Reply(stall), tls) as server, closing(HttpClient(server.url)) as client:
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
