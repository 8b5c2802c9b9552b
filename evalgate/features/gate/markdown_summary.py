"""The summary of a pull request, as Markdown: each release's verdict, what holds it up, and what the change does."""

from collections.abc import Iterator, Sequence

from evalgate.features.gate import gate_phrases
from evalgate.features.gate.views import GateView, ReleasesView, RulesetChange
from evalgate.features.queries import compare_phrases
from evalgate.features.queries.compare_markdown import comparison
from evalgate.model.verdict import Condition, Verdict, quantity
from evalgate.shared import phrases
from evalgate.shared.markdown import escaped, fenced, table

_SIZE = 900_000
"""Bytes after which nothing more is added. GitHub drops a step summary of over 1 MiB whole."""
_ROWS = 50


def render(view: ReleasesView) -> bytes:
    parts, size = [], 0
    for block in _blocks(view):
        part = f"{block}\n\n".encode()
        if (size := size + len(part)) > _SIZE:
            parts.append(b"The rest is left out for its size. `evalgate gate --json` gives all of it.")
            break
        parts.append(part)
    return b"".join(parts).rstrip() + b"\n"


def _blocks(view: ReleasesView) -> Iterator[str]:
    ordered = view.worst_first()
    yield f"# evalgate: {view.verdict}"
    if len(ordered) > 1:
        rows = ((suite, r.verdict, r.run.name, ", ".join(c.id for c in _holding(r))) for suite, r in ordered.items())
        yield table(("Suite", "Verdict", "Candidate", "Held up by"), rows)
    if view.unreleased:
        yield f"No release is named for {escaped(phrases.some(view.unreleased))}."
    for suite, release in ordered.items():
        yield f"## {escaped(suite)}: {release.verdict}"
        yield from _release(release)


def _release(view: GateView) -> Iterator[str]:
    yield f"{escaped(gate_phrases.subject(view))}, on {view.at}."
    if holding := _holding(view):
        yield "\n".join(f"- **{c.id}** {c.state}: {escaped(c.detail)}{_named(c)}" for c in holding)
        yield from _causes(view, holding)
        yield "Next:"
        yield fenced(gate_phrases.next_step(view))
    notes = [("signed off", f"{c.id}: {c.detail}") for c in view.conditions if c.signed_off]
    notes += [("exception", phrases.exception(accepted)) for accepted in view.exceptions[:_ROWS]]
    if notes := [*phrases.rates(view.metrics, view.terminals).items(), *notes]:
        yield "\n".join(f"- **{label}**: {escaped(note)}" for label, note in notes)
    yield from (f"> {escaped(notice)}" for notice in view.notices)
    if view.ruleset_change:
        yield from _ruleset(view.ruleset_change, view.run.name)
    if view.comparison:
        yield from comparison(view.comparison, "###")
    rows = ((c.id, c.state + ", not required" * (not c.required), c.detail) for c in view.conditions)
    conditions = table(("Condition", "State", "Detail"), rows)
    yield f"<details><summary>Every condition</summary>\n\n{conditions}\n\n</details>"


def _ruleset(change: RulesetChange, run: str) -> Iterator[str]:
    yield "### What the ruleset's change does"
    yield from _cut(("Effect", "Key", "Change"), [(c.effect, c.key, c.text) for c in change.changes], "change")
    yield f"The stored answers of {escaped(run)} under both rulesets: {gate_phrases.replayed(change)}."
    for move, flips in (("Better", change.better), ("Worse", change.worse)):
        rows = [(flip.case, flip.before, flip.after, compare_phrases.flip_cause(flip)) for flip in flips]
        yield from _cut((move, "Before", "After", "Finding"), rows, "case")
    yield from _cut(("What lapses",), [(lapse,) for lapse in gate_phrases.lapses(change)], "lapse")


def _causes(view: GateView, holding: list[Condition]) -> Iterator[str]:
    known = {case.id: case for case in view.cases}
    cases = [known[name] for name in dict.fromkeys(name for c in holding for name in c.cases) if name in known]
    rows = [(case.id, case.terminal, phrases.finding_rows(case.findings)[0][1]) for case in cases]
    yield from _cut(("Case", "Terminal", "Finding"), rows, "case")


def _cut(header: Sequence[str], rows: Sequence[Sequence[str]], unit: str) -> Iterator[str]:
    if rows:
        yield table(header, rows[:_ROWS])
    if len(rows) > _ROWS:
        yield f"Left out: {quantity(len(rows) - _ROWS, f'more {unit}')}. `evalgate gate --json` lists all."


def _named(condition: Condition) -> str:
    return f" ({escaped(phrases.some(condition.cases))})" * bool(condition.cases)


def _holding(view: GateView) -> list[Condition]:
    return [
        c for verdict in (Verdict.BLOCKED, Verdict.REVIEW_REQUIRED) for c in view.conditions if c.verdict is verdict
    ]
