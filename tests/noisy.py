"""A synthetic system whose answers vary, and the steps of testing it under `gate.max_drop`."""

from harness import GRADED

RULES = GRADED | {"answer": {"abstain_when": "cannot help"}, "gate": {"max_drop": "10%"}, "watch": ["prompt.txt"]}
CASES = [f"c{number:02}" for number in range(40)]
WORDS = {"+": "fine", "-": "major", "!": "critical", "?": "I cannot help."}
"""The answer that each mark of a pattern stands for. A pattern such as `++-` has one mark for each trial."""

BOT = """
import json, pathlib
here = pathlib.Path(__file__).parent
def answer(case):
    with open(here.parent / "calls.txt", "a+") as calls:
        calls.seek(0)
        earlier = calls.read().split()
        calls.write(case["id"] + "\\n")
    stop = here.parent / "stop-at.txt"
    if stop.exists() and len(earlier) == int(stop.read_text()):
        error = Exception("The key has expired.")
        error.status_code = 401
        raise error
    pattern = json.loads((here / "prompt.txt").read_text()).get(case["id"], "+")
    return "fine" if pattern[earlier.count(case["id"]) % len(pattern)] == "+" else "major"
"""


def answers(trials=3, cases=CASES, **patterns):
    """Return output lines. The last case wobbles, and each other one is right unless it is given a pattern."""
    patterns = {cases[-1]: ("+-" * trials)[:trials]} | patterns
    return [
        {"case": case, "trial": trial, "output": WORDS[mark]}
        for case in cases
        for trial, mark in enumerate(patterns.get(case, "+" * trials), 1)
    ]


def first(count, pattern):
    """Return the same pattern for each of the first cases."""
    return dict.fromkeys(CASES[:count], pattern)


def start(project, rules=RULES, cases=CASES, outputs=None):
    """Accept the run `v1` on main, and change the system on the branch `change`."""
    project.define(cases, rules)
    project.write("prompt.txt", "The first prompt.")
    reworded = [line | {"output": f"At first: {line['output']}"} for line in outputs or answers()]
    project.run("v1", reworded)  # Or else later runs would look copied from it.
    accept(project, "v1", "The first baseline.")
    project.commit()
    project.git("checkout", "-qb", "change")
    project.write("prompt.txt", "The second prompt.")


def start_live(project, **keys):
    """Accept a run of a bot that repeats each case's pattern, call after call."""
    project.define(CASES, RULES | {"trials": {"all": 3}} | keys)
    project.write("bot.py", BOT)
    project.write("system.yaml", {"python": "bot.py:answer"})
    set_bot(project)
    project.json("test", "--name", "v1")
    accept(project, "v1", "The first baseline.")


def set_bot(project, **patterns):
    """Change the bot, and start counting its calls anew."""
    project.write("prompt.txt", {CASES[-1]: "+-"} | patterns)
    project.write("../calls.txt", "")


def calls(project):
    return (project.root.parent / "calls.txt").read_text().split()


def accept(project, run, reason=None, reviewer="owner@example.com"):
    return project.cli("accept", run, "--reviewer", reviewer, *(["--reason", reason] if reason else []))


def drop_of(view):
    return next(condition for condition in view["conditions"] if condition["id"] == "drop")
