"""Turns the test of a suite into an outcome for each pytest item: one for each case, and one for the verdict.

Two rules hold. Only a right answer passes. And no case fails while the verdict is PASS, so that pytest's exit status
agrees with the gate's. The package `pytest_evalgate` hands the outcomes to pytest.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any, Literal, NamedTuple

from evalgate.api.arguments import with_checked_arguments
from evalgate.api.testing import test
from evalgate.console.screen import Screen
from evalgate.console.show import show
from evalgate.features.gate.views import GateView
from evalgate.features.testing.defaults import choose_suite
from evalgate.model.errors import EvalgateError, InputError
from evalgate.model.verdict import CaseStatus, Condition, Verdict
from evalgate.shared import phrases
from evalgate.shared.loading import load_suite
from evalgate.shared.trial_phrases import summarise_findings
from evalgate.shared.views import CaseView
from evalgate.store.runs import read_case
from evalgate.store.workspace import Workspace

VERDICT = "verdict"
"""The id of the verdict's item."""
_CASE_PREFIX = "case:"
_CHOSEN_AT_COLLECTION = ("suite", "workspace", "cases", "slices")

OutcomeKind = Literal["passed", "failed", "xfailed", "skipped"]


class Outcome(NamedTuple):
    """How one item ends."""

    kind: OutcomeKind
    text: str
    """Why, with the findings. The first line can stand alone."""


Outcomes = dict[str, Outcome]
"""The outcome of each item, by its id."""


@dataclass(frozen=True, repr=False)
class Suite:
    """A suite as it was when pytest collected it."""

    name: str
    root: Path
    item_ids: list[str]


def find_suite(folder: Path, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Suite:
    """Return the suite that a marker's arguments name, for a test module in this folder."""

    def marker(suite: str | None = None, *, workspace: Path | str = ".") -> Suite:
        try:
            found = Workspace.find(folder / workspace)
        except InputError:
            raise InputError(
                f"{folder / workspace} is not in a workspace, which holds cases/ and rulesets/. Give its path from "
                'the test\'s file, as in `@pytest.mark.evalgate(workspace="../evals")`.'
            ) from None
        if not suite and len(found.suites()) > 1:
            raise InputError('there are several suites. Name one with `@pytest.mark.evalgate("SUITE")`.')
        return _read_suite(found, suite or choose_suite(found))

    suite: Suite = with_checked_arguments(marker, "pytest.mark.evalgate")(*arguments, **keywords)
    return suite


def _read_suite(workspace: Workspace, name: str) -> Suite:
    lines = load_suite(workspace, name).lines_in_file_order()
    return Suite(name, workspace.root, [*(_CASE_PREFIX + read_case(line).id for line in lines), VERDICT])


def run_suite(suite: Suite, keywords: Mapping[str, Any]) -> Outcomes:
    """Test the suite with these keywords of `evalgate.test`. After an error of evalgate's, every item fails with it."""
    try:
        for name in _CHOSEN_AT_COLLECTION:
            if name in keywords:
                raise InputError(
                    f"evalgate_test takes no `{name}`. It tests the whole suite that `@pytest.mark.evalgate` names."
                )
        if _read_suite(Workspace(suite.root), suite.name) != suite:
            raise InputError("cases were added or removed after pytest collected them. Run pytest again.")
        view = with_checked_arguments(test, "evalgate_test")(suite.name, workspace=suite.root, **keywords)
    except EvalgateError as error:
        return fail_all(suite.item_ids, str(error))
    return _list_outcomes(suite, view)


def fail_all(item_ids: Iterable[str], reason: str) -> Outcomes:
    """Return a failure for each item, since none was tested."""
    return dict.fromkeys(item_ids, Outcome("failed", _format_lines([f"Not tested: {reason}"])))


def _list_outcomes(suite: Suite, view: GateView) -> Outcomes:
    verdict = Outcome("passed" if view.verdict is Verdict.PASS else "failed", _draw(partial(show, view)))
    if not view.metrics:
        return fail_all(suite.item_ids, "the stored evidence is damaged. The verdict says which part.") | {
            VERDICT: verdict
        }
    holding_up: dict[str, Condition] = {}
    for condition in view.unmet_conditions():
        for case_id in condition.cases:
            holding_up.setdefault(case_id, condition)
    known = {failure.case: failure.reason for failure in view.known_failures}
    with_findings = {case.id: case for case in view.cases}
    outcomes = {VERDICT: verdict}
    for item_id in suite.item_ids[:-1]:
        case_id = item_id.removeprefix(_CASE_PREFIX)
        case = with_findings.get(case_id) or CaseView(case_id, CaseStatus.ACCEPTABLE, ())
        kind, reason = _decide(view, case.terminal, holding_up.get(case_id), known.get(case_id))
        outcomes[item_id] = Outcome(kind, _describe_case(view, case, reason))
    return outcomes


def _decide(
    view: GateView, status: CaseStatus, condition: Condition | None, known_because: str | None
) -> tuple[OutcomeKind, str]:
    """Return how a case's item ends, and why. `condition` is the worst unmet one that lists the case."""
    is_blocking = condition is not None and condition.verdict is Verdict.BLOCKED
    holds_up = f"so the gate's condition `{condition.id}` is not met" if condition else ""
    if is_blocking:
        return "failed", holds_up
    if status.correct:
        return ("skipped", holds_up) if condition else ("passed", "")
    if status is CaseStatus.INCOMPLETE:
        return "skipped", "since it waits for review"
    if status is CaseStatus.EXCLUDED:
        reason = "since it has no answer or a check could not finish"
        return "skipped" if view.verdict is Verdict.PASS else "failed", reason
    if known_because is not None:
        return "xfailed", f"a known failure ({' '.join(known_because.split())})"
    if view.drop and status is CaseStatus.MAJOR_WRONG:
        return "xfailed", "which may be noise under `max_drop`"
    if view.verdict is Verdict.PASS:
        return "xfailed", "within the ruleset's limits"
    return "failed", holds_up


def _describe_case(view: GateView, case: CaseView, reason: str) -> str:
    """Return the case's status, its findings and the command that shows its answer, or nothing if all is well."""
    if not case.findings and not reason:
        return ""
    trials = max((finding.trial for finding in case.findings), default=1)
    rows = summarise_findings(case.findings, trials)
    findings = [f"{line} (found: {found})" if found else line for _, line, found in rows]
    heading = f"{case.id} is {phrases.format_status(case.terminal)}"
    if reason:
        heading += f", {reason}"
    if findings:
        heading += f": {findings[0]}"
    command = phrases.format_show_command(view.run.name, case.id, view.baseline.name if view.baseline else None)
    return _format_lines([heading, *findings[1:], f"Next: {command}"])


def _format_lines(lines: Iterable[str]) -> str:
    """Return lines in which no text of a user or model can control a terminal or a CI runner."""

    def print_lines(screen: Screen) -> None:
        for line in lines:
            screen.line(line, wrap=False)

    return _draw(print_lines)


def _draw(draw: Callable[[Screen], None]) -> str:
    stream = StringIO()
    draw(Screen(stream))
    return stream.getvalue().rstrip()
