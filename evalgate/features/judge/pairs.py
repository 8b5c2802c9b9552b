"""Implements `judge RUN --against BASELINE`: asks a model judge which of two runs answered each case better.

Only cases that both runs answered acceptably are compared, and never on a critical criterion. So the result is a matter
of taste, and no gate reads it. Each pair is judged in both orders, since a judge may favour a position. A criterion is
one of the qualities that answers are graded on. A preference is stored with bindings: digests that tie it to the exact
answers that were compared.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from evalgate.features.judge.chat import pairwise
from evalgate.features.judge.client import JudgeOptions, open_judge_client
from evalgate.features.judge.importing import read_lines_by_case
from evalgate.features.judge.judge_input import JudgeInput
from evalgate.features.judge.judge_run import IMPORTED_PROMPT, JudgeRun, prepare_judge_run
from evalgate.features.judge.views.judge import PairwiseView, WinCounts
from evalgate.features.review.open_run import OpenRun
from evalgate.model.errors import InputError
from evalgate.model.judge_policy import Backend
from evalgate.model.judging import ImportedPreference, Preference, Side, Winner
from evalgate.model.labels import Binding
from evalgate.model.rubrics import add_case_rubric
from evalgate.model.ruleset import Severity
from evalgate.model.verdict import Rate
from evalgate.shared.evaluating import require_one_suite

_IS_CRITICAL = "is critical, and that is never a matter of preference."


@dataclass(frozen=True)
class RunPair:
    """Two runs of one suite, and the cases on which to compare them. The candidate holds the criteria."""

    baseline: JudgeRun
    candidate: JudgeRun
    case_ids: list[str]
    left_out: dict[str, int]
    """How many cases are not compared, by the reason."""

    def load_answers(self) -> Iterator[tuple[str, dict[Side, JudgeInput]]]:
        """Yield each case's id with both runs' answers. If a run answered a case several times, its first is used."""
        baseline_cases = self.baseline.load_cases(self.case_ids)
        candidate_cases = self.candidate.load_cases(self.case_ids)
        for before, after in zip(baseline_cases, candidate_cases, strict=True):
            yield after.id, {Side.BASELINE: before.inputs[0], Side.CANDIDATE: after.inputs[0]}

    def build_preference(
        self, case_id: str, criterion: str, prompt: str, first: Side, winner: Winner, reason: str
    ) -> Preference:
        """Return the record of which answer the judge preferred when it saw `first` first."""
        return Preference(
            **self.candidate.common_record_fields(criterion, prompt),
            kind="judge_preference",
            case=case_id,
            baseline=_binding(self.baseline, case_id, criterion),
            candidate=_binding(self.candidate, case_id, criterion),
            first=first,
            winner=winner,
            reason=reason,
        )

    def current_preferences(self, new_records: Sequence[Preference] = ()) -> list[Preference]:
        """Return the stored and new preferences that are about these very answers, by the current judge and rubric."""
        case_ids = set(self.case_ids)
        stored = self.candidate.open_run.context.log.all(Preference)

        def applies(preference: Preference) -> bool:
            return (
                preference.case in case_ids
                and preference.criterion in self.candidate.criteria
                and preference.judge == self.candidate.policy.identity
                and preference.baseline == _binding(self.baseline, preference.case, preference.criterion)
                and preference.candidate == _binding(self.candidate, preference.case, preference.criterion)
            )

        return [preference for preference in (*stored, *new_records) if applies(preference)]

    def store_and_count(self, new_records: Sequence[Preference], dry_run: bool, **usage_fields: Any) -> PairwiseView:
        """Store the new preferences, and return a view of how often each run won on each criterion."""
        preferences = self.current_preferences(new_records)
        criteria = {criterion: _count_wins(preferences, criterion) for criterion in self.candidate.criteria}
        return PairwiseView(
            **self.candidate.store_new(new_records, dry_run),
            **usage_fields,
            baseline=self.baseline.name,
            criteria=criteria,
            left_out=self.left_out,
        )


class _Comparison(NamedTuple):
    """One question for the judge: a case's two answers, on one criterion, in one order."""

    case_id: str
    criterion: str
    first: Side
    answers: dict[Side, JudgeInput]


def pair_runs(
    baseline: OpenRun, candidate: OpenRun, criteria: Sequence[str] = (), case_ids: Sequence[str] = ()
) -> RunPair:
    """Choose the criteria and cases on which two runs can be compared, from those given or else from all.

    Raises InputError unless they are two runs of one suite, or if a criterion that was asked for is critical.
    """
    require_one_suite(baseline.run, candidate.run)
    baseline_run = prepare_judge_run(baseline)
    candidate_run = prepare_judge_run(candidate, criteria, case_ids)
    if baseline_run.name == candidate_run.name:
        raise InputError(f"`{candidate_run.name}` cannot be compared with itself. Name another run.")
    critical = [name for name in candidate_run.criteria if candidate.ruleset.severity(name) is Severity.CRITICAL]
    comparable = [name for name in candidate_run.criteria if name not in critical]
    if critical and (criteria or not comparable):
        raise InputError(f"`{critical[0]}` {_IS_CRITICAL} Compare on another criterion.")

    # These are the cases' states with reviews applied.
    before = baseline.review_state.after.cases
    after = candidate.review_state.after.cases
    compared = []
    left_out: Counter[str] = Counter()
    for case_id in sorted(set(case_ids or after)):
        if case_id not in before or before[case_id].fingerprint != after[case_id].fingerprint:
            left_out["new or changed"] += 1
        elif not (before[case_id].status.correct and after[case_id].status.correct):
            left_out["not acceptable in both runs"] += 1
        else:
            compared.append(case_id)
    return RunPair(baseline_run, replace(candidate_run, criteria=comparable), compared, dict(left_out))


def import_preferences(pair: RunPair, file: Path, dry_run: bool = False) -> PairwiseView:
    """Store the preferences of a judge that ran elsewhere, from a JSON Lines file, and return the counts of wins.

    A line about a case that is not compared is skipped, since whoever made the file could not know which those are.
    """
    candidate = pair.candidate

    def find_item_error(case_id: str, criterion: str) -> tuple[str, str] | None:
        if candidate.open_run.ruleset.severity(criterion) is Severity.CRITICAL:
            return "criterion", f"`{criterion}` {_IS_CRITICAL} Remove the line."
        if case_id in candidate.open_run.results.cases and criterion in candidate.criteria:
            return None
        return candidate.find_item_error(case_id, criterion)

    lines_by_case = read_lines_by_case(file, ImportedPreference, find_item_error)
    records = []
    for case_id in pair.case_ids:
        for line in lines_by_case.get(case_id, ()):
            records.append(
                pair.build_preference(case_id, line.criterion, IMPORTED_PROMPT, line.first, line.winner, line.reason)
            )
    return pair.store_and_count(records, dry_run)


def judge_pairs(pair: RunPair, options: JudgeOptions) -> PairwiseView:
    """Ask the chat judge for each preference that is not stored yet, store them, and return the counts of wins.

    Raises InputError for the local judge, which cannot compare answers.
    """
    candidate = pair.candidate
    if candidate.policy.backend is Backend.LOCAL:
        raise InputError(
            "the local judge only checks that sources support an answer, "
            "and cannot compare two. Use a chat model, or --import."
        )
    pair = _leave_out_identical_answers(pair)
    done = {
        (preference.case, preference.criterion, preference.first)
        for preference in pair.current_preferences()
        if preference.prompt == pairwise.PROMPT
    }
    total = len(pair.case_ids) * len(candidate.criteria) * len(Side) - len(done)
    with open_judge_client(candidate, options) as client:

        def compare(comparison: _Comparison) -> Preference | None:
            case_id, criterion, first, answers = comparison
            settings = candidate.open_run.ruleset.criteria[criterion]
            rubric = settings.rubric or ""
            if settings.reads_case_rubric:
                rubric = add_case_rubric(rubric, answers[first].requirements)
            reply = pairwise.ask_preference(client.ask, rubric, answers, first, candidate.policy.trials)
            if not reply.answered:
                return None
            winner = Winner(reply.verdict)
            return pair.build_preference(case_id, criterion, pairwise.PROMPT, first, winner, reply.reason)

        results = client.map_with_progress(compare, _load_comparisons(pair, done), total)
        records = [record for record in results if record]
    if options.dry_run:
        records = []
    return pair.store_and_count(records, options.dry_run, **client.usage_fields())


def _leave_out_identical_answers(pair: RunPair) -> RunPair:
    before = pair.baseline.open_run.subjects
    after = pair.candidate.open_run.subjects
    differing = [case_id for case_id in pair.case_ids if before[case_id].outputs != after[case_id].outputs]
    identical_count = len(pair.case_ids) - len(differing)
    if not identical_count:
        return pair
    return replace(pair, case_ids=differing, left_out=pair.left_out | {"answered alike": identical_count})


def _load_comparisons(pair: RunPair, done: set[tuple[str, str, Side]]) -> Iterator[_Comparison]:
    for case_id, answers in pair.load_answers():
        for criterion in pair.candidate.criteria:
            for first in Side:
                if (case_id, criterion, first) not in done:
                    yield _Comparison(case_id, criterion, first, answers)


def _count_wins(preferences: list[Preference], criterion: str) -> WinCounts:
    preferences_by_case: dict[str, list[Preference]] = {}
    for preference in preferences:
        if preference.criterion == criterion:
            preferences_by_case.setdefault(preference.case, []).append(preference)
    wins = Counter(pairwise.decide_winner(both_orders) for both_orders in preferences_by_case.values())
    consistency = Rate(wins.total() - wins[Winner.UNKNOWN], wins.total(), "case")
    return WinCounts(consistency, {winner: wins[winner] for winner in Winner})


def _binding(run: JudgeRun, case_id: str, criterion: str) -> Binding:
    """Return the digests of the run's answer to the case, of its context, and of the criterion's rubric."""
    return run.open_run.build_task(case_id, criterion).binding
