"""Builds a report's list of cases, with one row for each.

The rows of a huge run would fit neither in memory nor in a browser. So its list leaves out most of the plain passes:
the correct cases about which there is nothing else to say. Every count in the report still includes them.
"""

from collections.abc import Callable, Container, Iterator

from evalgate.decision.case_status import CaseState
from evalgate.features.gate.evaluation import GateResult
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.verdict import format_count
from evalgate.report.views import CaseRow
from evalgate.shared.chat.lines import find_question

MAX_CASES_ALL_LISTED = 100_000
"""A run with more cases than this is huge."""
PLAIN_PASSES_LISTED = 1000
"""How many plain passes the list of a huge run keeps, as examples."""
_QUESTION_EXCERPT_LENGTH = 100


def iterate_case_rows(result: GateResult) -> Iterator[CaseRow]:
    """Yield a row for every case of the run, in order of id."""
    return (_build_row(case, result) for case, _ in result.inputs.run.cases())


def choose_case_rows(result: GateResult, visible_ids: Container[str] | None) -> tuple[list[CaseRow], int]:
    """Return the rows that a report lists, and the number of plain passes that its reader could see and will not.

    `visible_ids` are the cases that the report's audience may see, or None for all. The caller filters by them.
    """
    states = result.candidate.after.cases
    if len(states) <= MAX_CASES_ALL_LISTED:
        return list(iterate_case_rows(result)), 0
    is_plain_pass = _make_plain_pass_test(result)
    rows = []
    plain_passes = 0
    for case, _ in result.inputs.run.cases():
        if is_plain_pass(states[case.id]):
            if visible_ids is not None and case.id not in visible_ids:
                continue
            plain_passes += 1
            if plain_passes > PLAIN_PASSES_LISTED:
                continue
        rows.append(_build_row(case, result))
    return rows, max(plain_passes - PLAIN_PASSES_LISTED, 0)


def describe_unlisted_cases(count: int, *, is_filtered: bool) -> str:
    """Return the notice that a report does not list every case. `is_filtered` says that it is for an audience."""
    where = "no row here" if is_filtered else "a row only in the CSV and JUnit reports"
    return (
        f"This run is too large to list whole: {format_count(count, 'case')} that passed with no finding "
        f"{'has' if count == 1 else 'have'} {where}. Every count includes them."
    )


def _make_plain_pass_test(result: GateResult) -> Callable[[CaseState], bool]:
    """Return a function that says whether a case is correct, has no finding, and is of no other interest.

    It is of interest if its status or its trials differ, or if a condition, a review or an outcome event is about it.
    """
    candidate = result.candidate
    baseline_cases = result.baselines[0].after.cases if result.baselines else {}
    named_ids: set[str | None] = {case_id for condition in result.conditions for case_id in condition.cases}
    named_ids.update(case_id for case_id, _ in (*candidate.reasons, *candidate.panels))
    named_ids.update(event.answer for event in result.candidate_context.events.active)

    def is_plain_pass(case: CaseState) -> bool:
        return (
            case.status.correct
            and not case.findings
            and not candidate.before.cases[case.id].findings
            and len(set(case.trial_statuses)) == 1
            and baseline_cases.get(case.id, case).status is case.status
            and case.id not in named_ids
        )

    return is_plain_pass


def _build_row(case: Case, result: GateResult) -> CaseRow:
    """Return a case's row, with its status after review, before review and in the baseline."""
    state = result.candidate.after.cases[case.id]
    in_baseline = result.baselines[0].after.cases.get(case.id) if result.baselines else None
    return CaseRow(
        id=state.id,
        terminal=state.status,
        findings=state.findings,
        automatic_terminal=result.candidate.before.cases[case.id].status,
        baseline_terminal=in_baseline.status if in_baseline else None,
        question=_shorten_question(find_question(case)),
        labels=state.labels,
        trials=state.trial_statuses,
        flaky=state.flaky,
        pending=state.pending,
        claims=state.claims,
        supported=state.supported,
    )


def _shorten_question(case_input: object) -> str:
    """Return the start of a case's input, on one line."""
    text = case_input if isinstance(case_input, str) else canonical.to_text(case_input)
    start = " ".join(text[:_QUESTION_EXCERPT_LENGTH].split())
    return f"{start}…" if len(text) > _QUESTION_EXCERPT_LENGTH else start
