"""One run, opened for a judge. Every back end takes its cases from here, and hands its verdicts in here."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from evalgate.decision.judge.advice import judged
from evalgate.decision.judge.qualification import verdict_of
from evalgate.features.judge.build_input import exhibit, traits
from evalgate.features.judge.judge_input import Assessment, JudgeInput
from evalgate.features.judge.views.judge import Verdicts
from evalgate.features.review.open_run import OpenRun
from evalgate.model import canonical
from evalgate.model.errors import InputError, suggest
from evalgate.model.judging import Judgement, JudgeNote, JudgePolicy, JudgeRecord
from evalgate.model.roster import Label
from evalgate.model.ruleset import Grader
from evalgate.model.verdict import CaseStatus
from evalgate.model.version import FORMAT
from evalgate.shared.evaluating import engine_for
from evalgate.store.formats.entry import shown

IMPORT = "import"


@dataclass(frozen=True, slots=True)
class JudgeCase:
    """One case."""

    case: str
    exhibits: tuple[JudgeInput, ...]
    """Each distinct answer among its trials."""
    boundary: bool
    traits: dict[str, str]


@dataclass(frozen=True)
class JudgeRun:
    desk: OpenRun
    policy: JudgePolicy
    criteria: list[str]
    cases: list[str]
    """Those that were chosen, less the EXCLUDED."""
    excluded: int

    @property
    def run(self) -> str:
        return self.desk.run.header.name

    @property
    def file(self) -> str:
        """The ruleset's."""
        return shown(self.desk.workspace.ruleset_file(self.desk.run.header.suite))

    def dockets(self, only: Collection[str] | None = None) -> Iterator[JudgeCase]:
        run, wanted = self.desk.run, set(self.cases if only is None else only)
        engine = engine_for(run, self.desk.ruleset)
        for case, _, outputs in run.answered():
            if case.id in wanted:
                answers = [engine.read(case, output) for output in outputs]
                boundary = any(self.desk.standing.cases[case.id].boundaries)
                exhibits = tuple(dict.fromkeys(map(exhibit, answers)))
                yield JudgeCase(case.id, exhibits, boundary, traits(answers, run.header.origin.model))

    def no_such_item(self, case: str, criterion: str) -> tuple[str, str] | None:
        """The key at fault, and why no judge can speak on this criterion of this case."""
        if (problem := self.desk.no_such_item(case, criterion)) or criterion in self.criteria:
            return problem
        return "criterion", f"`{criterion}` is not for a judge. Give it `grader: judge`, or remove the line."

    def heading(self, criterion: str, prompt: str) -> dict[str, Any]:
        """The keys that every record of a judge has."""
        about = {"suite": self.desk.run.header.suite, "run": self.run, "criterion": criterion}
        return about | {"format": FORMAT, "at": self.desk.now, "judge": self.policy.identity, "prompt": prompt}

    def judgement(self, docket: JudgeCase, criterion: str, prompt: str, said: Assessment) -> Judgement:
        return Judgement(
            **self.heading(criterion, prompt),
            kind="judgement",
            case=docket.case,
            binding=self.desk.task(docket.case, criterion).binding,
            eligible=self.desk.subjects[docket.case].eligible,
            verdict=said.verdict,
            reason=said.reason,
            passage=said.passage,
            confidence=said.confidence,
            boundary=docket.boundary,
            traits=docket.traits,
        )

    def close(self, records: Iterable[JudgeRecord], dry_run: bool = False) -> dict[str, Any]:
        """Stores those that are not on record already, and gives the keys that every view has."""
        known = set(map(_substance, self.desk.hearing.ledger.all(JudgeNote)))
        new = {key: record for record in records if (key := _substance(record)) not in known}
        stored = self.desk.store(new[key] for key in sorted(new)) if new and not dry_run else None
        return {"run": self.run, "judge": self.policy.name, "added": len(new), "stored": stored, "dry_run": dry_run}

    def verdicts(self, records: Sequence[Judgement], failed: Collection[tuple[str, str]] = ()) -> dict[str, Verdicts]:
        """As they stand with these records. An item whose call `failed` is unknown for now."""
        held = judged(self.desk.ruleset, self.desk.after(records).hearing.ledger, self.desk.subjects)
        said = dict.fromkeys(failed, Label.UNKNOWN) | {item: verdict_of(found) for item, found in held.items()}
        tallies = {}
        for criterion in self.criteria:
            counts = Counter(said.get((case, criterion)) for case in self.cases)
            tallies[criterion] = Verdicts({label: counts[label] for label in Label}, counts[None])
        return tallies


def open_bench(desk: OpenRun, criteria: Sequence[str] = (), cases: Sequence[str] = ()) -> JudgeRun:
    """`criteria` and `cases` narrow it."""
    ruleset, states = desk.ruleset, desk.standing.cases
    file = shown(desk.workspace.ruleset_file(desk.run.header.suite))
    graded = sorted(name for name, criterion in ruleset.criteria.items() if criterion.grader is Grader.JUDGE)
    if not graded:
        raise InputError(f"no criterion in {file} is for a judge. Give one `grader: judge` and a `rubric`.")
    if not ruleset.judge:
        raise InputError(f"{file} names no judge. Add `judge: {{name: NAME}}`, with `model` and `base_url` to call it.")
    faults = [f"`{c}` is not a criterion for a judge. {suggest(c, graded)}" for c in criteria if c not in graded]
    faults += [f"the run has no case `{case}`. {suggest(case, states)}" for case in cases if case not in states]
    if faults:
        raise InputError(*faults)
    chosen = sorted(set(cases or states))
    answered = [case for case in chosen if states[case].terminal is not CaseStatus.EXCLUDED]
    return JudgeRun(desk, ruleset.judge, sorted(set(criteria or graded)), answered, len(chosen) - len(answered))


def _substance(record: JudgeNote) -> str:
    return canonical.text(record.model_dump(mode="json", exclude={"at", "run"}))
