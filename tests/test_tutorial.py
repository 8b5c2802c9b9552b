"""Follows docs/tutorial.md, and holds each command to the output that it shows."""

import re
import shlex
import shutil
import subprocess

from harness import ROOT
from proposal_example import built


def test_the_tutorial_leads_from_the_single_score_to_a_recorded_pass(project, tmp_path_factory):
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(encoding="utf-8"), re.DOTALL)
    for typed, *shown in (step.splitlines() for step in re.split(r"^\$ ", "".join(blocks), flags=re.MULTILINE)[1:]):
        program, *arguments = command = shlex.split(typed, comments=True)
        if typed == "evalgate init --example rfp":
            example, done = built(tmp_path_factory)
            shutil.copytree(example.root, project.root, dirs_exist_ok=True)
            said = done.text
        elif program == "grep":
            said = subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=True).stdout
        else:
            assert program == "evalgate"
            said = project.cli(*arguments, status=int(typed.partition("# exits ")[2] or 0)).text
        for piece in (" ".join(piece.split()) for line in shown for piece in line.split("…")):
            assert piece in said, typed
            said = said.partition(piece)[2] if piece else said
    assert any(b'"verdict":"PASS"' in content for content in project.files("reviews/rfp-v2").values())
