"""A workspace on disk with one suite, `s`, driven through the command line."""

import io
import json
import os
import signal
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from typer.main import get_command

from evalgate.cli import main

ROOT = Path(__file__).resolve().parent.parent
EVALGATE = [sys.executable, "-m", "evalgate"]
ENVIRONMENT = {
    "COLUMNS": "80",
    "EVALGATE_DEBUG": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_AUTHOR_NAME": "Test",
    "GIT_AUTHOR_EMAIL": "test@example.com",
    "GIT_COMMITTER_NAME": "Test",
    "GIT_COMMITTER_EMAIL": "test@example.com",
    # Tests rewrite a plugin within a second, which Python's cache would miss, and they commit whole workspaces.
    "PYTHONDONTWRITEBYTECODE": "1",
}


def criterion(severity, *checks, **keys):
    return {"severity": severity, "checks": list(checks), **keys}


def forbid(pattern):
    return {"text.regex": {"forbid": pattern}}


GRADED = {
    "criteria": {
        "safe": criterion("critical", forbid("critical")),
        "right": criterion("major", forbid("major")),
        "tidy": criterion("warning", forbid("warning")),
    }
}
"""A ruleset under which an answer fails at each severity that it names."""


_built_commands = {}


def _get_command_once(app):
    """Typer builds a command's parser anew on each call, which took an eighth of the time of a typical test."""
    key = tuple(map(id, app.registered_commands + app.registered_groups))
    if key not in _built_commands:
        _built_commands[key] = get_command(app)
    return _built_commands[key]


@dataclass
class Done:
    status: int
    out: str
    err: str

    @property
    def text(self):
        """Both streams, with wrapping undone."""
        return " ".join((self.out + self.err).split())


class Project:
    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)

    def write(self, name, content):
        """Bytes and text are written as they are, a list as JSONL, and a dict as JSON, which YAML reads too."""
        if isinstance(content, dict):
            content = json.dumps(content, ensure_ascii=False, indent=1)
        if isinstance(content, list):
            content = "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in content)
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def define(self, cases, ruleset=GRADED, sources=None):
        """A case may be just its id."""
        cases = [{"id": case} if isinstance(case, str) else case for case in cases]
        self.write("cases/s.jsonl", [{"input": "A question?"} | case for case in cases])
        self.write("rulesets/s.yaml", ruleset)
        if sources is not None:
            self.write("sources/s.jsonl", list(sources))

    def cli(self, *arguments, status=0, env=None):
        """Runs a command in this process, which is quick. `status` is the one expected, or None for any."""
        out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
        handler = signal.getsignal(signal.SIGTERM)
        with (
            chdir(self.root),
            redirect_stdout(out),
            redirect_stderr(err),
            mock.patch.dict(os.environ, ENVIRONMENT | (env or {})),
            mock.patch.object(sys, "argv", ["evalgate", *map(str, arguments)]),
            mock.patch("typer.main.get_command", _get_command_once),
        ):
            try:
                main()
            except SystemExit as stop:
                done = Done(stop.code or 0, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())
            finally:
                signal.signal(signal.SIGTERM, handler)
        assert status in (None, done.status), done
        return done

    def spawn(self, *arguments, env=None, **options):
        """Starts a command as a process of its own."""
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command, environment = [*EVALGATE, *map(str, arguments)], os.environ | ENVIRONMENT | (env or {})
        return subprocess.Popen(command, cwd=self.root, env=environment, **streams | options)

    def json(self, *arguments, env=None):
        done = self.cli(*arguments, "--json", status=None, env=env)
        assert done.status in (0, 1, 3), done
        return json.loads(done.out)

    def refused(self, *arguments, env=None):
        """The message of a command that must exit 2 and write nothing."""
        before = self.files()
        done = self.cli(*arguments, status=2, env=env)
        assert self.files() == before
        return done.text

    def run(self, name, outputs, *options):
        """Stores outputs, given as whole lines or as a dict from case to output."""
        if isinstance(outputs, dict):
            outputs = [{"case": case, "output": output} for case, output in outputs.items()]
        return self.json("run", "s", "--name", name, "--outputs", self.write("../outputs.jsonl", outputs), *options)

    def terminals(self, run):
        return {case["id"]: case["terminal"] for case in self.json("check", run)["cases"]}

    def findings(self, run):
        return {case["id"]: case["findings"] for case in self.json("check", run)["cases"]}

    def gate(self, *arguments):
        """The verdict, and the state of each condition that does not pass."""
        view = self.json("gate", *arguments)
        holding = [c for c in view["conditions"] if c["state"] != "PASS" and (c["required"] or c["state"] == "FAIL")]
        return view["verdict"], {condition["id"]: condition["state"] for condition in holding}

    def git(self, *arguments):
        command, environment = ["git", *map(str, arguments)], os.environ | ENVIRONMENT
        return subprocess.run(
            command, cwd=self.root, env=environment, capture_output=True, text=True, check=True
        ).stdout

    def commit(self):
        self.git("init", "--quiet", "--initial-branch=main")
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message=Step")

    def files(self, folder="."):
        """The content of each file that is not hidden, by its path."""
        found = {path.relative_to(self.root): path for path in sorted((self.root / folder).rglob("*"))}
        shown = (name for name in found if not any(part.startswith((".", "__pycache__")) for part in name.parts))
        return {name.as_posix(): found[name].read_bytes() for name in shown if found[name].is_file()}
