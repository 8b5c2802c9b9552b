"""`show`: one case whole."""

import json
from typing import Any

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen, state
from evalgate.features.queries.views.case import BaselineView, CaseDetail, TrialView
from evalgate.shared import phrases

_SOURCE_SIZE = 600


@draw.register
def _case(view: CaseDetail, screen: Screen) -> None:
    screen.line(state(view.terminal), f"{view.id} in {view.run}")
    if view.automatic_terminal is not view.terminal:
        screen.line(f"Before review it was {view.automatic_terminal}.")
    _layers(view, screen)
    screen.heading("Input")
    screen.line(_plain(view.case["input"]) or ("(empty)", "dim"), indent=2)
    told = {key: value for key, value in view.case.items() if key not in ("id", "input", "sources", "checks", "expect")}
    told |= {f"expect.{key}": value for key, value in view.case.get("expect", {}).items()}
    screen.gap()
    screen.rows(((key, "dim"), _plain(value)) for key, value in told.items())
    for trial in view.trials:
        _trial(trial, len(view.trials) > 1, screen)
    if view.sources:
        screen.heading("Sources")
    for source in view.sources:
        screen.line(
            (source.id, "bold"), (f"{'cited' if source.cited else 'not cited'}; {source.standing}", "dim"), indent=2
        )
        screen.line(source.text[:_SOURCE_SIZE] + "… (--json has more)" * (len(source.text) > _SOURCE_SIZE), indent=4)
    if view.baseline:
        _baseline(view.baseline, screen)


def _layers(view: CaseDetail, screen: Screen) -> None:
    """Those that have said something."""
    found = {finding.criterion for finding in view.findings}
    clear = [criterion for criterion in view.applied if criterion not in found]
    if view.findings or clear:
        screen.heading("Findings")
    for severity, line, seen in phrases.finding_rows(view.findings):
        screen.line(f"{severity:8}", line, indent=2)
        if seen:
            screen.line((f"found: {seen}", "dim"), indent=12)
    if clear:
        screen.line(f"{'passed':8}", ", ".join(clear), indent=2)
    alike: dict[tuple[str, ...], list[str]] = {}
    for r in view.reviews:
        alike.setdefault((r.criterion, r.standing, r.verdict, r.reason), []).append(r.reviewer)
    layers: dict[str, list[tuple[str, ...]]] = {
        "Judge": [(j.criterion, _joined(j.verdict, j.reason, j.passage and f"“{j.passage}”")) for j in view.judgements],
        "Reviews": [(*kind, f"{said}, by {', '.join(who)}: {why}") for (*kind, said, why), who in alike.items()],
        "Real work": [
            (e.happened[:16].replace("T", " "), _joined(f"{e.action} by {e.reviewer}", e.reason)) for e in view.events
        ],
    }
    for title, rows in layers.items():
        if rows:
            screen.heading(title)
            screen.rows(rows)


def _joined(*parts: str | None) -> str:
    return ": ".join(filter(None, parts))


def _trial(trial: TrialView, several: bool, screen: Screen) -> None:
    screen.heading(*((f"Answer in trial {trial.trial}", state(trial.terminal)) if several else ("Answer",)))
    screen.line((trial.error, "red") if trial.error else trial.answer or ("(blank)", "dim"), indent=2)
    rows = [("earlier attempt", error) for error in trial.attempts]
    rows += [("tool call", f"{call['name']} {_plain(call.get('arguments', ''))}") for call in trial.tool_calls or ()]
    rows += [("latency", f"{trial.latency_ms:g} ms")] if trial.latency_ms is not None else []
    rows += [("cost", f"{trial.cost:g}")] if trial.cost is not None else []
    screen.gap()
    screen.rows(((label, "dim"), text) for label, text in rows)


def _baseline(view: BaselineView, screen: Screen) -> None:
    screen.heading(f"Against {view.run}", state(view.terminal) if view.terminal else ("which lacks this case", ""))
    for line in view.diff:
        style = {"-": "red", "+": "green"}.get(line[:1], "dim")
        screen.line(*([("…", style)] if line.startswith("@") else [(line[:1], style), (line[1:], style)]), indent=2)
    if view.terminal and not view.diff:
        screen.line("The answer is the same.", indent=2)


def _plain(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
