"""`check`."""

from evalgate.console.drawing import draw, figures, measured
from evalgate.console.screen import Screen, state
from evalgate.decision.figures.coverage import Coverage
from evalgate.features.queries.views.check import CheckView
from evalgate.model.verdict import quantity
from evalgate.shared import phrases

_CASES_IN_A_LIST, _FINDINGS_IN_A_CASE, _DISAGREEMENTS = 30, 4, 5


@draw.register
def _check(view: CheckView, screen: Screen) -> None:
    wrong = sum(count for terminal, count in view.terminals.items() if not terminal.correct)
    summary = f"{wrong} of {quantity(len(view.cases), 'case')} not correct" if wrong else "Every case is correct"
    screen.line((summary, "bold red" if wrong else "bold green"), f"{view.run.name} ({phrases.origin(view.run)})")
    cases = sorted((case for case in view.cases if case.findings), key=lambda case: case.terminal.rank)
    for case in cases[:_CASES_IN_A_LIST]:
        screen.gap()
        screen.line(state(case.terminal), (case.id, "bold"), indent=2)
        findings = phrases.finding_rows(case.findings)
        rows = [(severity, line) for severity, line, _ in findings[:_FINDINGS_IN_A_CASE]]
        screen.rows(rows + [("", f"and {len(findings) - len(rows)} more")] * (len(findings) > len(rows)), indent=4)
    screen.gap()
    if len(cases) > _CASES_IN_A_LIST:
        screen.line(f"{len(cases) - _CASES_IN_A_LIST} more cases have findings: --json lists them all.", indent=2)
        screen.gap()
    _coverage(view.measures.coverage, screen)
    screen.gap()
    disagreeing = [("disagree", str(pair)) for pair in view.measures.disagreements[:_DISAGREEMENTS]]
    screen.rows([*figures(view.terminals, view.metrics, view.measures), *disagreeing, *measured(view.measures)])
    screen.notices([*view.notices, *([f"Recorded in {view.recorded}"] if view.recorded else [])])
    screen.next(phrases.show_command(view.run.name, cases[0].id) if wrong else phrases.command("gate", view.run.name))


def _coverage(coverage: list[Coverage], screen: Screen) -> None:
    header = [(f"{title:>7}", "dim") for title in ("applied", "failed", "unknown", "skipped", "n/a")]
    rows = [
        [*(f"{n:7}" for n in (c.applied, c.failed, c.unknown, c.skipped, c.not_applicable)), f"{c.criterion}/{c.check}"]
        for c in coverage
    ]
    screen.rows([[*header, ("check", "dim")], *rows] if rows else [])
