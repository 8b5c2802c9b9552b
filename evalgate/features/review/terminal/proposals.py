"""Prints the result of `review propose` in a terminal."""

from typing import Any

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen
from evalgate.features.review.views.proposals import Proposal, ProposalsView
from evalgate.model.roster import Label
from evalgate.model.verdict import format_count
from evalgate.shared.phrases import format_command
from evalgate.store.formats.case_writing import render_yaml

_RULE_WORDS = {Label.PASS: "pass", Label.FAIL: "fail", Label.UNKNOWN: "cannot tell"}
_MAX_ANSWERS = 6
_MAX_ANSWER_LENGTH = 70


@draw.register
def _draw_proposals(view: ProposalsView, screen: Screen) -> None:
    """Print each edit as YAML, with what it does to the answers that people have labelled."""
    for proposal in view.proposals:
        _draw_proposal(proposal, screen)
    edit_count = sum(1 for proposal in view.proposals if proposal.edit)
    written_count = sum(1 for proposal in view.proposals if proposal.written)
    if view.write and edit_count:
        screen.heading(f"Edited {written_count} of {format_count(edit_count, 'case')}")
    elif edit_count:
        screen.heading(f"Proposed edits of {format_count(edit_count, 'case')}. Nothing was written.")
    else:
        screen.heading("There is no edit to propose")
        screen.line("Edits come from the words that reviewers mark, and from their revisions.", indent=2)
    if edit_count:
        screen.line(
            "Earlier labels on an edited case no longer count. What its rules cannot decide is reviewed again.",
            indent=2,
        )
    screen.notices(view.notices)
    if written_count:
        screen.next_commands(format_command("test", view.suite))
    elif edit_count and not view.write:
        options = [word for case_id in view.cases for word in ("--case", case_id)]
        screen.next_commands(format_command("review", "propose", view.run, *options, "--write"))


def _draw_proposal(proposal: Proposal, screen: Screen) -> None:
    screen.heading(proposal.case, (f"{proposal.file}:{proposal.line}", "dim"))
    if proposal.edit:
        for line in render_yaml(_nest(proposal.edit)).splitlines():
            screen.line((line, "green"), indent=4, wrap=False)
        rows = [("people said", "rules now", "with the edit", "answer")]
        for answer in proposal.answers[:_MAX_ANSWERS]:
            text = " ".join(answer.text.split())
            shortened = text if len(text) <= _MAX_ANSWER_LENGTH else f"{text[:_MAX_ANSWER_LENGTH]}…"
            rows.append((answer.verdict, _RULE_WORDS[answer.before], _RULE_WORDS[answer.after], shortened))
        screen.rows(rows)
        if len(proposal.answers) > _MAX_ANSWERS:
            screen.line(f"It contradicts none of the other {len(proposal.answers) - _MAX_ANSWERS} either.", indent=2)
    for left_out in proposal.left_out:
        screen.line(("Left out:", "yellow"), f"“{left_out.words}”, because {left_out.reason}.", indent=2)


def _nest(edit: dict[str, Any]) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for key, value in edit.items():
        parent, _, name = key.rpartition(".")
        (nested.setdefault(parent, {}) if parent else nested)[name] = value
    return nested
