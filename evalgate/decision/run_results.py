"""How a whole run stands under one ruleset."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from evalgate.decision.case_status import CaseState, case_state, key
from evalgate.decision.documents import disagreements
from evalgate.model.case import Case
from evalgate.model.result import CaseResult, Status
from evalgate.model.ruleset import DISPOSITION, OUTPUT, Ruleset
from evalgate.model.verdict import CaseStatus, Rate

Tally = Counter[tuple[str, str, Status | None]]
"""How often each (criterion, check) ended in each status, once for each answer. None is not applicable."""
_WORST_FIRST = (Status.ERROR, Status.FAIL, Status.UNKNOWN, Status.SKIPPED)


@dataclass(frozen=True)
class RunResults:
    ruleset: Ruleset
    cases: dict[str, CaseState]
    tally: Tally
    partial: bool = False
    """The run holds only a part of its suite."""

    def where(self, holds: Callable[[CaseState], object]) -> tuple[str, ...]:
        return tuple(case.id for case in self.cases.values() if holds(case))

    def ending(self, terminal: CaseStatus, but: Callable[[CaseState], object] = lambda case: False) -> tuple[str, ...]:
        return tuple([case.id for case in self.cases.values() if case.terminal is terminal and not but(case)])

    def share(self, count: int) -> Rate:
        """Excluded cases are outside every denominator, and are shown beside it."""
        return Rate(count, len(self.cases) - len(self.ending(CaseStatus.EXCLUDED)), "case")

    def terminals(self) -> dict[CaseStatus, int]:
        counts = Counter(case.terminal for case in self.cases.values())
        return {terminal: counts[terminal] for terminal in CaseStatus}

    def metrics(self) -> dict[str, Rate]:
        excluded = CaseStatus.EXCLUDED
        counted = [case for case in self.cases.values() if case.terminal is not excluded]
        endings = Counter(case.trials for case in counted)

        def cases(holds: Callable[[tuple[CaseStatus, ...]], bool]) -> Rate:
            return Rate(sum(times for trials, times in endings.items() if holds(trials)), len(counted), "case")

        correct = cases(lambda trials: all(trial.correct for trial in trials))
        return {
            "correct": correct,
            "automation": cases(lambda trials: set(trials) == {CaseStatus.ACCEPTABLE}),
            "claim_support": Rate(sum(c.supported for c in counted), sum(c.claims for c in counted), "claim"),
            "documents_ready": self.documents_ready(),
            "first_try": cases(lambda trials: trials[0].correct),
            "every_try": correct,
            "any_try": cases(lambda trials: any(trial.correct for trial in trials)),
        }

    def documents_ready(self) -> Rate:
        parts = [case for case in self.cases.values() if case.document]
        documents = {case.document for case in parts}
        unready = {case.document for case in parts if not case.terminal.correct}
        unready.update(pair.document for pair in disagreements(parts))
        return Rate(len(documents - unready), len(documents), "document")

    def applied_criteria(self) -> set[str]:
        """A check that was skipped, or broke, has looked at nothing."""
        return {name for name, _, status in self.tally if status in (Status.PASS, Status.FAIL, Status.UNKNOWN)}


def stand(ruleset: Ruleset, results: Iterable[tuple[Case, bytes, CaseResult]], partial: bool = False) -> RunResults:
    """Takes each case with its canonical line and its result, and keeps only what decisions need."""
    cases, tally = {}, Tally()
    for case, line, result in results:
        cases[case.id] = case_state(case, result, ruleset, hashlib.sha256(line).digest())
        _count(result, tally)
    return RunResults(ruleset, cases, tally, partial)


def _count(result: CaseResult, tally: Tally) -> None:
    for trial in result.trials:
        for status, criteria in ((Status.PASS, trial.passed), (None, trial.not_applicable)):
            for criterion, checks in criteria.items():
                for check, count in checks.items():
                    tally[criterion, check, status] += count
        if trial.findings:
            findings = sorted(trial.findings, key=lambda finding: _WORST_FIRST.index(finding.status), reverse=True)
            for (criterion, check, _), status in {key(finding): finding.status for finding in findings}.items():
                if criterion not in (OUTPUT, DISPOSITION):
                    tally[criterion, check, status] += 1
