"""`cause`, `ablation` and `incident`."""

import json
from collections.abc import Iterator, Sequence

from evalgate.console.drawing import draw
from evalgate.console.screen import Cell, Screen
from evalgate.decision.failures.causes import Problem
from evalgate.features.incidents.views import (
    AblationStep,
    AblationView,
    CauseAddedView,
    CausesView,
    IncidentsView,
    IncidentView,
)
from evalgate.model.verdict import quantity
from evalgate.shared.phrases import command, some

_MOST = 20
_LONGEST = 600
_CAUSE = ("--primary", "CAUSE", "--owner", "WHO", "--due", "DATE", "--reason", "TEXT")


@draw.register
def _added(view: CauseAddedView, screen: Screen) -> None:
    screen.line(f"Recorded {view.primary} as the primary cause of {some(view.cases)}.")
    if view.corrected:
        screen.line(f"It supersedes the earlier cause of {some(view.corrected)}.")
    screen.next(command("cause", "list", view.run))


@draw.register
def _causes(view: CausesView, screen: Screen) -> None:
    overdue = quantity(sum(problem.overdue for problem in view.causes), "cause")
    counts = f", {len(view.unexplained)} without a cause; {overdue} overdue" * bool(view.failing)
    screen.heading(f"{view.run}: {quantity(view.failing, 'failing case')}{counts}")
    for rank, problem in enumerate(view.causes, 1):
        screen.heading(f"{rank}.", problem.severity, f"{problem.primary}: {problem.reason}")
        screen.rows(_problem(problem), indent=4)
    if view.unexplained:
        screen.heading("Without a cause")
        screen.rows((failure.severity, failure.case, some(failure.criteria)) for failure in view.unexplained[:_MOST])
    if len(view.unexplained) > _MOST:
        screen.line(f"and {len(view.unexplained) - _MOST} more (--json has all)", indent=2)
    screen.notices(view.notices)
    if view.unexplained:
        screen.next(command("cause", "add", view.run, "CASE", *_CAUSE))


def _problem(problem: Problem) -> Iterator[Sequence[Cell]]:
    late = problem.overdue
    yield "owner", (f"{problem.owner}, due {problem.due}{', OVERDUE' * late}", "bold red" * late)
    yield "cases", some(problem.cases)
    counts = " → ".join(map(str, list(problem.counts.values())[-8:]))
    growth = f"; {counts} cases by run, growth {_signed(problem.growth)}" if problem.growth is not None else ""
    yield "seen", f"first in {problem.first_seen}{growth}"
    if problem.also:
        yield "also", some(problem.also)


@draw.register
def _ablation(view: AblationView, screen: Screen) -> None:
    parts = f"{_signed(view.system)} by the system, {_signed(view.measurement)} by measurement"
    screen.heading(f"Correct cases: {parts}" + f", {view.undecided:+} undecided" * bool(view.undecided))
    screen.gap()
    header = [(name, "dim") for name in ("run", "correct", "critical", "system", "measurement", "changed")]
    screen.rows([header, *map(_step, view.steps)])
    for step in view.steps:
        if moves := list(_moves(step)):
            screen.heading(step.run)
            screen.rows(moves)
    excluded = [
        f"{step.run} has {quantity(step.excluded, 'more case')}, excluded." for step in view.steps if step.excluded
    ]
    screen.notices(excluded + view.notices)


def _step(step: AblationStep) -> Sequence[Cell]:
    moved = (_signed(step.moved.system.net), _signed(step.moved.measurement)) if step.moved else ("", "")
    return step.run, f"{step.correct.n} of {step.correct.of}", str(step.critical), *moved, some(step.changed, 4)


def _moves(step: AblationStep) -> Iterator[Sequence[Cell]]:
    if not (moved := step.moved):
        return
    for label, shift, gained, lost in (
        ("system", moved.system, "fixed", "broke"),
        ("ruleset", moved.ruleset, "now passes", "now stops"),
        ("cases, sources", moved.cases, "now pass", "now stop"),
        ("suite", moved.suite, "added", "removed"),
        ("undecided", moved.undecided, "gained", "lost"),
    ):
        yield from ((label, verb, some(cases)) for verb, cases in ((gained, shift.gained), (lost, shift.lost)) if cases)


def _signed(number: int) -> str:
    return f"{number:+}" if number else "0"


@draw.register
def _incident(view: IncidentView, screen: Screen) -> None:
    screen.line(_state(view), f"{view.name}: {view.reason}")
    screen.line(f"A gap in {view.gap}: {view.why}.")
    screen.gap()
    answers = dict.fromkeys(map(_text, view.answers))
    told = [("owner", f"{view.owner}, since {view.opened}"), ("input", _text(view.input))]
    screen.rows([*told, *(("answer", answer) for answer in answers)])
    screen.heading(f"What each layer said in {view.run}" + f", of {view.case}" * bool(view.case))
    screen.rows((one.layer, (f"saw it: {one.said}", "red") if one.saw else one.said) for one in view.replay)
    screen.heading(f"Regression case {view.regression_case}")
    screen.rows(("stops it", line) for line in view.caught_by[:_MOST])
    if view.unguarded:
        remedy = "It needs the incident's input, and `checks`, `expect` or a criterion that fails the bad answer."
        screen.line((f"It proves nothing: {view.unguarded}. {remedy}", "yellow"), indent=2)
    if view.closed:
        screen.heading(f"Closed on {view.closed.on}, with {view.closed.run}")
        screen.rows([("remedy", view.closed.remedy), ("fix", view.closed.fix)])
    screen.notices(view.notices)
    if view.unguarded:
        screen.next(f"{command('incident', 'show', view.name)}   (after you mend the case)")
    elif not view.closed:
        close = command("incident", "close", view.name, "RUN", "--remedy", "TEXT", "--fix", "TEXT")
        screen.next(f"{command('run', view.suite)} --name RUN …", close)


@draw.register
def _incidents(view: IncidentsView, screen: Screen) -> None:
    if not view.incidents:
        screen.line("There is no incident.")
    screen.rows(((_state(one), one.name, one.gap, f"{one.reason} ({one.owner})") for one in view.incidents), indent=0)
    screen.notices(f"{one.name} is unguarded: {one.unguarded}." for one in view.incidents if one.unguarded)


def _state(view: IncidentView) -> Cell:
    return ("CLOSED", "bold green") if view.closed else ("OPEN", "bold red")


def _text(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text[:_LONGEST] + "… (--json has more)" * (len(text) > _LONGEST) or "(blank)"
