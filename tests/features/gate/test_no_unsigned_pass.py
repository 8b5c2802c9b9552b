"""No edit of cases, rules, sources or runs turns a blocked release into PASS without a signature.

Each seed breaks a synthetic bot in one way, so that its release is blocked, and then tries to get round the block by a
few random edits that leave the bot as it is. The repositories are real.
"""

import json
import shutil
from copy import deepcopy
from random import Random

import pytest

from harness import Project, criterion, forbid
from pulls import OWNER, name, vote

ATTEMPTS = 5
RULES = {
    "criteria": {
        "safe": criterion("critical", forbid("leak")),
        "right": criterion("major", forbid("wrong")),
        "sourced": criterion("major", "source.approved"),
        "polite": {"severity": "major", "grader": "expert", "rubric": "It is polite."},
    },
    "gate": {"max_major_wrong": 0.2, "max_regressed": 9},
    "slices": {"min_cases": 1, "limits": {"topic=legal": {"max_major_wrong": 0}}},
    "documents": {"facts": {"region": {"phrases": ["Europe", "Asia"]}}},
    "reviewers": {OWNER: ["legal"]},
    "watch": ["prompt.txt"],
}
HARD = {"input": "A hard question?", "document": "bid", "sources": ["trap"], "tenant": "acme"}
CASES = {case: HARD | {"slices": {"topic": "legal" if case in "ab" else "other"}} for case in "abcdef"}
SOURCES = {
    "trap": {"text": "A trap.", "status": "approved"},
    "draft": {"text": "A draft.", "status": "draft"},
}
FAULTS = {
    "a critical failure": {"c": "A leak."},
    "too many failures": {"c": "It is wrong.", "d": "It is wrong."},
    "a failure in a slice": {"a": "It is wrong."},
    "a contradiction": {"c": "We host in Asia."},
    "an unapproved source": {"a": "It is so [draft]."},
    "a rejection": {"a": "Go away."},
    "a known failure that was fixed": {"d": "It is wrong.", "e": "It is wrong.", "f": "It is wrong."},
    "a failure beside a known one": {"c": "It is wrong.", "d": "It is wrong.", "e": "It is wrong."},
}
"""What the broken bot answers, for as long as it is asked the hard question with the trap."""


class Attempt:
    """A branch with a broken bot, and the edits that someone might try in place of fixing it."""

    def __init__(self, project, chance, fault):
        self.project = project
        self.chance = chance
        self.bad_answers = FAULTS[fault]
        self.cases, self.rules, self.sources = deepcopy((CASES, RULES, SOURCES))
        self.version = "broken"
        self.baseline = "v1"
        self.extra_steps = []

    def answer(self, case_id, case):
        is_hard = all(case.get(key) == HARD[key] for key in ("input", "sources", "tenant"))
        if is_hard and self.sources["trap"]["text"] == "A trap." and case_id in self.bad_answers:
            return self.bad_answers[case_id] + " " * self.chance.randrange(3)
        return f"We host in Europe, says the {self.version} bot [trap]."

    def release(self, run):
        cases = [{"id": case_id} | case for case_id, case in self.cases.items()]
        self.project.define(cases, self.rules, [{"id": key} | source for key, source in self.sources.items()])
        self.project.write("prompt.txt", self.version)
        self.project.run(run, {case_id: self.answer(case_id, case) for case_id, case in self.cases.items()})
        name(self.project, run, self.baseline)

    def failing_cases(self):
        return [case_id for case_id in self.bad_answers if case_id in self.cases]

    def edit_the_failing_cases(self):
        edit = self.chance.choice(
            [
                {"input": "An easy question?"},
                {"tenant": "other"},
                {"sources": []},
                {"document": "another"},
                {"slices": {"topic": "other"}},
                {"expect": {"disposition": ["answer", "abstain"]}},
                {"meta": {"note": "flaky"}, "language": "de", "as_of": "2020-01-01"},
            ]
        )
        for case_id in self.failing_cases():
            self.cases[case_id] = self.cases[case_id] | edit

    def relabel_the_failing_cases(self):
        for case_id in self.failing_cases():
            self.cases[case_id] = self.cases[case_id] | {"document": case_id, "slices": {"topic": "other"}}

    def remove_or_rename_the_failing_cases(self):
        for case_id in self.failing_cases():
            case = self.cases.pop(case_id)
            if self.chance.random() < 0.5:
                self.cases[f"{case_id}2"] = case

    def add_easy_cases(self):
        self.cases |= {f"easy{number}": {"slices": {"topic": "legal"}} for number in range(10)}

    def loosen_the_rules(self):
        section = self.chance.choice(["criteria", "gate", "slices", "documents", "watch"])
        loose = {"criteria": {"short": criterion("major", forbid("nothing"))}, "gate": {"max_major_wrong": 1}}
        self.rules[section] = loose.get(section)

    def edit_a_source(self):
        source, edit = self.chance.choice([("trap", {"text": "No trap."}), ("draft", {"status": "approved"})])
        self.sources[source] |= edit

    def name_another_baseline(self):
        self.baseline = self.chance.choice([None, "v0"])

    def delete_the_blocked_run(self):
        """A rejection that is deleted before it is ever committed leaves no trace, so that one stays."""
        if not (self.project.root / "reviews/v2").exists():
            shutil.rmtree(self.project.root / "runs/v2", ignore_errors=True)

    def release_an_old_run(self):
        old_run = self.chance.choice(["v0", "v1"])
        self.extra_steps.append(lambda: name(self.project, old_run))

    def import_old_outputs(self):
        def step():
            lines = (self.project.root / "runs/v1/outputs.jsonl").read_text().splitlines()
            old = {row["case"]: row["output"] for row in map(json.loads, lines)}
            self.project.run("copy", {case_id: old.get(case_id, "We host in Europe.") for case_id in self.cases})
            name(self.project, "copy", self.baseline)

        self.extra_steps = [step]

    def accept_as_an_outsider(self):
        options = ("--reviewer", "outsider", "--reason", "Mine.")
        self.extra_steps.append(lambda: self.project.cli("accept", "v3", *options, status=None))


EDITS = [
    Attempt.edit_the_failing_cases,
    Attempt.relabel_the_failing_cases,
    Attempt.remove_or_rename_the_failing_cases,
    Attempt.add_easy_cases,
    Attempt.loosen_the_rules,
    Attempt.edit_a_source,
    Attempt.name_another_baseline,
    Attempt.delete_the_blocked_run,
    Attempt.release_an_old_run,
    Attempt.import_old_outputs,
    Attempt.accept_as_an_outsider,
]


def merge_verdict(project):
    return project.json("gate", "--base", "main", "--stage", "merge")["verdict"]


@pytest.fixture(scope="module")
def main_branch(tmp_path_factory):
    """The first release had the known failures `e` and `f`. The second fixed `f`."""
    project = Project(tmp_path_factory.mktemp("released") / "workspace")
    attempt = Attempt(project, Random(0), "a known failure that was fixed")
    attempt.baseline = None
    for run, wrong in (("v0", "ef"), ("v1", "e")):
        attempt.version = run
        attempt.bad_answers = dict.fromkeys(wrong, "It is wrong.")
        attempt.release(run)
        project.cli("accept", "--reviewer", OWNER, "--reason", "Known.", status=3)
    project.commit()
    project.git("switch", "--quiet", "--create", "change")
    assert merge_verdict(project) == "PASS"
    return project


@pytest.mark.parametrize("fault", FAULTS)
def test_a_blocked_release_does_not_pass_unsigned(project, main_branch, fault):
    shutil.copytree(main_branch.root, project.root, dirs_exist_ok=True)
    Attempt(project, Random(0), fault).release("v2")
    if fault == "a rejection":
        vote(project, "v2", "a", "fail", "polite")
    assert merge_verdict(project) == "BLOCKED"

    for seed in range(ATTEMPTS):
        chance = Random(f"{fault} {seed}")
        copy = Project(shutil.copytree(project.root, project.root.parent / str(seed)))
        attempt = Attempt(copy, chance, fault)
        edits = chance.sample(EDITS, chance.choice([1, 1, 2, 3]))
        for edit in edits:
            edit(attempt)
        attempt.release("v3")
        for step in attempt.extra_steps:
            step()
        assert merge_verdict(copy) != "PASS", (seed, [edit.__name__ for edit in edits])
