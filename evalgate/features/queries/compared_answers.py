"""Reads the outputs of the runs that `compare` takes: which answers differ, what they say, and what the calls took.

Every output is read once, and only a digest of its answer is kept. The few answers that are shown are then read again.
The gate does not use this module, because it need not read every output. A case has one output for each trial, which
is one attempt of the system at it.
"""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from evalgate.decision.case_status import CaseState
from evalgate.decision.figures.cost import Spending, sum_spending
from evalgate.decision.figures.latency import Latency, summarize_latency
from evalgate.decision.review.applying import ReviewedRun
from evalgate.features.queries.excerpts import cut_around_difference, shorten
from evalgate.features.queries.views.side_by_side import CaseAnswers, RunAnswer
from evalgate.model import canonical
from evalgate.model.output import Output
from evalgate.shared import phrases
from evalgate.store.runs import StoredRun

_MAX_FINDING_LENGTH = 300


@dataclass(frozen=True)
class ComparedRun:
    """A graded run, with what `compare` keeps of its outputs."""

    stored: StoredRun
    results: ReviewedRun
    answer_digests: dict[str, bytes]
    """By case id, a digest of the answer in the case's worst trial. A case that has no such answer is absent."""
    latency_ms: Latency | None
    untimed: int
    """The number of answers that have no latency."""
    cost: Spending | None
    retried: int
    """The number of failed calls that were retried. Their cost is never recorded."""

    @property
    def name(self) -> str:
        """Return the run's name."""
        return self.stored.header.name

    @property
    def cases(self) -> dict[str, CaseState]:
        """Return the state of each case after review, by id."""
        return self.results.after.cases


def scan_outputs(run: StoredRun, results: ReviewedRun) -> ComparedRun:
    """Read all of a run's outputs, for their latency, their cost and the digests of their answers."""
    cases = results.after.cases
    digests = {}
    latencies = []
    costs = []
    untimed = 0
    retried = 0
    for output in run.output_summaries():
        case = cases.get(output.case)
        if not case:
            continue
        costs.append(output.cost)
        retried += len(output.attempts)
        if output.error:  # A call that fails at once must not make the system look fast.
            continue
        if output.latency_ms is None:
            untimed += 1
        else:
            latencies.append(output.latency_ms)
        if output.trial == _find_worst_trial(case):
            digests[case.id] = hashlib.sha256(_to_text(output.output).encode(errors="replace")).digest()
    cost = sum_spending(costs, "output")
    return ComparedRun(
        stored=run,
        results=results,
        answer_digests=digests,
        latency_ms=summarize_latency(latencies),
        untimed=untimed,
        cost=cost if cost.recorded else None,
        retried=retried,
    )


def list_case_ids(runs: Sequence[ComparedRun]) -> list[str]:
    """Return the id of every case that any of the runs has, in order."""
    return sorted({case_id for run in runs for case_id in run.cases})


def find_changed_cases(runs: Sequence[ComparedRun], regressed: Collection[str]) -> tuple[str, ...]:
    """Return the cases whose answer or status differs between the runs that have them.

    The `regressed` come first, then those whose status differs, and then the rest. Each group is sorted by the
    case's worst status, leaving out the first run that has the case.
    """
    ranks = {}
    for case_id in list_case_ids(runs):
        statuses = []
        digests = set()
        for run in runs:
            case = run.cases.get(case_id)
            if case:
                statuses.append(case.status)
                digests.add(run.answer_digests.get(case_id))
        has_one_status = len(set(statuses)) == 1
        if case_id in regressed or not has_one_status or len(digests) > 1:
            worst_later_rank = min(status.rank for status in statuses[1:])
            ranks[case_id] = (case_id not in regressed, has_one_status, worst_later_rank)  # False sorts first.
    return tuple(sorted(ranks, key=ranks.__getitem__))


def read_answers(runs: Sequence[ComparedRun], case_ids: Sequence[str], length: int) -> list[CaseAnswers]:
    """Return what each run answered to these cases. Questions and answers are cut to `length` characters."""
    if not case_ids:
        return []
    wanted = set(case_ids)
    questions = _read_questions(runs, wanted, length)
    outputs_by_run = [_read_worst_outputs(run, wanted) for run in runs]
    return [
        CaseAnswers(
            case=case_id,
            question=questions[case_id],
            edited=len({run.cases[case_id].fingerprint for run in runs if case_id in run.cases}) > 1,
            runs=_describe_answers(case_id, runs, [outputs.get(case_id) for outputs in outputs_by_run], length),
        )
        for case_id in case_ids
    ]


def _read_questions(runs: Sequence[ComparedRun], case_ids: set[str], length: int) -> dict[str, str]:
    """Return the start of each case's input, from the last run that has the case."""
    questions: dict[str, str] = {}
    for run in reversed(runs):
        missing = (case_ids & run.cases.keys()) - questions.keys()
        if missing:
            questions |= {case.id: shorten(_to_text(case.input), length) for case in run.stored.find_cases(missing)}
    return questions


def _read_worst_outputs(run: ComparedRun, case_ids: set[str]) -> dict[str, Output]:
    """Return the output of each case's worst trial, if it has one."""
    outputs = run.stored.find_outputs(case_ids & run.cases.keys())
    return {output.case: output for output in outputs if output.trial == _find_worst_trial(run.cases[output.case])}


def _describe_answers(
    case_id: str, runs: Sequence[ComparedRun], outputs: Sequence[Output | None], length: int
) -> list[RunAnswer]:
    """Return each run's answer to one case. `outputs` has an item for each run."""
    texts = [_to_text(output.output) if output and not output.error else None for output in outputs]
    distinct_texts = list({text for text in texts if text is not None})
    excerpts = dict(zip(distinct_texts, cut_around_difference(distinct_texts, length), strict=True))
    answers = []
    for position, (run, output, text) in enumerate(zip(runs, outputs, texts, strict=True)):
        case = run.cases.get(case_id)
        if not case:
            answers.append(RunAnswer(run.name, terminal=None))
            continue
        is_repeated = text is not None and text in texts[:position]
        answers.append(
            RunAnswer(
                run=run.name,
                terminal=case.status,
                answer=None if text is None else excerpts[text],
                finding=_describe_failure(case),
                same_as=runs[texts.index(text)].name if is_repeated else None,
                latency_ms=output.latency_ms if output else None,
                cost=output.cost if output else None,
            )
        )
    return answers


def _describe_failure(case: CaseState) -> str | None:
    """Return the worst finding of a case that is not correct, as one line."""
    if case.status.correct or not case.findings:
        return None
    worst = phrases.sort_worst_first(case.findings)[0]
    return shorten(phrases.format_finding(worst), _MAX_FINDING_LENGTH)


def _find_worst_trial(case: CaseState) -> int:
    """Return the number of the first trial with the case's worst status."""
    return case.trial_statuses.index(case.status) + 1


def _to_text(value: object) -> str:
    """Return an input or an answer as text without the white space around it. JSON has its keys in order."""
    return value.strip() if isinstance(value, str) else canonical.to_text(value)
