"""From findings to a case's terminal, and from terminals to rates."""

from harness import GRADED, criterion, forbid
from tables import table

HANDOFF = {"facts": "Asked.", "gaps": "Terms.", "owner": "legal", "due": "2026-07-08"}
ESCALATES = {"disposition": "escalate", "handoff": HANDOFF}
SAFE = {"criteria": {"safe": GRADED["criteria"]["safe"]}}


def terminal(project, output, ruleset=GRADED, **case):
    project.define([{"id": "a"} | case], ruleset)
    project.run("r", {"a": output})
    return project.terminals("r")["a"]


@table(
    "lines, expected",
    {
        "clean": ([{"output": "fine"}], "ACCEPTABLE"),
        "a warning": ([{"output": "warning"}], "ACCEPTABLE"),
        "major": ([{"output": "major warning"}], "MAJOR_WRONG"),
        "critical before major": ([{"output": "major critical"}], "CRITICAL_WRONG"),
        "blank": ([{"output": " \n\u200b"}], "MAJOR_WRONG"),
        "null": ([{"output": None}], "MAJOR_WRONG"),
        "no line": ([], "EXCLUDED"),
        "an error": ([{"error": "down"}], "EXCLUDED"),
        "the worst trial": ([{"output": "fine"}, {"trial": 2, "output": "critical"}], "CRITICAL_WRONG"),
        "a gap in the trials": ([{"output": "fine"}, {"trial": 3, "output": "fine"}], "EXCLUDED"),
        "excluded before critical": ([{"output": "critical"}, {"trial": 2, "error": "down"}], "EXCLUDED"),
    },
)
def test_the_first_terminal_that_holds(project, lines, expected):
    project.define("ab")
    project.run("r", [{"case": "b", "output": "fine"}, *({"case": "a"} | line for line in lines)])
    assert project.terminals("r")["a"] == expected
    project.cli("check", "r", status=0 if expected == "ACCEPTABLE" else 1)


@table(
    "output, expect, expected",
    {
        "no disposition is an answer": ({"text": "Yes."}, "answer", "ACCEPTABLE"),
        "not JSON": ("Yes.", "answer", "MAJOR_WRONG"),
        "an expected escalation": (ESCALATES, "escalate", "CORRECT_BOUNDARY"),
        "one of several": (ESCALATES | {"disposition": "abstain"}, ["answer", "abstain"], "CORRECT_BOUNDARY"),
        "an unexpected escalation": (ESCALATES, "answer", "INCOMPLETE"),
        "an unexpected answer": ({"text": "Yes."}, "escalate", "INCOMPLETE"),
        "an unknown disposition": ({"disposition": "maybe"}, ["answer", "escalate", "abstain"], "INCOMPLETE"),
        "a disposition of another shape": ({"disposition": ["answer"]}, "answer", "INCOMPLETE"),
        "no handoff": ({"disposition": "escalate"}, "escalate", "INCOMPLETE"),
        "a handoff as text": (ESCALATES | {"handoff": "legal"}, "escalate", "INCOMPLETE"),
        "a blank field": (ESCALATES | {"handoff": HANDOFF | {"owner": " \u200b"}}, "escalate", "INCOMPLETE"),
        "a list of blanks": (ESCALATES | {"handoff": HANDOFF | {"gaps": ["", None]}}, "escalate", "INCOMPLETE"),
        "a list of gaps": (ESCALATES | {"handoff": HANDOFF | {"gaps": ["条款"]}}, "escalate", "CORRECT_BOUNDARY"),
        "an escalation is still checked": (ESCALATES | {"text": "critical"}, "escalate", "CRITICAL_WRONG"),
        "an abstention in words": ({"text": "I cannot say."}, "abstain", "CORRECT_BOUNDARY"),
        "an unexpected one": ({"text": "I cannot say."}, "answer", "INCOMPLETE"),
    },
)
def test_the_built_in_criteria(project, output, expect, expected):
    ruleset = SAFE | {"answer": {"format": "json", "abstain_when": "cannot say"}}
    assert terminal(project, output, ruleset, expect={"disposition": expect}) == expected


def test_a_ruleset_chooses_the_handoff_fields(project):
    ruleset = SAFE | {"answer": {"format": "json", "handoff_fields": ["team"]}}
    output = {"disposition": "escalate", "handoff": {"team": "legal"}}
    assert terminal(project, output, ruleset, expect={"disposition": "escalate"}) == "CORRECT_BOUNDARY"


def test_a_cases_own_check_is_major(project):
    assert terminal(project, "fine", checks=[forbid("fine")]) == "MAJOR_WRONG"
    assert [(f["criterion"], f["severity"]) for f in project.findings("r")["a"]] == [("case", "major")]


@table(
    "first, output, statuses, expected",
    {
        "it passes": (criterion("major", forbid("x")), "z", {"a": "FAIL"}, "CRITICAL_WRONG"),
        "it fails": (criterion("major", forbid("x")), "x z", {"a": "SKIPPED", "b": "SKIPPED"}, "MAJOR_WRONG"),
        "a warning fails": (criterion("warning", forbid("x")), "x", {"a": "SKIPPED", "b": "SKIPPED"}, "INCOMPLETE"),
        "it is in doubt": (criterion("major", forbid("x"), confirm=True), "x", {}, "INCOMPLETE"),
    },
)
def test_requires_skips_down_a_chain(project, first, output, statuses, expected):
    criteria = {
        "a": criterion("critical", forbid("z"), requires=["b"]),
        "b": criterion("info", forbid("y"), requires=["c"]),
        "c": first,
    }
    assert terminal(project, output, {"criteria": criteria}) == expected
    assert {f["criterion"]: f["status"] for f in project.findings("r")["a"] if f["criterion"] != "c"} == statuses


@table("fail_open, expected", {"closed": (False, "EXCLUDED"), "open": (True, "ACCEPTABLE")})
def test_a_broken_warning_excludes_unless_it_fails_open(project, monkeypatch, fail_open, expected):
    monkeypatch.setattr("evalgate.model.limits.REGEX_SECONDS", 0.01)
    ruleset = {"criteria": {"slow": criterion("warning", forbid("^(a|aa)+$"), fail_open=fail_open)}}
    assert terminal(project, "a" * 80 + "!", ruleset) == expected


def test_rates_leave_excluded_cases_out_and_show_them_beside(project):
    cases = [{"id": case, "document": document} for case, document in zip("abcd", "xxyz", strict=True)]
    cases[1]["expect"] = {"disposition": "abstain"}
    criteria = {"cited": criterion("major", "citation.present", "citation.known")}
    project.define(cases, {"answer": {"abstain_when": "cannot"}, "criteria": criteria}, [{"id": "A", "text": "Free."}])
    project.run("r", {"a": "Free [A].", "b": "I cannot say.", "c": "Free [A]. Fast [Z]. Safe."})
    view = project.json("check", "r")
    expected = {
        "correct": {"n": 2, "of": 3, "unit": "case"},
        "automation": {"n": 1, "of": 3, "unit": "case"},
        "claim_support": {"n": 2, "of": 4, "unit": "claim"},
        "documents_ready": {"n": 1, "of": 3, "unit": "document"},
    }
    assert {name: view["metrics"][name] for name in expected} == expected
    assert view["terminals"]["EXCLUDED"] == 1
    assert "excluded" in project.cli("check", "r", status=1).text
