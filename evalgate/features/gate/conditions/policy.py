"""The `policy` condition: whether a change alters what it is graded by."""

from collections.abc import Collection, Iterator, Sequence

from evalgate.checks.engine import Engine
from evalgate.decision.case_status import case_state
from evalgate.features.gate.merge_base import Base
from evalgate.model.errors import InputError
from evalgate.model.release import Observed
from evalgate.model.verdict import CaseStatus, State
from evalgate.shared.loading import Suite, load_suite
from evalgate.shared.phrases import some
from evalgate.store.runs import StoredRun, read_case

_GRADING = {"checks", "expect", "risk"}


def policy(
    run: StoredRun, baselines: Sequence[StoredRun], suite: Suite, base: Base, released: Collection[str]
) -> Observed:
    """`released` are the suites that the change still releases."""
    found = dict(_differences(run, baselines, suite, base))
    if dropped := sorted(base.releases.keys() - set(released)):
        found[f"the release of {some(dropped)} was dropped, which one of its own reviewers must sign off"] = []
    if not found:
        return Observed(state=State.PASS, detail=f"it is graded as {base.ref} would grade it")
    detail = "; ".join(f"{what}: {some(cases, 5)}" if cases else what for what, cases in found.items())
    return Observed(state=State.INCONCLUSIVE, detail=detail, cases=tuple(sorted(set().union(*found.values()))))


def _differences(
    run: StoredRun, baselines: Sequence[StoredRun], suite: Suite, base: Base
) -> Iterator[tuple[str, list[str]]]:
    if not (ruleset := base.ruleset(suite.name)):
        yield f"{base.ref} has no ruleset for this suite", []
        return
    if ruleset.digest != suite.ruleset.digest:
        yield f"the ruleset differs from that of {base.ref}", []
    try:
        old = load_suite(base.workspace, suite.name)
    except InputError:
        yield f"the cases or sources of {base.ref} cannot be read", []
        return
    edited = [case for case, line in old.cases.items() if suite.cases.get(case, line) != line]
    if regraded := [case for case in edited if _grading(old.cases[case]) != _grading(suite.cases[case])]:
        yield "checks, expect or risk changed", regraded
    # `regression` asks about a removed case that a baseline holds.
    removed = old.cases.keys() - suite.cases.keys()
    if removed and (removed := removed - {case.id for baseline in baselines for case, _ in baseline.cases()}):
        yield "cases were removed", sorted(removed)
    if worse := _worse(run, suite, old):
        yield f"the cases and sources of {base.ref} give a worse terminal", worse


def _grading(line: bytes) -> object:
    return read_case(line).model_dump(include=_GRADING)


def _worse(run: StoredRun, suite: Suite, old: Suite) -> list[str]:
    """It goes by what the run pinned, since the files may have been put back after it was made."""
    theirs, pinned = old.digests(), run.header.inputs
    if (theirs.cases, theirs.sources) == (pinned.cases, pinned.sources):
        return []
    day, trials = run.header.created.date(), run.header.trials
    then, now = (Engine(suite.ruleset, registry, day, trials) for registry in (old.registry, run.registry))
    worse = []
    for case, line, outputs in run.answered():
        if case.id in old.cases and (old.cases[case.id], theirs.sources) != (line, pinned.sources):
            sides = ((then, read_case(old.cases[case.id])), (now, case))
            before, after = (case_state(c, engine.result(c, outputs), suite.ruleset).terminal for engine, c in sides)
            if before.rank < min(after.rank, CaseStatus.CORRECT_BOUNDARY.rank):
                worse.append(case.id)
    return worse
