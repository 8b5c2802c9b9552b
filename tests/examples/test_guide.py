"""Follows docs/guide.md: saves its files, and compares each command's output with the lines that the guide shows."""

import re
import shlex

from harness import ROOT

GENERATED_NAME = re.compile(r"test-[a-z0-9]{7}")


def follow(project, session):
    for typed, *shown in (step.splitlines() for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]):
        program, *arguments = shlex.split(typed, comments=True)
        assert program == "evalgate"
        said = project.cli(*arguments, status=int(typed.partition("# exits ")[2] or 0)).text
        for line in shown:
            assert GENERATED_NAME.sub("RUN", " ".join(line.split())) in GENERATED_NAME.sub("RUN", said), typed
        if arguments == ["review"]:
            pass_what_waits(project, GENERATED_NAME.search(said)[0])


def pass_what_waits(project, run):
    """Give from a file the verdict that the guide's reader gives by keys."""
    verdict = {"case": "payment", "criterion": "correct", "reviewer": "engineer", "verdict": "pass", "reason": "Same."}
    project.cli("review", "import", run, project.write("../verdicts.jsonl", [verdict]))


def test_the_guide_leads_to_a_pass_and_then_to_a_regression(project):
    project.git("init", "--quiet")
    project.git("config", "user.email", "engineer@example.com")
    guide = (ROOT / "docs/guide.md").read_text(encoding="utf-8")
    for prose, language, block in re.findall(r"(.*?)```(\w+)\n(.*?)```", guide, re.DOTALL):
        if language == "console":
            follow(project, block)
        elif language == "sh":
            for line in block.splitlines():
                project.git(*shlex.split(line)[1:])
        elif "at the end of" in prose:
            name = re.findall(r"`([\w/]+\.yaml)`", prose)[-1]
            project.write(name, project.files()[name].decode() + block)
        else:
            project.write(re.findall(r"`(\w+\.\w+)`", prose)[-1], block)

    facts = project.root / "facts.json"
    project.write("facts.json", facts.read_text(encoding="utf-8").replace("just 3", "just 5"))
    assert project.json("test")["verdict"] == "PASS"
    assert project.json("accept")["known_failures"] == []
