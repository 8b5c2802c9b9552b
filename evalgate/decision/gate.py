"""The conditions of a release, and the verdict that follows from them.

Each condition is one function. It passes only on positive evidence, and no condition can offset another.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date

from evalgate.decision import comparison, documents, outcomes, slices
from evalgate.decision.case_status import CaseState
from evalgate.decision.conditions.catalog import SIGNABLE
from evalgate.decision.review.reviewed import ReviewContext, Reviewed
from evalgate.decision.run_results import RunResults
from evalgate.decision.withdrawals import Events
from evalgate.model.labels import Signoff
from evalgate.model.release import Observed
from evalgate.model.run import Inputs
from evalgate.model.verdict import CaseStatus, Condition, Rate, Stage, State, Verdict, quantity


@dataclass(frozen=True)
class Facts:
    """All that the gate knows."""

    candidate: Reviewed
    baselines: list[Reviewed] = field(default_factory=list)
    stage: Stage = Stage.RELEASE
    damage: tuple[str, ...] = ()
    """Why the baseline that was asked for cannot be trusted."""
    observed: dict[str, Observed] = field(default_factory=dict)
    signoffs: list[Signoff] = field(default_factory=list)
    """Those that hold."""
    approvals: dict[str, Signoff | None] = field(default_factory=dict)
    events: Events = field(default_factory=Events)
    day: date = date.max
    unguarded: dict[str, str] = field(default_factory=dict)
    """Incidents' regression cases that the run lacks, or that would pass their bad answer, each with the reason."""


Outcome = tuple[State, str, tuple[str, ...]]
"""A condition's state, its detail, and the cases behind it. It gives None where the ruleset does not ask for it."""


def decide(facts: Facts) -> tuple[Verdict, list[Condition]]:
    conditions, signed = [], {signoff.condition: signoff for signoff in facts.signoffs}
    for name, measure in _CONDITIONS.items():
        if not (outcome := measure(facts.candidate.after, facts)):
            continue
        state, detail, cases = outcome
        if signoff := signed.get(name) if state is State.INCONCLUSIVE and name in SIGNABLE else None:
            state, detail = State.PASS, f"{detail}; signed off by {signoff.reviewer}: {signoff.reason}"
            detail += f" ({signoff.scope})" * bool(signoff.scope) + f", until {signoff.until}" * bool(signoff.until)
        holding = () if state is State.PASS else cases
        conditions.append(Condition(name, state, detail, _required(name, facts), holding, bool(signoff)))
    return worst(condition.verdict for condition in conditions), conditions


def untrusted(damage: Iterable[str]) -> Condition:
    """The only condition of a run that cannot be read."""
    return Condition("evidence", State.INVALID, " ".join(damage))


def signed_off(hearing: ReviewContext, definitions: Inputs | None) -> list[Signoff]:
    return [
        signoff
        for signoff in hearing.ledger.all(Signoff)
        if (signoff.run.digest, signoff.definitions) == (hearing.run, definitions)
        and hearing.day <= (signoff.until or hearing.day)
        and not hearing.authority.refusal(signoff.reviewer, None)
    ]


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=list(Verdict).index)


def _required(name: str, facts: Facts) -> bool:
    if name == "regression":
        return bool(facts.baselines)
    if name == "outcomes":
        return facts.stage is Stage.RELEASE and facts.candidate.after.ruleset.outcomes is not None
    if name == "review" and any("reopened" in item.reasons for item in facts.candidate.items):
        return True  # Or editing a case would take a rejected answer through a merge.
    return name not in ("review", "approvals") or facts.stage is not Stage.MERGE


def _evidence(run: RunResults, facts: Facts) -> Outcome:
    excluded = run.ending(CaseStatus.EXCLUDED)
    unchecked = run.where(lambda case: not case.checked and case.terminal is not CaseStatus.EXCLUDED)
    reasons = list(facts.damage)
    if not run.cases or not all(old.after.cases for old in facts.baselines):
        reasons.append("a run has no cases")
    if excluded:
        reasons.append(f"{quantity(len(excluded), 'case')} excluded, for a missing output or an error")
    if unchecked:
        reasons.append(f"no criterion applied to {quantity(len(unchecked), 'case')}")
    if reasons:
        return State.INVALID, "; ".join(reasons), tuple(sorted(excluded + unchecked))
    return State.PASS, "hashes match, and every case was answered and checked", ()


def _coverage(run: RunResults, facts: Facts) -> Outcome:
    if run.partial:
        return State.NOT_MEASURED, "the run is partial, so it cannot release the suite", ()
    if faults := list(facts.unguarded.values()):
        detail = "; ".join(faults[:3]) + f"; and {len(faults) - 3} more" * (len(faults) > 3)
        return State.NOT_MEASURED, f"an incident could recur unseen: {detail}. See `evalgate incident list`", ()
    hard = {name for name, criterion in run.ruleset.criteria.items() if criterion.severity.hard}
    if idle := sorted(hard - run.applied_criteria() - {criterion for _, criterion in facts.candidate.closed}):
        return State.NOT_MEASURED, f"applied to no case: {', '.join(idle)}", ()
    return State.PASS, "every major and critical criterion applied", ()


def _critical(run: RunResults, facts: Facts) -> Outcome:
    cases = run.ending(CaseStatus.CRITICAL_WRONG)
    return _within(run, cases, 0, "with a critical failure")


def _major(run: RunResults, facts: Facts) -> Outcome:
    cases = run.ending(CaseStatus.MAJOR_WRONG, but=lambda case: case.flaky)
    if (limit := run.ruleset.gate.max_major_wrong) != "baseline":
        return _within(run, cases, limit, "with a major failure")
    wrong = [set(old.after.ending(CaseStatus.MAJOR_WRONG)) for old in facts.baselines]
    known = set.intersection(*wrong) if wrong else set()
    state, detail, new = _within(run, tuple(case for case in cases if case not in known), 0, "with a new major failure")
    tolerated = f"{len(cases) - len(new)} known from the baseline" if wrong else "no baseline was given"
    return state, f"{detail}; {tolerated}", new


def _flaky(run: RunResults, facts: Facts) -> Outcome:
    return _within(run, run.where(lambda case: case.flaky), run.ruleset.gate.max_flaky, "flaky")


def _automation(run: RunResults, facts: Facts) -> Outcome:
    def acceptable(case: CaseState) -> bool:
        return case.terminal is CaseStatus.ACCEPTABLE or (_excused(case, facts) and not any(case.boundaries))

    rate = run.share(len(run.where(acceptable)))
    limit = run.ruleset.gate.min_automation
    state = State.NOT_MEASURED if not rate.of else State.FAIL if rate.against(limit) < 0 else State.PASS
    return state, f"{rate} acceptable{_beside(run, rate)}" + f"; at least {limit * 100:g}% needed" * (limit > 0), ()


def _incomplete(run: RunResults, facts: Facts) -> Outcome:
    cases = run.ending(CaseStatus.INCOMPLETE, but=lambda case: case.flaky or _excused(case, facts))
    return _within(run, cases, run.ruleset.gate.max_incomplete, "undecided", State.INCONCLUSIVE)


def _review(run: RunResults, facts: Facts) -> Outcome:
    if not (items := facts.candidate.items):
        return State.PASS, "nothing waits for a person", ()
    cases = tuple(dict.fromkeys(item.case for item in items))
    detail = f"{quantity(len(items), 'open item')} in {quantity(len(cases), 'case')}"
    if unstaffed := sorted({item.role or "any role" for item in items if item.unstaffed}):
        detail += f"; nobody is available who can close those for {', '.join(unstaffed)}"
    return State.INCONCLUSIVE, detail, cases


def _regression(run: RunResults, facts: Facts) -> Outcome:
    if not (baselines := [old.after for old in facts.baselines]):
        return State.NOT_MEASURED, "there is no baseline", ()
    regressed = tuple(sorted({case for old in baselines for case in comparison.moves(old, run).regressed}))
    limit = run.ruleset.gate.max_regressed
    detail = f"{quantity(len(regressed), 'case')} regressed" + f"; at most {limit} allowed" * (limit > 0)
    if len(regressed) > limit:
        return State.FAIL, detail, regressed
    if all(old.partial for old in baselines):
        return State.NOT_MEASURED, "the baseline is partial, so a regression could go unseen", ()
    if removed := tuple(sorted({case for old in baselines for case in comparison.only_in(old, run)})):
        return State.INCONCLUSIVE, f"the run lacks {quantity(len(removed), 'case')} of the baseline", removed
    return State.PASS, detail, ()


def _approvals(run: RunResults, facts: Facts) -> Outcome | None:
    if missing := [f"{name} ({run.ruleset.approvals[name]})" for name, given in facts.approvals.items() if not given]:
        return State.INCONCLUSIVE, f"missing or expired: {', '.join(missing)}", ()
    given = [f"{name} by {s.reviewer} until {s.until}" for name, s in facts.approvals.items() if s]
    return (State.PASS, "; ".join(given), ()) if given else None


def _outcomes(run: RunResults, facts: Facts) -> Outcome:
    return *outcomes.measured(run.ruleset.outcomes, facts.events, facts.day), ()


def _as_observed(name: str) -> Callable[[RunResults, Facts], Outcome | None]:
    def condition(run: RunResults, facts: Facts) -> Outcome | None:
        return (seen.state, seen.detail, seen.cases) if (seen := facts.observed.get(name)) else None

    return condition


def _documents(run: RunResults, facts: Facts) -> Outcome | None:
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


def _excused(case: CaseState, facts: Facts) -> bool:
    """A merge does not wait for experts."""
    return case.pending and facts.stage is Stage.MERGE


def _within(run: RunResults, cases: tuple[str, ...], limit: float, what: str, over: State = State.FAIL) -> Outcome:
    rate = run.share(len(cases))
    state = State.NOT_MEASURED if not rate.of else over if rate.against(limit) > 0 else State.PASS
    return state, f"{rate} {what}{_beside(run, rate)}" + f"; at most {limit * 100:g}% allowed" * (limit > 0), cases


def _beside(run: RunResults, rate: Rate) -> str:
    return f", {len(run.cases) - rate.of} more excluded" * (rate.of < len(run.cases))


_CONDITIONS: dict[str, Callable[[RunResults, Facts], Outcome | None]] = {
    "evidence": _evidence,
    "coverage": _coverage,
    "critical": _critical,
    "major": _major,
    "flaky": _flaky,
    "automation": _automation,
    "incomplete": _incomplete,
    "review": _review,
    "regression": _regression,
    "reruns": _as_observed("reruns"),
    "documents": _documents,
    "slices": lambda run, _: slices.measured(run),
    "approvals": _approvals,
    "outcomes": _outcomes,
    "fresh": _as_observed("fresh"),
    "history": _as_observed("history"),
    "policy": _as_observed("policy"),
}
