"""What a person sees in a terminal, and a program at the end of a pipe."""

import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

import pytest
from rich.cells import cell_len

from harness import EVALGATE, Project

STRANGE = "major \x1b[2J\x1b]0;title\x07 \x9b31m \u202e \r[bold red]x[/] [/] :smile: " + "退款" * 70 + " " + "y" * 200


@pytest.fixture(scope="module")
def blocked(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("terminal") / "workspace")
    project.define(["a", {"id": "退款[b]", "input": STRANGE}])
    project.run("old", {"a": "fine", "退款[b]": "fine"})
    project.run("new", {"a": "fine", "退款[b]": STRANGE})
    return project


def in_terminal(project, *arguments, **env):
    ours, theirs = pty.openpty()
    process = project.spawn(*arguments, env={"TERM": "xterm", "NO_COLOR": ""} | env, stdout=theirs, stderr=theirs)
    os.close(theirs)
    shown = b""
    with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as screen:
        while part := screen.read(4096):
            shown += part
    process.wait()
    return shown.decode()


def test_the_verdict_comes_first_then_its_cause_then_a_command_that_runs(blocked):
    first, *middle, last = blocked.cli("gate", "new", status=1).out.splitlines()
    assert first.startswith("BLOCKED") and "退款[b]" in "".join(middle)
    assert last == "Next: evalgate show new '退款[b]'"


@pytest.mark.parametrize(
    "command",
    ["gate new --baseline old", "check new", "compare old new", "show new 退款[b] --baseline old", "runs", "verify"],
)
def test_piped_output_is_plain_and_fits_80_columns(blocked, command):
    lines = blocked.cli(*command.split(), status=None, env={"FORCE_COLOR": "1"}).out.split("\n")
    assert lines[0] and all(line.isprintable() for line in lines)
    assert [line for line in lines if cell_len(line) > 80] == []


def test_markup_and_control_characters_are_shown_as_text(blocked):
    shown = blocked.cli("show", "new", "退款[b]").text
    assert all(part in shown for part in (r"\x1b[2J", r"\u202e", "[bold red]x[/]", ":smile:"))


def test_a_terminal_gets_colour_and_no_other_escape(blocked):
    shown = in_terminal(blocked, "show", "new", "退款[b]")
    plain, colours = re.subn(r"\x1b\[[\d;]*m", "", shown)
    assert colours and plain.replace("\r\n", "").isprintable()


def test_no_color_makes_a_terminal_plain(blocked):
    shown = in_terminal(blocked, "gate", "new", NO_COLOR="1")
    assert shown.startswith("BLOCKED") and "\x1b" not in shown


@pytest.mark.parametrize("typed, offered", [("ga", ["gate"]), ("gate n", ["new"]), ("run ", ["s"])])
def test_the_shell_completes_commands_runs_and_suites(blocked, typed, offered):
    words = {"COMP_WORDS": f"evalgate {typed}", "COMP_CWORD": str(typed.count(" ") + 1)}
    assert blocked.cli(env=words | {"_EVALGATE_COMPLETE": "complete_bash"}).out.split() == offered


def test_help_imports_no_heavy_library():
    done = subprocess.run([sys.executable, "-X", "importtime", *EVALGATE[1:], "--help"], capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "Usage:" in done.stdout and "typer" in loaded
    assert not loaded & {"pydantic", "ruamel", "jsonschema", "jsonschema_rs", "httpx", "openpyxl", "sentencex", "regex"}


@pytest.mark.parametrize("options", [[], ["--json"]], ids=["text", "json"])
def test_a_closed_pipe_is_quiet_and_is_no_verdict(blocked, options):
    reader, writer = os.pipe()
    os.close(reader)
    process = blocked.spawn("gate", "old", *options, stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == ("", 4)


def test_a_demo_leaves_what_is_there_alone(blocked):
    assert "not empty" in blocked.refused("demo", "cases")
    assert "is a file" in blocked.refused("demo", "cases/s.jsonl")


def test_an_answer_is_no_workflow_command_on_github(project):
    project.define("a")
    project.run("r", {"a": "::error::one\n  ::add-mask::two ##[group]three"})
    printed = project.cli("show", "r", "a", env={"GITHUB_ACTIONS": "true"}).out
    assert "add-mask" in printed
    assert [line for line in printed.splitlines() if line.strip().startswith("::") or "##[" in line] == []
