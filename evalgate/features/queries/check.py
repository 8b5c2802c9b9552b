"""Implements `check`: what the automatic checks find in a run's answers, before any review."""

from pathlib import Path

from evalgate.decision.run_results import RunResults
from evalgate.features.queries.views.check import CheckView
from evalgate.model import canonical
from evalgate.model.recorded import RecordedCheck
from evalgate.model.verdict import CaseStatus
from evalgate.model.version import FORMAT, VERSION
from evalgate.shared.evaluating import info, notices_on, reference, revisions_behind, standing_of
from evalgate.shared.loading import todays_ruleset
from evalgate.shared.progress import Progress, silent
from evalgate.shared.views import CaseView, Measures
from evalgate.store import evidence, hashed
from evalgate.store.formats.entry import shown
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace


def check(run: str, *, record: bool = False, workspace: Path | str = ".", progress: Progress = silent) -> CheckView:
    """Check the outputs of the named run against its suite's current ruleset, and return the findings.

    With `record`, the result and a copy of the ruleset are stored, so that `verify` can compute the result again.
    """
    root = Workspace.find(workspace)
    stored_run = open_run(root, run)
    ruleset = todays_ruleset(root, stored_run.header.suite)
    results = standing_of(stored_run, ruleset, progress)
    record_path = None
    if record:
        hashed.pin(root, [canonical.line(ruleset.written())])
        record_path = shown(evidence.add(root, run, [check_record(stored_run, results)]))
    return CheckView(
        run=info(stored_run),
        terminals=results.terminals(),
        metrics=results.metrics(),
        cases=[CaseView.of(case) for case in results.cases.values()],
        measures=Measures.of(results),
        notices=notices_on(stored_run, ruleset),
        recorded=record_path,
    )


def check_record(run: StoredRun, results: RunResults) -> RecordedCheck:
    """Return the record that `check --record` stores. It lists only the cases that are not ACCEPTABLE."""
    statuses = {case.id: case.terminal for case in results.cases.values() if case.terminal is not CaseStatus.ACCEPTABLE}
    return RecordedCheck(
        format=FORMAT,
        kind="check",
        run=reference(run),
        ruleset=results.ruleset.digest,
        revisions=revisions_behind(results.ruleset, run),
        version=VERSION,
        terminals=results.terminals(),
        cases=statuses,
    )
