"""Implements `check`: what the automatic checks find in a run's answers, before any review."""

from pathlib import Path

from evalgate.decision.run_results import RunResults
from evalgate.features.queries.views.check import CheckView
from evalgate.model import canonical
from evalgate.model.recorded import RecordedCheck
from evalgate.model.verdict import CaseStatus
from evalgate.model.version import FORMAT, VERSION
from evalgate.shared.evaluating import (
    current_revisions,
    load_run_results,
    reference_to_run,
    ruleset_change_notices,
    summarise_run,
)
from evalgate.shared.kept_findings import pin_findings
from evalgate.shared.loading import load_current_ruleset
from evalgate.shared.measures import Measures
from evalgate.shared.progress import Progress, no_progress
from evalgate.shared.views import CaseView
from evalgate.store import evidence, integrity
from evalgate.store.formats.entry import display_path
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace


def check(
    run: str, *, record: bool = False, workspace: Path | str = ".", progress: Progress = no_progress
) -> CheckView:
    """Check the outputs of the named run against its suite's current ruleset, and return the findings.

    With `record`, the result and a copy of the ruleset are stored, so that `verify` can compute the result again.
    """
    root = Workspace.find(workspace)
    stored_run = open_run(root, run)
    ruleset = load_current_ruleset(root, stored_run.header.suite)
    results = load_run_results(stored_run, ruleset, progress)
    record_path = None
    if record:
        integrity.pin_input(root, [canonical.to_line(ruleset.dump_written_keys())])
        findings = pin_findings([stored_run], ruleset)
        recorded = build_check_record(stored_run, results).model_copy(update={"findings": findings})
        record_path = display_path(evidence.add(root, run, [recorded]))
    return CheckView(
        run=summarise_run(stored_run),
        terminals=results.status_counts(),
        metrics=results.metrics(),
        cases=[CaseView.of(case) for case in results.cases.values()],
        measures=Measures.of(results),
        notices=ruleset_change_notices(stored_run, ruleset),
        recorded=record_path,
    )


def build_check_record(run: StoredRun, results: RunResults) -> RecordedCheck:
    """Return the record that `check --record` stores. It lists only the cases that are not ACCEPTABLE."""
    statuses = {case.id: case.status for case in results.cases.values() if case.status is not CaseStatus.ACCEPTABLE}
    return RecordedCheck(
        format=FORMAT,
        kind="check",
        run=reference_to_run(run),
        ruleset=results.ruleset.digest,
        revisions=current_revisions(results.ruleset, run),
        version=VERSION,
        terminals=results.status_counts(),
        cases=statuses,
    )
