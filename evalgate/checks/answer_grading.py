"""Runs the steps on single answers, and gathers what they find into a result for each.

A *step* is one check with the settings of its criterion. `conversation/grading.py` does the same for conversations.
"""

from collections.abc import Iterable, Sequence

from evalgate.checks import measures
from evalgate.checks.answer import Answer
from evalgate.checks.base import Observation, skipped
from evalgate.checks.predictions import PREDICTION_CHECKS, measure_predictions
from evalgate.checks.ranking import rank_expected
from evalgate.checks.steps import UNCOUNTED_CRITERIA, Step, run_check, to_findings
from evalgate.model.result import Finding, Status, TrialResult
from evalgate.model.ruleset import Fact


class AnswerGrading:
    """What the steps have found so far in one answer. `own_steps` are those that only its case has."""

    def __init__(self, answer: Answer, own_steps: Sequence[Step]) -> None:
        self.own_steps = own_steps
        self._answer = answer
        self._findings: list[Finding] = []
        self._passed: dict[str, dict[str, int]] = {}
        self._not_applicable: dict[str, dict[str, int]] = {}
        # For each criterion that failed or was skipped, the criterion whose failure is the cause.
        self._root_failures: dict[str, str] = {}
        self._support = measures.ClaimSupport()
        self._prediction_problems: dict[str, list[Observation]] = {}

    def run_step(self, step: Step) -> None:
        """Run the next step, or skip it if a criterion that it requires has failed."""
        root_failure = self._find_root_failure(step) if self._root_failures else None
        if root_failure:
            problems = [skipped(f"the criterion `{root_failure}` failed first")]
            self._root_failures[step.criterion] = root_failure
        else:
            applied, problems = run_check(step.check, self._answer)
            if applied and step.check_name in PREDICTION_CHECKS:
                self._prediction_problems.setdefault(step.check_name, []).extend(problems)
            if not problems:
                if step.criterion not in UNCOUNTED_CRITERIA:
                    counts = (self._passed if applied else self._not_applicable).setdefault(step.criterion, {})
                    counts[step.check_name] = counts.get(step.check_name, 0) + 1
                return
            if not step.confirm and any(problem.status is Status.FAIL for problem in problems):
                self._root_failures[step.criterion] = step.criterion
        self._support.add_problems(step.check_name, problems)
        self._findings += to_findings(step, problems, self._answer.output.trial)

    def finish(self, facts: dict[str, Fact]) -> TrialResult:
        """Return the findings, with the measurements that are stored beside them."""
        answer = self._answer
        return TrialResult(
            tuple(self._findings),
            self._passed,
            self._not_applicable,
            ranking=rank_expected(answer.sources),
            unknown_chunk_keys=answer.sources.list_unknown_keys(),
            facts=measures.find_stated_facts(answer, facts) if answer.case.document else {},
            **measures.measure_claims(answer, self._support),
            **measure_predictions(answer.case, self._prediction_problems),
        )

    def _find_root_failure(self, step: Step) -> str | None:
        """Return the failed criterion that keeps a step from running, if there is one."""
        for required in step.requires:
            if required in self._root_failures:
                return self._root_failures[required]
        return None


def run_steps(shared_steps: Iterable[Step], gradings: Sequence[AnswerGrading]) -> None:
    """Run the shared steps in order on each answer, and then its own.

    One step sees all the answers before the next begins. Its code and patterns so stay in the processor's cache, which
    saves a quarter of the time of a large ruleset.
    """
    for step in shared_steps:
        for grading in gradings:
            grading.run_step(step)
    for grading in gradings:
        for step in grading.own_steps:
            grading.run_step(step)
