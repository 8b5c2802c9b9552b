"""What moved between two runs, with the system's change kept apart from the ruleset's."""

from datetime import date
from pathlib import Path

from evalgate.decision.comparison import remeasured
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.review.reviewed import Reviewed
from evalgate.features.queries.views.compare import CompareView
from evalgate.features.review.context import build_review_context, today
from evalgate.features.review.qualification_cache import reviewed
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.shared.evaluating import info, require_one_suite, standing_of
from evalgate.shared.loading import todays_ruleset
from evalgate.shared.progress import Progress, silent
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace


def compare(baseline: str, candidate: str, *, workspace: Path | str = ".", progress: Progress = silent) -> CompareView:
    """Holds both runs to today's ruleset, and compares them case by case, after review."""
    place, day = Workspace.find(workspace), today()
    old, new = open_run(place, baseline), open_run(place, candidate)
    require_one_suite(old, new)
    ruleset, ledger = todays_ruleset(place, new.header.suite), load_suite_evidence(place, new.header.suite).ledger
    before, after = (
        reviewed(standing_of(run, ruleset, progress), build_review_context(run, ruleset, ledger, day))
        for run in (old, new)
    )
    return compared(old, new, before, after, ledger, day, progress)


def compared(
    old: StoredRun,
    new: StoredRun,
    baseline: Reviewed,
    candidate: Reviewed,
    ledger: EvidenceLog,
    day: date,
    progress: Progress,
) -> CompareView:
    pinned = baseline
    if baseline.before.ruleset.digest != old.header.inputs.ruleset:
        pinned = reviewed(standing_of(old, old.ruleset, progress), build_review_context(old, old.ruleset, ledger, day))
    return CompareView.of(
        (info(old), info(new)), baseline.after, candidate.after, remeasured(pinned.after, baseline.after)
    )
