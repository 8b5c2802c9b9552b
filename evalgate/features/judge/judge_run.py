"""Opens a stored run for the `judge` command: chooses its cases and criteria, and stores the judge's records.

A run holds a system's answers to a suite of cases. A criterion is one requirement in the suite's ruleset, and those
with `grader: judge` or `undecided: judge` are judged by a model. Live judging, imports, probes and pairwise comparisons
all take their cases from a `JudgeRun`, and store their records through it.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from evalgate.checks.engine import Engine
from evalgate.decision.judge.advice import find_current_judgements
from evalgate.decision.judge.qualification import combine_verdicts
from evalgate.decision.judge.routing import find_trials_for_judge
from evalgate.features.judge.accepted import add_accepted_answers, find_accepted_outputs
from evalgate.features.judge.build_input import build_judge_input, find_traits
from evalgate.features.judge.conversation_input import build_turn_inputs, select_turns
from evalgate.features.judge.judge_input import Assessment, JudgeInput
from evalgate.features.judge.views.judge import VerdictCounts
from evalgate.features.review.open_run import OpenRun
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.errors import InputError, suggest_known_word
from evalgate.model.judge_policy import JudgePolicy
from evalgate.model.judging import Judgement, JudgeRecord, JudgeRecordBase
from evalgate.model.output import Output
from evalgate.model.result import TURN
from evalgate.model.roster import Label
from evalgate.model.ruleset import Grader
from evalgate.model.verdict import CaseStatus
from evalgate.model.version import FORMAT
from evalgate.shared.evaluating import engine_for
from evalgate.store.formats.entry import display_path

IMPORTED_PROMPT = "import"
"""What a record has as its `prompt` if it came from `judge --import`."""


@dataclass(frozen=True, slots=True)
class JudgeCase:
    """One case of the run, ready to be shown to a judge."""

    id: str
    input_by_trial: dict[int, JudgeInput]
    """The answer of each of the case's trials, which are its repeated calls. Of a conversation, it is the last."""
    escalates_or_abstains: bool
    """True if any of the answers hands the question on or declines it."""
    traits: dict[str, str]
    """The answers' language, length and so on, by which `calibrate` breaks its figures down."""
    definition: Case
    turns_by_trial: dict[int, tuple[JudgeInput, ...]] = field(default_factory=dict)
    """An input for each turn of those trials that are conversations."""
    accepted: dict[str, tuple[JudgeInput, ...]] = field(default_factory=dict)
    """By criterion, the turns of another answer that people have passed."""

    @property
    def inputs(self) -> tuple[JudgeInput, ...]:
        """Return each distinct answer."""
        return self.inputs_of(self.input_by_trial)

    def inputs_of(self, trials: Collection[int]) -> tuple[JudgeInput, ...]:
        """Return each distinct answer that these trials gave."""
        return tuple(dict.fromkeys(answer for trial, answer in self.input_by_trial.items() if trial in trials))


@dataclass(frozen=True)
class JudgeRun:
    """A stored run, with its judge's settings and the criteria and cases that one command works on."""

    open_run: OpenRun
    policy: JudgePolicy
    criteria: list[str]
    case_ids: list[str]
    """The chosen cases, without those that are EXCLUDED because they could not be evaluated."""
    excluded_count: int

    @property
    def name(self) -> str:
        """Return the run's name."""
        return self.open_run.run.header.name

    @property
    def ruleset_file(self) -> str:
        """Return the path of the ruleset's file, as messages show it."""
        return _ruleset_file(self.open_run)

    def load_cases(self, case_ids: Collection[str]) -> Iterator[JudgeCase]:
        """Read these cases and their answers from the stored run, and yield them in the run's order."""
        run = self.open_run.run
        wanted = set(case_ids)
        engine = engine_for(run, self.open_run.ruleset)
        accepted = find_accepted_outputs(self.open_run, wanted, self.criteria)
        for case, _, outputs in run.cases_with_outputs():
            if case.id not in wanted:
                continue
            answers = [engine.read_answer(case, output) for output in outputs]
            conversations = [engine.read_conversation(case, output) for output in outputs]
            turns_by_trial = {
                conversation.output.trial: build_turn_inputs(conversation)
                for conversation in conversations
                if conversation and not conversation.transcript.find_exceeded_limit()
            }
            input_by_trial = {answer.output.trial: build_judge_input(answer) for answer in answers}
            yield JudgeCase(
                id=case.id,
                input_by_trial=input_by_trial | {trial: turns[-1] for trial, turns in turns_by_trial.items()},
                escalates_or_abstains=any(self.open_run.results.cases[case.id].boundaries),
                traits=find_traits(answers, run.header.origin.model),
                definition=case,
                turns_by_trial=turns_by_trial,
                accepted={
                    criterion: _read_turns(engine, case, accepted[case.id, criterion])
                    for criterion in self.criteria
                    if (case.id, criterion) in accepted
                },
            )

    def list_inputs(self, case: JudgeCase, criterion: str) -> tuple[JudgeInput, ...]:
        """Return each distinct answer of a case that the judge reads on a criterion, turn by turn."""
        settings = self.open_run.ruleset.criteria[criterion]
        state = self.open_run.results.cases[case.id]
        findings = [finding for finding in state.findings if finding.criterion == criterion]
        inputs: list[JudgeInput] = []
        for trial in sorted(self.trials_for(case.id, criterion) & case.input_by_trial.keys()):
            undecided_turns = {finding.evidence.get(TURN) for finding in findings if finding.trial == trial}
            if settings.grader is Grader.JUDGE:
                undecided_turns = {None}
            turns = case.turns_by_trial.get(trial, (case.input_by_trial[trial],))
            inputs += select_turns(turns, settings, undecided_turns)
        return tuple(dict.fromkeys(add_accepted_answers(inputs, case.accepted.get(criterion, ()))))

    def trials_for(self, case_id: str, criterion: str) -> frozenset[int]:
        """Return the trials of a case whose answers the judge reads. There are none if the checks have decided it."""
        return find_trials_for_judge(self.open_run.results.cases[case_id], criterion, self.open_run.ruleset)

    def case_ids_for(self, criterion: str) -> list[str]:
        """Return those of the chosen cases that the ruleset sends to the judge on a criterion."""
        return [case_id for case_id in self.case_ids if self.trials_for(case_id, criterion)]

    def find_item_error(self, case_id: str, criterion: str) -> tuple[str, str] | None:
        """Return the wrong key and a message if a judge cannot give a verdict on this case and criterion, else None."""
        error = self.open_run.find_item_problem(case_id, criterion)
        if error:
            return error
        if criterion not in self.criteria:
            return "criterion", f"`{criterion}` is not for a judge. Give it `grader: judge`, or remove the line."
        return None

    def current_judgements(self) -> dict[tuple[str, str], list[Judgement]]:
        """Return the stored verdicts that apply under the current judge and rubrics, by case and criterion."""
        return find_current_judgements(self.open_run.ruleset, self.open_run.context.log, self.open_run.subjects)

    def common_record_fields(self, criterion: str, prompt: str) -> dict[str, Any]:
        """Return the fields that every record of this judge has. `prompt` is the name of the prompt that it got."""
        return {
            "format": FORMAT,
            "suite": self.open_run.run.header.suite,
            "at": self.open_run.now,
            "run": self.name,
            "criterion": criterion,
            "judge": self.policy.identity,
            "prompt": prompt,
        }

    def build_judgement(self, case: JudgeCase, criterion: str, prompt: str, assessment: Assessment) -> Judgement:
        """Return the record that stores an assessment, tied by digests to the answers and sources that were judged."""
        subject = self.open_run.subjects[case.id]
        read = tuple(sorted(subject.outputs_of(self.trials_for(case.id, criterion))))
        return Judgement(
            **self.common_record_fields(criterion, prompt),
            kind="judgement",
            case=case.id,
            binding=self.open_run.build_task(case.id, criterion).binding,
            answers=() if read == subject.outputs else read,
            eligible=subject.eligible,
            verdict=assessment.verdict,
            reason=assessment.reason,
            passage=assessment.passage,
            confidence=assessment.confidence,
            boundary=case.escalates_or_abstains,
            traits=case.traits,
        )

    def store_new(self, records: Iterable[JudgeRecord], dry_run: bool = False) -> dict[str, Any]:
        """Store those records that are not stored already, and return the `JudgeCommandView` fields that report it."""
        known = {_content_key(record) for record in self.open_run.context.log.all(JudgeRecordBase)}
        records_by_key = {_content_key(record): record for record in records}
        new_records = [records_by_key[key] for key in sorted(records_by_key.keys() - known)]
        stored_file = self.open_run.store(new_records) if new_records and not dry_run else None
        return {
            "run": self.name,
            "judge": self.policy.name,
            "added": len(new_records),
            "stored": stored_file,
            "dry_run": dry_run,
        }

    def count_verdicts(
        self, new_records: Sequence[Judgement], failed_items: Collection[tuple[str, str]] = ()
    ) -> dict[str, VerdictCounts]:
        """Return how many cases have each verdict, by criterion, counting the stored records and the new ones.

        `failed_items` are the pairs of case and criterion whose call failed. Without a verdict, they count as unknown.
        """
        evidence = self.open_run.with_records(new_records).context.log
        verdicts = dict.fromkeys(failed_items, Label.UNKNOWN)
        for item, judgements in find_current_judgements(
            self.open_run.ruleset, evidence, self.open_run.subjects
        ).items():
            verdicts[item] = combine_verdicts(judgements)
        counts_by_criterion = {}
        for criterion in self.criteria:
            counts = Counter(verdicts.get((case_id, criterion)) for case_id in self.case_ids_for(criterion))
            counts_by_criterion[criterion] = VerdictCounts(
                verdicts={label: counts[label] for label in Label}, unjudged=counts[None]
            )
        return counts_by_criterion


def prepare_judge_run(open_run: OpenRun, criteria: Sequence[str] = (), case_ids: Sequence[str] = ()) -> JudgeRun:
    """Prepare a run for judging on the given criteria and cases. By default, that is all that a judge can grade.

    Raises InputError if the ruleset has no judge or nothing for it to do, or if a name is unknown.
    """
    ruleset = open_run.ruleset
    cases = open_run.results.cases
    file = _ruleset_file(open_run)
    judge_criteria = ruleset.judged_criteria()
    if not judge_criteria:
        raise InputError(
            f"no criterion in {file} is for a judge. Give one `grader: judge` and a `rubric`, "
            "or `undecided: judge` to send only what its checks cannot decide."
        )
    if not ruleset.judge:
        raise InputError(f"{file} names no judge. Add `judge: {{name: NAME}}`, with `model` and `base_url` to call it.")

    errors = []
    for criterion in criteria:
        if criterion not in judge_criteria:
            errors.append(
                f"`{criterion}` is not a criterion for a judge. {suggest_known_word(criterion, judge_criteria)}"
            )
    for case_id in case_ids:
        if case_id not in cases:
            errors.append(f"the run has no case `{case_id}`. {suggest_known_word(case_id, cases)}")
    if errors:
        raise InputError(*errors)

    chosen = sorted(set(case_ids or cases))
    included = [case_id for case_id in chosen if cases[case_id].status is not CaseStatus.EXCLUDED]
    return JudgeRun(
        open_run=open_run,
        policy=ruleset.judge,
        criteria=sorted(set(criteria or judge_criteria)),
        case_ids=included,
        excluded_count=len(chosen) - len(included),
    )


def _read_turns(engine: Engine, case: Case, output: Output) -> tuple[JudgeInput, ...]:
    conversation = engine.read_conversation(case, output)
    if conversation and not conversation.transcript.find_exceeded_limit():
        return build_turn_inputs(conversation)
    return (build_judge_input(engine.read_answer(case, output)),)


def _ruleset_file(open_run: OpenRun) -> str:
    return display_path(open_run.workspace.ruleset_file(open_run.run.header.suite))


def _content_key(record: JudgeRecordBase) -> str:
    """Return a text that is equal for records which differ only in their time and their run."""
    return canonical.to_text(record.model_dump(mode="json", exclude={"at", "run"}))
