"""Sets two runs' answers side by side. It is a matter of taste between acceptable answers, and no gate reads it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from evalgate.features.judge.chat import pairwise
from evalgate.features.judge.chat.replies import Reading
from evalgate.features.judge.client import JudgeOptions, sitting_for
from evalgate.features.judge.importing import read_lines
from evalgate.features.judge.judge_input import JudgeInput
from evalgate.features.judge.judge_run import IMPORT, JudgeRun, open_bench
from evalgate.features.judge.views.judge import PairwiseView, Wins
from evalgate.features.review.open_run import OpenRun
from evalgate.model.errors import InputError
from evalgate.model.judging import Backend, ImportedPreference, Preference, Side, Winner
from evalgate.model.ruleset import Severity
from evalgate.model.verdict import Rate
from evalgate.shared.evaluating import require_one_suite

_CRITICAL = "is critical, and that is never a matter of preference."


@dataclass(frozen=True)
class Match:
    old: JudgeRun
    new: JudgeRun
    cases: list[str]
    left_out: dict[str, int]

    def answers(self, cases: Sequence[str]) -> Iterator[tuple[str, dict[Side, JudgeInput]]]:
        """Of several trials, the first."""
        for old, new in zip(self.old.dockets(cases), self.new.dockets(cases), strict=True):
            yield new.case, {Side.BASELINE: old.exhibits[0], Side.CANDIDATE: new.exhibits[0]}

    def preference(self, case: str, criterion: str, prompt: str, first: Side, said: Reading) -> Preference:
        keys = self.new.heading(criterion, prompt) | self._bindings(case, criterion)
        winner = Winner(said.verdict)
        return Preference(**keys, kind="judge_preference", case=case, first=first, winner=winner, reason=said.reason)

    def held(self, records: Sequence[Preference] = ()) -> list[Preference]:
        """Those about these very answers, by today's judge under today's rubric."""
        cases = set(self.cases)
        return [
            said
            for said in (*self.new.desk.hearing.ledger.all(Preference), *records)
            if said.case in cases
            and said.criterion in self.new.criteria
            and said.judge == self.new.policy.identity
            and {"baseline": said.baseline, "candidate": said.candidate} == self._bindings(said.case, said.criterion)
        ]

    def view(self, records: Sequence[Preference], dry_run: bool, **keys: Any) -> PairwiseView:
        said: dict[str, dict[str, list[Preference]]] = {name: {} for name in self.new.criteria}
        for preference in self.held(records):
            said[preference.criterion].setdefault(preference.case, []).append(preference)
        criteria = {}
        for name, cases in said.items():
            wins = Counter(map(pairwise.winner_of, cases.values()))
            consistency = Rate(len(cases) - wins[Winner.UNKNOWN], len(cases), "case")
            criteria[name] = Wins(consistency, {winner: wins[winner] for winner in Winner})
        keys |= self.new.close(records, dry_run)
        return PairwiseView(**keys, baseline=self.old.run, criteria=criteria, left_out=self.left_out)

    def _bindings(self, case: str, criterion: str) -> dict[str, Any]:
        benches = {"baseline": self.old, "candidate": self.new}
        return {side: bench.desk.task(case, criterion).binding for side, bench in benches.items()}


def open_match(baseline: OpenRun, candidate: OpenRun, criteria: Sequence[str] = (), cases: Sequence[str] = ()) -> Match:
    require_one_suite(baseline.run, candidate.run)
    old, new = open_bench(baseline), open_bench(candidate, criteria, cases)
    if old.run == new.run:
        raise InputError(f"`{new.run}` cannot be set against itself. Name another run.")
    critical = [name for name in new.criteria if candidate.ruleset.severity(name) is Severity.CRITICAL]
    if critical and (criteria or critical == new.criteria):
        raise InputError(f"`{critical[0]}` {_CRITICAL} Compare on another criterion.")
    before, after = baseline.state.after.cases, candidate.state.after.cases

    def objection(case: str) -> str | None:
        if case not in before or before[case].fingerprint != after[case].fingerprint:
            return "new or changed"
        if not (before[case].terminal.correct and after[case].terminal.correct):
            return "not acceptable in both runs"
        return None

    objections = {case: objection(case) for case in sorted(set(cases or after))}
    new = replace(new, criteria=[name for name in new.criteria if name not in critical])
    left_out = Counter(why for why in objections.values() if why)
    return Match(old, new, [case for case, why in objections.items() if not why], dict(left_out))


def import_preferences(match: Match, file: Path, dry_run: bool = False) -> PairwiseView:
    """A line about a case that is left out is passed over: whoever made the file could not know."""

    def problem_with(case: str, criterion: str) -> tuple[str, str] | None:
        desk = match.new.desk
        if desk.ruleset.severity(criterion) is Severity.CRITICAL:
            return "criterion", f"`{criterion}` {_CRITICAL} Remove the line."
        if case in desk.standing.cases and criterion in match.new.criteria:
            return None
        return match.new.no_such_item(case, criterion)

    lines = read_lines(file, ImportedPreference, problem_with)
    records = [
        match.preference(case, line.criterion, IMPORT, line.first, Reading(line.winner, line.reason))
        for case in match.cases
        for line in lines.get(case, ())
    ]
    return match.view(records, dry_run)


def judge_pairs(match: Match, terms: JudgeOptions) -> PairwiseView:
    bench = match.new
    if bench.policy.backend is Backend.LOCAL:
        raise InputError("the local judge judges support only, and cannot compare. Use a chat model, or --import.")
    old, new = match.old.desk.subjects, bench.desk.subjects
    differing = [case for case in match.cases if old[case].outputs != new[case].outputs]
    if same := len(match.cases) - len(differing):
        match = replace(match, cases=differing, left_out=match.left_out | {"answered alike": same})
    done = {(said.case, said.criterion, said.first) for said in match.held() if said.prompt == pairwise.PROMPT}
    items = (
        (case, name, first, answers)
        for case, answers in match.answers(differing)
        for name in bench.criteria
        for first in Side
        if (case, name, first) not in done
    )
    with sitting_for(bench, terms) as sitting:

        def work(item: tuple[str, str, Side, dict[Side, JudgeInput]]) -> Preference | None:
            case, name, first, answers = item
            rubric = bench.desk.ruleset.criteria[name].rubric or ""
            said = pairwise.prefer(sitting.ask, rubric, answers, first, bench.policy.trials)
            return match.preference(case, name, pairwise.PROMPT, first, said) if said.settled else None

        total = len(differing) * len(bench.criteria) * len(Side) - len(done)
        records = [record for record in sitting.each(work, items, total) if record and not terms.dry_run]
    return match.view(records, terms.dry_run, **sitting.report())
