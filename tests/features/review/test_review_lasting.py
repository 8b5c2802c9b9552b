"""Passes that follow formatting, a reviewer's own earlier verdict, and the accepted answer that a judge is given."""

import json
import shutil
import zipfile
from dataclasses import replace

import judges
from evalgate.decision.review.applying import apply_reviews
from evalgate.features.review.form import Form
from evalgate.features.review.open_run import load_open_run
from evalgate.features.review.screen_text import wrap_packet
from evalgate.features.review.session import ReviewSession
from experts import read, records, save
from harness import Project
from panels import LAWFUL, A, B, queue, review, ruleset, ruling, start, vote
from talks import bot, user

PLAIN, BOLD, LISTED = (
    "It takes 5 days. It is free.",
    "It takes **5 days**. It is free.",
    "- It takes 5 days.\n- It is free.",
)
SLOWER = "It takes 7 days. It is not free."
MAJOR = ruleset({"lawful": LAWFUL | {"severity": "major"}})


def waiting_cases(project, run):
    return "".join(case for case, _ in queue(project, run))


def test_a_pass_follows_formatting_into_a_verdict_that_verifies_in_a_pack(project, tmp_path):
    def lines(text, other):
        return [
            {"case": "a", "output": text},
            {"case": "b", "output": {"text": text, "code": "a b"}},
            {"case": "c", "output": json.dumps({"text": text}, indent=len(text))},
            {"case": "d", "messages": [user("A question?"), bot(text), user("And?"), bot(text)]},
            {"case": "e", "output": {"text": PLAIN, "code": other}},
            {"case": "f", "messages": [user("A question?"), bot(PLAIN), user(other), bot(PLAIN)]},
            {"case": "g", "output": text},
        ]

    project.define([*"abcdef", {"id": "g", "expect": {"rubric": "It has no bold text."}}], MAJOR)
    project.run("r", lines(PLAIN, "a b"))
    review(project, *(vote(A, "pass", case) for case in "abcdefg"))
    project.run("next", lines(BOLD, "a  b"))
    assert set(waiting_cases(project, "next")) == set("efg")

    opened = load_open_run("next", workspace=project.root)
    assert not apply_reviews(opened.results, replace(opened.context, revision=1)).closed
    project.cli("report", "next", "-o", tmp_path / "pack.zip", status=None)
    zipfile.ZipFile(tmp_path / "pack.zip").extractall(tmp_path / "pack")
    assert Project(tmp_path / "pack").json("verify")["ok"]
    assert set(waiting_cases(Project(tmp_path / "pack"), "next")) == set("efg")


def test_an_objection_to_any_formatting_stops_the_pass_even_if_its_run_is_deleted(project):
    start(project, MAJOR, "ab", a=PLAIN, b=PLAIN)
    review(project, vote(A, "pass"), vote(A, "pass", "b"))
    project.run("bold", {"a": BOLD, "b": BOLD})
    opened = load_open_run("bold", workspace=project.root)
    project.run("listed", {"a": LISTED, "b": LISTED})
    review(project, vote(A, "fail"), run="listed")
    assert project.gate("listed")[0] == "BLOCKED"
    assert waiting_cases(project, "r") == ""
    assert [item.case for item in opened.reload().review_state.open_items] == ["a"]
    shutil.rmtree(project.root / "runs/listed")
    assert waiting_cases(project, "bold") == "a"


def test_each_rater_counts_once_and_a_ruling_carries_over(project):
    start(project, ruleset(raters=2), "abc", a=PLAIN, b=PLAIN, c=PLAIN)
    review(project, *(vote(A, "pass", case) for case in "abc"), vote(B, "fail", "c"), ruling("pass", case="c"))
    project.run("bold", dict.fromkeys("abc", BOLD))
    review(project, vote(A, "pass", "a"), vote(B, "pass", "b"), run="bold")
    project.run("listed", dict.fromkeys("abc", LISTED))
    assert waiting_cases(project, "listed") == "a"
    project.write("rulesets/s.yaml", ruleset({"lawful": LAWFUL | {"rubric": "Other."}}, raters=2))
    assert waiting_cases(project, "listed") == "abc"


def test_no_pass_is_carried_under_a_rubric_about_formatting_or_from_an_edited_run(project):
    start(project, ruleset({"lawful": LAWFUL, "tidy": LAWFUL | {"rubric": "It uses no Markdown."}}), a=SLOWER)
    review(project, vote(A, "pass"), vote(A, "pass", criterion="tidy"))
    project.run("spaced", {"a": f"{SLOWER}\n"})
    assert list(queue(project, "spaced")) == [("a", "tidy")]
    project.run("next", {"a": BOLD})
    outputs = project.root / "runs/r/outputs.jsonl"
    outputs.write_text(outputs.read_text().replace(SLOWER, PLAIN))
    assert len(queue(project, "next")) == 2
    assert "no longer stored" in open_form(project, A).item.packet.earlier.to_text()


def open_form(project, reviewer):
    return Form(ReviewSession(load_open_run("next", workspace=project.root), reviewer))


def test_one_key_confirms_only_the_reviewers_own_verdict(project):
    start(project, MAJOR, a=PLAIN)
    review(project, vote(A, "pass", reason="As in the terms.", marks="5 days"))
    project.run("next", {"a": SLOWER})
    other = open_form(project, B)
    other.press("a")
    assert (other.item.packet.earlier, other.session.opinions) == (None, {})

    form = open_form(project, A)
    lines = wrap_packet(form.item.packet, 80, True)
    assert [line.text for line in lines if line.fragments] == [
        "  You said pass: As in the terms.",
        "  Take care: a number and a denial changed.",
        "  It takes «5 → 7 (NUMBER)» days. It is «added: not (DENIAL)» free.",
    ]
    assert "".join(text for line in lines for style, text in line.fragments if "reverse" in style) == "57not"
    form.press("a")
    (stored,) = (record for record in records(project) if record["run"] == "next")
    assert (stored["verdict"], stored["reason"], stored.get("marks")) == ("pass", "As in the terms.", None)


def test_words_are_marked_in_the_terminal_and_dropped_with_their_verdict(project):
    start(project, MAJOR, a=PLAIN)
    project.run("next", {"a": BOLD})
    form = open_form(project, A)
    form.press("m")
    form.enter("5 weeks")
    assert "5 weeks" in form.message
    form.enter("takes 5 days | free")
    form.press("f")
    form.enter("Too slow.")
    form.press("b")
    assert not form.has_unsaved_changes
    form.press("p")
    form.enter("")
    marks = {record["verdict"]: record.get("marks") for record in records(project)}
    assert marks == {"fail": ["takes 5 days", "free"], "pass": None}


def test_a_sheet_shows_what_changed_and_takes_same(project):
    start(project, MAJOR, "abc", a=PLAIN, b=SLOWER, c=PLAIN)
    review(project, vote(A, "pass", reason="Fine."), vote(A, "fail", "b", reason="Slow."), vote(B, "pass", "c"))
    project.write("rulesets/s.yaml", ruleset({"lawful": LAWFUL | {"severity": "major", "rubric": "Other."}}))
    project.run("next", {"a": PLAIN, "b": f"Hello. {SLOWER}", "c": SLOWER})
    project.cli("review", "export", "next", "-o", "anyone.csv")
    assert "earlier" not in read(project.root / "anyone.csv")[0]
    project.cli("review", "export", "next", "--reviewer", A, "-o", "sheet.csv")
    rows = sorted(read(project.root / "sheet.csv"), key=lambda row: row["case"])
    assert (
        rows[0]["earlier"]
        == "You said pass: Fine.\nThe rubric has changed since. Read it again.\nThe answer is the same."
    )
    assert "«added: Hello.»" in rows[1]["earlier"]
    assert rows[2]["earlier"] == ""

    filled = [row | {"verdict": "Same"} for row in rows]
    assert "no earlier verdict" in project.refused("review", "import", "next", save(project, filled))
    assert project.json("review", "import", "next", save(project, filled[:2]))["added"] == 2
    assert project.json("review", "import", "next", "sheet.csv")["added"] == 0
    stored = {(record["verdict"], record["reason"]) for record in records(project) if record["run"] == "next"}
    assert stored == {("pass", "Fine."), ("fail", "Slow.")}


def test_the_judge_gets_an_accepted_answer_but_never_the_one_that_it_judges(project):
    with judges.judging(lambda _: judges.says("unknown")) as server:
        cases = [{"id": case, "input": case, "expect": {"reference": "Soon."}} for case in "abc"]
        judges.define(project, server, [*cases, {"id": "d", "input": "d"}])
        project.run("r", dict.fromkeys("abcd", PLAIN))
        review(project, *(vote(A, "fail" if case == "c" else "pass", case, "c") for case in "abcd"))
        project.run("next", {"a": SLOWER, "b": BOLD, "c": SLOWER, "d": SLOWER})
        review(project, vote(A, "pass", "b", "c"), run="next")
        project.json("judge", "next")
    references = {shown["question"]: shown["reference"] for shown in map(judges.shown, server.requests)}
    assert references == {"a": f"Soon.\n\nThis answer will do too:\n{PLAIN}", "b": "Soon.", "c": "Soon.", "d": PLAIN}
