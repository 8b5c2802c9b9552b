"""Tests a model judge on known answers, so that it can gain provisional standing without experts' labels.

`known_answers.py` makes the answers, and `decision/judge/provisional.py` derives the standing from the records that
are made here. No answer that has a stored verdict is asked about again, so a test is paid for once.
"""

from collections.abc import Sequence
from itertools import chain

from evalgate.decision.judge.advice import find_current_judgements
from evalgate.decision.judge.provisional import (
    ProvisionalStanding,
    derive_provisional_standing,
    explain_too_few,
    find_tests,
    find_worst_verdicts,
    find_yardstick,
    list_provisional_criteria,
    references_digest,
)
from evalgate.decision.judge.qualification import JudgeQualifier, find_system_models
from evalgate.decision.labels.consensus import rubric_digest
from evalgate.features.judge.backends import Assessor
from evalgate.features.judge.client import JudgeClient
from evalgate.features.judge.judge_input import Assessment
from evalgate.features.judge.judge_run import JudgeRun
from evalgate.features.judge.known_answers import PlannedAnswer, plan_known_answers
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.qualification_cache import is_qualified
from evalgate.model.judging import Judgement, JudgeTest, KnownAnswer

_MAX_REASON_LENGTH = 300


class ProvisionalTester:
    """Tests the judge during one `judge` command. It does nothing unless the ruleset allows a provisional judge."""

    def __init__(self, run: JudgeRun, client: JudgeClient, assessors: dict[str, Assessor]) -> None:
        self._run = run
        self._client = client
        self._assessors = assessors
        self._criteria = [name for name in list_provisional_criteria(run.open_run.ruleset) if name in assessors]
        self.records: list[JudgeTest] = []
        """The tests that were made, including one that was broken off. The caller stores them."""

    def test_where_needed(self, new_judgements: Sequence[Judgement], test_ahead: bool) -> None:
        """Test the judge on each criterion that lacks a test, if a pass waits for one or `test_ahead` is set."""
        if not self._criteria:
            return
        opened = self._run.open_run.with_records(new_judgements)
        qualifier = self._build_qualifier(opened)
        waiting = opened.review_state.unheeded_cases()
        for criterion, standing in self._derive_standings(opened).items():
            if not standing.tested and (test_ahead or criterion in waiting):
                self._test(criterion, qualifier)

    def derive_standings(self, new_judgements: Sequence[Judgement]) -> dict[str, ProvisionalStanding]:
        """Return the standing on each criterion for which the judge is not qualified, counting the new records."""
        if not self._criteria:
            return {}
        return self._derive_standings(self._run.open_run.with_records([*new_judgements, *self.records]))

    def _derive_standings(self, opened: OpenRun) -> dict[str, ProvisionalStanding]:
        qualifier = self._build_qualifier(opened)
        prompts = {criterion: self._assessors[criterion].prompt for criterion in self._criteria}
        return {
            criterion: derive_provisional_standing(qualifier, criterion, prompt, opened.context.bases)
            for criterion, prompt in prompts.items()
            if not is_qualified(qualifier, criterion, prompt)
        }

    def _build_qualifier(self, opened: OpenRun) -> JudgeQualifier:
        context = opened.context
        judgements = find_current_judgements(opened.ruleset, context.log, context.subjects)
        systems = find_system_models(context.model, chain(*judgements.values()))
        return JudgeQualifier(self._run.policy, opened.results, context.log, context.authority, systems)

    def _test(self, criterion: str, qualifier: JudgeQualifier) -> None:
        """Ask the judge about the known answers that it has not seen, and add the attempt to `records`."""
        yardstick = find_yardstick(self._run.open_run.ruleset.criteria[criterion])
        if not yardstick:
            return
        assessor = self._assessors[criterion]
        plan = plan_known_answers(self._run, yardstick)
        answers = {planned.record.digest: planned.record for planned in plan}
        earlier_tests = find_tests(qualifier, criterion, assessor.prompt)
        if explain_too_few(answers.values(), self._run.policy):
            # No call is worth making. One record lets the gate say why the judge has no standing.
            # A part of a suite leaves none, since it does not show that the whole is too small.
            opened = self._run.open_run
            references = references_digest(opened.context.bases)
            if not opened.results.partial and not any(test.references == references for test in earlier_tests):
                self._add_record(criterion, list(answers.values()))
            return

        stored = find_worst_verdicts(earlier_tests)
        unseen = [planned for planned in plan if planned.record.digest not in stored]
        for digest in answers.keys() & stored.keys():
            answers[digest] = answers[digest].model_copy(
                update={"verdict": stored[digest].verdict, "reason": stored[digest].reason}
            )

        def assess(planned: PlannedAnswer) -> KnownAnswer:
            return _with_assessment(planned.record, assessor.assess(planned.judge_input))

        try:
            for answer in self._client.map_with_progress(assess, unseen, len(unseen), "Testing the judge"):
                answers[answer.digest] = answer
        finally:
            if any(answer.verdict for answer in answers.values()):
                self._add_record(criterion, list(answers.values()))

    def _add_record(self, criterion: str, answers: list[KnownAnswer]) -> None:
        if self._client.options.dry_run:
            return
        opened = self._run.open_run
        record = JudgeTest(
            **self._run.common_record_fields(criterion, self._assessors[criterion].prompt),
            kind="judge_test",
            rubric=rubric_digest(opened.ruleset, criterion),
            references=references_digest(opened.context.bases),
            answers=tuple(answers),
        )
        self.records.append(record)


def _with_assessment(answer: KnownAnswer, assessment: Assessment) -> KnownAnswer:
    """Return the known answer with the judge's verdict, or as it is if the call failed or was not made."""
    if not assessment.answered:
        return answer
    reason = "" if assessment.verdict is answer.expected else assessment.reason[:_MAX_REASON_LENGTH]
    return answer.model_copy(update={"verdict": assessment.verdict, "reason": reason})
