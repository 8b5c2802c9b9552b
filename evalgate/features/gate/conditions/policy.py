"""Observes the gate's `policy` condition: whether a change alters the rules or the cases by which it is graded.

The change is compared with its base, which is the branch that it would be merged into. Any such difference makes the
condition INCONCLUSIVE, so that one of the base's reviewers has to sign it off.
"""

from collections.abc import Collection, Sequence

from evalgate.checks.engine import Engine
from evalgate.decision.case_status import build_case_state
from evalgate.features.gate.merge_base import BaseBranch
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.errors import InputError
from evalgate.model.output import Output
from evalgate.model.release import ObservedCondition
from evalgate.model.verdict import CaseStatus, ConditionState
from evalgate.shared.loading import Suite, load_suite
from evalgate.shared.phrases import list_some
from evalgate.store.runs import StoredRun, read_case

_GRADING_KEYS = {"checks", "expect", "risk"}
"""The keys of a case that decide how its answer is graded."""
_MAX_CASES_NAMED = 5

_Differences = dict[str, list[str]]
"""A phrase for each kind of difference, with the cases that it affects."""


def observe_policy(
    run: StoredRun, baselines: Sequence[StoredRun], suite: Suite, base: BaseBranch, released_suites: Collection[str]
) -> ObservedCondition:
    """Compare how the change grades a suite with how the base does.

    `released_suites` are the suites that the change's `runs/release.yaml` still names.
    """
    differences = _find_differences(run, baselines, suite, base)
    dropped = sorted(base.releases.keys() - set(released_suites))
    if dropped:
        differences[
            f"the release of {list_some(dropped)} was dropped, which one of its own reviewers must sign off"
        ] = []
    if not differences:
        return ObservedCondition(state=ConditionState.PASS, detail=f"it is graded as {base.ref} would grade it")
    phrases = [
        f"{phrase}: {list_some(cases, _MAX_CASES_NAMED)}" if cases else phrase for phrase, cases in differences.items()
    ]
    affected_cases = {case for cases in differences.values() for case in cases}
    return ObservedCondition(
        state=ConditionState.INCONCLUSIVE, detail="; ".join(phrases), cases=tuple(sorted(affected_cases))
    )


def _find_differences(run: StoredRun, baselines: Sequence[StoredRun], suite: Suite, base: BaseBranch) -> _Differences:
    base_ruleset = base.load_ruleset(suite.name)
    if not base_ruleset:
        return {f"{base.ref} has no ruleset for this suite": []}
    differences: _Differences = {}
    if base_ruleset.digest != suite.ruleset.digest:
        differences[f"the ruleset differs from that of {base.ref}"] = []
    try:
        base_suite = load_suite(base.workspace, suite.name)
    except InputError:
        return differences | {f"the cases or sources of {base.ref} cannot be read": []}

    case_differences = {
        "checks, expect or risk changed": _find_regraded_cases(base_suite, suite),
        "cases were removed": _find_removed_cases(base_suite, suite, baselines),
        f"the cases and sources of {base.ref} give a worse terminal": _find_worse_under_base(run, base_suite, suite),
    }
    return differences | {phrase: cases for phrase, cases in case_differences.items() if cases}


def _find_regraded_cases(base_suite: Suite, suite: Suite) -> list[str]:
    """Return the cases in which the change edits a key that decides how they are graded."""
    regraded = []
    for case_id, base_line in base_suite.cases.items():
        line = suite.cases.get(case_id, base_line)
        if line != base_line and _grading_of(line) != _grading_of(base_line):
            regraded.append(case_id)
    return regraded


def _grading_of(case_line: bytes) -> object:
    """Return what decides how a case is graded. Expected fields are compared as JSON too, in which true is not 1."""
    case = read_case(case_line)
    return case.model_dump(include=_GRADING_KEYS), canonical.to_text(case.expect.fields)


def _find_removed_cases(base_suite: Suite, suite: Suite, baselines: Sequence[StoredRun]) -> list[str]:
    """Return the cases that the change removes, except those of a baseline, which `regression` asks about."""
    removed = base_suite.cases.keys() - suite.cases.keys()
    if removed:
        removed -= {case.id for baseline in baselines for case, _ in baseline.cases()}
    return sorted(removed)


def _find_worse_under_base(run: StoredRun, base_suite: Suite, suite: Suite) -> list[str]:
    """Return the cases whose stored answers would do worse, and not be correct, under the base's cases and sources.

    The base is compared with what the run pinned, since the files may have been put back after the run was made.
    """
    base_digests = base_suite.digests()
    same_sources = base_digests.sources == run.header.inputs.sources
    if same_sources and base_digests.cases == run.header.inputs.cases:
        return []
    run_day = run.header.created.date()
    base_engine = Engine(suite.ruleset, base_suite.registry, run_day, run.header.trials)
    own_engine = Engine(suite.ruleset, run.registry, run_day, run.header.trials)
    worse = []
    for case, line, outputs in run.cases_with_outputs():
        base_line = base_suite.cases.get(case.id)
        if base_line is None or (same_sources and base_line == line):
            continue
        base_status = _grade(base_engine, read_case(base_line), outputs)
        own_status = _grade(own_engine, case, outputs)
        if not base_status.correct and base_status.rank < own_status.rank:
            worse.append(case.id)
    return worse


def _grade(engine: Engine, case: Case, outputs: Sequence[Output]) -> CaseStatus:
    return build_case_state(case, engine.check_case(case, outputs), engine.ruleset).status
