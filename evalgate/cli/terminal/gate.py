"""`gate`, `release` and `demo`."""

from collections.abc import Sequence

from evalgate.cli.screen import Cell, Screen, state
from evalgate.cli.terminal.compare import before_and_after
from evalgate.cli.terminal.drawing import draw, figures, main_finding, measured
from evalgate.decision.rule_effects import Effect
from evalgate.model.verdict import Condition, State, Verdict, quantity
from evalgate.report import words
from evalgate.report.views.gate import DemoView, GateView, ReleasesView, ReleaseView, RulesetChange

_CASES_IN_A_CONDITION = 5
_EFFECTS = {Effect.LOOSENS: "bold red", Effect.UNCLEAR: "bold yellow", Effect.TIGHTENS: "green"}


@draw.register
def _gate(view: GateView, screen: Screen) -> None:
    _verdict(view, screen)
    if view.recorded:
        screen.gap()
        screen.line(f"Recorded in {view.recorded}", wrap=False)
    screen.next(words.next_step(view))


@draw.register
def _releases(view: ReleasesView, screen: Screen) -> None:
    if len(view.releases) > 1:
        screen.line(state(view.verdict), f"the worst of {quantity(len(view.releases), 'release')}")
    ordered = list(view.worst_first().values())
    for release in ordered:
        screen.gap()
        _verdict(release, screen)
    recorded = [f"Recorded in {release.recorded}" for release in ordered if release.recorded]
    screen.notices(recorded + [f"No release is named for {words.some(view.unreleased)}."] * bool(view.unreleased))
    if view.verdict is not Verdict.PASS:
        screen.next(words.next_step(ordered[0]))


@draw.register
def _release(view: ReleaseView, screen: Screen) -> None:
    screen.heading(
        f"{view.candidate} is the candidate of {view.suite}" + f", against {view.baseline}" * bool(view.baseline)
    )
    screen.next("evalgate gate")


@draw.register
def _demo(view: DemoView, screen: Screen) -> None:
    _verdict(view.gate, screen)
    screen.next(words.next_step(view.gate).replace("evalgate", words.command("-C", view.folder), 1))


def _verdict(view: GateView, screen: Screen) -> None:
    screen.line(state(view.verdict), words.subject(view))
    explained: set[str] = set()
    for verdict in (Verdict.BLOCKED, Verdict.REVIEW_REQUIRED):
        for condition in (condition for condition in view.conditions if condition.verdict is verdict):
            screen.gap()
            screen.line(state(condition.state), (condition.id, "bold"), condition.detail, indent=2)
            _causes(view, condition, explained, screen)
    if view.ruleset_change:
        _ruleset(view.ruleset_change, screen)
    rows: list[Sequence[Cell]] = (
        figures(view.terminals, view.metrics, view.measures, brief=True) if view.metrics else []
    )
    if compared := view.comparison:
        rows[:1] = before_and_after(compared)
        rows += [("fixed", f"{len(compared.fixed)} by the system: {words.some(compared.fixed)}")] * bool(compared.fixed)
        rows += words.comparison_notes(compared)
    rows += [("without review", view.automatic_verdict)] * (view.automatic_verdict is not view.verdict)
    rows += [("exception", words.exception(accepted)) for accepted in view.exceptions]
    rows += [("signed off", f"{c.id}: {c.detail}") for c in view.conditions if c.signed_off]
    passed = [condition.id for condition in view.conditions if condition.state is State.PASS]
    rows += [("passed", ", ".join(passed))] * bool(passed)
    rows += [("not required", f"{c.id}: {c.detail}") for c in view.conditions if not c.required and c.id not in passed]
    screen.gap()
    screen.rows(rows + measured(view.measures))
    screen.notices(view.notices)


def _ruleset(change: RulesetChange, screen: Screen) -> None:
    screen.gap()
    screen.line(("The ruleset's change", "bold"), indent=2)
    screen.rows((((c.effect, _EFFECTS.get(c.effect, "")), f"{c.key}: {c.text}") for c in change.changes), indent=4)
    rows = [("replayed", words.replayed(change))]
    for move, flips in (("better", change.better), ("worse", change.worse)):
        shown, rest = flips[:_CASES_IN_A_CONDITION], [flip.case for flip in flips[_CASES_IN_A_CONDITION:]]
        rows += [(move, f"{f.case}: {f.before} → {f.after}; {words.flip_cause(f)}".removesuffix("; ")) for f in shown]
        rows += [(move, f"also {words.some(rest)}")] * bool(rest)
    screen.gap()
    screen.rows(rows + [("lapses", lapse) for lapse in words.lapses(change)], indent=4)


def _causes(view: GateView, condition: Condition, explained: set[str], screen: Screen) -> None:
    """Each case is explained once, under the first condition that it holds up."""
    findings = {case.id: case.findings for case in view.cases}
    if condition.id == "regression" and view.comparison:
        findings |= {change.case: change.gained for change in view.comparison.changes if change.gained}
    fresh = [case for case in condition.cases if case in findings and case not in explained][:_CASES_IN_A_CONDITION]
    explained.update(fresh)
    screen.rows(((case, main_finding(findings[case])) for case in fresh), indent=4)
    if rest := [case for case in condition.cases if case not in fresh]:
        screen.line(("also " if fresh else "") + words.some(rest), indent=4)
