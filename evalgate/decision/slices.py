"""Slices, and the `slices` condition: a total may not hide a group that does badly, or that nobody tested."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from evalgate.decision.case_status import CaseState
from evalgate.decision.figures.intervals import Estimate
from evalgate.decision.figures.uncertainty import estimates
from evalgate.decision.run_results import RunResults
from evalgate.model.errors import closest
from evalgate.model.slicing import SliceLimits
from evalgate.model.verdict import CaseStatus, Rate, State, quantity

MANY_VALUES = 30
"""A key with more is listed only when it is asked for."""
_WORST_FIRST = (State.FAIL, State.NOT_MEASURED, State.INCONCLUSIVE, State.PASS)
_RATES = ("correct", "automation", "critical", "major", "claim_support", "checks_passed")
_NAMED = 5
_Outcome = tuple[State, str, tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class Slice:
    name: str
    """`key=value`, or a required key that no case has."""
    required: bool
    state: State | None
    """None where it is large enough, and the ruleset asks nothing of it."""
    detail: str
    terminals: dict[CaseStatus, int]
    metrics: dict[str, Rate]
    intervals: dict[str, Estimate]
    cases: tuple[str, ...]
    not_correct: tuple[str, ...]


@dataclass(frozen=True)
class Sliced:
    slices: list[Slice]
    without: dict[str, int]
    """For each key listed, the number of cases that have no value for it."""
    left_out: dict[str, int]
    """Keys with too many values to list unasked, and how many each has."""


def sliced(run: RunResults, keys: Collection[str] = ()) -> Sliced:
    """By `keys`, or else the required slices and those of each key that parts the cases into a few groups."""
    members = _members(run)
    limits, values = _limits(run, members), Counter(map(key_of, members))
    if keys:
        names, many = {name for name in (*members, *limits) if key_of(name) in keys}, {}
    else:
        many = {key: count for key, count in sorted(values.items()) if count > MANY_VALUES}
        names = {*limits, *(n for n, cases in members.items() if key_of(n) not in many and len(cases) < len(run.cases))}
    labelled = Counter(case.labels for case in run.cases.values())
    without = {
        key: sum(times for labels, times in labelled.items() if key not in map(key_of, labels))
        for key in sorted(set(map(key_of, names)))
    }
    found = [_slice(run, name, members, limits.get(name)) for name in sorted(names)]
    return Sliced(found, {key: count for key, count in without.items() if count}, many)


def measured(run: RunResults) -> _Outcome | None:
    """None where the ruleset requires no slice."""
    if not run.ruleset.slices.declared():
        return None
    members = _members(run)
    held = {name: _held(run, name, members, limits) for name, limits in sorted(_limits(run, members).items())}
    short = sorted((name for name in held if held[name][0] is not State.PASS), key=lambda n: _rank(held[n]))
    if not short:
        return State.PASS, f"{quantity(len(held), 'required slice')} large enough and within limits", ()
    detail = "; ".join(f"{name}: {held[name][1]}" for name in short[:_NAMED])
    detail += f"; and {len(short) - _NAMED} more" * (len(short) > _NAMED)
    return held[short[0]][0], detail, tuple(dict.fromkeys(case for name in short for case in held[name][2]))


def key_of(name: str) -> str:
    return name.partition("=")[0]


def _members(run: RunResults) -> dict[str, list[CaseState]]:
    members = defaultdict(list)
    for case in run.cases.values():
        for label in case.labels:
            members[label].append(case)
    return dict(members)


def _limits(run: RunResults, labels: Collection[str]) -> dict[str, list[SliceLimits]]:
    """Of each required slice. One that is named twice, as by its key and by its value, is held to both."""
    found = defaultdict(list)
    for name, limits in run.ruleset.slices.declared():
        for label in [label for label in labels if key_of(label) == name] or [name]:
            found[label].append(limits)
    return dict(found)


def _slice(run: RunResults, name: str, members: dict[str, list[CaseState]], limits: list[SliceLimits] | None) -> Slice:
    cases, (state, detail, _) = members.get(name, []), _held(run, name, members, limits or [])
    counts, found = Counter(case.terminal for case in cases), estimates(cases, run.ruleset)
    intervals = {rate: found[rate] for rate in _RATES if rate in found}
    return Slice(
        name,
        bool(limits),
        state if limits or state is not State.PASS else None,
        detail,
        {terminal: counts[terminal] for terminal in CaseStatus},
        {"correct": Rate(0, 0, "case")} | {rate: estimate.rate for rate, estimate in intervals.items()},
        intervals,
        tuple(case.id for case in cases),
        tuple(case.id for case in cases if not case.terminal.correct),
    )


def _held(run: RunResults, name: str, members: dict[str, list[CaseState]], limits: list[SliceLimits]) -> _Outcome:
    if name not in members:
        meant = closest(name, members if "=" in name else set(map(key_of, members)))
        return State.NOT_MEASURED, "no case is in it" + f" (the nearest is {meant})" * bool(meant), ()
    if not (cases := [case for case in members[name] if case.terminal is not CaseStatus.EXCLUDED]):
        return State.NOT_MEASURED, "all of its cases are excluded", ()
    least = max((own.min_cases for own in limits if own.min_cases is not None), default=run.ruleset.slices.min_cases)
    if len(cases) < least:
        return State.INCONCLUSIVE, f"only {quantity(len(cases), 'case')} of the {least} needed", ()
    if not (misses := sorted((miss for own in limits for miss in _misses(cases, own)), key=_rank)):
        return State.PASS, "", ()
    return misses[0][0], ", and ".join(miss[1] for miss in misses), tuple(case for miss in misses for case in miss[2])


def _misses(cases: list[CaseState], limits: SliceLimits) -> Iterator[_Outcome]:
    wrong = tuple(case.id for case in cases if case.terminal is CaseStatus.MAJOR_WRONG and not case.flaky)
    if (rate := Rate(len(wrong), len(cases), "case")).against(limits.max_major_wrong) > 0:
        yield State.FAIL, f"{rate} with a major failure, over {limits.max_major_wrong * 100:g}%", wrong
    yield from _under(cases, limits.min_correct, "correct", lambda case: True)
    yield from _under(cases, limits.min_automation, "acceptable", lambda case: not any(case.boundaries))


def _under(cases: list[CaseState], least: float, what: str, counts: Callable[[CaseState], bool]) -> Iterator[_Outcome]:
    """A floor that the undecided cases could still reach has not been missed yet."""
    rest = [case for case in cases if not (case.terminal.correct and counts(case))]
    if (rate := Rate(len(cases) - len(rest), len(cases), "case")).against(least) < 0:
        undecided = sum(case.terminal is CaseStatus.INCOMPLETE and counts(case) for case in rest)
        lost = Rate(rate.n + undecided, rate.of, rate.unit).against(least) < 0
        detail = f"{rate} {what}, under {least * 100:g}%" + f", with {undecided} undecided" * (not lost)
        yield State.FAIL if lost else State.INCONCLUSIVE, detail, tuple(c.id for c in rest)


def _rank(outcome: _Outcome) -> int:
    return _WORST_FIRST.index(outcome[0])
