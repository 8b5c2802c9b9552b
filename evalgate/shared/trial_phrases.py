"""Words a case's trials, and the command that adds more. A trial is one answer of the system to a case."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

from evalgate.model.verdict import CaseStatus, format_count
from evalgate.shared.phrases import FindingRow, finding_rows, format_command, sort_worst_first

if TYPE_CHECKING:
    from evalgate.model.result import Finding
    from evalgate.model.run import Run

MAX_TRIALS_IN_FULL = 5
"""With more trials than this, findings and answers that are alike are shown once."""
_MARKS_PER_GROUP = 10
_MAX_RANGES = 8


def format_right_count(trials: Sequence[bool]) -> str:
    """Return "2 of 3" for two right trials and a wrong one."""
    return f"{sum(trials)} of {len(trials)}"


def format_marks(trials: Sequence[bool | None]) -> str:
    """Return ✓ for each right trial, ✗ for each wrong one and ? for each undecided one, in groups of ten."""
    marks = "".join({True: "✓", False: "✗", None: "?"}[trial] for trial in trials)
    return " ".join(marks[start : start + _MARKS_PER_GROUP] for start in range(0, len(marks), _MARKS_PER_GROUP))


def list_results(statuses: Iterable[CaseStatus]) -> list[bool | None]:
    """Return whether each trial was right, or None if it is undecided or could not be graded."""
    return [None if status in (CaseStatus.INCOMPLETE, CaseStatus.EXCLUDED) else status.correct for status in statuses]


def describe_trials(statuses: Sequence[CaseStatus]) -> str:
    """Return a phrase such as "right in 2 of 5 trials, and 1 undecided"."""
    results = list_results(statuses)
    text = f"right in {results.count(True)} of {format_count(len(results), 'trial')}"
    return f"{text}, and {results.count(None)} undecided" if None in results else text


def format_trial_numbers(numbers: Iterable[int]) -> str:
    """Return "trial 2", or "trials 1-3, 7". If that would be long, it only counts them and names the first."""
    ordered = sorted(set(numbers))
    ranges = []
    for _, members in groupby(enumerate(ordered), key=lambda member: member[1] - member[0]):
        first, *others = (number for _, number in members)
        ranges.append(f"{first}-{others[-1]}" if others else str(first))
    if len(ranges) > _MAX_RANGES:
        return f"trial {ordered[0]} and {len(ordered) - 1} more"
    return f"trials {', '.join(ranges)}" if len(ordered) > 1 else f"trial {ordered[0]}"


def summarise_findings(findings: Iterable[Finding], trials: int) -> list[FindingRow]:
    """Return the rows of a case's findings. With many trials, each check has one: its first finding, and the trials."""
    if trials <= MAX_TRIALS_IN_FULL:
        return finding_rows(findings)
    alike: dict[tuple[str, ...], list[Finding]] = {}
    for finding in sort_worst_first(findings):
        alike.setdefault((finding.criterion, finding.check, finding.status), []).append(finding)
    rows = []
    for group in alike.values():
        first = group[0]
        [row] = finding_rows([replace(first, trial=1)])  # A row names any other trial.
        numbers = format_trial_numbers(finding.trial for finding in group)
        is_same = all((finding.message, finding.evidence) == (first.message, first.evidence) for finding in group)
        where = numbers if is_same else f"this or the like in {numbers}"
        rows.append(row._replace(line=f"{row.line} ({where})"))
    return rows


def format_more_trials_command(header: Run, trials: int) -> str | None:
    """Return the command that keeps a run's answers and brings it to this many trials, or None if it is not live."""
    origin = header.origin
    if origin.adapter == "outputs" or origin.kind == "captured":
        return None
    if origin.adapter == "python" and origin.command.startswith("<"):  # No command can call a closure or a lambda.
        return None
    system = []
    if origin.file and origin.file != "system.yaml":
        system = ["--system", origin.file]
    elif not origin.file and origin.adapter in ("python", "command"):
        system = [f"--{origin.adapter}", origin.command]
    return format_command("test", header.suite, *system, "--from", header.name, "--trials", str(trials))
