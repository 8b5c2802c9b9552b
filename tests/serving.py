"""The real `evalgate serve`, on a free port of loopback."""

import re
import signal
from contextlib import contextmanager

import httpx
import pytest

from experts import RUN
from harness import Project


class Server:
    def __init__(self, project, process):
        self.project, self.process = project, process
        found = next(filter(None, (re.search(r"(http://127.0.0.1:(\d+))/\?token=(\S+)", s) for s in process.stdout)))
        self.address, self.origin, self.port, self.token = found[0], found[1], int(found[2]), found[3]
        self.api = self.client(Authorization=f"Bearer {self.token}")

    def client(self, **headers):
        return httpx.Client(base_url=self.origin, headers=headers, trust_env=False, verify=False, timeout=120)

    def sit(self, reviewer="lawyer-1", **keys):
        """The address of a new sitting."""
        reply = self.api.post("/api/sittings", json={"run": RUN, "reviewer": reviewer} | keys)
        return f"/api/sittings/{reply.raise_for_status().json()['id']}"

    def give(self, sitting, place=0, verdict="pass", **keys):
        return self.api.post(f"{sitting}/items/{place}/verdict", json={"verdict": verdict, "reason": "Read it."} | keys)


@contextmanager
def serving(project, env=None, port=0):
    # A shell starts a background job with Ctrl-C ignored, and its children inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = project.spawn("serve", "--port", port, env=env)
    signal.signal(signal.SIGINT, before)
    with process:
        try:
            yield Server(project, process)
        finally:
            process.kill()


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("served") / "workspace")
    project.define(["a"])
    with serving(project, {"BOT_API_KEY": "a-synthetic-secret"}) as server:
        yield server


@pytest.fixture
def server(shared_server):
    """One process serves a whole module, and finds its workspace emptied for each test."""
    root = shared_server.project.root
    for path in sorted(root.glob("*/**/*"), reverse=True):
        path.rmdir() if path.is_dir() else path.unlink()
    return shared_server
