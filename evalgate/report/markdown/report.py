"""Renders a report as Markdown that is small enough for a pull request to show.

A summary of the verdict comes first, and then as many cases with findings as fit. Text from a case, a source or a model
is always escaped or fenced. The helpers yield blocks (headings, paragraphs, lists and tables), which are joined with
blank lines. Fields named `terminals` count the cases of each status. A trial is one attempt of the system at a case. A
criterion is one thing that an answer must get right, and a slice is a group of cases with the same label.
"""

from collections.abc import Iterable, Iterator
from dataclasses import astuple
from typing import NamedTuple

from evalgate.decision.conditions.rates import FLAKY, MAJOR
from evalgate.decision.figures.coverage import CheckCoverage
from evalgate.decision.figures.intervals import Estimate
from evalgate.decision.slices import Slice, SliceBreakdown
from evalgate.features.gate import drop_phrases
from evalgate.features.queries.compare_markdown import render_comparison
from evalgate.model.verdict import CaseStatus, Condition, ConditionState, Rate, format_count
from evalgate.report.judge_counts import list_check_counts
from evalgate.report.markdown.case_section import render_case
from evalgate.report.markdown.evidence_sections import render_evidence_sections
from evalgate.report.markdown.first_screen import render_first_screen
from evalgate.report.markdown.note import render_note_body
from evalgate.report.markdown.score_sections import render_score_sections
from evalgate.report.requirements import describe_requirement
from evalgate.report.simple import has_claim_support, hide_unused_parts, stage_to_show, statuses_to_show
from evalgate.report.views import ReportView
from evalgate.shared import interval_phrases, phrases
from evalgate.shared.markdown import MAX_ROWS, code_block, escape_markdown, table
from evalgate.shared.measures import Measures
from evalgate.shared.views import RunInfo

_MAX_BYTES = 900_000
"""Nothing further is added after this size, so that a pull request can show the whole report."""
_BLOCK_SEPARATOR = "\n\n"
_SHORT_COMMIT_LENGTH = 12


class _RunColumn(NamedTuple):
    """The figures of one run, for its column in the tables that show a run beside its baseline."""

    name: str
    status_counts: dict[CaseStatus, int]
    metrics: dict[str, Rate]
    intervals: dict[str, Estimate]


def render(view: ReportView) -> bytes:
    """Return the content of the Markdown file. It ends by saying what was left out for lack of room."""
    view = hide_unused_parts(view)
    ids_with_findings = {case.id for case in view.cases if case.findings}
    details = [detail for detail in view.details if detail.findings or detail.id in ids_with_findings]
    blocks, bytes_left = _take_while_fitting(_render_summary(view), _MAX_BYTES)
    case_sections, _ = _take_while_fitting(map(render_case, details), bytes_left)
    if case_sections:
        blocks += ["## Cases", *case_sections]
    if bytes_left < 0:
        blocks.append("Cut here, at the size that a page can show. The JSON report has the rest.")
    omitted_ids = ids_with_findings - {detail.id for detail in details[: len(case_sections)]}
    if omitted_ids:
        blocks.append(
            f"Left out: {format_count(len(omitted_ids), 'more case')} with findings. The JSON report lists all."
        )
    return _BLOCK_SEPARATOR.join(blocks).encode() + b"\n"


def _take_while_fitting(blocks: Iterable[str], bytes_left: int) -> tuple[list[str], int]:
    """Return the first blocks that fit, and the bytes that are left, which are negative if a block did not fit."""
    kept = []
    for block in blocks:
        bytes_left -= len(block.encode()) + len(_BLOCK_SEPARATOR)
        if bytes_left < 0:
            break
        kept.append(block)
    return kept, bytes_left


def _render_summary(view: ReportView) -> Iterator[str]:
    """Yield every section but the cases."""
    yield from render_first_screen(view)
    yield "## Conditions"
    yield table(
        ("Condition", "Result", "What was found", "What it checks"), map(_format_condition_row, view.conditions)
    )
    if view.note:
        yield "## Release note"
        yield from render_note_body(view, "###")
    if view.metrics:
        yield from _render_statuses_and_rates(view)
    if drop_phrases.find_drop_condition(view):
        yield from drop_phrases.render_drop_section(view, "##", MAX_ROWS)
    elif view.comparison:
        yield from render_comparison(view.comparison)
    yield from render_score_sections(view)
    if view.measures:
        yield from _render_slices(view.measures.sliced)
        yield from _render_coverage(view.measures, list_check_counts(view))
    yield from render_evidence_sections(view)
    yield from _render_origin(view)


def _format_condition_row(condition: Condition) -> list[str]:
    state = phrases.format_status(condition.state)
    if not condition.required and condition.state is not ConditionState.PASS:
        state += ", not required"
    return [condition.id, state, condition.detail, f"Whether {describe_requirement(condition.id)}"]


def _render_statuses_and_rates(view: ReportView) -> Iterator[str]:
    """Yield a table of cases by status and a table of rates, with a column for the baseline if there is one."""
    columns = _build_run_columns(view)
    run_names = [column.name for column in columns]
    yield "## Results"
    status_rows = [
        [phrases.format_status(status), *(str(column.status_counts[status]) for column in columns)]
        for status in statuses_to_show(view)
    ]
    yield table(("Status", *run_names), status_rows)

    rates_by_column = [_format_rates(column) for column in columns]
    labels = list(rates_by_column[-1])
    # "Correct in any trial" and "correct in every trial" say nothing new unless some case's trials disagree.
    if all(column.metrics["any_try"] == column.metrics["every_try"] for column in columns):
        labels = [label for label in labels if not label.endswith("-try")]
    if not has_claim_support(view):
        labels = [label for label in labels if label != phrases.METRIC_LABELS["claim_support"]]
    if drop_phrases.find_drop_condition(view):  # These count a case by its worst trial, which the gate then does not.
        condition_ids = {condition.id for condition in view.conditions}
        labels = [label for label in labels if label not in (MAJOR.id, FLAKY.id) or label in condition_ids]
    rate_rows = [[label, *(rates.get(label, "") for rates in rates_by_column)] for label in labels]
    yield table(("Rate", *run_names), rate_rows)


def _build_run_columns(view: ReportView) -> list[_RunColumn]:
    """Return the figures of the baseline, if there is one, and then those of the run."""
    intervals = view.measures.intervals if view.measures else {}
    candidate = _RunColumn(view.run.name, view.terminals, view.metrics, intervals)
    compared = view.comparison
    if not compared:
        return [candidate]
    baseline = _RunColumn(
        name=compared.baseline.name,
        status_counts=compared.terminals["baseline"],
        metrics=compared.metrics["baseline"],
        intervals=compared.intervals["baseline"],
    )
    return [baseline, candidate]


def _format_rates(column: _RunColumn) -> dict[str, str]:
    """Return every rate of one run as text, by its label."""
    rates = phrases.format_rates(column.metrics, column.status_counts, every=True, intervals=column.intervals)
    return rates | interval_phrases.format_further_rates(column.intervals, column.status_counts, every=True)


def _render_slices(sliced: SliceBreakdown) -> Iterator[str]:
    """Yield the results by slice (a group of cases, such as `language=de`), with failed and required slices first."""
    if not sliced.slices and not sliced.left_out:
        return
    yield "## Slices"
    groups = sorted(
        sliced.slices,
        key=lambda group: (group.state is not ConditionState.FAIL, not group.required, not group.not_correct),
    )
    if groups:
        yield table(("Slice", "Correct", "Critical", "State", "Not correct"), map(_format_slice_row, groups[:MAX_ROWS]))
    if len(groups) > MAX_ROWS:
        yield f"Left out: {len(groups) - MAX_ROWS} more. The JSON report lists all."
    yield from map(escape_markdown, interval_phrases.describe_slice_gaps(sliced.without, sliced.left_out))


def _format_slice_row(group: Slice) -> list[str]:
    correct = interval_phrases.format_rate_with_excluded(group.metrics["correct"], group.terminals)
    interval = interval_phrases.format_interval_suffix(group.intervals.get("correct"))
    critical = str(group.terminals[CaseStatus.CRITICAL_WRONG])
    state = phrases.format_slice_state(group)
    return [group.name, correct + interval, critical, state, phrases.list_some(group.not_correct)]


def _render_coverage(measures: Measures, check_counts: list[CheckCoverage]) -> Iterator[str]:
    """Yield the criteria on which answers were graded, how often each check applied, and the quality of retrieval."""
    yield "## What was measured"
    criterion_rows = [
        [
            criterion.name,
            criterion.unit,
            criterion.grader,
            criterion.severity,
            criterion.owner or "",
            ", ".join(criterion.requires),
            criterion.fallback,
        ]
        for criterion in measures.criteria
    ]
    yield table(("Criterion", "Unit", "Grader", "Severity", "Owner", "Requires", "Fallback"), criterion_rows)
    check_rows = [[str(value) for value in astuple(coverage)] for coverage in check_counts]
    header = ("Criterion", "Check", "Applied", "Not applicable", "Unknown", "Failed", "Skipped", "Errors")
    yield table(header, check_rows)
    if measures.retrieval.measured.n:
        yield f"Retrieval {escape_markdown(phrases.format_retrieval(measures.retrieval))}."


def _render_origin(view: ReportView) -> Iterator[str]:
    """Yield where each run's answers came from, and the commands that compute the verdict again."""
    yield "## Origin"
    rows = [_format_origin_row(run) for run in (view.run, view.baseline) if run]
    yield table(("Run", "Created", "Outputs", "From", "Commit"), rows)
    baseline_option = ["--baseline", view.baseline.name] if view.baseline else []
    stage_option = ["--stage", view.stage] if stage_to_show(view) else []
    gate_command = phrases.format_command("gate", view.run.name, *baseline_option, *stage_option, "--at", str(view.at))
    yield f"To recompute this verdict, `{view.verdict}`, from a clone:"
    yield code_block(f"evalgate verify\n{gate_command}")


def _format_origin_row(run: RunInfo) -> list[str]:
    origin = run.origin or {}
    commit = ""  # The key is absent if the run is damaged, or if the audience may not see it.
    if "commit" in origin:
        commit = (origin["commit"] or "none")[:_SHORT_COMMIT_LENGTH]
    if origin.get("dirty"):
        commit += " with changes"
    return [run.name, run.created or "unknown", origin.get("kind", "unknown"), origin.get("command", ""), commit]
