"""Observes the gate's `policy` condition: whether a change alters anything but the system by which it is graded.

The change is compared with its base, which is the branch that it would be merged into. It must have the same ruleset,
put the same questions to the same system, and gain nothing from any other edit of the cases and sources. Any difference
makes the condition INCONCLUSIVE, so that one of the base's reviewers has to sign it off.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from evalgate.decision.same_system import describe_system, is_same_system
from evalgate.features.gate.inputs import BaseReplay, GateInputs
from evalgate.features.gate.merge_base import BaseBranch
from evalgate.features.run.request import request_for
from evalgate.model import canonical
from evalgate.model.errors import InputError
from evalgate.model.release import ObservedCondition
from evalgate.model.verdict import ConditionState
from evalgate.shared.loading import Suite, load_suite
from evalgate.shared.phrases import format_status, list_some
from evalgate.store.runs import StoredRun, read_case, read_unverified_header

_LEFT_TO_THE_REPLAY = {"meta", "slices", "document", "language", "as_of"}
"""The keys that only describe a case. Editing one matters only if the same answers then get a better result.

Any other key, including one that is added later, is taken to change what is asked or what is demanded.
"""
_MAX_CASES_NAMED = 5


class _Difference(NamedTuple):
    """One way in which the change differs from its base, with the cases that it affects."""

    phrase: str
    cases: Sequence[str] = ()

    def __str__(self) -> str:
        return f"{self.phrase}: {list_some(self.cases, _MAX_CASES_NAMED)}" if self.cases else self.phrase


def observe_policy(
    inputs: GateInputs, suite: Suite, base: BaseBranch, replay: Callable[[Suite], BaseReplay]
) -> ObservedCondition:
    """Compare how the change grades a suite with how the base does.

    `replay` decides on the run's answers with another suite's cases and sources.
    """
    differences = [*_compare_suites(inputs, suite, base, replay), *_compare_systems(inputs.run, base)]
    dropped = base.find_dropped_releases(inputs.run.workspace)
    if dropped:
        phrase = f"the release of {list_some(dropped)} was dropped, which one of its own reviewers must sign off"
        differences.append(_Difference(phrase))
    if not differences:
        return ObservedCondition(state=ConditionState.PASS, detail=f"the run is graded as {base.ref} would grade it")
    affected_cases = {case for difference in differences for case in difference.cases}
    return ObservedCondition(
        state=ConditionState.INCONCLUSIVE, detail="; ".join(map(str, differences)), cases=tuple(sorted(affected_cases))
    )


def _compare_suites(
    inputs: GateInputs, suite: Suite, base: BaseBranch, replay: Callable[[Suite], BaseReplay]
) -> Iterator[_Difference]:
    base_ruleset = base.load_ruleset(suite.name)
    if not base_ruleset:
        yield _Difference(f"{base.ref} has no ruleset for this suite")
        return
    if base_ruleset.digest != suite.ruleset.digest:
        yield _Difference(f"the ruleset differs from that of {base.ref}")
    try:
        base_suite = load_suite(base.workspace, suite.name)
    except InputError:
        yield _Difference(f"the cases or sources of {base.ref} cannot be read")
        return

    for key, cases in sorted(_find_edited_cases(base_suite, suite, inputs.run).items()):
        yield _Difference(f"`{key}` changed", sorted(cases))
    given_other_text = _find_cases_given_other_text(base_suite, inputs.run)
    if given_other_text:
        yield _Difference("the system is given another text of a source", given_other_text)
    removed = _find_removed_cases(base_suite, suite, inputs.baselines)
    if removed:
        yield _Difference("cases were removed", removed)

    worse = replay(base_suite)
    with_base = f"with the cases and sources of {base.ref}"
    if worse.cases:
        yield _Difference(f"{with_base}, the same answer would do worse", worse.cases)
    for condition in worse.conditions:
        state = format_status(condition.state).lower()
        yield _Difference(f"{with_base}, `{condition.id}` would not pass ({state})", condition.cases)


def _find_edited_cases(base_suite: Suite, suite: Suite, run: StoredRun) -> dict[str, set[str]]:
    """Return, for each key, the base's cases in which it is edited, in the files or in the run's pinned copy."""
    lines = list(suite.cases.items())
    if run.header.inputs.cases != suite.digests().cases:
        lines += [(case.id, line) for case, line in run.cases()]
    cases_by_key: dict[str, set[str]] = {}
    for case_id, line in lines:
        base_line = base_suite.cases.get(case_id, line)
        if line != base_line:
            for key, _ in _demands_of(line) ^ _demands_of(base_line):
                cases_by_key.setdefault(key, set()).add(case_id)
    return cases_by_key


def _demands_of(case_line: bytes) -> set[tuple[str, str]]:
    """Return what a case asks and demands, with its defaults. Values are compared as JSON, in which true is not 1."""
    values = read_case(case_line).model_dump(mode="json", exclude=_LEFT_TO_THE_REPLAY)
    return {(key, canonical.to_text(value)) for key, value in values.items()}


def _find_cases_given_other_text(base_suite: Suite, run: StoredRun) -> list[str]:
    """Return the cases that offer the same sources as in the base, and for which the system gets another request.

    The answer is then to another question, so no replay can tell how the system would do on the base's.
    """
    base_digests = base_suite.digests()
    same_sources = run.header.inputs.sources == base_digests.sources
    if same_sources and run.header.inputs.cases == base_digests.cases:
        return []
    day = run.header.created.date()
    found = []
    for case, line in run.cases():
        base_line = base_suite.cases.get(case.id)
        if not case.sources or base_line is None or (same_sources and base_line == line):
            continue
        base_case = read_case(base_line)
        base_texts = request_for(base_case, base_suite.registry, day)["sources"]
        if case.sources == base_case.sources and request_for(case, run.registry, day)["sources"] != base_texts:
            found.append(case.id)
    return found


def _find_removed_cases(base_suite: Suite, suite: Suite, baselines: Sequence[StoredRun]) -> list[str]:
    """Return the cases that the change removes, except those of a baseline, which `regression` asks about."""
    removed = base_suite.cases.keys() - suite.cases.keys()
    if removed:
        removed -= {case.id for baseline in baselines for case, _ in baseline.cases()}
    return sorted(removed)


def _compare_systems(run: StoredRun, base: BaseBranch) -> Iterator[_Difference]:
    """Yield a difference if any of the run's answers come from another system than those of the base's release."""
    new = run.header
    release = base.releases.get(new.suite)
    old = read_unverified_header(base.workspace, release.candidate) if release else None
    if not old or old == new:
        return
    if not is_same_system(old.origin, new.origin):
        new_system = describe_system(new.origin)
        yield _Difference(f"{new.name} was made with {new_system}, and {old.name} with {describe_system(old.origin)}")
    elif new.origin.kept_system:
        yield _Difference(f"{new.name} keeps answers of {new.origin.kept_system}, which is another system")
