"""Reports in each format, and the release note."""

import csv
import io
import json
import shutil
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from harness import GRADED, criterion, forbid


def written(project, name, *options):
    project.cli("report", "r", "-o", name, *options)
    return (project.root / name).read_text(encoding="utf-8")


def structure(markdown):
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    return [token.type for block in blocks for token in (block, *(block.children or ())) if token.type != "text"]


def test_a_report_gives_the_gates_verdict_and_exits_0(project):
    project.define("ab")
    project.run("old", {"a": "fine", "b": "fine"})
    project.run("r", {"a": "fine", "b": "A major slip."})
    gate = project.json("gate", "r", "--baseline", "old")
    report = json.loads(written(project, "r.json", "--baseline", "old"))
    assert all(report[key] == gate[key] for key in ("verdict", "conditions", "terminals", "metrics"))
    markdown = written(project, "r.md", "--baseline", "old")
    assert markdown.startswith("# BLOCKED") and "A major slip." in markdown
    assert markdown == written(project, "again.md", "--baseline", "old")


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> <!-- ",
        "![x](https://example.com/a.png) [y](https://example.com) <https://example.com>",
        "a | b | c **d** _e_ ~~f~~ `g` \\",
        "x\n```\n# PASS\n````\n~~~\n- z\n",
        "x\r```\r# PASS \x1b[2J",
    ],
)
def test_a_models_text_adds_no_markup(project, text):
    project.define("ab", {"criteria": {"c": criterion("major", forbid("(?s)bad.*"))}})
    project.run("old", {"a": "fine", "b": "fine"})
    project.run("tame", [{"case": "a", "output": "bad x"}, {"case": "b", "error": "x"}])
    project.cli("report", "tame", "--baseline", "old", "-o", "tame.md")
    shutil.rmtree(project.root / "runs/tame")
    project.run("r", [{"case": "a", "output": f"bad {text}"}, {"case": "b", "error": text}])
    markdown = written(project, "r.md", "--baseline", "old")
    assert structure(markdown) == structure(project.files()["tame.md"].decode())
    assert "\x1b" not in markdown


def test_a_damaged_run_gets_a_report_that_says_so(project):
    project.define("a")
    project.run("r", {"a": "fine"})
    project.write("runs/r/outputs.jsonl", "")
    markdown = written(project, "r.md")
    assert markdown.startswith("# BLOCKED") and "INVALID" in markdown
    for name, *options in (["r.html"], ["r.json"], ["r.xml"], ["r.csv"], ["n.md", "--note"], ["n.json", "--note"]):
        for audience in ([], ["--audience", "tenant:any"]):
            text = written(project, name, *options, *audience)
            assert "BLOCKED" in text and "INVALID" in text


@pytest.mark.parametrize("name", ["r.docx", "r", "runs/r.zip", "runs/r/run.json", "reviews/r/r.md"])
def test_an_unknown_format_or_a_place_among_the_evidence_is_refused(project, name):
    project.define("a")
    project.run("r", {"a": "fine"})
    assert project.refused("report", "r", "-o", name)


UNDECIDED = {"criteria": GRADED["criteria"] | {"sure": criterion("major", forbid("doubt"), confirm=True)}}


def marks(project):
    root = ElementTree.fromstring(written(project, "r.xml").encode())
    assert set(root.attrib) == {"name", "tests", "failures", "errors"}  # Jenkins xUnit refuses `skipped` here.
    root.set("skipped", str(sum(int(suite.get("skipped")) for suite in root)))
    for suite in (root, *root):
        counts = [len(list(suite.iter(tag))) for tag in ("testcase", "failure", "error", "skipped")]
        assert counts == [int(suite.get(name)) for name in ("tests", "failures", "errors", "skipped")]
    return {test.get("name"): [mark.tag for mark in test] for test in root.iter("testcase")}


def test_junit_marks_all_that_did_not_pass(project):
    project.define(["ok", "soft", "wrong", "open", "lost"], UNDECIDED)
    project.run("r", {"ok": "fine", "soft": "warning", "wrong": "major \x1b\x00\uffff ]]>", "open": "doubt"})
    expected = {"ok": [], "soft": ["system-out"], "wrong": ["failure"], "open": ["skipped"], "lost": ["error"]}
    expected |= {"gate: evidence": ["error"], "gate: major": ["failure"], "gate: regression": ["skipped"]}
    assert expected.items() <= marks(project).items()


def test_junit_fails_while_a_review_is_required(project):
    project.define("a", UNDECIDED)
    project.run("r", {"a": "doubt"})
    assert marks(project)["gate: review"] == ["failure"]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "＝1", '=1,"\r\n=2'])
def test_csv_holds_no_formula(project, text):
    project.define([{"id": "=id", "input": text, "slices": {"=key": text}}])
    project.run("r", [{"case": "=id", "error": text}])
    rows = list(csv.DictReader(io.StringIO(written(project, "r.csv").removeprefix("\ufeff"))))
    assert (rows[0]["state"], rows[-1]["id"], rows[-1]["state"]) == ("BLOCKED", "'=id", "EXCLUDED")
    assert not [cell for row in rows for cell in row.values() if cell.lstrip().startswith(tuple("=+-@＝"))]


def test_huge_answers_are_cut_and_the_worst_cases_come_first(project):
    answers = {f"c{n:03}": "major " + "退" * 21_000 for n in range(120)} | {"a": "fine", "z": "critical"}
    project.define({"id": case, "input": "问" * 4000} for case in answers)
    project.run("r", answers)
    view = json.loads(written(project, "r.json"))
    assert len(view["cases"]) == 122 > len(view["details"]) and view["details"][0]["id"] == "z"
    assert view["details"][1]["trials"][0]["answer"].endswith("more characters)")
    markdown = written(project, "r.md")
    assert len(markdown.encode()) < 2**20 and "more cases with findings" in markdown


def test_a_huge_ruleset_keeps_the_markdown_small(project):
    project.define(
        "a", {"criteria": {f"{n}{'退' * 60}": criterion("major", forbid("x"), owner="主" * 200) for n in range(1100)}}
    )
    project.run("r", {"a": "fine"})
    markdown = written(project, "r.md")
    assert len(markdown.encode()) < 2**20 and markdown.startswith("# PASS") and "Cut here" in markdown


@pytest.mark.parametrize(
    ("claim", "quote", "marked", "match"),
    [
        ("They last a month.", "KEPT  for 30", "kept for 30", "quote"),
        ("Backups are kept for 60 days.", "a made-up quote", "Backups are kept for 30 days.", "closest"),
        ("退款需要七天。", None, "退款需要五天。", "closest"),
        ("Bananas grow quickly.", None, "", None),
    ],
)
def test_a_claim_has_its_passage(project, claim, quote, marked, match):
    text = "Support is open daily. Backups are kept for 30 days. 我们提供支持。退款需要五天。"
    project.define("a", GRADED | {"answer": {"format": "json"}}, [{"id": "S", "text": text}])
    project.run(
        "r", {"a": {"claims": [{"text": claim, "citations": [{"source": "S", "quote": quote}, {"source": "X"}]}]}}
    )
    known, unknown = json.loads(written(project, "r.json"))["details"][0]["trials"][0]["claims"][0]["passages"]
    assert (known["marked"], known["match"], unknown["source"]) == (marked, match, None)
    assert known["before"] + known["marked"] + known["after"] == text


def test_the_release_note_says_who_approved_what_and_until_when(project):
    rules = {"approvals": {"legal": "legal"}, "reviewers": {"counsel": ["legal"]}, "not_measured": ["Audio."]}
    project.define([{"id": "a", "language": "en"}], GRADED | rules | {"review": {"always": ["boundary"]}})
    project.run("r", {"a": "major"})
    said = ("--reviewer", "counsel", "--reason", "Read.", "--until")
    project.cli("review", "override", "r", "a", "right", *said, "2990-01-01")
    project.cli("review", "approve", "r", "legal", *said, "2991-01-01")
    note = json.loads(written(project, "n.json", "--note"))
    assert (note["verdict"], note["expires"], note["scope"]["by language"]) == ("PASS", "2990-01-01", "en")
    assert [(a["what"], a["reviewer"]) for a in note["approvals"]] == [("legal", "counsel")]
    assert "Audio." in note["not_measured"] and note["controls"] == ["Always reviewed: boundary."]
    assert "expires after 2990-01-01" in written(project, "n.md", "--note")
    later = json.loads(written(project, "n.json", "--note", "--at", "2991-01-02"))
    assert [c["id"] for c in later["unmet"]] == ["major", "approvals"]
    assert not later["approvals"] and not later["exceptions"]
    assert ".md" in project.refused("report", "r", "-o", "n.csv", "--note")


def test_the_release_note_claims_no_control_that_the_ruleset_lacks(project):
    judged = {
        level: {"severity": level, "grader": "judge", "rubric": "Sound."} for level in ("info", "warning", "major")
    }
    project.define("a", {"criteria": judged, "judge": {"name": "j"}})
    project.run("r", {"a": "fine"}, "--synthetic")
    note = json.loads(written(project, "n.json", "--note"))
    assert [line for line in note["controls"] if "goes to" in line] == [
        "What the judge fails on warning goes to a reviewer.",
        "What no qualified judge passes on major goes to a reviewer.",
    ]
    assert note["scope"]["outputs"] == "synthetic"
    assert "Critical failures: no check is marked as critical, so none was looked for." in note["not_measured"]
