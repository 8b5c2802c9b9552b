"""What the rules find in a run, before any review."""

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
    """Holds a run's outputs to today's ruleset."""
    place = Workspace.find(workspace)
    stored = open_run(place, run)
    ruleset = todays_ruleset(place, stored.header.suite)
    standing, recorded = standing_of(stored, ruleset, progress), None
    if record:
        hashed.pin(place, [canonical.line(ruleset.written())])
        recorded = shown(evidence.add(place, run, [check_record(stored, standing)]))
    cases = [CaseView.of(case) for case in standing.cases.values()]
    return CheckView(
        info(stored),
        standing.terminals(),
        standing.metrics(),
        cases,
        Measures.of(standing),
        notices_on(stored, ruleset),
        recorded,
    )


def check_record(run: StoredRun, standing: RunResults) -> RecordedCheck:
    return RecordedCheck(
        format=FORMAT,
        kind="check",
        run=reference(run),
        ruleset=standing.ruleset.digest,
        revisions=revisions_behind(standing.ruleset, run),
        version=VERSION,
        terminals=standing.terminals(),
        cases={
            case.id: case.terminal for case in standing.cases.values() if case.terminal is not CaseStatus.ACCEPTABLE
        },
    )
