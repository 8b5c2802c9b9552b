"""Follows the README and two guides: saves their files, and compares each command's output with what they show."""

import re
import shlex

from harness import GRADED, ROOT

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


def follow_page(project, page):
    """Do what a reader does with each block of a page. The last file name before a block says where it is saved."""
    project.git("init", "--quiet")
    project.git("config", "user.email", "engineer@example.com")
    for prose, language, block in re.findall(r"(.*?)```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "console":
            follow(project, block)
        elif language == "sh":
            for line in block.splitlines():
                project.git(*shlex.split(line)[1:])
        else:
            name = re.findall(r"`([\w/]+\.\w+)`", prose)[-1]
            if language == "diff":
                block = apply_diff(project.files()[name].decode(), block)
            elif "at the end of" in prose:
                block = project.files()[name].decode() + block
            project.write(name, block)


def apply_diff(content, diff):
    removed, added = ("\n".join(line[1:] for line in diff.splitlines() if line[0] == sign) for sign in "-+")
    assert removed in content
    return content.replace(removed, added)


def test_the_readme_alone_leads_to_a_caught_regression(project):
    follow_page(project, (ROOT / "README.md").read_text(encoding="utf-8").partition("## Gate your bot")[2])
    assert project.json("test")["verdict"] == "BLOCKED"


def test_the_guide_leads_to_a_pass_and_then_to_a_regression(project):
    follow_page(project, (ROOT / "docs/guide.md").read_text(encoding="utf-8"))

    bot = project.root / "bot.py"
    project.write("bot.py", bot.read_text(encoding="utf-8").replace("just 3", "just 5"))
    assert project.json("test")["verdict"] == "PASS"
    assert project.json("accept")["known_failures"] == []


def test_the_ci_guide_leads_to_a_change_that_may_merge(project):
    project.define(["a"], GRADED | {"watch": ["bot.py"]})
    project.write("system.yaml", "python: bot.py:answer\n")
    project.write("bot.py", "def answer(case):\n    return 'Fine, thank you.'\n")
    project.commit()
    project.git("config", "user.email", "engineer@example.com")
    project.cli("test")
    project.cli("accept")
    project.commit()

    project.write("bot.py", "def answer(case):\n    return 'Fine.'\n")
    project.cli("gate", status=1)
    example = re.search(r"(?s)```sh\n(.*?)```", (ROOT / "docs/pull-requests.md").read_text(encoding="utf-8"))[1]
    for program, *arguments in (shlex.split(line, comments=True) for line in example.splitlines()):
        {"git": project.git, "evalgate": project.cli}[program](*arguments)
    assert project.json("gate", "--base", "main")["verdict"] == "PASS"
