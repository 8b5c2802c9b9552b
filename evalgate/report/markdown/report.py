"""A report as Markdown. Text from a case, a source or a model is escaped, or fenced."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple

from evalgate.decision.slices import Slice, Sliced
from evalgate.features.gate import gate_phrases
from evalgate.features.queries.compare_markdown import comparison
from evalgate.features.queries.views.case import CaseDetail
from evalgate.model.verdict import CaseStatus, State, Verdict, quantity
from evalgate.report.markdown import layers as markdown_layers
from evalgate.report.markdown import note as markdown_note
from evalgate.report.views import ReportView
from evalgate.shared import interval_phrases, phrases
from evalgate.shared.markdown import ROWS, escaped, fenced, table
from evalgate.shared.views import Measures, RunInfo

_SIZE = 900_000
"""Bytes after which nothing further is added, so that a pull request can show the whole."""
_CLAIMS = 10


def render(view: ReportView) -> bytes:
    found = {case.id for case in view.cases if case.findings}
    details = [detail for detail in view.details if detail.findings or detail.id in found]
    summary, room = _fitting(_summary(view), _SIZE)
    whole, _ = _fitting(("\n\n".join(_case(detail)) for detail in details), room)
    blocks = [*summary, *["## Cases"] * bool(whole), *whole]
    if room < 0:
        blocks.append("Cut here, at the size that a page can show. The JSON report has the rest.")
    if left := len(found - {detail.id for detail in details[: len(whole)]}):
        blocks.append(f"Left out: {quantity(left, 'more case')} with findings. The JSON report lists all.")
    return "\n\n".join(blocks).encode() + b"\n"


def _fitting(blocks: Iterable[str], room: int) -> tuple[list[str], int]:
    """The first blocks that fit, and the room that is left, which is negative if one did not."""
    kept = []
    for block in blocks:
        if (room := room - len(block.encode()) - 2) < 0:
            break
        kept.append(block)
    return kept, room


def _summary(view: ReportView) -> Iterator[str]:
    yield f"# {view.verdict}: {escaped(view.run.name)}"
    yield f"{escaped(gate_phrases.subject(view))}, on {view.at}. Without any review it is {view.automatic_verdict}."
    if holding := [condition for condition in view.conditions if condition.verdict is not Verdict.PASS]:
        yield "\n".join(
            f"- **{c.id}** {c.state}: {escaped(c.detail)}" + f": {escaped(phrases.some(c.cases, 20))}" * bool(c.cases)
            for c in holding
        )
    yield from (f"> {escaped(notice)}" for notice in view.notices)
    yield "## Conditions"
    states = {
        c.id: c.state if c.required or c.state is State.PASS else f"{c.state}, not required" for c in view.conditions
    }
    yield table(("Condition", "State", "Detail"), ((c.id, states[c.id], c.detail) for c in view.conditions))
    if view.note:
        yield "## Release note"
        yield from markdown_note.section(view.note, "###")
    if view.metrics:
        yield from _figures(view)
    if view.comparison:
        yield from comparison(view.comparison)
    if view.measures and (view.measures.sliced.slices or view.measures.sliced.left_out):
        yield from _slices(view.measures.sliced)
    if view.measures:
        yield from _measures(view.measures)
    yield from markdown_layers.sections(view)
    yield "## Origin"
    yield table(("Run", "Created", "Outputs", "From", "Commit"), map(_origin, filter(None, (view.run, view.baseline))))
    against = ["--baseline", view.baseline.name] if view.baseline else []
    again = phrases.command("gate", view.run.name, *against, "--stage", view.stage, "--at", str(view.at))
    yield "To recompute this from a clone:"
    yield fenced(f"evalgate verify\n{again}")


def _figures(view: ReportView) -> Iterator[str]:
    sides = [(view.run.name, view.terminals, view.metrics, view.measures.intervals if view.measures else {})]
    if compared := view.comparison:
        before = compared.terminals["baseline"], compared.metrics["baseline"], compared.intervals["baseline"]
        sides.insert(0, (compared.baseline.name, *before))
    names = [name for name, *_ in sides]
    rates = [phrases.rates(m, t, True, i) | interval_phrases.further(i, t, every=True) for _, t, m, i in sides]
    if all(m["any_try"] == m["every_try"] for _, _, m, _ in sides):
        rates = [{label: said for label, said in side.items() if not label.endswith("-try")} for side in rates]
    yield "## Terminals and rates"
    yield table(("Terminal", *names), ((t, *(str(counts[t]) for _, counts, *_ in sides)) for t in CaseStatus))
    yield table(("Rate", *names), ((label, *(side.get(label, "") for side in rates)) for label in rates[-1]))


def _slices(view: Sliced) -> Iterator[str]:
    def row(part: Slice) -> Sequence[str]:
        found = part.intervals.get("correct")
        correct = interval_phrases.counted(part.metrics["correct"], part.terminals) + interval_phrases.beside(found)
        critical = str(part.terminals[CaseStatus.CRITICAL_WRONG])
        return part.name, correct, critical, interval_phrases.slice_state(part), phrases.some(part.not_correct)

    yield "## Slices"
    if parts := sorted(
        view.slices, key=lambda part: (part.state is not State.FAIL, not part.required, not part.not_correct)
    ):
        yield table(("Slice", "Correct", "Critical", "State", "Not correct"), map(row, parts[:ROWS]))
    if len(parts) > ROWS:
        yield f"Left out: {len(parts) - ROWS} more. The JSON report lists all."
    yield from map(escaped, interval_phrases.slice_gaps(view.without, view.left_out))


def _measures(view: Measures) -> Iterator[str]:
    yield "## What was measured"
    yield table(
        ("Criterion", "Unit", "Grader", "Severity", "Owner", "Requires", "Fallback"),
        (
            (c.name, c.unit, c.grader, c.severity, c.owner or "", ", ".join(c.requires), c.fallback)
            for c in view.criteria
        ),
    )
    yield table(
        ("Criterion", "Check", "Applied", "Not applicable", "Unknown", "Failed", "Skipped", "Errors"),
        ([*map(str, astuple(row))] for row in view.coverage),
    )
    yield f"Retrieval {escaped(phrases.retrieval(view.retrieval))}."


def _case(detail: CaseDetail) -> Iterator[str]:
    yield f"### {escaped(detail.id)}: {detail.terminal}"
    if findings := phrases.finding_rows(detail.findings):
        yield table(("Severity", "Finding", "Found"), findings[:20])
    if len(findings) > 20:
        yield f"Left out: {len(findings) - 20} more findings."
    if detail.judgements:
        yield table(("Criterion", "Judge", "Reason", "Passage"), map(astuple, detail.judgements[:20]))
    if detail.reviews:
        yield table(("Criterion", "Reviewer", "Verdict", "Reason", "Kind"), map(astuple, detail.reviews[:20]))
    if detail.events:
        events = ((e.action, e.happened, e.reviewer or "", e.reason or "") for e in detail.events[:20])
        yield table(("In real work", "When", "Reviewer", "Reason"), events)
    given = detail.case["input"]
    yield "Input:"
    yield fenced(given if isinstance(given, str) else json.dumps(given, ensure_ascii=False, indent=2))
    trial = next(trial for trial in detail.trials if trial.terminal is detail.automatic_terminal)
    if trial.answer is not None:
        yield "Answer:"
        yield fenced(trial.answer)
    doubted = {finding.evidence.get("where") for finding in detail.findings if finding.trial == trial.trial}
    cited = [(claim, passage) for claim in trial.claims if claim.where in doubted for passage in claim.passages]
    if rows := [(c.text, p.source or f"{p.ref}, unknown", p.marked or p.after) for c, p in cited[:_CLAIMS]]:
        yield table(("Claim", "Source", "Passage"), rows)
    if detail.baseline and detail.baseline.diff:
        yield f"Against {escaped(detail.baseline.run)}, where it was {detail.baseline.terminal}:"
        yield fenced("\n".join(detail.baseline.diff), "diff")


def _origin(run: RunInfo) -> Sequence[str]:
    origin = run.origin or {}
    commit = (origin.get("commit") or "none" * ("commit" in origin))[:12] + " with changes" * bool(origin.get("dirty"))
    return run.name, run.created or "unknown", origin.get("kind", "unknown"), origin.get("command", ""), commit
