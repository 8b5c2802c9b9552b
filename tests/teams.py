"""A synthetic workspace with every kind of person, and its team's server on a loopback port, in this process."""

import re
import socket
import threading
from contextlib import contextmanager

import httpx

from evalgate.store.workspace import Workspace
from evalgate.web.server import build_server, build_team_app
from evalgate.web.team.settings import TeamSettings
from harness import criterion, forbid

RULES = {
    "criteria": {
        "lawful": {"severity": "critical", "grader": "expert", "owner": "legal", "rubric": "It promises nothing."},
        "priced": criterion("major", forbid("free"), owner="sales"),
    },
    "review": {"raters": 2, "relabel": 0},
    "reviewers": {"lawyer-1": "legal", "Lawyer-2": "legal", "seller": "sales", "chair": "adjudicator"},
    "team": {
        "members": {"developer": "engineer", "director": "management", "customer": "tenant:zqbirch"},
        "start_tests": ["engineer", "sales"],
    },
}
"""Every text that someone may not see begins with `zq`, so that a test can look for all of them at once."""


def define_suite(project, **changes):
    cases = [{"id": f"zqid{name}", "input": f"zqinput{name}", "tenant": f"zq{name}"} for name in ("birch", "cedar")]
    project.define(cases, RULES | changes)


def make_run(project, name="v1"):
    project.run(name, {"zqidbirch": "zqanswerbirch.", "zqidcedar": "zqanswercedar is free."})


def canaries(text):
    return set(re.findall(r"zq[a-z]+", text))


class TeamServer:
    def __init__(self, project, port, guard):
        self.project, self.guard, self.origin = project, guard, f"http://127.0.0.1:{port}"
        self.port = port

    def client(self, **headers):
        return httpx.Client(base_url=self.origin, headers=headers, trust_env=False, verify=False, timeout=120)

    def invite(self, *people):
        """Each person's new link."""
        options = [word for person in people for word in ("--invite", person)]
        return re.findall(r"http\S+", self.project.cli("serve", "--team", "--url", self.origin, *options).out)

    def sign_in(self, *people):
        """For each person, a client with the token of a new link."""
        return [self.client(Authorization=f"Bearer {link.partition('#')[2]}") for link in self.invite(*people)]


@contextmanager
def team_server(project, url=None, proxy_header=None, proxies=()):
    """The caller sets XDG_STATE_HOME."""
    settings = TeamSettings.parse(None, url, proxy_header, proxies)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        guard = build_team_app(Workspace.find(project.root), settings, port)
        server = build_server(guard)
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield TeamServer(project, port, guard)
        finally:
            server.should_exit = True
            thread.join()


def start_sitting(client, run="v1", **keys):
    reply = client.post("/api/sittings", json={"run": run} | keys)
    return f"/api/sittings/{reply.raise_for_status().json()['id']}"


def give_all(client, verdict, reason, **keys):
    """Give one verdict on every item that waits for this client's person."""
    sitting = start_sitting(client, adjudicate="cause" in keys)
    for index, is_done in enumerate(client.get(sitting).json()["done"]):
        if not is_done:
            body = {"verdict": verdict, "reason": reason} | keys
            client.post(f"{sitting}/items/{index}/verdict", json=body).raise_for_status()
