"""Runs the example that opens docs/reviewing.md."""

import re
import shlex

from harness import ROOT


def test_an_experts_verdict_blocks_the_release_and_becomes_a_check(project):
    guide = (ROOT / "docs/reviewing.md").read_text(encoding="utf-8")
    for prose, language, block in re.findall(r"(?s)(.*?)```(\w+)\n(.*?)```", guide):
        if language != "console":
            project.write(re.findall(r"`(\w+\.\w+)`", prose)[-1], block)
            continue
        for typed in block.splitlines():
            arguments = shlex.split(typed.removeprefix("$ evalgate "), comments=True)
            project.cli(*arguments, status=int(typed.partition("# exits ")[2] or 0))

    assert "text.forbidden" in project.cli("test", "--python", "bot.py:answer", status=1).text
