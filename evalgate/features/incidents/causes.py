"""Records why cases fail, and ranks what is to be mended."""

from collections.abc import Iterator, Sequence

from evalgate.decision.failures import causes
from evalgate.decision.review.reviewed import ReviewContext
from evalgate.decision.run_results import RunResults
from evalgate.features.incidents.views import CauseAddedView, CausesView
from evalgate.features.review.context import build_review_context, today
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.qualification_cache import reviewed
from evalgate.model.causes import Diagnosis, RootCause
from evalgate.model.errors import EvidenceError, Fault, InputError, suggest
from evalgate.model.ruleset import Severity
from evalgate.model.version import FORMAT
from evalgate.shared.evaluating import notices_on, reference, standing_of
from evalgate.shared.phrases import some
from evalgate.shared.progress import Progress, silent
from evalgate.store.runs import StoredRun, open_run, peek


def add_cause(
    desk: OpenRun, cases: Sequence[str], primary: Sequence[str], also: Sequence[str], owner: str, due: str, reason: str
) -> CauseAddedView:
    """Supersedes the cause that each of these cases had."""
    if len(mains := _named(primary, "--primary")) != 1:
        raise InputError("a failure has exactly one --primary cause. Give the others with --also.")
    others = tuple(cause for cause in _named(also, "--also") if cause not in mains)
    told = filled(owner=owner, reason=reason, due=due)
    name, cases, failed = (
        desk.run.header.name,
        sorted(set(cases)),
        _sighting(desk.run, desk.state.after, desk.hearing).failures,
    )
    if faults := [_no_failure(desk, case) for case in cases if case not in failed]:
        raise InputError(*faults)
    earlier = causes.holding(diagnoses := desk.hearing.ledger.all(Diagnosis), failed)
    # All of a chain of corrections, so that none comes back in a run where a later link does not hold.
    records = [
        Diagnosis(
            format=FORMAT,
            suite=desk.run.header.suite,
            at=desk.now,
            kind="cause",
            run=reference(desk.run),
            case=case,
            criteria=failed[case].criteria,
            primary=mains[0],
            also=others,
            owner=told["owner"],
            due=today(told["due"]),
            reason=told["reason"],
            supersedes=tuple(diagnosis.id for diagnosis in diagnoses if diagnosis.case == case),
        )
        for case in cases
    ]
    return CauseAddedView(name, cases, mains[0], [case for case in cases if case in earlier], desk.store(records))


def list_causes(desk: OpenRun, progress: Progress = silent) -> CausesView:
    """Earlier runs are held to today's ruleset too, so that growth is never a change of the rules."""
    diagnoses, notices = desk.hearing.ledger.all(Diagnosis), notices_on(desk.run, desk.ruleset)
    now = _sighting(desk.run, desk.state.after, desk.hearing)
    explained, held = causes.explained(diagnoses, now.failures), causes.holding(diagnoses, now.failures)
    earlier = list(_earlier(desk, progress, notices)) if explained else []
    if conflicts := sorted(held.keys() - explained.keys()):
        notices.append(f"Causes from different branches conflict on {some(conflicts)}. Add the right one again.")
    unexplained = [failure for case, failure in now.failures.items() if case not in explained]
    unexplained.sort(key=lambda failure: failure.severity is not Severity.CRITICAL)
    problems = causes.ranked(diagnoses, [*earlier, now], desk.hearing.day)
    return CausesView(now.run, len(now.failures), problems, unexplained, notices)


def filled(**options: str) -> dict[str, str]:
    """Each option's text, none of it blank."""
    if blank := [Fault("is blank. Give it a value.", key=f"--{k}") for k, text in options.items() if not text.strip()]:
        raise InputError(*blank)
    return {key: text.strip().encode(errors="replace").decode() for key, text in options.items()}


def _named(typed: Sequence[str], option: str) -> list[RootCause]:
    found = set()
    for word in (word for words in typed for word in words.split(",")):
        try:
            found.add(RootCause(word))
        except ValueError:
            raise InputError(Fault(f"`{word}` is no cause. {suggest(word, RootCause)}", key=option)) from None
    return sorted(found)


def _no_failure(desk: OpenRun, case: str) -> str:
    run, cases = desk.run.header.name, desk.state.after.cases
    if case not in cases:
        return f"the run `{run}` has no case `{case}`. {suggest(case, cases)}"
    state = "waits for a review" if cases[case].pending else f"is {cases[case].terminal}"
    return f"`{case}` {state} in `{run}`, so it has no failure to explain. See `evalgate cause list {run}`."


def _sighting(run: StoredRun, standing: RunResults, hearing: ReviewContext) -> causes.Sighting:
    return causes.Sighting(run.header.name, standing.partial, causes.failures(standing, hearing.events.standing))


def _earlier(desk: OpenRun, progress: Progress, notices: list[str]) -> Iterator[causes.Sighting]:
    place, own = desk.workspace, desk.run.header
    headers = (peek(place, name) for name in place.run_names() if place.run_folder(name).is_dir())
    for created, name in sorted((h.created, h.name) for h in headers if h and h.suite == own.suite):
        if (created, name) >= (own.created, own.name):
            return
        try:
            run = open_run(place, name)
            hearing = build_review_context(run, desk.ruleset, desk.hearing.ledger, desk.hearing.day)
            yield _sighting(run, reviewed(standing_of(run, desk.ruleset, progress), hearing).after, hearing)
        except EvidenceError:
            notices.append(f"{name} is damaged, and was left out. See `evalgate verify {name}`.")
