"""Draws the result of `show` in a terminal: one case with its findings, input, answers, sources and diff.

A case has one answer for each trial (an attempt of the system), and each finding belongs to a criterion (one thing that
an answer must get right).
"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from evalgate.console.drawing import draw
from evalgate.console.screen import Cell, Screen, status_cell
from evalgate.features.queries.terminal.chat import draw_chat, draw_partings
from evalgate.features.queries.views.case import (
    BaselineView,
    CaseDetail,
    EventView,
    JudgementView,
    ReviewView,
    TrialView,
)
from evalgate.model.messages import is_message_list, to_message_text
from evalgate.model.verdict import format_count
from evalgate.shared import phrases, trial_phrases
from evalgate.shared.sources import SourceView

_MAX_SOURCE_LENGTH = 600
_MAX_ANSWERS_OF_A_KIND = 2
_KEYS_NOT_LISTED = ("id", "input", "history", "turns", "sources", "checks", "expect")
"""These keys of a case's definition are shown in another form, or not at all."""
_DIFF_STYLES = {"-": "red", "+": "green"}


@draw.register
def _draw_case(view: CaseDetail, screen: Screen) -> None:
    screen.line(status_cell(view.terminal), f"{view.id} in {view.run}")
    if view.automatic_terminal is not view.terminal:
        screen.line(f"Before review it was {phrases.format_status(view.automatic_terminal)}.")
    if len(view.trials) > 1:
        _draw_trial_results(view, screen)
    if view.provisional:
        criteria = ", ".join(view.provisional)
        screen.line(f"The judge cleared it on {criteria}. It is provisional and was not compared with experts.")
    _draw_findings(view, screen)
    _draw_section("Judge", [_judgement_row(judgement) for judgement in view.judgements], screen)
    _draw_section("Reviews", _review_rows(view.reviews), screen)
    _draw_section("Real work", [_event_row(event) for event in view.events], screen)
    if not _is_input_in_chat(view):
        screen.heading("Input")
        screen.line(_format_value(view.case["input"]) or ("(empty)", "dim"), indent=2)
    _draw_definition(view.case, screen)
    if len(view.trials) > trial_phrases.MAX_TRIALS_IN_FULL:
        _draw_sample_of_trials(view, screen)
    else:
        for trial in view.trials:
            _draw_trial(trial, [trial.trial] if len(view.trials) > 1 else [], view, screen)
    if view.sources:
        _draw_sources(view.sources, screen)
    if view.baseline:
        _draw_baseline_diff(view.baseline, screen)


def _draw_trial_results(view: CaseDetail, screen: Screen) -> None:
    statuses = [trial.terminal for trial in view.trials]
    grader = "By the rules it" if view.reviews or view.judgements else "It"
    marks = trial_phrases.format_marks(trial_phrases.list_results(statuses))
    screen.line(f"{grader} is {trial_phrases.describe_trials(statuses)}:", marks)


def _is_input_in_chat(view: CaseDetail) -> bool:
    """Return whether a chat shows the case's input. It does not if that only tells the user what to ask for."""
    lines = [line for trial in view.trials for line in trial.chat]
    question = view.case["input"]
    if not lines:
        return False
    if question is None or "turns" in view.case or is_message_list(question):
        return True
    return any(line.text == to_message_text(question) for line in lines)


def _draw_findings(view: CaseDetail, screen: Screen) -> None:
    """Draw what the checks found, and then the criteria that passed."""
    with_findings = {finding.criterion for finding in view.findings}
    passed = [criterion for criterion in view.applied if criterion not in with_findings]
    if view.findings or passed:
        screen.heading("Findings")
    for severity, line, found_text in trial_phrases.summarise_findings(view.findings, len(view.trials)):
        screen.line(f"{severity:8}", line, indent=2)
        if found_text:
            screen.line((f"found: {found_text}", "dim"), indent=12)
    if passed:
        screen.line(f"{'passed':8}", ", ".join(passed), indent=2)


def _draw_section(title: str, rows: list[list[str]], screen: Screen) -> None:
    """Draw rows under a heading, or nothing if there are no rows."""
    if rows:
        screen.heading(title)
        screen.rows(rows)


def _judgement_row(judgement: JudgementView) -> list[str]:
    quote = f"“{judgement.passage}”" if judgement.passage else None
    return [judgement.criterion, _join_present(judgement.verdict, judgement.reason, quote)]


def _review_rows(reviews: list[ReviewView]) -> list[list[str]]:
    """Return a row for each distinct review. Reviewers who said exactly the same share one."""
    reviewers_by_opinion: dict[tuple[str, ...], list[str]] = {}
    for review in reviews:
        opinion = (review.criterion, review.standing, review.verdict, review.reason)
        reviewers_by_opinion.setdefault(opinion, []).append(review.reviewer)
    return [
        [criterion, kind, f"{verdict}, by {', '.join(reviewers)}" + (f": {reason}" if reason else "")]
        for (criterion, kind, verdict, reason), reviewers in reviewers_by_opinion.items()
    ]


def _event_row(event: EventView) -> list[str]:
    time = event.happened[: len("YYYY-MM-DDTHH:MM")].replace("T", " ")
    return [time, _join_present(f"{event.action} by {event.reviewer}", event.reason)]


def _draw_definition(case: dict[str, Any], screen: Screen) -> None:
    """Draw the case's other keys, and what it and its turns expect."""
    fields = {key: value for key, value in case.items() if key not in _KEYS_NOT_LISTED}
    fields |= {f"expect.{key}": value for key, value in case.get("expect", {}).items()}
    for number, turn in enumerate(case.get("turns", ()), 1):
        fields |= {f"turn {number} expect.{key}": value for key, value in turn.get("expect", {}).items()}
    screen.gap()
    screen.rows(((key, "dim"), _format_value(value)) for key, value in fields.items())


def _draw_sample_of_trials(view: CaseDetail, screen: Screen) -> None:
    """Draw equal answers once, the worst first. Of those with the same kinds of findings, draw only the first few."""
    equal_trials: dict[str, list[TrialView]] = {}
    for trial in sorted(view.trials, key=lambda trial: trial.terminal.rank):
        chat = [replace(line, parts=False) for line in trial.chat]
        content = repr((trial.terminal, trial.answer, trial.error, trial.tool_calls, chat, trial.state, trial.rendered))
        equal_trials.setdefault(content, []).append(trial)
    drawn: Counter[object] = Counter()
    left_out = 0
    for trials in equal_trials.values():
        first = trials[0]
        kinds = frozenset(
            (finding.criterion, finding.check) for finding in view.findings if finding.trial == first.trial
        )
        drawn[first.terminal, kinds] += 1
        if drawn[first.terminal, kinds] <= _MAX_ANSWERS_OF_A_KIND:
            _draw_trial(first, [trial.trial for trial in trials], view, screen)
        else:
            left_out += len(trials)
    if left_out:
        screen.gap()
        screen.line((f"Left out: {format_count(left_out, 'more trial')} like these. --json has all.", "dim"))


def _draw_trial(trial: TrialView, numbers: list[int], view: CaseDetail, screen: Screen) -> None:
    """Draw one conversation, answer or error, and then its retries, calls and cost. `numbers` are for the heading."""
    title = "Conversation" if trial.chat else "Answer"
    if numbers:
        screen.heading(f"{title} in {trial_phrases.format_trial_numbers(numbers)}", status_cell(trial.terminal))
    else:
        screen.heading(title)
    if trial.chat:
        draw_chat(trial, view.findings, screen)
    if trial.error:
        screen.line((trial.error, "red"), indent=2)
    elif not trial.chat:
        screen.line(trial.answer or ("(blank)", "dim"), indent=2)
    if trial.rendered is not None:
        screen.heading("What the user saw")
        screen.line(trial.rendered or ("(blank)", "dim"), indent=2)

    rows = [("earlier attempt", error) for error in trial.attempts]
    if trial.state is not None:
        rows.append(("end state", trial.state))
    if not trial.chat:
        for call in trial.tool_calls or ():
            rows.append(("tool call", f"{call['name']} {_format_value(call.get('arguments', ''))}"))
    if trial.latency_ms is not None:
        rows.append(("latency", f"{trial.latency_ms:g} ms"))
    if trial.first_token_ms is not None:
        rows.append(("first token", f"{trial.first_token_ms:g} ms"))
    if trial.cost is not None:
        rows.append(("cost", f"{trial.cost:g}"))
    screen.gap()
    screen.rows(((label, "dim"), text) for label, text in rows)


def _draw_sources(sources: Sequence[SourceView], screen: Screen) -> None:
    screen.heading("Sources")
    for source in sources:
        usage = "cited" if source.cited else "not cited"
        screen.line((source.id, "bold"), (f"{usage}; {source.standing}", "dim"), indent=2)
        text = source.text
        if len(text) > _MAX_SOURCE_LENGTH:
            text = text[:_MAX_SOURCE_LENGTH] + "… (--json has more)"
        screen.line(text, indent=4)


def _draw_baseline_diff(baseline: BaselineView, screen: Screen) -> None:
    status: Cell = status_cell(baseline.terminal) if baseline.terminal else ("which lacks this case", "")
    screen.heading(f"Against {baseline.run}", status)
    if baseline.partings is not None and (baseline.partings or not baseline.diff):
        draw_partings(baseline.partings, screen)
        return
    for line in baseline.diff:
        marker = line[:1]
        style = _DIFF_STYLES.get(marker, "dim")
        if marker == "@":
            screen.line(("…", style), indent=2)
        else:
            screen.line((marker, style), (line[1:], style), indent=2)
    if baseline.terminal and not baseline.diff:
        screen.line("The answer is the same.", indent=2)


def _join_present(*parts: str | None) -> str:
    return ": ".join(part for part in parts if part)


def _format_value(value: Any) -> str:
    """Return text as it is, a list of texts with commas between them, and anything else as JSON."""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ", ".join(value) or "(none)"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
