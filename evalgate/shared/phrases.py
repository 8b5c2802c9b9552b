"""Puts findings, rates, runs and commands into words, so that the terminal and the reports say the same.

A *finding* is anything other than a pass that a check reported about an answer. A *trial* is one call of the system
under test for a case. A *criterion* is one thing that an answer must get right.
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from evalgate.model.result import Finding, Status
from evalgate.model.ruleset import Severity
from evalgate.model.verdict import CaseStatus, Rate
from evalgate.shared import interval_phrases

if TYPE_CHECKING:  # `evalgate run` uses this module, and should not load the gate for it.
    from evalgate.decision.figures.intervals import Estimate
    from evalgate.decision.figures.retrieval import RetrievalScores
    from evalgate.decision.review.applying import AcceptedOverride
    from evalgate.decision.slices import Slice
    from evalgate.shared.views import RunInfo

# Control characters, characters that reorder the text around them, and code points that are not valid text.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
METRIC_LABELS = {
    "correct": "correct",
    "automation": "automation",
    "claim_support": "claim support",
    "documents_ready": "documents ready",
    "first_try": "first-try",
    "every_try": "every-try",
    "any_try": "any-try",
}
STATUS_NAMES = {
    # Verdicts
    "PASS": "Pass",
    "REVIEW_REQUIRED": "Needs review",
    "BLOCKED": "Blocked",
    # How a case ended
    "ACCEPTABLE": "Acceptable",
    "CORRECT_BOUNDARY": "Rightly declined",
    "INCOMPLETE": "Undecided",
    "MAJOR_WRONG": "Wrong (major)",
    "CRITICAL_WRONG": "Wrong (critical)",
    "EXCLUDED": "Not graded",
    # How a gate condition or a check ended
    "FAIL": "Fail",
    "INCONCLUSIVE": "Inconclusive",
    "NOT_MEASURED": "Not measured",
    "INVALID": "Invalid",
    "UNKNOWN": "Unknown",
    "SKIPPED": "Skipped",
    "ERROR": "Error",
}
"""What people read in place of each constant. Files, JSON and addresses keep the constants."""
_STATUSES_WORST_FIRST = [Status.ERROR, Status.FAIL, Status.UNKNOWN, Status.SKIPPED]
_SEVERITIES_WORST_FIRST = list(reversed(Severity))


class FindingRow(NamedTuple):
    """One row of a table of findings."""

    severity: str
    line: str
    """The check, the place in the answer, and the message."""
    found: str
    """The part of the answer that the finding is about."""


def format_status(status: str) -> str:
    """Return the name that people read for a verdict or a status: "Wrong (major)" for MAJOR_WRONG."""
    return STATUS_NAMES.get(status, status)


def format_status_change(before: str, after: str) -> str:
    """Return two statuses as "Acceptable → Wrong (major)", or as "still Acceptable" if they are the same."""
    if before == after:
        return f"still {format_status(after)}"
    return f"{format_status(before)} → {format_status(after)}"


def printable(text: str) -> str:
    """Return text with a visible escape in place of each character that could control a terminal or mislead the eye."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def truncate(text: str, size: int) -> str:
    """Return the first `size` characters of a text, with a note of how many were cut."""
    if len(text) <= size:
        return text
    return f"{text[:size]}… (cut: {len(text) - size} more characters)"


def list_some(names: Sequence[str], most: int = 8) -> str:
    """Return the first few names with commas between them, and count the rest: "a, b and 3 more"."""
    text = ", ".join(names[:most])
    if len(names) > most:
        text += f" and {len(names) - most} more"
    return text


def format_amount(amount: float) -> str:
    """Return money or minutes as "1,250" or "3.50". An amount under 1 keeps three significant digits: "0.00125"."""
    if amount >= 1:
        return f"{amount:,.2f}".removesuffix(".00")
    rounded = Decimal(f"{amount:.3g}")
    return f"{rounded:f}"


def format_command(*words: str | None) -> str:
    """Return an `evalgate` command line that is quoted for a shell. Empty words are left out."""
    return shlex.join(["evalgate", *filter(None, words)])


def format_show_command(run: str, case: str, baseline: str | None = None) -> str:
    """Return the `evalgate show` command for one case of a run."""
    options = ["--baseline", baseline] if baseline else []
    if case.startswith("-"):
        return format_command("show", run, *options, "--", case)
    return format_command("show", run, case, *options)


def format_origin(run: RunInfo) -> str:
    """Say where a run comes from, as in "suite faq, partial: 3 of 30 cases, live outputs"."""
    parts = []
    if run.suite:
        parts.append(f"suite {run.suite}")
    if run.partial:
        parts.append(f"partial: {run.cases} of {run.partial['of']} cases")
    if run.origin:
        parts.append(f"{run.origin['kind']} outputs")
    return ", ".join(parts)


def format_finding(finding: Finding) -> str:
    """Return a finding as one line: its criterion and check, where in the answer it is, and its message."""
    rule = finding.criterion if finding.check == finding.criterion else f"{finding.criterion}/{finding.check}"
    status = "" if finding.status is Status.FAIL else f" ({format_status(finding.status).lower()})"
    trial = f" in trial {finding.trial}" if finding.trial > 1 else ""
    place = finding.evidence.get("where", rule)
    where = "" if place == rule else f" at {place}"
    return f"{rule}{status}{trial}{where}: {finding.message}"


def sort_worst_first(findings: Iterable[Finding]) -> list[Finding]:
    """Sort findings: those of major and critical criteria first, then by status, then by severity."""

    def rank(finding: Finding) -> tuple[bool, int, int]:
        return (
            not finding.severity.affects_status,
            _STATUSES_WORST_FIRST.index(finding.status),
            _SEVERITIES_WORST_FIRST.index(finding.severity),
        )

    return sorted(findings, key=rank)


def finding_rows(findings: Iterable[Finding]) -> list[FindingRow]:
    """Return the rows of a table of findings, worst first. Checks that were skipped for one reason share a row."""
    rows = []
    skipped_criteria_by_reason: dict[str, list[str]] = {}
    for finding in sort_worst_first(findings):
        if finding.status is Status.SKIPPED:
            skipped_criteria_by_reason.setdefault(finding.message, []).append(finding.criterion)
        else:
            found = str(finding.evidence.get("found", ""))
            rows.append(FindingRow(str(finding.severity), format_finding(finding), found))
    for reason, criteria in skipped_criteria_by_reason.items():
        rows.append(FindingRow("skipped", f"{', '.join(dict.fromkeys(criteria))}: {reason}", ""))
    return rows


def format_status_counts(status_counts: dict[CaseStatus, int]) -> str:
    """Return how many cases have each status, best first: "27 Acceptable, 3 Wrong (major)"."""
    return ", ".join(f"{count} {format_status(status)}" for status, count in reversed(status_counts.items()) if count)


def format_rates(
    metrics: dict[str, Rate],
    status_counts: dict[CaseStatus, int],
    every: bool = False,
    intervals: dict[str, Estimate] | None = None,
) -> dict[str, str]:
    """Return the text of a run's main rates, by label. A rate that tells nothing new is left out, unless `every`."""
    excluded = status_counts.get(CaseStatus.EXCLUDED, 0)
    rows = {}
    for name, label in METRIC_LABELS.items():
        if name in metrics and (every or _is_informative(name, metrics)):
            estimate = intervals.get(name) if intervals else None
            rows[label] = _format_rate(metrics[name], excluded, estimate)
    return rows


def _is_informative(name: str, metrics: dict[str, Rate]) -> bool:
    """Return whether the named rate adds anything to the rate of correct cases."""
    if name == "correct":
        return True
    if name.endswith("_try"):  # These rates differ only if some case both passed and failed.
        return metrics.get("any_try") != metrics.get("every_try")
    rate = metrics[name]
    if rate == metrics["correct"]:
        return False
    return rate.n > 0 if name == "claim_support" else rate.of > 0


def _format_rate(rate: Rate, excluded: int, estimate: Estimate | None) -> str:
    """Return a rate with its interval. A rate of cases also says how many cases were excluded from it."""
    counts_cases = rate.unit == "case"
    if not rate.of and not counts_cases:
        return "not measured"
    text = str(rate)
    if counts_cases and excluded:
        text += f", {excluded} more excluded"
    return text + interval_phrases.format_interval_suffix(estimate)


def format_retrieval(scores: RetrievalScores) -> str:
    """Return a run's retrieval scores as one line, or say what it takes to measure them."""
    from evalgate.decision.figures.retrieval import UnmatchedRetrievalScores, describe_unmatched_ids

    if not scores.measured.n:
        return "not measured: it takes `expect.cites` or `expect.passages` in a case, and `retrieved` in its output"
    by_name = {"recall": scores.recall, "precision": scores.precision, "MRR": scores.mrr, "nDCG": scores.ndcg}
    listed = ", ".join(f"{name} {score:.2f}" for name, score in by_name.items())
    line = f"in the top {scores.k}: {listed}; on {scores.measured}"
    if isinstance(scores, UnmatchedRetrievalScores):
        return f"{describe_unmatched_ids(*scores.unmatched)}; {line}"
    return line


def format_slice_state(case_slice: Slice) -> str:
    """Return the gate's result for one slice (a group of cases), whether the slice is required, and the reason."""
    text = format_status(case_slice.state or "")
    if case_slice.required:
        text += ", required"
    if case_slice.detail:
        text += f": {case_slice.detail}"
    return text


def format_override(override: AcceptedOverride) -> str:
    """Describe an owner's override of a failure: its case, its effect on the status, who gave it, and why."""
    effect = format_status_change(override.before, override.after)
    author = f"by {override.reviewer} until {override.until}"
    scope = f" ({override.scope})" if override.scope else ""
    return f"{override.case}, {override.criterion}: {effect}, {author}: {override.reason}{scope}"
