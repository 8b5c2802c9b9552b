"""Puts an audit into words and tables, so that the terminal and the report files say the same."""

import json
import re
from collections import Counter
from typing import NamedTuple

from evalgate.decision.audit.drift import Drift
from evalgate.decision.audit.history import Escape, Layer
from evalgate.decision.audit.layers import LayerRecord, SecondLook
from evalgate.decision.audit.proposal import Proposal, ProposalKind
from evalgate.decision.audit.queue_age import QueueAge
from evalgate.features.audit.views import AuditView, SuiteAudit
from evalgate.model.ruleset import BUILT_IN_CRITERIA
from evalgate.model.verdict import Rate, format_count, format_percent
from evalgate.shared.interval_phrases import format_points
from evalgate.shared.phrases import list_some

NO_PROPOSAL = "There is not enough evidence to propose a change."
NOT_RECHECKED = "not rechecked"
_UNKNOWN_CRITERION = "(unknown)"
_PLAIN_WORD = re.compile(r"(?!(true|false|null)$)[a-z][\w-]*", re.ASCII | re.IGNORECASE)
_WITHHELD_CHANGES = {
    ProposalKind.MOVE_TO_RULES: "move to rules",
    ProposalKind.LOWER_SAMPLE: "lower sample",
    ProposalKind.CLARIFY_RUBRIC: "new rubric",
}


class Section(NamedTuple):
    """One table of an audit."""

    id: str
    title: str
    remark: str
    """How to read the table, or what it means that it has no rows."""
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]


def describe_scope(view: AuditView, suite: SuiteAudit) -> str:
    """Return a sentence on the days and the runs that a suite's audit covers."""
    so_far = " so far" if view.at < view.period.end else ""
    return (
        f"{format_count(len(suite.runs), 'run')} from {view.period.start} to {min(view.at, view.period.end)}{so_far}."
    )


def describe_evidence(view: AuditView) -> str:
    """Return a sentence on what the proposals rest on."""
    return (
        f"They are based on the records from {view.evidence_since} to {view.at}, "
        "with the current rubrics. Nothing was changed."
    )


def count_headlines(suite: SuiteAudit) -> dict[str, tuple[str, str]]:
    """Return the main figures by their labels, each as an amount and a remark. An unknown amount is empty."""
    misses = sum(len(record.misses) for record in suite.layers)
    passes = sum(record.passes_rechecked for record in suite.layers)
    false_alarms = sum(len(record.false_alarms) for record in suite.layers)
    failures = sum(record.failures_rechecked for record in suite.layers)
    oldest = max((age.oldest_age for age in suite.queue if age.oldest_age is not None), default=None)
    waiting = "in the review queue" if oldest is None else f"the oldest for {_format_days(oldest)}"
    return {
        "Misses": (str(misses), f"of {passes} rechecked") if passes else ("", "nothing was rechecked"),
        "False alarms": (str(false_alarms), f"of {failures} rechecked") if failures else ("", "nothing was rechecked"),
        "Waiting": (str(sum(age.open for age in suite.queue)), waiting),
        "Proposals": (str(len(suite.proposals)), "for you to decide"),
    }


def build_sections(view: AuditView, suite: SuiteAudit) -> list[Section]:
    """Return the tables of a suite's audit. One that has no rows is kept only if that says something."""
    shown = [record for record in suite.layers if not _is_idle_built_in(record)] or suite.layers
    layers = Section(
        "layers",
        "Layers",
        "A miss is a bad answer that was passed, and a false alarm is a good one that was failed. "
        "Both are out of the verdicts that a later layer looked at again."
        if suite.layers
        else "Nothing was graded in this period.",
        ("Layer", "Criterion", "Failed", "Misses", "False alarms"),
        [_format_layer(record) for record in shown],
    )
    optional = [
        Section("errors", "Misses and false alarms", "", ("Layer", "Criterion", "What"), _list_errors(suite)),
        Section("escapes", "Bad answers in real work", "", ("Day", "Answer", "What"), _list_escapes(suite.escapes)),
        Section(
            "queue",
            "Review queue",
            f"As it stood on {min(view.at, view.period.end)}. Wait and age are medians.",
            ("Criterion", "Closed", "Wait", "Open", "Age", "Oldest"),
            [_format_queue(age) for age in suite.queue],
        ),
        Section(
            "drift",
            "Drift",
            "A share has drifted if the 95% interval of its change leaves out zero.",
            ("Share", view.previous.name, view.period.name, "Change"),
            _list_drift(suite),
        ),
    ]
    return [layers, *(section for section in optional if section.rows)]


def build_withheld_section(suite: SuiteAudit) -> Section:
    """Return the table of the changes that the evidence does not support."""
    rows: list[tuple[str, ...]] = [(one.criterion, _WITHHELD_CHANGES[one.kind], one.reason) for one in suite.withheld]
    return Section("withheld", "Not proposed", "", ("Criterion", "Change", "Why not"), rows)


def format_sample_entries(proposal: Proposal) -> list[str]:
    """Return the lines of YAML to put under `review.sample`."""
    return [f"- {_format_yaml(entry)}" for entry in proposal.sample]


def _format_yaml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_format_yaml(key)}: {_format_yaml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, int | float):
        return f"{value * 100:g}%"
    return str(value) if _PLAIN_WORD.fullmatch(str(value)) else json.dumps(value, ensure_ascii=False)


def _is_idle_built_in(record: LayerRecord) -> bool:
    """Return whether a record is of a criterion that the user never wrote, and has nothing to tell."""
    has_figures = record.failed.now.n or record.passes_rechecked or record.failures_rechecked
    return record.criterion in BUILT_IN_CRITERIA and record.layer is Layer.RULES and not has_figures


def _format_layer(record: LayerRecord) -> tuple[str, ...]:
    if record.criterion is None:
        return record.layer, _UNKNOWN_CRITERION, "", str(len(record.misses)), ""
    failed = record.failed.now
    return (
        record.layer,
        record.criterion,
        f"{failed.n} of {failed.of}" if failed.of else "",
        _format_errors(len(record.misses), record.passes_rechecked, had_any=failed.n < failed.of),
        _format_errors(len(record.false_alarms), record.failures_rechecked, had_any=failed.n > 0),
    )


def _format_errors(count: int, rechecked: int, had_any: bool) -> str:
    """Return "1 of 20". Where no verdict got a second look the count is unknown, which is not the same as none."""
    if rechecked:
        return f"{count} of {rechecked}"
    return NOT_RECHECKED if had_any else "-"


def _list_errors(suite: SuiteAudit) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for record in suite.layers:
        for verb, looks in (("missed, and found", record.misses), ("cleared", record.false_alarms)):
            by_finder: dict[str, list[SecondLook]] = {}
            for look in looks:
                by_finder.setdefault(look.by, []).append(look)
            for finder, found in by_finder.items():
                cases = list_some([f"{look.case} ({look.run})" for look in found], most=3)
                rows.append((record.layer, record.criterion or _UNKNOWN_CRITERION, f"{verb} by {finder}: {cases}"))
    return rows


def _list_escapes(escapes: list[Escape]) -> list[tuple[str, ...]]:
    """Return a row for each bad answer, but only one for all the major rework of answers that no test saw."""
    rows: list[tuple[str, ...]] = []
    untested = Counter[str]()
    for escape in escapes:
        if escape.kind == "major_rework" and not escape.case and not escape.missed_by:
            untested[escape.run] += 1
            continue
        parts = [escape.kind.replace("_", " ") + (f", a gap of {escape.gap}" if escape.gap else "")]
        if not escape.case:
            parts.append("no test saw this answer")
        if escape.missed_by:
            parts.append(f"missed by {', '.join(escape.missed_by)}")
        if escape.criteria:
            parts.append(f"fails {', '.join(escape.criteria)}")
        rows.append((str(escape.day), escape.name, "; ".join(parts)))
    for run, count in untested.items():
        rows.append(("-", format_count(count, "answer"), f"major rework, in {run}; no test saw them"))
    return rows


def _format_queue(age: QueueAge) -> tuple[str, ...]:
    oldest = f"{_format_days(age.oldest_age)} ({age.oldest_case})" if age.open else "-"
    closed = str(age.closed), _format_days(age.median_wait)
    return age.criterion, *closed, str(age.open), _format_days(age.median_age), oldest


def _list_drift(suite: SuiteAudit) -> list[tuple[str, ...]]:
    """Return a row for each outcome, and for each layer and criterion whose share of failures drifted."""
    shares = {grade.replace("_", " "): drift for grade, drift in suite.outcomes.items()}
    for record in suite.layers:
        if record.failed.drifted:
            shares[f"{record.criterion}, failed by {record.layer}"] = record.failed
    return [
        (name, _format_share(drift.before), _format_share(drift.now), _format_change(drift))
        for name, drift in shares.items()
    ]


def _format_share(rate: Rate) -> str:
    return f"{format_percent(rate.n / rate.of)} of {rate.of}" if rate.of else "none"


def _format_change(drift: Drift) -> str:
    if drift.change is None or drift.interval is None:
        return "not measured"
    low, high = drift.interval
    change = f"{format_points(drift.change)} ({low * 100:+.1f} to {high * 100:+.1f})"
    return f"drifted: {change}" if drift.drifted else change


def _format_days(days: float | None) -> str:
    if days is None:
        return "-"
    return "1 day" if days == 1 else f"{days:g} days"
