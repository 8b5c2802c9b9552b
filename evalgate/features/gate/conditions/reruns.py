"""The `reruns` condition: whether a run is no lucky draw."""

from collections.abc import Callable, Iterator

from evalgate.decision.run_results import RunResults
from evalgate.features.gate.inputs import GateInputs
from evalgate.features.review.context import build_review_context
from evalgate.features.review.qualification_cache import reviewed
from evalgate.model.errors import EvidenceError
from evalgate.model.release import Observed
from evalgate.model.result import Status
from evalgate.model.ruleset import Ruleset, Severity
from evalgate.model.verdict import CaseStatus, State
from evalgate.shared.evaluating import revisions_behind
from evalgate.shared.phrases import some
from evalgate.store.runs import HEADER, StoredRun, open_run, peek

StandingOf = Callable[[StoredRun, Ruleset], RunResults]


def reruns(grounds: GateInputs, standing_of: StandingOf) -> Observed:
    found, lifted = list[str](), list[str]()
    for name in earlier_runs(grounds.run):
        try:
            found.extend(_failures(open_run(grounds.run.workspace, name), grounds, standing_of, lifted))
        except EvidenceError:
            found.append(f"{name} is damaged")
    if found:
        return Observed(state=State.INCONCLUSIVE, detail=f"with the same watched files, {some(found, 3)}")
    detail = "no earlier run with the same watched files had a critical failure"
    detail += f"; a critical event was withdrawn in {some(lifted)}" * bool(lifted)
    return Observed(state=State.PASS, detail=detail)


def earlier_runs(run: StoredRun) -> Iterator[str]:
    """Of the same system, by their headers. One that cannot say what it is may be of this system."""
    workspace, own = run.workspace, run.header
    for name in workspace.run_names():
        if name != own.name and (workspace.run_folder(name) / HEADER).is_file():
            other = peek(workspace, name)
            if not other or ((other.suite, other.watched) == (own.suite, own.watched) and other.created <= own.created):
                yield name


def _failures(run: StoredRun, grounds: GateInputs, standing_of: StandingOf, lifted: list[str]) -> Iterator[str]:
    """Only a rule or a rejection makes a case critical, and nothing lifts a rule's.

    The run is added to `lifted` if a critical event of it was withdrawn.
    """
    ruleset, said, name = grounds.ruleset, grounds.said, run.header.name
    grave = {key for key, criterion in ruleset.criteria.items() if criterion.severity is Severity.CRITICAL}
    rejected = {review.case for review in said.rejections if review.criterion in grave}
    hearing = build_review_context(run, ruleset, said.ledger, grounds.at, grounds.roster, rejected)
    lifted += [name] * any(event.critical for event, _ in hearing.events.withdrawn)
    if any(event.critical for event in hearing.events.standing):
        yield f"{name} had a critical event in real work"
    clean = ["no rule finds it critical", run.digest, ruleset.digest, revisions_behind(ruleset, run)]
    if not rejected and clean in said.facts:
        return
    after = reviewed(standing_of(run, ruleset), hearing).after
    if critical := after.where(lambda case: CaseStatus.CRITICAL_WRONG in case.trials):
        yield f"{name} had a critical failure in {some(critical, 3)}"
    elif not after.where(lambda case: any(finding.status is Status.ERROR for finding in case.findings)):
        said.facts.add(clean)
