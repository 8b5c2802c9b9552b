"""Renders one case for the Markdown report: what was found, who reviewed it, its input and its answer.

A finding is a check's result other than a pass. A trial is one attempt at the case. A case's status is in the fields
that are named `terminal`.
"""

import json
import textwrap
from collections.abc import Iterator
from dataclasses import astuple

from evalgate.features.queries.views.case import CaseDetail, TrialView
from evalgate.shared.chat import rows as chat_rows
from evalgate.shared.chat.parting import Parting
from evalgate.shared.chat.shortening import ChatSize, shorten_chat
from evalgate.shared.markdown import code_block, escape_markdown, table
from evalgate.shared.phrases import format_status
from evalgate.shared.trial_phrases import describe_trials, summarise_findings

_MAX_TABLE_ROWS = 20
_MAX_PASSAGES = 10
_CHAT_SIZE = ChatSize(message=300, background=80, total=2200)
"""Small enough for one block of code, so that a case stays brief in a pull request."""
_FOLDED_WIDTH = 80


def render_case(detail: CaseDetail) -> str:
    """Return the case's section, with its heading."""
    heading = f"### {escape_markdown(detail.id)}: {format_status(detail.terminal)}"
    if len(detail.trials) > 1:
        heading += f", {describe_trials([trial.terminal for trial in detail.trials])}"
        if detail.terminal is not detail.automatic_terminal:
            heading += " before review"
    return "\n\n".join([heading, *_render_grading(detail), *_render_input_and_answer(detail)])


def _render_grading(detail: CaseDetail) -> Iterator[str]:
    """Yield a table each for the findings, the judge's verdicts, the reviews and the events from real work."""
    findings = summarise_findings(detail.findings, len(detail.trials))
    if findings:
        yield table(("Severity", "Finding", "Found"), findings[:_MAX_TABLE_ROWS])
    if len(findings) > _MAX_TABLE_ROWS:
        yield f"Left out: {len(findings) - _MAX_TABLE_ROWS} more findings."
    if detail.judgements:
        judgements = map(astuple, detail.judgements[:_MAX_TABLE_ROWS])
        yield table(("Criterion", "Judge", "Reason", "Passage"), judgements)
    if detail.reviews:
        reviews = map(astuple, detail.reviews[:_MAX_TABLE_ROWS])
        yield table(("Criterion", "Reviewer", "Verdict", "Reason", "Kind"), reviews)
    if detail.events:
        events = [
            (event.action, event.happened, event.reviewer or "", event.reason or "")
            for event in detail.events[:_MAX_TABLE_ROWS]
        ]
        yield table(("In real work", "When", "Reviewer", "Reason"), events)


def _render_input_and_answer(detail: CaseDetail) -> Iterator[str]:
    """Yield the input, the answer that decided the case's status, its doubted claims, and a diff from the baseline."""
    deciding_trial = next(trial for trial in detail.trials if trial.terminal is detail.automatic_terminal)
    if deciding_trial.chat:
        notes = chat_rows.group_findings_by_turn(detail.findings, deciding_trial.trial)
        # The table above has the messages, and a hundred findings must not push the conversation out of its block.
        marks = {
            turn: [textwrap.shorten(lines[0], 2 * _FOLDED_WIDTH, placeholder="…")] for turn, lines in notes.items()
        }
        yield "Conversation:"
        yield code_block(
            chat_rows.format_chat(shorten_chat(deciding_trial.chat, _CHAT_SIZE, marks), marks, _FOLDED_WIDTH)
        )
    else:
        case_input = detail.case["input"]
        yield "Input:"
        yield code_block(
            case_input if isinstance(case_input, str) else json.dumps(case_input, ensure_ascii=False, indent=2)
        )
    if deciding_trial.answer is not None and not deciding_trial.chat:
        yield "Answer:"
        yield code_block(deciding_trial.answer)
    if deciding_trial.rendered is not None:
        yield "What the user saw:"
        yield code_block(deciding_trial.rendered)
    claim_rows = _format_doubted_claims(detail, deciding_trial)
    if claim_rows:
        yield table(("Claim", "Source", "Passage"), claim_rows[:_MAX_PASSAGES])

    baseline = detail.baseline
    if baseline and (baseline.partings or baseline.diff):
        status = format_status(baseline.terminal or "absent")
        yield f"Against {escape_markdown(baseline.run)}, where it was {status}:"
        yield code_block("\n".join(_format_partings(baseline.partings or []) or baseline.diff), "diff")


def _format_partings(partings: list[Parting]) -> list[str]:
    """Return the lines of a diff that shows where two conversations part."""
    lines = []
    for parting in partings:
        lines.append(f"  {chat_rows.describe_parting(parting)}")
        for row in chat_rows.list_parting_rows(parting):
            lines.append(" ".join([row.turn, *row.label.split(), *row.text.split()]))
    return lines


def _format_doubted_claims(detail: CaseDetail, trial: TrialView) -> list[list[str]]:
    """Return a table row for each source passage that is cited by a claim with a finding."""
    doubted_locations = {finding.evidence.get("where") for finding in detail.findings if finding.trial == trial.trial}
    rows = []
    for claim in trial.claims:
        if claim.where in doubted_locations:
            for passage in claim.passages:
                rows.append([claim.text, passage.source or f"{passage.ref}, unknown", passage.marked or passage.after])
    return rows
