"""Draws the results of `gate`, `release`, `hook` and `verify` in the terminal.

Each function under `@draw.register` draws the type of view that its first parameter names.
"""

import shlex
from collections.abc import Sequence

from evalgate.console.drawing import draw, format_main_finding, group_by_reason, measure_rows, summary_rows
from evalgate.console.screen import Cell, Screen, status_cell
from evalgate.decision.conditions.regression import REGRESSION
from evalgate.decision.rule_effects import Effect
from evalgate.features.gate import gate_phrases
from evalgate.features.gate.headline import build_headline
from evalgate.features.gate.views import (
    AcceptView,
    GateView,
    HookView,
    ReleasesView,
    ReleaseView,
    RulesetChange,
    VerifyView,
)
from evalgate.features.queries import compare_phrases
from evalgate.features.queries.terminal.compare import correct_rate_rows
from evalgate.features.queries.views.compare import CaseChange
from evalgate.model.verdict import Condition, ConditionState, Stage, Verdict, format_count
from evalgate.shared import phrases

_MAX_CASES_EXPLAINED = 5
"""Any further cases of a list are only named."""
_EFFECT_STYLES = {Effect.LOOSENS: "bold red", Effect.UNCLEAR: "bold yellow", Effect.TIGHTENS: "green"}


@draw.register
def _draw_gate(view: GateView, screen: Screen) -> None:
    draw_verdict(view, screen)
    if view.recorded:
        screen.gap()
        screen.line(f"Recorded in {view.recorded}", wrap=False)
    screen.next_commands(gate_phrases.suggest_next_command(view))


@draw.register
def _draw_accepted(view: AcceptView, screen: Screen) -> None:
    screen.line((f"{view.run.name} is now the baseline", "bold"), f"(accepted by {view.reviewer})")
    screen.gap()
    draw_verdict(view, screen)
    screen.gap()
    screen.line("Commit these files together with the system's own, so that everyone tests against this baseline.")
    commands = [f"{shlex.join(['git', 'add', *view.commit])} && git commit"]
    if view.verdict is not Verdict.PASS:  # What settles it is evidence too, and belongs in the same commit.
        commands.insert(0, gate_phrases.suggest_next_command(view))
    screen.next_commands(*commands)


@draw.register
def _draw_releases(view: ReleasesView, screen: Screen) -> None:
    if len(view.releases) > 1:
        screen.line(status_cell(view.verdict), f"the worst of {format_count(len(view.releases), 'release')}")
    releases = list(view.worst_first().values())
    for release in releases:
        screen.gap()
        draw_verdict(release, screen)
    notices = [f"Recorded in {release.recorded}" for release in releases if release.recorded]
    if view.unreleased:
        notices.append(f"No release is named for {phrases.list_some(view.unreleased)}.")
    screen.notices(notices)
    if view.verdict is not Verdict.PASS:
        screen.next_commands(gate_phrases.suggest_next_command(releases[0]))


@draw.register
def _draw_named_release(view: ReleaseView, screen: Screen) -> None:
    against = f", against {view.baseline}" if view.baseline else ""
    screen.heading(f"{view.candidate} is the candidate of {view.suite}{against}")
    screen.next_commands("evalgate gate")


def draw_verdict(view: GateView, screen: Screen) -> None:
    """Draw one run's verdict, the conditions that hold it up, its figures and its notices, but not the next step."""
    screen.line(status_cell(view.verdict), gate_phrases.format_subject(view))
    for line in build_headline(view):
        screen.line(line)
    explained_cases: set[str] = set()
    for condition in view.unmet_conditions():
        screen.gap()
        screen.line(status_cell(condition.state), (condition.id, "bold"), condition.detail, indent=2)
        _draw_failing_cases(view, condition, explained_cases, screen)
    if view.known_failures:
        _draw_known_failures(view, screen)
    if view.ruleset_change:
        _draw_ruleset_change(view.ruleset_change, screen)
    screen.gap()
    screen.rows([*_figure_rows(view), *_decision_rows(view), *measure_rows(view.measures)])
    screen.notices(view.notices)


def _draw_known_failures(view: GateView, screen: Screen) -> None:
    """Draw the known failures, with who accepted them and why. Those with one author and reason share a line."""
    screen.heading(f"  {format_count(len(view.known_failures), 'known failure')}, which the gate lets through")
    for line in gate_phrases.describe_known_failures(view):
        screen.line(line, indent=4)


def _figure_rows(view: GateView) -> list[Sequence[Cell]]:
    """Return the rows with the run's counts and rates, and with what changed since the baseline."""
    rows: list[Sequence[Cell]] = []
    if view.metrics:
        rows += summary_rows(view.terminals, view.metrics, view.measures, brief=True)
    comparison = view.comparison
    if view.drop:  # Cases move by chance, so lists of those that were fixed or lost a citation would mislead.
        rows = [*gate_phrases.describe_drop(view.drop), *rows]
    elif comparison:
        rows[:1] = correct_rate_rows(comparison)  # These take the place of the run's own counts.
        for cause, cases in compare_phrases.group_fixes_by_cause(comparison).items():
            if cases:
                rows.append(("fixed", f"{len(cases)} {cause}: {phrases.list_some(cases)}"))
        rows += compare_phrases.comparison_notes(comparison)
    if view.is_simple:
        rows = [row for row in rows if row[0] != phrases.METRIC_LABELS["automation"]]
    return rows


def _decision_rows(view: GateView) -> list[tuple[str, str]]:
    """Return the rows on what people decided, and on the conditions that do not hold the release up."""
    rows: list[tuple[str, str]] = []
    if view.automatic_verdict is not view.verdict and not view.is_simple:
        rows.append(("without review", f"the checks alone would give {view.automatic_verdict}"))
    rows += [("exception", phrases.format_override(override)) for override in view.exceptions]
    for condition in view.conditions:
        if condition.signed_off:
            rows.append(("signed off", f"{condition.id}: {condition.detail}"))
    conditions = gate_phrases.list_relevant_conditions(view)
    passed = [condition.id for condition in conditions if condition.state is ConditionState.PASS]
    if passed:
        rows.append(("passed", ", ".join(passed)))
    for condition in conditions:
        if not condition.required and condition.state is not ConditionState.PASS:
            rows.append(("not required", f"{condition.id}: {condition.detail}"))
    return rows


def _draw_failing_cases(view: GateView, condition: Condition, explained_cases: set[str], screen: Screen) -> None:
    """Draw a condition's first few cases with their main finding, and name the rest.

    Each case is explained once, under the first condition that lists it. `explained_cases` keeps track of that.
    """
    findings = {case.id: case.findings for case in view.cases}
    if condition.id == REGRESSION.id and view.comparison:
        findings |= {change.case: change.gained for change in view.comparison.changes if change.gained}
    unexplained = [case for case in condition.cases if case in findings and case not in explained_cases]
    if condition.state is ConditionState.INVALID:  # One outage can exclude every case.
        reasons = ((case, format_main_finding(findings[case])) for case in unexplained)
        rows, left_out = group_by_reason(reasons, _MAX_CASES_EXPLAINED)
    else:
        rows = [(case, format_main_finding(findings[case])) for case in unexplained[:_MAX_CASES_EXPLAINED]]
        left_out = unexplained[_MAX_CASES_EXPLAINED:]
    shown = set(unexplained).difference(left_out)
    explained_cases.update(shown)
    screen.rows(rows, indent=4)
    rest = [case for case in condition.cases if case not in shown]
    if rest:
        screen.line(f"also {phrases.list_some(rest)}" if shown else phrases.list_some(rest), indent=4)


def _draw_ruleset_change(change: RulesetChange, screen: Screen) -> None:
    screen.gap()
    screen.line(("The ruleset's change", "bold"), indent=2)
    rule_rows = [
        ((rule.effect, _EFFECT_STYLES.get(rule.effect, "")), f"{rule.key}: {rule.text}") for rule in change.changes
    ]
    screen.rows(rule_rows, indent=4)
    rows = [("same answers", gate_phrases.format_status_changes(change))]
    rows += _status_change_rows("better", change.better)
    rows += _status_change_rows("worse", change.worse)
    rows += [("stops counting", lapse) for lapse in gate_phrases.list_lapses(change)]
    screen.gap()
    screen.rows(rows, indent=4)


def _status_change_rows(label: str, moves: list[CaseChange]) -> list[tuple[str, str]]:
    rows = []
    for move in moves[:_MAX_CASES_EXPLAINED]:
        text = f"{move.case}: {phrases.format_status_change(move.before, move.after)}"
        cause = compare_phrases.explain_status_change(move)
        rows.append((label, f"{text}; {cause}" if cause else text))
    rest = [move.case for move in moves[_MAX_CASES_EXPLAINED:]]
    if rest:
        rows.append((label, f"also {phrases.list_some(rest)}"))
    return rows


@draw.register
def _draw_hook(view: HookView, screen: Screen) -> None:
    by_workspace = "" if view.workspace == "." else f" by {view.workspace}"
    for branch, stage in view.gated.items():
        unusual_stage = [] if stage == Stage.MERGE else [f"(stage {stage})"]
        screen.line((f"Merges into {branch} are gated{by_workspace}", "bold"), *unusual_stage)
    if not view.gated:
        screen.heading(f"No merge is gated{by_workspace}")
    screen.gap()
    for path, action in view.files.items():
        remark = ", and still runs first" if action == "kept" else ""
        screen.line(f"{action:8}", path + remark, indent=2, wrap=False)
    if view.config:
        screen.heading("Changed in the git config")
    for key, values in view.config.items():
        for value in values:
            screen.line(f"{key} = {value}", indent=2, wrap=False)
        if not values:
            screen.line(f"{key} is unset", indent=2, wrap=False)
    screen.notices(view.notices)


@draw.register
def _draw_verify(view: VerifyView, screen: Screen) -> None:
    runs = format_count(len(view.runs), "run")
    records = format_count(view.records, "recorded result")
    if view.faults:
        screen.line(("Not verified", "bold red"), f"{format_count(len(view.faults), 'problem')} in {runs}")
    elif view.not_recomputed:
        files = format_count(len(view.not_recomputed), "file")
        screen.line(("Verified in part", "bold yellow"), f"{runs} by hash, and {records} by computing again")
        screen.line(f"Nothing is damaged, but {files} could not be computed again.")
    elif view.runs:
        screen.line(("Verified", "bold green"), f"{runs} and {records}, by hash and by computing again")
    else:
        screen.line("There is no run to verify.")
    screen.gap()
    screen.problems(view.faults, "error")
    screen.notices(view.notices)
