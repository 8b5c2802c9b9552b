"""`gate`, `release` and `demo`."""

from collections.abc import Sequence

from evalgate.console.drawing import draw, figures, main_finding, measured
from evalgate.console.screen import Cell, Screen, state
from evalgate.decision.rule_effects import Effect
from evalgate.features.gate import gate_phrases
from evalgate.features.gate.views import GateView, HookView, ReleasesView, ReleaseView, RulesetChange, VerifyView
from evalgate.features.queries import compare_phrases
from evalgate.features.queries.terminal.compare import before_and_after
from evalgate.model.verdict import Condition, State, Verdict, quantity
from evalgate.shared import phrases

_CASES_IN_A_CONDITION = 5
_EFFECTS = {Effect.LOOSENS: "bold red", Effect.UNCLEAR: "bold yellow", Effect.TIGHTENS: "green"}


@draw.register
def _gate(view: GateView, screen: Screen) -> None:
    _verdict(view, screen)
    if view.recorded:
        screen.gap()
        screen.line(f"Recorded in {view.recorded}", wrap=False)
    screen.next(gate_phrases.next_step(view))


@draw.register
def _releases(view: ReleasesView, screen: Screen) -> None:
    if len(view.releases) > 1:
        screen.line(state(view.verdict), f"the worst of {quantity(len(view.releases), 'release')}")
    ordered = list(view.worst_first().values())
    for release in ordered:
        screen.gap()
        _verdict(release, screen)
    recorded = [f"Recorded in {release.recorded}" for release in ordered if release.recorded]
    screen.notices(recorded + [f"No release is named for {phrases.some(view.unreleased)}."] * bool(view.unreleased))
    if view.verdict is not Verdict.PASS:
        screen.next(gate_phrases.next_step(ordered[0]))


@draw.register
def _release(view: ReleaseView, screen: Screen) -> None:
    screen.heading(
        f"{view.candidate} is the candidate of {view.suite}" + f", against {view.baseline}" * bool(view.baseline)
    )
    screen.next("evalgate gate")


def _verdict(view: GateView, screen: Screen) -> None:
    screen.line(state(view.verdict), gate_phrases.subject(view))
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
        rows += [("fixed", f"{len(compared.fixed)} by the system: {phrases.some(compared.fixed)}")] * bool(
            compared.fixed
        )
        rows += compare_phrases.comparison_notes(compared)
    rows += [("without review", view.automatic_verdict)] * (view.automatic_verdict is not view.verdict)
    rows += [("exception", phrases.exception(accepted)) for accepted in view.exceptions]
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
    rows = [("replayed", gate_phrases.replayed(change))]
    for move, flips in (("better", change.better), ("worse", change.worse)):
        shown, rest = flips[:_CASES_IN_A_CONDITION], [flip.case for flip in flips[_CASES_IN_A_CONDITION:]]
        rows += [
            (move, f"{f.case}: {f.before} → {f.after}; {compare_phrases.flip_cause(f)}".removesuffix("; "))
            for f in shown
        ]
        rows += [(move, f"also {phrases.some(rest)}")] * bool(rest)
    screen.gap()
    screen.rows(rows + [("lapses", lapse) for lapse in gate_phrases.lapses(change)], indent=4)


def _causes(view: GateView, condition: Condition, explained: set[str], screen: Screen) -> None:
    """Each case is explained once, under the first condition that it holds up."""
    findings = {case.id: case.findings for case in view.cases}
    if condition.id == "regression" and view.comparison:
        findings |= {change.case: change.gained for change in view.comparison.changes if change.gained}
    fresh = [case for case in condition.cases if case in findings and case not in explained][:_CASES_IN_A_CONDITION]
    explained.update(fresh)
    screen.rows(((case, main_finding(findings[case])) for case in fresh), indent=4)
    if rest := [case for case in condition.cases if case not in fresh]:
        screen.line(("also " if fresh else "") + phrases.some(rest), indent=4)


@draw.register
def _hook(view: HookView, screen: Screen) -> None:
    by = f" by {view.workspace}" * (view.workspace != ".")
    for branch, stage in view.gated.items():
        screen.line((f"Merges into {branch} are gated{by}", "bold"), f"(stage {stage})")
    if not view.gated:
        screen.heading(f"No merge is gated{by}")
    screen.gap()
    for path, fate in view.files.items():
        screen.line(f"{fate:8}", path + ", and still runs first" * (fate == "kept"), indent=2, wrap=False)
    if view.config:
        screen.heading("Changed in the git config")
    for key, values in view.config.items():
        for line in [f"{key} = {value}" for value in values] or [f"{key} is unset"]:
            screen.line(line, indent=2, wrap=False)
    screen.notices(view.notices)


@draw.register
def _verify(view: VerifyView, screen: Screen) -> None:
    runs = quantity(len(view.runs), "run")
    if view.faults:
        screen.line(("Not verified", "bold red"), f"{quantity(len(view.faults), 'fault')} in {runs}")
    elif view.runs:
        records = quantity(view.records, "recorded result")
        screen.line(("Verified", "bold green"), f"{runs} and {records}, by hash and by computing again")
    else:
        screen.line("There is no run to verify.")
    screen.gap()
    screen.faults(view.faults, "error")
    screen.notices(view.notices)
