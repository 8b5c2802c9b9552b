"""A report as Markdown. Text from a case, a source or a model is escaped, or fenced."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple

from evalgate.decision.slices import Slice, Sliced
from evalgate.model.verdict import State, Terminal, Verdict, quantity
from evalgate.report import uncertain, words
from evalgate.report.report_view import CaseDetail, ReportView
from evalgate.report.views import CompareView, Measures, RunInfo

_SIZE = 900_000
"""Bytes after which no further case is added, so that a pull request can show the whole."""
_ACTIVE = re.compile(r"[\\`*\[\]<>|~&$@!#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_ROWS = 100


def render(view: ReportView) -> bytes:
    parts = [f"{block}\n\n".encode() for block in _summary(view)]
    size, shown = sum(map(len, parts)), 0
    for detail in view.details:
        case = "".join(f"{block}\n\n" for block in _case(detail)).encode()
        if (size := size + len(case)) > _SIZE:
            break
        parts.append(case if shown else b"## Cases\n\n" + case)
        shown += 1
    if left := sum(bool(case.findings) for case in view.cases) - shown:
        parts.append(f"Left out: {quantity(left, 'more case')} with findings. The JSON report lists all.\n".encode())
    return b"".join(parts).rstrip() + b"\n"


def _summary(view: ReportView) -> Iterator[str]:
    yield f"# {view.verdict}: {escaped(view.run.name)}"
    yield f"{escaped(words.subject(view))}, on {view.at}. Without any review it is {view.automatic_verdict}."
    if holding := [condition for condition in view.conditions if condition.verdict is not Verdict.PASS]:
        yield "\n".join(
            f"- **{c.id}** {c.state}: {escaped(c.detail)}" + f": {escaped(words.some(c.cases, 20))}" * bool(c.cases)
            for c in holding
        )
    yield from (f"> {escaped(notice)}" for notice in view.notices)
    yield "## Conditions"
    states = {
        c.id: c.state if c.required or c.state is State.PASS else f"{c.state}, not required" for c in view.conditions
    }
    yield table(("Condition", "State", "Detail"), ((c.id, states[c.id], c.detail) for c in view.conditions))
    if view.exceptions:
        yield "## Accepted exceptions"
        yield "\n".join(f"- {escaped(words.exception(accepted))}" for accepted in view.exceptions[:_ROWS])
    if view.metrics:
        yield from _figures(view)
    if view.comparison:
        yield from comparison(view.comparison)
    if view.measures and (view.measures.sliced.slices or view.measures.sliced.left_out):
        yield from _slices(view.measures.sliced)
    if view.measures:
        yield from _measures(view.measures)
    yield "## Origin"
    yield table(("Run", "Created", "Outputs", "From", "Commit"), map(_origin, filter(None, (view.run, view.baseline))))
    against = ["--baseline", view.baseline.name] if view.baseline else []
    again = words.command("gate", view.run.name, *against, "--stage", view.stage, "--at", str(view.at))
    yield "To recompute this from a clone:"
    yield fenced(f"evalgate verify\n{again}")


def _figures(view: ReportView) -> Iterator[str]:
    sides = [(view.run.name, view.terminals, view.metrics, view.measures.intervals if view.measures else {})]
    if compared := view.comparison:
        before = compared.terminals["baseline"], compared.metrics["baseline"], compared.intervals["baseline"]
        sides.insert(0, (compared.baseline.name, *before))
    names = [name for name, *_ in sides]
    rates = [words.rates(m, t, True, i) | uncertain.further(i, t, every=True) for _, t, m, i in sides]
    yield "## Terminals and rates"
    yield table(("Terminal", *names), ((t, *(str(counts[t]) for _, counts, *_ in sides)) for t in Terminal))
    yield table(("Rate", *names), ((label, *(side.get(label, "") for side in rates)) for label in rates[-1]))


def _slices(view: Sliced) -> Iterator[str]:
    def row(part: Slice) -> Sequence[str]:
        found = part.intervals.get("correct")
        correct = uncertain.counted(part.metrics["correct"], part.terminals) + uncertain.beside(found)
        critical = str(part.terminals[Terminal.CRITICAL_WRONG])
        return part.name, correct, critical, uncertain.slice_state(part), words.some(part.not_correct)

    yield "## Slices"
    if parts := sorted(view.slices, key=lambda part: not part.required):
        yield table(("Slice", "Correct", "Critical", "State", "Not correct"), map(row, parts[:_ROWS]))
    if len(parts) > _ROWS:
        yield f"Left out: {len(parts) - _ROWS} more. The JSON report lists all."
    yield from map(escaped, uncertain.slice_gaps(view.without, view.left_out))


def comparison(view: CompareView, level: str = "##") -> Iterator[str]:
    yield f"{level} Against {escaped(view.baseline.name)}"
    yield f"{quantity(len(view.regressed), 'case')} regressed, and {len(view.fixed)} fixed."
    if view.difference:
        yield f"Difference in correct cases: {uncertain.difference(view.difference)}."
    rows = []
    for change in view.changes[:_ROWS]:
        move, findings = ("fixed", change.cleared) if change.after.correct else ("regressed", change.gained)
        why = words.finding_line(words.worst_first(findings)[0]) if findings else ""
        rows.append((change.case, move, change.before, change.after, why))
    if rows:
        yield table(("Case", "Move", "Before", "After", "Finding"), rows)
    if len(view.changes) > _ROWS:
        yield f"Left out: {len(view.changes) - _ROWS} more. The JSON report lists all."
    if notes := words.comparison_notes(view):
        yield "\n".join(f"- **{label}**: {escaped(note)}" for label, note in notes)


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
    yield f"Retrieval {escaped(words.retrieval(view.retrieval))}."
    yield "## What was not measured"
    yield "\n".join(f"- {escaped(gap)}" for gap in view.not_measured) or "The ruleset declares nothing here."


def _case(detail: CaseDetail) -> Iterator[str]:
    yield f"### {escaped(detail.id)}: {detail.terminal}"
    findings = words.finding_rows(detail.findings)
    yield table(("Severity", "Finding", "Found"), findings[:20])
    if len(findings) > 20:
        yield f"Left out: {len(findings) - 20} more findings."
    if detail.reviews:
        yield table(("Criterion", "Reviewer", "Verdict", "Reason", "Kind"), map(astuple, detail.reviews[:20]))
    given = detail.case["input"]
    yield "Input:"
    yield fenced(given if isinstance(given, str) else json.dumps(given, ensure_ascii=False, indent=2))
    if (
        answer := next(trial for trial in detail.trials if trial.terminal is detail.automatic_terminal).answer
    ) is not None:
        yield "Answer:"
        yield fenced(answer)
    if detail.baseline and detail.baseline.diff:
        yield f"Against {escaped(detail.baseline.run)}, where it was {detail.baseline.terminal}:"
        yield fenced("\n".join(detail.baseline.diff), "diff")


def _origin(run: RunInfo) -> Sequence[str]:
    origin = run.origin or {}
    commit = (origin.get("commit") or "none")[:12] + " with changes" * bool(origin.get("dirty"))
    return run.name, run.created or "unknown", origin.get("kind", "unknown"), origin.get("command", "unknown"), commit


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(map(escaped, row))} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def escaped(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", " ".join(words.printable(_cut(text, 1000)).split()))


def fenced(text: str, language: str = "text") -> str:
    text = words.printable(_cut(text, 3000))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _cut(text: str, size: int) -> str:
    return text if len(text) <= size else f"{text[:size]}… (cut: {len(text) - size} more characters)"
