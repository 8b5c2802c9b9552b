"""Renders the top of the Markdown report: whether the version may ship, why or why not, and what nobody measured."""

from collections.abc import Iterator

from evalgate.model.verdict import CaseStatus, Verdict, format_count
from evalgate.report.summary import Obstacle, build_summary, describe_pass, list_tolerated
from evalgate.report.views import ReportView
from evalgate.shared import phrases
from evalgate.shared.markdown import bullets, escape_markdown, table

_MAX_CASES_NAMED = 20
_CASES_IN_A_HEADLINE = 3


def render_first_screen(view: ReportView) -> Iterator[str]:
    """Yield the report's title, and the blocks that come before its first table of figures."""
    summary = build_summary(view)
    yield f"# {phrases.format_status(view.verdict).upper()}: {escape_markdown(view.run.name)}"
    context = " ".join(filter(None, [summary.basis, *summary.remarks, f"Decided on {view.at}."]))
    yield f"**{summary.answer}** {escape_markdown(context)}"
    for notice in view.notices:
        yield f"> {escape_markdown(notice)}"

    for title, obstacles in (
        ("The test results are incomplete or damaged", summary.invalid),
        ("Why not" if view.verdict is Verdict.BLOCKED else "What it waits for", summary.reasons),
        ("Also needed, once that is fixed", summary.also_needed),
    ):
        if obstacles:
            yield f"## {title}"
            yield "\n".join(map(_format_obstacle, obstacles))
    if view.verdict is Verdict.PASS:
        yield "## Why it passes"
        yield escape_markdown(" ".join(["It meets every required condition.", *describe_pass(view)]))
    allowances = _list_allowances(view)
    if allowances:
        yield bullets(allowances) if view.verdict is Verdict.PASS else escape_markdown(" ".join(allowances))
    if summary.gaps:
        yield "## What nobody measured"
        yield bullets(summary.gaps)
    if summary.terms:
        yield " ".join(f"*{term}:* {meaning}" for term, meaning in summary.terms)
    if summary.critical:
        total = view.terminals[CaseStatus.CRITICAL_WRONG]
        shown = len(summary.critical)
        yield f"## Critical failures: {shown} of {total}" if shown < total else "## Critical failures"
        rows = [(one.case, one.question, one.criterion, one.message) for one in summary.critical]
        yield table(("Case", "Asked", "Failed on", "What went wrong"), rows)


def _format_obstacle(obstacle: Obstacle) -> str:
    condition = obstacle.condition
    found = condition.detail
    is_named_already = len(condition.cases) <= _CASES_IN_A_HEADLINE and ", ".join(condition.cases) in obstacle.sentence
    if not is_named_already:
        found += f": {phrases.list_some(condition.cases, _MAX_CASES_NAMED)}"
    return f"- **{escape_markdown(obstacle.sentence)}** ({escape_markdown(found)})"


def _list_allowances(view: ReportView) -> list[str]:
    """Return a sentence on each kind of fault that does not count against the version."""
    sentences = []
    if view.verdict is Verdict.PASS:
        sentences += [f"{phrase}, which the team's rules allow." for phrase in list_tolerated(view).values()]
    if view.known_failures:
        sentences.append(f"{format_count(len(view.known_failures), 'known failure')}, which a person accepted.")
    if view.exceptions:
        count = format_count(len(view.exceptions), "failure")
        sentences.append(f"{count} accepted for a limited time, as an exception.")
    return sentences
