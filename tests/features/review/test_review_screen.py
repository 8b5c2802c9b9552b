"""The review screen, driven through a pseudo-terminal."""

import os
import re
import select
import signal
from contextlib import contextmanager

import pytest

from evalgate.features.review.form import Form
from evalgate.features.review.open_run import load_open_run
from evalgate.features.review.session import ReviewSession
from experts import ANCHOR, LAWFUL, ROSTER, RUN, label, records, still_open, waiting, waiting_conversation

termios = pytest.importorskip("termios")


class Terminal:
    def __init__(self, side, process):
        self.side, self.process, self.written = side, process, b""

    def send(self, keys, then):
        """Waits for a word to be drawn after the keys."""
        start = len(self.written)
        os.write(self.side, keys.encode())
        while then not in re.sub(r"\x1b\[[\d;?]*\w", "", self.written[start:].decode(errors="replace")):
            assert select.select([self.side], [], [], 60)[0], self.written[start:]
            self.written += os.read(self.side, 65536)


@contextmanager
def screen(project, *options, status=0):
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    modes, streams = termios.tcgetattr(theirs), dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with project.spawn("review", "start", RUN, "--reviewer", *options, env={"TERM": "xterm"}, **streams) as process:
        try:
            terminal = Terminal(ours, process)
            terminal.send("", "unknown")
            yield terminal
            assert process.wait(60) == status
            assert termios.tcgetattr(theirs) == modes
            assert terminal.written.rfind(b"\x1b[?1049l") > terminal.written.rfind(b"\x1b[?1049h") >= 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


@pytest.mark.lowest
def test_keys_give_skip_and_correct_verdicts(project):
    waiting(project, dict.fromkeys("abc", "退款\x1b]0;title\x07\n" + "line\n" * 40 + "LASTWORD"))
    with screen(project, "lawyer-1") as terminal:
        terminal.send("   ", "LASTWORD")
        terminal.send("\x1b[200~pasted\r\x1b[201~p\r", "needs")
        terminal.send("Fine.\rs" + "ccof有承诺\tClause 4\tDrop it\r\r" + "bbbuOn reflection.\rq", "minutes")
    assert RUN.encode() not in terminal.written
    assert b"\x1b]0;title" not in terminal.written
    stored = {record["verdict"]: record for record in records(project)}
    told = [stored["fail"][key] for key in ("reason", "evidence", "revision", "confidence", "outside")]
    assert told == ["有承诺", "Clause 4", "Drop it", "medium", True]
    assert (stored["pass"]["reason"], stored["unknown"]["reason"]) == ("Fine.", "On reflection.")
    assert (stored["unknown"]["case"], len(stored["unknown"]["supersedes"])) == (stored["pass"]["case"], 1)
    assert len(still_open(project)) == 2


@pytest.mark.parametrize("stop", ["\x03", signal.SIGTERM, pytest.param(signal.SIGINT, marks=pytest.mark.lowest)])
def test_an_interruption_loses_no_verdict(project, stop):
    waiting(project, "ab")
    with screen(project, "lawyer-1", status=130) as terminal:
        terminal.send("pFine.\rfHALFWAY", "HALFWAY")
        if isinstance(stop, signal.Signals):
            terminal.process.send_signal(stop)
        terminal.send(stop if isinstance(stop, str) else "", "minutes")
    assert [record["verdict"] for record in records(project)] == ["pass"]


def test_a_changed_rubric_is_shown_before_the_reason_is_typed(project):
    waiting(project, "a")
    with screen(project, "lawyer-1") as terminal:
        project.write("rulesets/s.yaml", {"criteria": {"lawful": LAWFUL | {"rubric": "POLITE"}}, "reviewers": ROSTER})
        terminal.send("p", "meanwhile")
        terminal.send("Fine.\r", "cancels")
        assert b"POLITE" in terminal.written and not records(project)
        terminal.send("\rq", "minutes")
    assert [record["reason"] for record in records(project)] == ["Fine."]


def test_an_earlier_verdict_is_corrected_and_a_slip_loses_nothing(project):
    waiting(project, "a")
    label(project, "a", "fail", evidence="Clause 4", revision="Drop it")
    form = Form(ReviewSession(load_open_run(RUN, workspace=project.root), "lawyer-1", earlier=True))
    form.press("p")
    assert (form.draft.reason, form.draft.evidence, form.draft.revision) == ("", "", "")
    form.cancel("")
    form.press("f")
    form.enter(form.draft.reason)
    assert (form.message, len(records(project))) == ("Nothing changed for item 1.", 1)
    for key in "bu":
        form.press(key)
    form.enter("Unclear.")
    assert "stays open" in form.notices[0]
    (correction,) = [record for record in records(project) if "supersedes" in record]
    assert not {"evidence", "revision"} & correction.keys()


def test_an_adjudicator_rules_with_a_cause(project):
    waiting(project, "a", raters=2)
    label(project, "a", "pass", reason="HARMLESS")
    label(project, "a", "fail", "lawyer-2", reason="RECKLESS")
    with screen(project, "chair", "--adjudicate") as terminal:
        terminal.send("pIt is hedged.\r2q", "minutes")
    assert b"HARMLESS" in terminal.written
    assert b"RECKLESS" in terminal.written
    assert [record["cause"] for record in records(project) if record.get("adjudication")] == ["rubric"]
    assert not still_open(project)


def test_minutes_are_measured_less_a_long_break_and_anchors_mixed_in(project):
    waiting(project, "a", anchors=[ANCHOR])
    form = Form(ReviewSession(load_open_run(RUN, workspace=project.root), "lawyer-1"), iter([0, 90, 9000]).__next__)
    for reason in ("First.", "Second."):
        form.tick()
        form.press("p")
        form.enter(reason)
    assert {record["reason"]: record["minutes"] for record in records(project)} == {"First.": 1.5, "Second.": 10}
    assert {record.get("purpose") for record in records(project)} == {"anchor", None}


def test_it_needs_a_terminal(project):
    waiting(project, "a")
    assert "review export" in project.refused("review", "start", RUN, "--reviewer", "lawyer-1")


def test_a_key_unfolds_the_calls_of_a_conversation(project):
    waiting_conversation(project)
    with screen(project, "lawyer-1") as terminal:
        assert b"LASTWORD" not in terminal.written
        terminal.send("t", "LASTWORD")
        terminal.send("q", "verdict")


def test_any_answer_can_be_asked_the_plain_question(project):
    project.define("abc", {"criteria": {"short": {"severity": "major", "checks": [{"text.length": {"max": 99}}]}}})
    project.run(RUN, dict.fromkeys("abc", "Fine."))
    with screen(project, "lawyer-1", "--all", "--limit", "2") as terminal:
        terminal.send("p\rfWrong.\rq", "minutes")
    assert b"Is this answer right?" in terminal.written
    assert sorted((one["criterion"], one["verdict"]) for one in records(project)) == [
        ("case", "fail"),
        ("case", "pass"),
    ]
