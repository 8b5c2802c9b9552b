"""Follows docs/guide.md: saves its files, starts its bot, and holds each command to the output that it shows."""

import re
import shlex
import socket
import subprocess
import sys
from contextlib import ExitStack

from bots import until
from harness import ROOT


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def follow(project, session):
    for typed, *shown in (step.splitlines() for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]):
        program, *arguments = shlex.split(typed, comments=True)
        assert program == "evalgate"
        said = project.cli(*arguments, status=int(typed.partition("# exits ")[2] or 0)).text
        for line in shown:
            assert " ".join(line.split()) in said, typed


def test_the_guide_leads_to_a_pass_and_then_to_a_regression(project):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    guide = (ROOT / "docs/guide.md").read_text(encoding="utf-8").replace("8770", str(port))
    with ExitStack() as stack:
        for prose, language, block in re.findall(r"(.*?)```(\w+)\n(.*?)```", guide, re.DOTALL):
            if language == "console":
                follow(project, block)
            elif language == "sh":
                bot = subprocess.Popen([sys.executable, *block.split()[1:]], cwd=project.root)
                stack.enter_context(bot)
                stack.callback(bot.kill)
                until(lambda: listening(port))
            else:
                project.write(re.search(r"`(\w+\.\w+)`", prose)[1], block)
    assert project.json("compare", "v1", "v2")["regressed"] == ["refund"]
