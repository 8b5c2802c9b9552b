"""Runs a ruleset's checks on a system's outputs, and returns the findings for each case.

A ruleset groups checks into *criteria*, each with a severity. A *trial* is one call of the system for a case, and a
*finding* is anything that a check reports other than a pass. The result depends on the arguments alone. No output can
make the engine raise: a check that breaks gives an ERROR finding. The registry is the workspace's list of source
documents.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING, Any

from evalgate.checks import catalog
from evalgate.checks.answer import Answer
from evalgate.checks.answer_grading import AnswerGrading, run_steps
from evalgate.checks.base import Check, Observation, excerpt
from evalgate.checks.built_in import DispositionAndHandoff, UsableOutput
from evalgate.checks.lookup import SourceLookup
from evalgate.checks.steps import Step
from evalgate.checks.unchecked import MissingChecks, list_missing_checks
from evalgate.model.case import Case
from evalgate.model.messages import RESULT_KEYS
from evalgate.model.output import ErrorSource, Output
from evalgate.model.result import JUDGE, REVIEW, CaseResult, Finding, Status, TrialResult
from evalgate.model.ruleset import CASE, OUTPUT, Criterion, Grader, Ruleset, Severity
from evalgate.model.source import Registry

if TYPE_CHECKING:
    from evalgate.checks.conversation.replies import Conversation

_MAX_CASES_AT_ONCE = 32
"""The most cases that go through the checks together. Their parsed answers are in memory at the same time."""


class _AwaitsReview(Check):
    """Gives UNKNOWN for a criterion that a model judge or a person must decide."""

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Return the UNKNOWN, whatever the answer is."""
        return [Observation(Status.UNKNOWN, "awaits review")]


class Engine:
    """Checks outputs against one ruleset and one registry of sources."""

    def __init__(self, ruleset: Ruleset, registry: Registry, day: date, trials: int = 1) -> None:
        """Build the ruleset's checks.

        `day` is the day on which sources must be in force, for a case without `as_of`. `trials` is the least number of
        trials that the run asked of each case.
        """
        self.ruleset = ruleset
        self.registry = registry
        self.day = day
        self.trials = trials
        self._check_names = ruleset.check_names()
        built_in = (UsableOutput(), DispositionAndHandoff())
        self._steps = [Step(check.name, Severity.MAJOR, check.name, check) for check in built_in]
        for name, criterion in ruleset.criteria_in_order():
            self._steps += _build_criterion_steps(name, criterion)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the arguments, so that another process builds its own checks."""
        return Engine, (self.ruleset, self.registry, self.day, self.trials)

    def count_planned_trials(self, case: Case) -> int:
        """Return the number of trials that a case must have."""
        return max(self.trials, self.ruleset.trials.count_for_case(case))

    def read_answer(self, case: Case, output: Output) -> Answer:
        """Return an output as the `Answer` that checks look at. Of a conversation, that is the last reply."""
        conversation = self.read_conversation(case, output)
        if not conversation:
            return self._read_single_answer(case, output)
        return conversation.whole if conversation.transcript.find_exceeded_limit() else conversation.last.answer

    def read_every_answer(self, case: Case, output: Output) -> list[Answer]:
        """Return an `Answer` for each reply in an output. There is one, unless it is a conversation."""
        conversation = self.read_conversation(case, output)
        if not conversation:
            return [self._read_single_answer(case, output)]
        if conversation.transcript.find_exceeded_limit():
            return [conversation.whole]
        return [reply.answer for reply in conversation.replies]

    def read_conversation(self, case: Case, output: Output) -> "Conversation | None":
        """Return an output as turns and replies, or None if it is no more than one answer to one question."""
        if output.messages is None and not (case.turns or case.history or (output.tool_calls and _acts(case, output))):
            return None
        from evalgate.checks.conversation.replies import Conversation

        return Conversation(case, output, self.ruleset.answer, self.registry, self.day)

    def _read_single_answer(self, case: Case, output: Output) -> Answer:
        sources = SourceLookup(self.registry, case, output.retrieved, case.as_of or self.day)
        return Answer(case, output, self.ruleset.answer, sources)

    def check_case(self, case: Case, outputs: Sequence[Output]) -> CaseResult:
        """Run the ruleset's checks and the case's own on each trial's output. A trial without one gets an ERROR."""
        return self.check_cases([(case, outputs)])[0]

    def check_cases(self, answered: Sequence[tuple[Case, Sequence[Output]]]) -> list[CaseResult]:
        """Return what `check_case` does for each case with its outputs, in less time than one by one."""
        facts = self.ruleset.documents.facts
        results = []
        # The code of a few checks fits the processor's cache anyway, and many answers would only crowd it.
        group_size = min(2 * len(self._steps), _MAX_CASES_AT_ONCE)
        for start in range(0, len(answered), group_size):
            group = answered[start : start + group_size]
            begun = [(case, self._begin_trials(case, outputs)) for case, outputs in group]
            gradings = [trial for _, trials in begun for trial in trials if isinstance(trial, AnswerGrading)]
            run_steps(self._steps, gradings)
            for case, trials in begun:
                finished = [trial.finish(facts) if isinstance(trial, AnswerGrading) else trial for trial in trials]
                results.append(CaseResult(case.id, tuple(finished)))
        return results

    def _begin_trials(self, case: Case, outputs: Sequence[Output]) -> list[TrialResult | AnswerGrading]:
        """Return the result of each trial that is a conversation or has no answer, and a new grading for the others."""
        own_steps = self._list_own_steps(case)
        output_by_trial = {output.trial: output for output in outputs}
        trial_count = max([self.count_planned_trials(case), *output_by_trial])
        trials: list[TrialResult | AnswerGrading] = []
        for trial in range(1, trial_count + 1):
            output = output_by_trial.get(trial)
            if not output or output.error:
                trials.append(_report_missing_answer(output, trial, trial_count))
                continue
            conversation = self.read_conversation(case, output)
            if conversation:
                from evalgate.checks.conversation.grading import check_conversation

                trials.append(check_conversation(conversation, self._steps + own_steps, self.ruleset.documents.facts))
            else:
                trials.append(AnswerGrading(self._read_single_answer(case, output), own_steps))
        return trials

    def _list_own_steps(self, case: Case) -> list[Step]:
        """Return the steps for a case's own checks, and one that reports the expectations that no check reads."""
        steps = _build_case_steps(case) if case.checks or case.turns else []
        expect = case.expect
        if case.turns or expect.calls is not None or expect.state is not None or expect.rubric:
            missing = list_missing_checks(case, self._check_names)
            if missing:
                steps.append(Step(CASE, Severity.MAJOR, "expect.present", MissingChecks(names=tuple(missing))))
        return steps


def _acts(case: Case, output: Output) -> bool:
    """Return whether an output's `tool_calls` stand in for its text, or hold results that the text can rest on.

    Null is what a model gives beside a call. An empty text may be a lost answer, unless calls are expected.
    """
    if output.output is None or (output.output == "" and case.expect.calls):
        return True
    return any(call.model_extra and call.model_extra.keys() & RESULT_KEYS for call in output.tool_calls or ())


def _build_case_steps(case: Case) -> list[Step]:
    """Return a step for each of the case's own checks, and then for those of each of its turns."""
    steps = _build_steps(CASE, Severity.MAJOR, case.all_checks)
    turn_numbers = [number for number, turn in enumerate(case.turns, 1) for _ in turn.checks]
    for index, number in enumerate(turn_numbers, len(case.checks)):
        steps[index] = replace(steps[index], turn=number)
    return steps


def _build_criterion_steps(name: str, criterion: Criterion) -> list[Step]:
    """Return a step for each of a criterion's checks, and a last one if it waits for a person or a judge."""
    steps = _build_steps(name, criterion.severity, criterion.checks, criterion.requires, criterion.confirm)
    # An info or warning criterion does not wait for a judge. Until one has looked, it counts as not applied.
    if criterion.grader is Grader.EXPERT or (criterion.grader is Grader.JUDGE and criterion.severity.affects_status):
        check_name = REVIEW if criterion.grader is Grader.EXPERT else JUDGE
        steps.append(Step(name, criterion.severity, check_name, _AwaitsReview(), requires=criterion.requires))
    return steps


def _build_steps(
    criterion: str,
    severity: Severity,
    rules: Iterable[dict[str, dict[str, Any]]],
    requires: tuple[str, ...] = (),
    confirm: bool = False,
) -> list[Step]:
    """Return a step for each rule, which is a mapping of a check's name to its options."""
    steps = []
    uses = Counter[str]()
    for rule in rules:
        for check_name, options in rule.items():
            uses[check_name] += 1
            check = catalog.build_or_stand_in(check_name, options)
            steps.append(Step(criterion, severity, check_name, check, uses[check_name], requires, confirm))
    return steps


def _report_missing_answer(output: Output | None, trial: int, trial_count: int) -> TrialResult:
    """Return the result of a trial that has no output, or in which the system gave an error."""
    if output and output.error_source is not ErrorSource.SYSTEM:
        message = f"{excerpt(output.error, 300).rstrip('.')}. The system under test did not cause this"
    elif output:
        message = f"the system gave an error: {excerpt(output.error, 300)}"
    elif trial_count > 1:
        message = f"there is no output from the system for trial {trial} of {trial_count}"
    else:
        message = "there is no output from the system for this case"
    return TrialResult((Finding(OUTPUT, OUTPUT, Status.ERROR, Severity.MAJOR, message, trial=trial),))
