"""Phrases that every renderer shares."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from evalgate.model.result import Finding, Status
from evalgate.model.ruleset import Severity
from evalgate.model.verdict import CaseStatus, Rate
from evalgate.shared import interval_phrases

if TYPE_CHECKING:  # `run` uses this module, and should not load the gate for it.
    from evalgate.decision.figures.intervals import Estimate
    from evalgate.decision.figures.retrieval import Retrieval
    from evalgate.decision.review.reviewed import Accepted
    from evalgate.shared.views import RunInfo

# Control characters, and those that reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_METRICS = {
    "correct": "correct",
    "automation": "automation",
    "claim_support": "claim support",
    "documents_ready": "documents ready",
    "first_try": "first-try",
    "every_try": "every-try",
    "any_try": "any-try",
}


def printable(text: str) -> str:
    """Shows what would otherwise steer a terminal or a reader's eye."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def command(*words: str | None) -> str:
    return shlex.join(["evalgate", *filter(None, words)])


def show_command(run: str, case: str, baseline: str | None = None) -> str:
    options = ["--baseline", baseline] if baseline else []
    return command("show", run, *options, "--", case) if case.startswith("-") else command("show", run, case, *options)


def some(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def origin(run: RunInfo) -> str:
    parts = [f"suite {run.suite}"] if run.suite else []
    if run.partial:
        parts.append(f"partial: {run.cases} of {run.partial['of']} cases")
    if run.origin:
        parts.append(f"{run.origin['kind']} outputs")
    return ", ".join(parts)


def finding_line(finding: Finding) -> str:
    """What was found, and where."""
    rule = finding.criterion if finding.check == finding.criterion else f"{finding.criterion}/{finding.check}"
    status = "" if finding.status is Status.FAIL else f" {finding.status}"
    trial = f" in trial {finding.trial}" if finding.trial > 1 else ""
    where = f" at {finding.evidence['where']}" if finding.evidence.get("where", rule) != rule else ""
    return f"{rule}{status}{trial}{where}: {finding.message}"


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    statuses, severities = [Status.ERROR, Status.FAIL, Status.UNKNOWN, Status.SKIPPED], list(Severity)[::-1]
    return sorted(findings, key=lambda f: (not f.severity.hard, statuses.index(f.status), severities.index(f.severity)))


def finding_rows(findings: Iterable[Finding]) -> list[tuple[str, str, str]]:
    """Severity, line and what was found, worst first. Checks that were skipped for one reason share a row."""
    rows, skipped = [], dict[str, list[str]]()
    for finding in worst_first(findings):
        if finding.status is Status.SKIPPED:
            skipped.setdefault(finding.message, []).append(finding.criterion)
        else:
            rows.append((str(finding.severity), finding_line(finding), str(finding.evidence.get("found", ""))))
    return rows + [("skipped", f"{', '.join(dict.fromkeys(names))}: {why}", "") for why, names in skipped.items()]


def terminal_counts(terminals: dict[CaseStatus, int]) -> str:
    return ", ".join(f"{count} {terminal}" for terminal, count in reversed(terminals.items()) if count)


def rates(
    metrics: dict[str, Rate],
    terminals: dict[CaseStatus, int],
    every: bool = False,
    intervals: dict[str, Estimate] | None = None,
) -> dict[str, str]:
    """The rates that say something of this run, each with the excluded cases beside it."""
    excluded = f", {terminals[CaseStatus.EXCLUDED]} more excluded" * bool(terminals.get(CaseStatus.EXCLUDED))
    noisy = metrics.get("any_try") != metrics.get("every_try")

    def telling(name: str, rate: Rate) -> bool:
        if name.endswith("_try"):
            return noisy
        return name == "correct" or (
            rate != metrics["correct"] and bool(rate.n if name == "claim_support" else rate.of)
        )

    def said(name: str, rate: Rate) -> str:
        return f"{rate}{excluded * (rate.unit == 'case')}{interval_phrases.beside((intervals or {}).get(name))}"

    return {
        label: said(name, rate) if rate.of or rate.unit == "case" else "not measured"
        for name, label in _METRICS.items()
        if (rate := metrics.get(name)) and (every or telling(name, rate))
    }


def retrieval(found: Retrieval) -> str:
    if not found.measured.n:
        return "not measured: it takes `expect.cites` in a case, and `retrieved` in its output"
    scores = {"recall": found.recall, "precision": found.precision, "MRR": found.mrr, "nDCG": found.ndcg}
    return f"at {found.k}: {', '.join(f'{name} {score:.2f}' for name, score in scores.items())}; on {found.measured}"


def exception(accepted: Accepted) -> str:
    effect = f"{accepted.before} → {accepted.after}" if accepted.before != accepted.after else f"still {accepted.after}"
    scope = f" ({accepted.scope})" * bool(accepted.scope)
    who = f"by {accepted.reviewer} until {accepted.until}"
    return f"{accepted.case}, {accepted.criterion}: {effect}, {who}: {accepted.reason}{scope}"


def cut(text: str, size: int) -> str:
    return text if len(text) <= size else f"{text[:size]}… (cut: {len(text) - size} more characters)"
