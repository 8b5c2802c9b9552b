"""Runs the checks on one conversation, and returns the result of its trial.

The ruleset's checks read every reply, as `scopes.py` says. The case's own checks read the last reply, and a turn's own
read that turn. A check counts as passed once, and only if it passed on all that it read.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from evalgate.checks import measures
from evalgate.checks.answer import Answer
from evalgate.checks.base import Check, Observation, failed, skipped
from evalgate.checks.conversation.replies import Conversation, Reply, TurnReplies
from evalgate.checks.conversation.scopes import MET_ANYWHERE_IN_TURN, Scope, find_scope, select_prohibitions
from evalgate.checks.conversation.turn_facts import with_values
from evalgate.checks.predictions import PREDICTION_CHECKS, measure_predictions
from evalgate.checks.ranking import rank_expected
from evalgate.checks.steps import UNCOUNTED_CRITERIA, Step, run_check, to_findings
from evalgate.model.messages import Role
from evalgate.model.output import RENDERED_CHECK
from evalgate.model.result import JUDGE, REVIEW, TURN, Finding, Status, TrialResult
from evalgate.model.ruleset import CASE, DISPOSITION, OUTPUT, Fact, Severity

_TURN_EXPECTATIONS = {"expect.calls": "calls", "expect.state": "state"}
_LATENCY_CHECK = "limit.latency"


class _Reading(NamedTuple):
    """One check, and the part of the conversation to run it on."""

    check: Check
    answer: Answer
    turn: int | None = None
    """None for the whole conversation."""
    reply: Reply | None = None
    is_lenient: bool = False
    """Whether the check does not apply, rather than being SKIPPED, if the reply lacks the shape that it needs."""


def check_conversation(conversation: Conversation, steps: Sequence[Step], facts: dict[str, Fact]) -> TrialResult:
    """Return the result of one trial. `steps` has the ruleset's checks, and then those of the case and its turns."""
    error = _find_reason_not_to_check(conversation)
    if error:
        return TrialResult(
            (Finding(OUTPUT, OUTPUT, Status.ERROR, Severity.MAJOR, error, {}, conversation.output.trial),)
        )
    grader = _Grader(conversation)
    for step in steps:
        grader.run_step(step)
    return grader.build_result(facts)


def _find_reason_not_to_check(conversation: Conversation) -> str | None:
    turn_count = len(conversation.case.turns)
    if turn_count > 1 and conversation.output.messages is None:
        return f"the case has {turn_count} turns, and the output has no `messages` to show them"
    return conversation.transcript.find_exceeded_limit()


class _Grader:
    """Runs steps on one conversation in order, and keeps what they find."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._findings: list[Finding] = []
        self._passed: dict[str, dict[str, int]] = {}
        self._not_applicable: dict[str, dict[str, int]] = {}
        self._root_failures: dict[str, dict[Reply | None, str]] = {}
        """For each criterion, where it failed or was skipped, and the criterion whose failure is the cause."""
        self._support = {reply: measures.ClaimSupport() for reply in conversation.replies}
        self._prediction_problems: dict[str, list[Observation]] = {}
        self._answered = {turn.number: turn for turn in conversation.turns if turn.replies}

    def run_step(self, step: Step) -> None:
        """Run one check on each part of the conversation that it reads."""
        applied = False
        problems = list(self._find_missing_replies()) if step.criterion == OUTPUT else []
        if step.turn and step.turn not in self._answered:
            problems.append(self._locate(skipped("the system did not reply"), step.turn))
        for reading in self._plan(step):
            applied_here, found = self._run_reading(step, reading)
            applied = applied or applied_here
            is_about_last = reading.reply in (None, self._conversation.last)
            problems += [self._locate(problem, reading.turn, is_about_last) for problem in found]
        if problems:
            distinct = {(problem.message, repr(problem.evidence)): problem for problem in problems}
            self._findings += to_findings(step, list(distinct.values()), self._conversation.output.trial)
        elif step.criterion not in UNCOUNTED_CRITERIA:
            counts = (self._passed if applied else self._not_applicable).setdefault(step.criterion, {})
            counts[step.check_name] = counts.get(step.check_name, 0) + 1

    def build_result(self, facts: dict[str, Fact]) -> TrialResult:
        """Return the findings with the measurements. Claims and facts are gathered from all the replies."""
        conversation = self._conversation
        last = conversation.last
        measured = {reply: measures.measure_claims(reply.answer, self._support[reply]) for reply in self._support}
        stated: dict[str, tuple[str, ...]] = {}
        for reply in conversation.replies if conversation.case.document else ():
            for name, values in measures.find_stated_facts(reply.answer, facts).items():
                stated[name] = tuple(sorted({*stated.get(name, ()), *values}))
        return TrialResult(
            tuple(self._findings),
            self._passed,
            self._not_applicable,
            boundary=measured[last].get("boundary", False),
            ranking=rank_expected(last.answer.sources),
            unknown_chunk_keys=max(reply.answer.sources.list_unknown_keys() for reply in (last, *conversation.replies)),
            facts=stated,
            **_add_up_claims(list(measured.values())),
            **measure_predictions(last.answer.case, self._prediction_problems),
        )

    def _plan(self, step: Step) -> Iterator[_Reading]:
        """Yield each part of the conversation that a step reads."""
        conversation = self._conversation
        scope = find_scope(step.check_name)
        if step.check_name in (REVIEW, JUDGE):
            yield _Reading(step.check, conversation.whole)
        elif scope is Scope.ACTIONS:
            yield from self._plan_actions(step)
        elif step.criterion in (OUTPUT, DISPOSITION):
            closing = [turn.replies[-1] for turn in self._answered.values()]
            replies = [reply for reply in closing if not reply.is_interim and not reply.is_call_only]
            yield from (_Reading(step.check, reply.answer, reply.turn, reply) for reply in replies)
        elif not step.turn and (step.criterion == CASE or self._has_only_last_rendering(step)):
            yield _Reading(step.check, conversation.last.answer, conversation.last.turn, conversation.last)
        else:
            for turn in self._answered.values():
                if step.turn in (None, turn.number):
                    yield from self._plan_turn(step, turn, scope)

    def _has_only_last_rendering(self, step: Step) -> bool:
        """Return whether a step compares renderings, in a conversation that reports none for its single turns."""
        conversation = self._conversation
        return step.check_name == RENDERED_CHECK and not conversation.renderings and not conversation.last.is_call_only

    def _plan_actions(self, step: Step) -> Iterator[_Reading]:
        """Yield the whole conversation, or the turns whose calls, state or latency a step reads."""
        conversation = self._conversation
        turns = []
        if step.turn:
            turns = [self._answered[step.turn]] if step.turn in self._answered else []
        elif step.check_name == _LATENCY_CHECK and conversation.has_several_turns and conversation.list_timed_turns():
            turns = conversation.list_timed_turns()
        else:
            is_about_expectation = step.check_name == "expect.present"
            yield _Reading(step.check, conversation.last.answer if is_about_expectation else conversation.whole)
            key = _TURN_EXPECTATIONS.get(step.check_name)
            if key:
                turns = [turn for turn in self._answered.values() if _expects(turn, key)]
        for turn in turns:
            yield _Reading(step.check, conversation.read_turn_actions(turn), turn.number)

    def _plan_turn(self, step: Step, turn: TurnReplies, scope: Scope) -> Iterator[_Reading]:
        """Yield the replies of one turn, each with as much of the check as applies to it."""
        conversation = self._conversation
        prohibitions = select_prohibitions(step.check_name, step.check)
        for reply in turn.replies:
            if reply.is_interim or (reply.is_call_only and scope is Scope.REPLY and self._may_stay_silent(step)):
                if prohibitions:
                    yield _Reading(prohibitions, reply.answer, turn.number, reply, is_lenient=True)
            elif self._is_met_earlier(step, turn):
                yield _Reading(step.check, conversation.join_replies(turn), turn.number, reply)
                if prohibitions:
                    yield _Reading(prohibitions, reply.answer, turn.number, reply)
            elif scope is Scope.REPLY or reply is conversation.last or turn.is_tested:
                yield _Reading(step.check, reply.answer, turn.number, reply)
        closing = turn.replies[-1]
        if scope is Scope.EXPECTATION and closing is conversation.last and turn.script:
            # The last reply is held to the case's `expect` above. Its turn may give other values for the same keys.
            own = turn.script.expect
            shared_keys = own.model_fields_set & conversation.case.expect.model_fields_set
            if shared_keys:
                expect = with_values(closing.answer.case.expect, **{key: getattr(own, key) for key in shared_keys})
                yield _Reading(step.check, conversation.vary(closing.answer, expect=expect), turn.number, closing)

    def _may_stay_silent(self, step: Step) -> bool:
        """Return whether a turn of nothing but calls is spared what the ruleset requires a reply to say.

        It is not if the system never says a word, in a case that does not ask for calls.
        """
        if step.turn:
            return False
        case = self._conversation.case
        expects_calls = case.expect.calls or any(turn.expect.calls for turn in case.turns)
        return bool(expects_calls or self._conversation.transcript.replies)

    def _is_met_earlier(self, step: Step, turn: TurnReplies) -> bool:
        """Return whether a turn's replies together say what a step asks for, where that may be in any of them."""
        if len(turn.replies) == 1 or step.check_name not in MET_ANYWHERE_IN_TURN:
            return False
        is_about_last_reply = turn.replies[-1] is self._conversation.last and not turn.is_tested
        if is_about_last_reply and find_scope(step.check_name) is Scope.EXPECTATION:
            return False
        _, problems = run_check(step.check, self._conversation.join_replies(turn))
        return not problems

    def _run_reading(self, step: Step, reading: _Reading) -> tuple[bool, list[Observation]]:
        """Return whether a check applied to one part of the conversation, and the problems that it found there."""
        root_failure = self._find_root_failure(step, reading.reply)
        if root_failure:
            applied = False
            problems = [skipped(f"`{root_failure}` failed")]
        else:
            applied, problems = run_check(reading.check, reading.answer)
            if reading.is_lenient:
                problems = [problem for problem in problems if problem.status is not Status.SKIPPED]
            if not step.confirm and any(problem.status is Status.FAIL for problem in problems):
                root_failure = step.criterion
        if root_failure:
            self._root_failures.setdefault(step.criterion, {})[reading.reply] = root_failure
        if reading.reply:
            self._support[reading.reply].add_problems(step.check_name, problems)
        if applied and step.check_name in PREDICTION_CHECKS and reading.answer is self._conversation.last.answer:
            self._prediction_problems.setdefault(step.check_name, []).extend(problems)
        return applied, problems

    def _find_root_failure(self, step: Step, reply: Reply | None) -> str | None:
        """Return the failed criterion that keeps a step from reading a reply, or the whole conversation."""
        for required in step.requires:
            for failed_reply, cause in self._root_failures.get(required, {}).items():
                if reply is None or failed_reply in (None, reply):
                    return cause
        return None

    def _find_missing_replies(self) -> Iterator[Observation]:
        """Yield a failure for each scripted turn without a reply, and each turn that ends in an empty message."""
        for number in range(1, len(self._conversation.case.turns) + 1):
            if number not in self._answered:
                yield self._locate(failed("the system did not reply"), number)
        for turn in self._answered.values():
            if _falls_silent(turn):
                yield self._locate(failed("the reply after the tool call is blank", where="output"), turn.number)

    def _locate(self, problem: Observation, turn: int | None, is_about_last: bool = True) -> Observation:
        """Return a problem with its turn in the message and the evidence, if the conversation has several."""
        evidence = dict(problem.evidence)
        if not is_about_last:
            evidence.pop("claim", None)  # Whoever shows a finding looks that index up in the last reply.
        turn = evidence.get(TURN, turn)
        if turn is None or not self._conversation.has_several_turns:
            return replace(problem, evidence=evidence)
        place = f"turn {turn}" if turn else "before turn 1"
        return replace(problem, message=f"{problem.message} ({place})", evidence=evidence | {TURN: turn})


def _falls_silent(turn: TurnReplies) -> bool:
    """Return whether the system says something, calls a tool, and then ends the turn with an empty message."""
    own = [message for message in turn.messages if message.role is Role.ASSISTANT]
    if len(own) < 2 or not any(message.is_reply for message in own):
        return False
    return bool(own[-2].calls) and not own[-1].is_reply and not own[-1].calls


def _expects(turn: TurnReplies, key: str) -> bool:
    return turn.script is not None and getattr(turn.script.expect, key) is not None


def _add_up_claims(measured: list[dict[str, Any]]) -> dict[str, Any]:
    """Return the fields of a `TrialResult` that describe claims, given those of each reply."""
    supported_by_type = Counter[str]()
    all_by_type = Counter[str]()
    for fields in measured:
        for claim_type, (supported, count) in fields.get("by_type", {}).items():
            supported_by_type[claim_type] += supported
            all_by_type[claim_type] += count
    return {
        "claims": sum(fields.get("claims", 0) for fields in measured),
        "supported": sum(fields.get("supported", 0) for fields in measured),
        "cites": tuple(sorted({source for fields in measured for source in fields.get("cites", ())})),
        "types": tuple(sorted({name for fields in measured for name in fields.get("types", ())})),
        "by_type": {name: (supported_by_type[name], count) for name, count in sorted(all_by_type.items())},
    }
