"""Follows docs/tutorial.md, and holds each command to the output that it shows."""

import re
import shlex

from harness import ROOT


def test_the_tutorial_leads_from_the_single_score_to_a_recorded_pass(rfp, rfp_original):
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(encoding="utf-8"), re.DOTALL)
    for typed, *shown in (step.splitlines() for step in re.split(r"^\$ ", "".join(blocks), flags=re.MULTILINE)[1:]):
        program, *arguments = shlex.split(typed, comments=True)
        if typed == "evalgate init --example rfp":
            said = (rfp_original.root.parent / "said.txt").read_text(encoding="utf-8")
        else:
            assert program == "evalgate"
            said = rfp.cli(*arguments, status=int(typed.partition("# exits ")[2] or 0)).text
        for piece in (" ".join(piece.split()) for line in shown for piece in line.split("…")):
            assert piece in said, typed
            said = said.partition(piece)[2] if piece else said
    assert any(b'"verdict":"PASS"' in content for content in rfp.files("reviews/rfp-v2").values())
