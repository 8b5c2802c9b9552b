"""What moved the count of correct cases from one run to the next, when one thing is changed at a time.

The parts always add up to the whole difference.
"""

from collections.abc import Collection
from dataclasses import dataclass, field

from evalgate.decision.run_results import RunResults
from evalgate.model.verdict import CaseStatus


@dataclass(frozen=True)
class Shift:
    gained: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)

    @property
    def net(self) -> int:
        return len(self.gained) - len(self.lost)

    def note(self, case: str, before: bool, after: bool) -> None:
        if before != after:
            (self.gained if after else self.lost).append(case)


@dataclass(frozen=True)
class Split:
    """The cases that became correct, or ceased to be, by what did it."""

    system: Shift = field(default_factory=Shift)
    ruleset: Shift = field(default_factory=Shift)
    cases: Shift = field(default_factory=Shift)
    """Edits of cases and sources, and the day on which sources had to be in force."""
    suite: Shift = field(default_factory=Shift)
    """Correct cases that only one of the runs holds."""
    undecided: Shift = field(default_factory=Shift)
    """One of the two answers lacks a review or a trial, so nothing shows that the system did it."""

    @property
    def measurement(self) -> int:
        return self.ruleset.net + self.cases.net + self.suite.net


def split(
    old: RunResults, regraded: RunResults, recased: RunResults, new: RunResults, reasked: Collection[str]
) -> Split:
    """`regraded` is the old answers under the new ruleset, and `recased` under the new cases and sources as well.

    An old answer says nothing of a case that is `reasked` in other words, so all its move is the edit's.
    """
    found = Split()
    for case in sorted(old.cases.keys() | new.cases.keys()):
        if case not in old.cases or case not in new.cases:
            found.suite.note(case, *(case in side.cases and side.cases[case].terminal.correct for side in (old, new)))
            continue
        first, second, last = old.cases[case], regraded.cases[case], new.cases[case]
        third = last if case in reasked else recased.cases[case]
        unanswered = third.terminal is CaseStatus.EXCLUDED and first.terminal is not CaseStatus.EXCLUDED
        if third.terminal.correct != last.terminal.correct and (third.pending or last.pending or unanswered):
            found.undecided.note(case, first.terminal.correct, last.terminal.correct)
            continue
        found.ruleset.note(case, first.terminal.correct, second.terminal.correct)
        found.cases.note(case, second.terminal.correct, third.terminal.correct)
        found.system.note(case, third.terminal.correct, last.terminal.correct)
    return found
