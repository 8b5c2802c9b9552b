"""The conditions of a release, and the verdict that follows from them.

Each condition is one function. It passes only on positive evidence, and no condition can offset another.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from evalgate.decision import comparison, documents, queue
from evalgate.decision.standing import Standing
from evalgate.model.verdict import Condition, Rate, Stage, State, Terminal, Verdict, quantity

GATE_REVISION = 1
"""Raise it with any change in `decision/` that can change a terminal, a condition or a verdict."""


@dataclass(frozen=True)
class Facts:
    """All that the gate knows. A standing is None where its run could not be trusted, and `damage` says why."""

    candidate: Standing | None
    baseline: Standing | None = None
    damage: list[str] = field(default_factory=list)
    stage: Stage = Stage.RELEASE


Outcome = tuple[State, str, tuple[str, ...]]
"""A condition's state, its detail, and the cases behind it. It gives None where the ruleset does not ask for it."""


def decide(facts: Facts) -> tuple[Verdict, list[Condition]]:
    if not (run := facts.candidate):
        return Verdict.BLOCKED, [Condition("evidence", State.INVALID, " ".join(facts.damage))]
    conditions = []
    for name, measure in _CONDITIONS.items():
        if not (outcome := measure(run, facts)):
            continue
        state, detail, cases = outcome
        condition = Condition(name, state, detail, cases=cases if state is not State.PASS else ())
        conditions.append(replace(condition, required=_required(name, facts)))
    return worst(condition.verdict for condition in conditions), conditions


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=list(Verdict).index)


def _required(name: str, facts: Facts) -> bool:
    if name == "regression":
        return facts.baseline is not None
    return name != "review" or facts.stage is not Stage.MERGE


def _evidence(run: Standing, facts: Facts) -> Outcome:
    excluded = run.where(lambda case: case.terminal is Terminal.EXCLUDED)
    unchecked = run.where(lambda case: not case.checked and case.terminal is not Terminal.EXCLUDED)
    reasons = list(facts.damage)
    if not run.cases or (facts.baseline and not facts.baseline.cases):
        reasons.append("a run has no cases")
    if excluded:
        reasons.append(f"{quantity(len(excluded), 'case')} excluded, for a missing output or an error")
    if unchecked:
        reasons.append(f"no criterion applied to {quantity(len(unchecked), 'case')}")
    if reasons:
        return State.INVALID, "; ".join(reasons), tuple(sorted(excluded + unchecked))
    return State.PASS, "hashes match, and every case was answered and checked", ()


def _coverage(run: Standing, facts: Facts) -> Outcome:
    if run.partial:
        return State.NOT_MEASURED, "the run is partial, so it cannot release the suite", ()
    hard = {name for name, criterion in run.ruleset.criteria.items() if criterion.severity.hard}
    if idle := sorted(hard - run.applied_criteria()):
        return State.NOT_MEASURED, f"applied to no case: {', '.join(idle)}", ()
    return State.PASS, "every major and critical criterion applied", ()


def _critical(run: Standing, facts: Facts) -> Outcome:
    cases = run.where(lambda case: case.terminal is Terminal.CRITICAL_WRONG)
    return _within(run, cases, 0, "with a critical failure")


def _major(run: Standing, facts: Facts) -> Outcome:
    cases = run.where(lambda case: case.terminal is Terminal.MAJOR_WRONG and not case.flaky)
    if (limit := run.ruleset.gate.max_major_wrong) != "baseline":
        return _within(run, cases, limit, "with a major failure")
    known = set(facts.baseline.where(lambda case: case.terminal is Terminal.MAJOR_WRONG)) if facts.baseline else set()
    state, detail, new = _within(run, tuple(case for case in cases if case not in known), 0, "with a new major failure")
    tolerated = f"{len(cases) - len(new)} known from the baseline" if facts.baseline else "no baseline was given"
    return state, f"{detail}; {tolerated}", new


def _flaky(run: Standing, facts: Facts) -> Outcome:
    return _within(run, run.where(lambda case: case.flaky), run.ruleset.gate.max_flaky, "flaky")


def _automation(run: Standing, facts: Facts) -> Outcome:
    rate = run.share(len(run.where(lambda case: case.terminal is Terminal.ACCEPTABLE)))
    limit = run.ruleset.gate.min_automation
    state = State.NOT_MEASURED if not rate.of else State.FAIL if rate.against(limit) < 0 else State.PASS
    return state, f"{rate} acceptable{_beside(run, rate)}" + f"; at least {limit * 100:g}% needed" * (limit > 0), ()


def _incomplete(run: Standing, facts: Facts) -> Outcome:
    cases = run.where(lambda case: case.terminal is Terminal.INCOMPLETE and not case.flaky)
    return _within(run, cases, run.ruleset.gate.max_incomplete, "undecided", State.INCONCLUSIVE)


def _review(run: Standing, facts: Facts) -> Outcome:
    if not (items := queue.open_items(run)):
        return State.PASS, "nothing waits for a person", ()
    cases = tuple(dict.fromkeys(item.case for item in items))
    return State.INCONCLUSIVE, f"{quantity(len(items), 'open item')} in {quantity(len(cases), 'case')}", cases


def _regression(run: Standing, facts: Facts) -> Outcome:
    if not facts.baseline:
        return State.NOT_MEASURED, "there is no baseline", ()
    regressed, limit = comparison.moves(facts.baseline, run).regressed, run.ruleset.gate.max_regressed
    detail = f"{quantity(len(regressed), 'case')} regressed" + f"; at most {limit} allowed" * (limit > 0)
    if len(regressed) > limit:
        return State.FAIL, detail, regressed
    if facts.baseline.partial:
        return State.NOT_MEASURED, "the baseline is partial, so a regression could go unseen", ()
    if removed := comparison.only_in(facts.baseline, run):
        return State.INCONCLUSIVE, f"the run lacks {quantity(len(removed), 'case')} of the baseline", removed
    return State.PASS, detail, ()


def _documents(run: Standing, facts: Facts) -> Outcome | None:
    if not (declared := run.ruleset.documents.facts):
        return None
    found = documents.disagreements(run.cases.values())
    if pairs := [pair for pair in found if pair.certain] or found:
        detail = "; ".join(map(str, pairs[:5])) + f"; and {len(pairs) - 5} more" * (len(pairs) > 5)
        cases = tuple(dict.fromkeys(case for pair in pairs for case in pair.cases))
        return State.FAIL if pairs[0].certain else State.INCONCLUSIVE, detail, cases
    if unread := sorted(declared.keys() - {fact for case in run.cases.values() for fact, _ in case.facts}):
        return State.NOT_MEASURED, f"no answer in a document states {', '.join(unread)}", ()
    return State.PASS, f"each document agrees on {', '.join(declared)}", ()


def _within(run: Standing, cases: tuple[str, ...], limit: float, what: str, over: State = State.FAIL) -> Outcome:
    rate = run.share(len(cases))
    state = State.NOT_MEASURED if not rate.of else over if rate.against(limit) > 0 else State.PASS
    return state, f"{rate} {what}{_beside(run, rate)}" + f"; at most {limit * 100:g}% allowed" * (limit > 0), cases


def _beside(run: Standing, rate: Rate) -> str:
    return f", {len(run.cases) - rate.of} more excluded" * (rate.of < len(run.cases))


_CONDITIONS: dict[str, Callable[[Standing, Facts], Outcome | None]] = {
    "evidence": _evidence,
    "coverage": _coverage,
    "critical": _critical,
    "major": _major,
    "flaky": _flaky,
    "automation": _automation,
    "incomplete": _incomplete,
    "review": _review,
    "regression": _regression,
    "documents": _documents,
}
