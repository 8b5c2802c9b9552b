"""Systems to call: an endpoint on loopback, a function, and a shell script."""

import json
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from textwrap import dedent, indent

TOKEN = "synthetic-0123456789/abcdef"


@dataclass
class Request:
    method: str
    path: str
    headers: object
    body: object
    at: float


@dataclass
class Reply:
    body: object = ""
    """JSON, or else bytes, or a function that writes the whole response."""
    status: int = 200
    headers: dict = field(default_factory=dict)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        self.server.requests.append(request := Request(self.command, self.path, self.headers, body, time.monotonic()))
        reply = self.server.answer(request)
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        with suppress(ConnectionError):
            if callable(reply.body):
                reply.body(self.wfile)
                return
            content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
            self.send_response(reply.status)
            for name, value in ({"Content-Type": "application/json"} | reply.headers).items():
                self.send_header(name, value)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_PUT = do_POST

    def log_message(self, *_):
        pass


@contextmanager
def serving(answer, tls=None):
    """`answer` is a reply or makes one of a request. `tls` is an SSLContext. The server has `url` and `requests`."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.answer = answer if callable(answer) else lambda _: answer
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}", []
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
            server.url = server.url.replace("http:", "https:")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def system(project, server, **keys):
    """The options for an endpoint that is sent the whole case, and replies with `answer`."""
    return "--system", project.write("systems/bot.yaml", {"url": server.url, "output": "answer"} | keys)


def script(project, body):
    """The options for a shell script that sees `$id`, and in `$seen` the number of earlier calls for it."""
    head = """id=$(cut -d'"' -f4); touch ../calls; seen=$(grep -cx "$id" ../calls); echo "$id" >> ../calls\n"""
    project.write("../bot.sh", head + body + "\n")
    return "--command", "sh ../bot.sh"


def calls(project):
    """The ids that the script was called for, in order."""
    log = project.root / "../calls"
    return log.read_text().split() if log.exists() else []


def function(project, body, head="", kind="def"):
    source = f"import asyncio, os, subprocess, sys, time\n{dedent(head)}\n{kind} answer(case):\n"
    project.write("bot.py", source + indent(dedent(body), "    ") + "\n")
    return "--python", "bot:answer"


def run(project, *options, name="r", status=0, env=None):
    return project.cli("run", "s", "--name", name, *options, status=status, env=env)


def outputs(project, name="r"):
    """Each case's last line."""
    lines = (project.root / "runs" / name / "outputs.jsonl").read_bytes().splitlines()
    return {line["case"]: line for line in map(json.loads, lines)}


def until(condition):
    """The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(int(pid))], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")
