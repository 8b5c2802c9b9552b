"""Where one case ends."""

from collections.abc import Iterable
from dataclasses import dataclass

from evalgate.model.case import Case
from evalgate.model.result import CaseResult, Finding, Ranking, Status, TrialResult
from evalgate.model.ruleset import DISPOSITION, OUTPUT, Ruleset, Severity
from evalgate.model.verdict import Terminal

CheckKey = tuple[str, str, int]


@dataclass(frozen=True, slots=True)
class CaseState:
    id: str
    terminal: Terminal
    trials: tuple[Terminal, ...]
    findings: tuple[Finding, ...]
    flaky: bool
    checked: bool
    """Some criterion besides the built-in two applied to each of its trials."""
    document: str | None
    claims: int
    supported: int
    cites: tuple[str, ...]
    ranking: Ranking | None
    """These four are of the trial that decided the terminal."""
    facts: tuple[tuple[str, tuple[str, ...]], ...]
    fingerprint: bytes
    """Changes when the case itself does."""

    def failed(self, *, hard: bool) -> set[CheckKey]:
        """The failed checks of major and critical criteria, or else of the others."""
        return {key(f) for f in self.findings if f.status is Status.FAIL and f.severity.hard == hard}


def key(finding: Finding) -> CheckKey:
    return finding.criterion, finding.check, finding.nth


def case_state(case: Case, result: CaseResult, ruleset: Ruleset, fingerprint: bytes = b"") -> CaseState:
    """The worst trial decides."""
    terminals = tuple(trial_terminal(trial.findings, trial.boundary, ruleset) for trial in result.trials)
    terminal = min(terminals, key=lambda terminal: terminal.rank)
    deciding = result.trials[terminals.index(terminal)]
    may_be_noise = ruleset.gate.max_flaky > 0 and terminal in (Terminal.MAJOR_WRONG, Terminal.INCOMPLETE)
    return CaseState(
        id=case.id,
        terminal=terminal,
        trials=terminals,
        findings=tuple(finding for trial in result.trials for finding in trial.findings),
        flaky=may_be_noise and any(other.correct for other in terminals),
        checked=all(map(_checked, result.trials)),
        document=case.document,
        claims=deciding.claims,
        supported=deciding.supported,
        cites=deciding.cites,
        ranking=deciding.ranking,
        facts=tuple(item for trial in result.trials for item in trial.facts.items()),
        fingerprint=fingerprint,
    )


def trial_terminal(findings: Iterable[Finding], boundary: bool, ruleset: Ruleset) -> Terminal:
    terminal = Terminal.CORRECT_BOUNDARY if boundary else Terminal.ACCEPTABLE
    for finding in findings:
        if (effect := effect_of(finding, ruleset)).rank < terminal.rank:
            terminal = effect
    return terminal


def effect_of(finding: Finding, ruleset: Ruleset) -> Terminal:
    """The best terminal that this finding leaves to its case."""
    if finding.status is Status.ERROR:
        criterion = ruleset.criteria.get(finding.criterion)
        return Terminal.ACCEPTABLE if criterion and criterion.fail_open else Terminal.EXCLUDED
    if not finding.severity.hard or finding.status is Status.PASS:
        return Terminal.ACCEPTABLE
    if finding.status is not Status.FAIL:
        return Terminal.INCOMPLETE
    return Terminal.CRITICAL_WRONG if finding.severity is Severity.CRITICAL else Terminal.MAJOR_WRONG


def _checked(trial: TrialResult) -> bool:
    return bool(trial.passed) or any(finding.criterion not in (OUTPUT, DISPOSITION) for finding in trial.findings)
