"""Where one case ends."""

import sys
from functools import lru_cache
from typing import NamedTuple

from evalgate.model.case import Case, Risk
from evalgate.model.result import JUDGE, REVIEW, CaseResult, Finding, Ranking, Status, TrialResult
from evalgate.model.ruleset import DISPOSITION, OUTPUT, Ruleset, Severity
from evalgate.model.verdict import CaseStatus

CheckKey = tuple[str, str, int]
Pair = tuple[str, str]

_CLEAN = [(end, (end,), False, False) for end in (CaseStatus.ACCEPTABLE, CaseStatus.CORRECT_BOUNDARY)]
"""How most cases end."""


class CaseState(NamedTuple):
    """All that decisions need of one case. It is kept small, since a run's are all in memory at once."""

    id: str
    terminal: CaseStatus
    trials: tuple[CaseStatus, ...]
    flaky: bool
    pending: bool
    """Only a person's or a judge's word is missing."""
    findings: tuple[Finding, ...]
    boundaries: tuple[bool, ...]
    """Whether each trial escalated or abstained."""
    applied: tuple[str, ...]
    """The criteria, besides the built-in two, that applied to some trial."""
    checked: bool
    """One of them applied to each trial."""
    document: str | None
    tenant: str | None
    high_risk: bool
    labels: tuple[str, ...]
    """The slices that it is in, each as `key=value`."""
    stratum: str
    """Its scope and the types of its claims."""
    claims: int
    supported: int
    cites: tuple[str, ...]
    ranking: Ranking | None
    """These four are of the trial that the rules found worst."""
    facts: tuple[tuple[str, tuple[str, ...]], ...]
    fingerprint: bytes
    """Changes when the case itself does."""
    by_type: tuple[tuple[str, tuple[int, int]], ...] = ()
    checks: tuple[int, int] = (0, 0)
    """The rules' checks that passed, and those that applied or were skipped. These two are of the worst trial too."""

    def failed(self, *, hard: bool) -> set[CheckKey]:
        """The failed checks of major and critical criteria, or else of the others."""
        return {key(f) for f in self.findings if f.status is Status.FAIL and f.severity.hard == hard}


def key(finding: Finding) -> CheckKey:
    return finding.criterion, finding.check, finding.nth


def case_state(case: Case, result: CaseResult, ruleset: Ruleset, fingerprint: bytes = b"") -> CaseState:
    findings: tuple[Finding, ...] = ()
    boundaries: tuple[bool, ...] = ()
    facts: tuple[tuple[str, tuple[str, ...]], ...] = ()
    applied, checked = set[str](), True
    for trial in result.trials:
        findings, boundaries = findings + trial.findings, (*boundaries, trial.boundary)
        facts += tuple(trial.facts.items())
        applied.update(own := _applied(trial) if trial.findings else trial.passed)
        checked = checked and bool(own)
    terminal, trials, flaky, pending = _ending(findings, boundaries, ruleset)
    deciding = result.trials[trials.index(terminal)]
    return CaseState(
        *(case.id, terminal, trials, flaky, pending, findings, boundaries),
        applied=_shared(frozenset(applied)),
        checked=checked,
        document=case.document,
        tenant=case.tenant,
        high_risk=case.risk is Risk.HIGH,
        labels=labels_of(case),
        stratum=_stratum(tuple(case.scope.items()), deciding.types),
        claims=deciding.claims,
        supported=deciding.supported,
        cites=deciding.cites,
        ranking=deciding.ranking,
        facts=facts,
        fingerprint=fingerprint,
        by_type=tuple(deciding.by_type.items()),
        checks=_checks(deciding),
    )


def labels_of(case: Case) -> tuple[str, ...]:
    return _labels(case.tenant, case.language, case.risk, case.document, *case.scope.items(), *case.slices.items())


@lru_cache(maxsize=4096)
def _labels(tenant: str | None, language: str | None, risk: str, document: str | None, *more: Pair) -> tuple[str, ...]:
    pairs = ("tenant", tenant), ("language", language), ("risk", risk), ("document", document), *more
    return tuple(sorted({sys.intern(f"{key}={value}") for key, value in pairs if value}))


@lru_cache(maxsize=4096)
def _stratum(scope: tuple[Pair, ...], types: tuple[str, ...]) -> str:
    return ", ".join([*(f"{name}={value}" for name, value in sorted(scope)), *types])


def with_findings(case: CaseState, findings: tuple[Finding, ...], ruleset: Ruleset) -> CaseState:
    terminal, trials, flaky, pending = _ending(findings, case.boundaries, ruleset)
    return case._replace(terminal=terminal, trials=trials, flaky=flaky, pending=pending, findings=findings)


def awaits_review(finding: Finding) -> bool:
    return finding.check in (REVIEW, JUDGE) and finding.status is Status.UNKNOWN


def _ending(
    findings: tuple[Finding, ...], boundaries: tuple[bool, ...], ruleset: Ruleset
) -> tuple[CaseStatus, tuple[CaseStatus, ...], bool, bool]:
    """The terminal, that of each trial, and whether the case is flaky or pending. The worst trial decides."""
    if not findings and len(boundaries) == 1:
        return _CLEAN[boundaries[0]]
    trials = [CaseStatus.CORRECT_BOUNDARY if boundary else CaseStatus.ACCEPTABLE for boundary in boundaries]
    for finding in findings:
        if (effect := _effect(finding, ruleset)).rank < trials[finding.trial - 1].rank:
            trials[finding.trial - 1] = effect
    terminal = min(trials, key=lambda terminal: terminal.rank)
    may_be_noise = ruleset.gate.max_flaky > 0 and terminal in (CaseStatus.MAJOR_WRONG, CaseStatus.INCOMPLETE)
    pending = terminal is CaseStatus.INCOMPLETE and all(awaits_review(f) for f in findings if f.severity.hard)
    return terminal, tuple(trials), may_be_noise and any(other.correct for other in trials), pending


def _effect(finding: Finding, ruleset: Ruleset) -> CaseStatus:
    """The best terminal that this finding leaves to its case."""
    if finding.status is Status.ERROR:
        criterion = ruleset.criteria.get(finding.criterion)
        return CaseStatus.ACCEPTABLE if criterion and criterion.fail_open else CaseStatus.EXCLUDED
    if not finding.severity.hard or finding.status is Status.PASS:
        return CaseStatus.ACCEPTABLE
    if finding.status is not Status.FAIL:
        return CaseStatus.INCOMPLETE
    return CaseStatus.CRITICAL_WRONG if finding.severity is Severity.CRITICAL else CaseStatus.MAJOR_WRONG


def _applied(trial: TrialResult) -> set[str]:
    """A check that broke has not looked at the answer."""
    looked = {finding.criterion for finding in trial.findings if finding.status is not Status.ERROR}
    return (looked - {OUTPUT, DISPOSITION}).union(trial.passed)


def _checks(trial: TrialResult) -> tuple[int, int]:
    passed = sum([sum(checks.values()) for checks in trial.passed.values()])
    if not trial.findings:
        return passed, passed
    others = {key(f) for f in trial.findings if f.criterion not in (OUTPUT, DISPOSITION) and not awaits_review(f)}
    return passed, passed + len(others)


@lru_cache(maxsize=1024)
def _shared(names: frozenset[str]) -> tuple[str, ...]:
    return tuple(sorted(names))
