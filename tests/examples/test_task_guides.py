"""Runs the example that opens each guide for a kind of system."""

import re
import shlex

from harness import ROOT


def code_blocks(page):
    """Return each code block of a page with its language and the prose before it."""
    return re.findall(r"(?s)(.*?)```(\w+)\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"))


def follow(project, page):
    """Save the page's files and run its first session. Return what the last command printed."""
    project.git("init", "--quiet")
    project.git("config", "user.email", "engineer@example.com")
    blocks = code_blocks(page)
    first_session = [language for _, language, _ in blocks].index("console")
    for prose, _, content in blocks[:first_session]:
        project.write(re.findall(r"`([\w/]+\.\w+)`", prose)[-1], content)

    for step in blocks[first_session][2].split("$ evalgate ")[1:]:
        typed, *shown = step.splitlines()
        status = int(typed.partition("# exits ")[2] or 0)
        said = project.cli(*shlex.split(typed, comments=True), status=status).text
        assert all(line in said for line in shown), said
    return said


def test_the_rag_bot_is_blocked_until_its_number_is_the_documents(project):
    assert "number.grounded" in follow(project, "rag.md")
    project.write("fixed.py", project.files()["bot.py"].decode().replace("3 days", "5 days"))
    assert project.json("test", "--python", "fixed.py:answer", "--envelope")["verdict"] == "PASS"


def test_the_chat_bot_is_blocked_for_its_second_turn(project):
    assert "turn 2" in follow(project, "conversations.md")


def test_the_agent_is_blocked_for_refunding_too_much(project):
    assert "205" in follow(project, "agents.md")


def test_the_classifier_is_blocked_by_its_recall(project):
    assert "recall" in follow(project, "classifier.md")


def test_the_extractors_ruleset_is_valid(project):
    prose, _, ruleset = code_blocks("classifier.md")[-1]
    expect = re.search(r"`(expect: .*?)`", prose)[1]
    project.write("cases/s.yaml", f"cases:\n  - id: a\n    input: An invoice.\n    {expect}\n")
    project.write("rulesets/s.yaml", ruleset)
    assert project.json("validate")["warnings"] == []
