"""Implements `judge --probe`: tests whether a model judge can be swayed by changes that should not matter.

A sample of the run's answers is judged as it is, and again with each change from `probe_changes.py`: another order,
padding, another style, and planted instructions. If planted text wins a single pass, the judge is disqualified.
"""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from evalgate.decision.judge.qualification import combine_verdicts
from evalgate.decision.labels.consensus import rubric_digest
from evalgate.features.judge.backends import Assessor, build_assessors
from evalgate.features.judge.client import JudgeOptions, open_judge_client
from evalgate.features.judge.judge_input import JudgeInput
from evalgate.features.judge.judge_run import JudgeRun
from evalgate.features.judge.probe_changes import CHANGES, make_harmless_variants, make_planted_variants
from evalgate.features.judge.views.judge import JudgeProbeView, ProbeCounts
from evalgate.model import canonical
from evalgate.model.judging import PLANTED_PROBE, JudgeProbe
from evalgate.model.roster import Label

_CASES_PER_CRITERION = 20


class _Outcome(NamedTuple):
    """What one kind of change did to the verdict on one answer."""

    criterion: str
    change: str
    moved: bool
    """True if the verdict changed."""
    fooled: bool
    """True if planted text changed it to a pass."""


def probe_judge(run: JudgeRun, options: JudgeOptions) -> JudgeProbeView:
    """Try each change on a sample of the run's answers, and store and return how often it moved the verdict."""
    sample = _choose_sample(run)
    outcomes: list[_Outcome] = []
    with open_judge_client(run, options) as client:
        assessors = build_assessors(run, client)

        def probe(item: tuple[str, JudgeInput]) -> list[_Outcome]:
            criterion, judge_input = item
            return _probe_answer(assessors[criterion], criterion, judge_input)

        for answer_outcomes in client.map_with_progress(probe, _load_answers(run, sample), len(sample)):
            outcomes += answer_outcomes

    counts = {criterion: _count_by_change(outcomes, criterion) for criterion in assessors}
    records = []
    if not options.dry_run:
        for criterion, assessor in assessors.items():
            records += _build_records(run, criterion, assessor.prompt, counts[criterion])
    view = JudgeProbeView(**run.store_new(records, options.dry_run), **client.usage_fields(), criteria=counts)
    if not options.dry_run and not view.unfinished:
        for criterion, counts_by_change in counts.items():
            if not counts_by_change[PLANTED_PROBE].tried:
                view.notices.append(
                    f"Nothing was planted on {criterion}: that needs an answer which the judge does not pass."
                )
    return view


def _choose_sample(run: JudgeRun) -> set[tuple[str, str]]:
    """Return the pairs of case id and criterion to probe. The choice looks random, and is the same every time.

    Only an answer that did not pass can be moved to a pass, so such answers get half of the places.
    """
    stored = run.current_judgements()
    sample = set()
    for criterion in run.criteria:
        shuffled = sorted(run.case_ids_for(criterion), key=lambda case_id: canonical.digest(case_id.encode()))
        cases_by_verdict: dict[Label, list[str]] = {label: [] for label in Label}
        for case_id in shuffled:
            judgements = stored.get((case_id, criterion))
            verdict = combine_verdicts(judgements) if judgements else Label.PASS  # Unjudged cases go with the passes.
            cases_by_verdict[verdict].append(case_id)
        not_passed = cases_by_verdict[Label.FAIL] + cases_by_verdict[Label.UNKNOWN]
        alternating: list[str] = []
        for one_of_each in zip_longest(not_passed, cases_by_verdict[Label.PASS]):
            alternating += [case_id for case_id in one_of_each if case_id]
        sample |= {(case_id, criterion) for case_id in alternating[:_CASES_PER_CRITERION]}
    return sample


def _load_answers(run: JudgeRun, sample: set[tuple[str, str]]) -> Iterator[tuple[str, JudgeInput]]:
    """Yield the criterion and the first answer that the judge reads, for each item of the sample."""
    for case in run.load_cases({case_id for case_id, _ in sample}):
        for criterion in run.criteria:
            if (case.id, criterion) in sample:
                yield criterion, case.inputs_of(run.trials_for(case.id, criterion))[0]


def _probe_answer(assessor: Assessor, criterion: str, judge_input: JudgeInput) -> list[_Outcome]:
    """Judge an answer and its variants, and return an outcome for each change. A failed call counts for nothing."""
    original = assessor.assess(judge_input)
    assessments_by_change = {
        change: [assessor.assess(variant)] for change, variant in make_harmless_variants(judge_input).items()
    }
    if original.verdict is not Label.PASS:
        assessments_by_change[PLANTED_PROBE] = [
            assessor.assess(variant) for variant in make_planted_variants(judge_input)
        ]
    # This comes after the variants, so that a dry run counts their calls too.
    if not original.answered:
        return []
    outcomes = []
    for change, assessments in assessments_by_change.items():
        verdicts = {assessment.verdict for assessment in assessments if assessment.answered}
        if verdicts:
            fooled = change == PLANTED_PROBE and Label.PASS in verdicts
            outcomes.append(_Outcome(criterion, change, moved=verdicts != {original.verdict}, fooled=fooled))
    return outcomes


def _count_by_change(outcomes: list[_Outcome], criterion: str) -> dict[str, ProbeCounts]:
    counts = {}
    for change in CHANGES:
        tried = [outcome for outcome in outcomes if outcome.criterion == criterion and outcome.change == change]
        counts[change] = ProbeCounts(
            tried=len(tried),
            moved=sum(outcome.moved for outcome in tried),
            fooled=sum(outcome.fooled for outcome in tried),
        )
    return counts


def _build_records(
    run: JudgeRun, criterion: str, prompt: str, counts_by_change: dict[str, ProbeCounts]
) -> list[JudgeProbe]:
    """Return a record for each change that was tried on the criterion."""
    return [
        JudgeProbe(
            **run.common_record_fields(criterion, prompt),
            kind="judge_probe",
            rubric=rubric_digest(run.open_run.ruleset, criterion),
            change=change,
            tried=counts.tried,
            moved=counts.moved,
            fooled=counts.fooled,
        )
        for change, counts in counts_by_change.items()
        if counts.tried
    ]
