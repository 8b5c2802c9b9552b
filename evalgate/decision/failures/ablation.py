"""Splits the change in correct cases between two runs into what the system caused and what the measurement caused.

The old answers are graded again with one thing changed at a time: first the ruleset, then the cases and sources. What
remains is due to the new answers. The parts always add up to the whole difference. The ruleset is the suite's file of
checks, so changing it can change a grade without any change in the system. A *trial* is one attempt of the system at
a case.
"""

from collections.abc import Collection
from dataclasses import dataclass, field

from evalgate.decision.run_results import RunResults
from evalgate.model.verdict import CaseStatus


@dataclass(frozen=True)
class CaseShift:
    """The ids of the cases that became correct, and of those that stopped being correct, for one reason."""

    gained: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)

    @property
    def net(self) -> int:
        """Return the net change in the number of correct cases."""
        return len(self.gained) - len(self.lost)

    def add(self, case_id: str, was_correct: bool, is_correct: bool) -> None:
        """List the case as gained or lost, unless it stayed as it was."""
        if is_correct and not was_correct:
            self.gained.append(case_id)
        elif was_correct and not is_correct:
            self.lost.append(case_id)


@dataclass(frozen=True)
class Attribution:
    """The cases that became correct or stopped being correct between two runs, grouped by what caused it."""

    system: CaseShift = field(default_factory=CaseShift)
    """Caused by new answers."""
    ruleset: CaseShift = field(default_factory=CaseShift)
    """Caused by a change to the ruleset."""
    cases: CaseShift = field(default_factory=CaseShift)
    """Caused by edits of cases and sources, or by a source that began or expired between the runs' dates."""
    suite: CaseShift = field(default_factory=CaseShift)
    """Correct cases that only one of the runs has."""
    undecided: CaseShift = field(default_factory=CaseShift)
    """One of the two answers lacks a review or a trial, so nothing shows that the system caused the change."""

    @property
    def measurement(self) -> int:
        """Return the net change in correct cases that came from the ruleset, the cases and the suite."""
        return self.ruleset.net + self.cases.net + self.suite.net


def attribute_changes(
    old: RunResults,
    with_new_rules: RunResults,
    with_new_cases: RunResults,
    new: RunResults,
    reworded_ids: Collection[str],
) -> Attribution:
    """Attribute each case that became correct, or stopped being correct, to the change that caused it.

    `with_new_rules` is the old answers graded under the new ruleset, and `with_new_cases` is the same with the new
    cases and sources as well. `reworded_ids` are the cases whose input was edited. Their old answers were to another
    question, so the edit gets the credit that would go to the system.
    """
    attribution = Attribution()
    for case_id in sorted(old.cases.keys() | new.cases.keys()):
        was_correct = _is_correct_in(old, case_id)
        is_correct = _is_correct_in(new, case_id)
        if case_id not in old.cases or case_id not in new.cases:
            attribution.suite.add(case_id, was_correct, is_correct)
            continue

        old_case = old.cases[case_id]
        new_case = new.cases[case_id]
        regraded = new_case if case_id in reworded_ids else with_new_cases.cases[case_id]
        # If the case now asks for more trials than the old run made, grading its old answers again excludes it.
        lacks_trial = regraded.status is CaseStatus.EXCLUDED and old_case.status is not CaseStatus.EXCLUDED
        lacks_review = regraded.pending or new_case.pending
        correct_with_new_rules = with_new_rules.cases[case_id].status.correct
        correct_with_new_cases = regraded.status.correct
        if correct_with_new_cases != is_correct and (lacks_review or lacks_trial):
            attribution.undecided.add(case_id, was_correct, is_correct)
        else:
            attribution.ruleset.add(case_id, was_correct, correct_with_new_rules)
            attribution.cases.add(case_id, correct_with_new_rules, correct_with_new_cases)
            attribution.system.add(case_id, correct_with_new_cases, is_correct)
    return attribution


def _is_correct_in(results: RunResults, case_id: str) -> bool:
    return case_id in results.cases and results.cases[case_id].status.correct
