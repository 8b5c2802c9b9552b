"""Implements `probe`, which is mutation testing for a ruleset: would its checks notice an error in an answer?

It takes a sample of a run's passing answers and makes changed copies of each, called mutants. Most kinds of change are
errors, such as a wrong number, and should be caught. Some are harmless, and should raise no alarm. A criterion is a
named group of checks, and a trial is one attempt of the system at a case.
"""

import hashlib
import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from evalgate.checks.engine import Engine
from evalgate.checks.probing.kinds import MUTATION_KINDS, MutationKind, make_mutants
from evalgate.decision.probing import Reaction, classify_change, classify_finding, passes_checks
from evalgate.features.queries.views.probe import MutantView, MutationKindView, ProbeView
from evalgate.model.case import Case
from evalgate.model.errors import InputError
from evalgate.model.output import RENDERED_CHECK, Output
from evalgate.model.result import Finding, TrialResult
from evalgate.model.ruleset import Ruleset
from evalgate.model.verdict import ConditionState, Rate
from evalgate.shared.evaluating import engine_for, ruleset_change_notices
from evalgate.shared.loading import load_current_ruleset
from evalgate.shared.phrases import format_command
from evalgate.shared.progress import Progress, no_progress
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace

MAX_PROBED_ANSWERS = 200


class _PassingAnswer(NamedTuple):
    case: Case
    output: Output
    result: TrialResult


@dataclass
class _KindTally:
    """Counts how the checks reacted to the mutants of one kind."""

    kind: MutationKind
    reactions: Counter[Reaction] = field(default_factory=Counter)
    reactions_by_criterion: defaultdict[str, Counter[Reaction]] = field(default_factory=lambda: defaultdict(Counter))
    mistakes: int = 0
    """The errors that were not caught, or the harmless changes that raised an alarm."""
    first_mistake: MutantView | None = None

    def add(self, reaction: Reaction, mutant: MutantView) -> None:
        """Count one mutant. Its findings come strongest first, and each criterion counts with its strongest."""
        self.reactions[reaction] += 1
        strongest: dict[str, Finding] = {}
        for finding in mutant.findings:
            strongest.setdefault(finding.criterion, finding)
        for criterion, finding in strongest.items():
            self.reactions_by_criterion[criterion][classify_finding(finding)] += 1

        as_expected = reaction is Reaction.PASSED if self.kind.harmless else reaction.caught
        if not as_expected:
            self.mistakes += 1
            self.first_mistake = self.first_mistake or mutant

    @property
    def is_relevant(self) -> bool:
        """Return False for a change to calls or state in a run that has none, which is not an agent's."""
        return not self.kind.changes_actions or bool(self.reactions)

    def to_view(self) -> MutationKindView:
        """Return the counts, with a hint if the checks made a mistake or no mutant could be made."""
        planted = self.reactions.total()
        if not planted:
            state = ConditionState.NOT_MEASURED
            hint = f"It needs {self.kind.needs}."
        elif self.mistakes:
            state = ConditionState.FAIL
            hint = self.kind.hint
        else:
            state = ConditionState.PASS
            hint = None
        by_criterion = sorted(self.reactions_by_criterion.items())
        return MutationKindView(
            kind=self.kind.name,
            state=state,
            planted=planted,
            wrong=self.mistakes,
            reactions={reaction: self.reactions[reaction] for reaction in Reaction},
            criteria={criterion: dict(sorted(counts.items())) for criterion, counts in by_criterion},
            example=self.first_mistake,
            hint=hint,
        )


def probe_run(run: str, *, seed: int = 0, workspace: Path | str = ".", progress: Progress = no_progress) -> ProbeView:
    """Plant changes in the named run's passing answers, and return how the current ruleset reacted.

    It calls no system and writes nothing. It raises an `InputError` if no error could be planted.
    """
    root = Workspace.find(workspace)
    stored_run = open_run(root, run)
    ruleset = load_current_ruleset(root, stored_run.header.suite)
    engine = engine_for(stored_run, ruleset)
    sample, passing = _sample_passing_answers(stored_run, engine, seed, progress)

    tallies = {kind.name: _KindTally(kind) for kind in MUTATION_KINDS}
    for case, output, original_result in progress(sample, f"Probing {run}", len(sample)):
        original = engine.read_answer(case, output)
        for kind, mutant in make_mutants(original, _random_key(seed, output)):
            changed = mutant.record or output.model_copy(update={"output": mutant.output})
            if original.output.rendered is not None:
                # The old rendering would give away every change. An interface would show the new answer.
                changed = changed.model_copy(update={"rendered": engine.read_answer(case, changed).raw})
            mutant_result = _check_output(engine, case, changed)
            reaction, findings = classify_change(original_result, mutant_result)
            tallies[kind.name].add(reaction, MutantView(case.id, output.trial, mutant.change, mutant.output, findings))

    errors = [tally.to_view() for tally in tallies.values() if not tally.kind.harmless and tally.is_relevant]
    harmless = [tally.to_view() for tally in tallies.values() if tally.kind.harmless]
    planted = sum(view.planted for view in errors)
    if not planted:
        cause = "the answers that pass are too short to take one" if sample else "none of its answers passes the rules"
        raise InputError(
            f"no mistake can be planted in `{run}`: {cause}. See `{format_command('check', run)}`, or name another run."
        )
    missed = sum(view.wrong for view in errors)
    return ProbeView(
        run=run,
        seed=seed,
        passing=passing,
        probed=len(sample),
        caught=Rate(planted - missed, planted, "fault"),
        false_alarms=Rate(sum(view.wrong for view in harmless), sum(view.planted for view in harmless), "change"),
        faults=errors,
        harmless=harmless,
        idle=_find_idle_criteria(ruleset, errors),
        notices=ruleset_change_notices(stored_run, ruleset),
    )


def _sample_passing_answers(
    run: StoredRun, engine: Engine, seed: int, progress: Progress
) -> tuple[list[_PassingAnswer], Rate]:
    """Return a seeded sample of the answers that pass the checks, and the share of all answers that do."""
    passing_count = 0
    answer_count = 0

    def find_passing() -> Iterator[_PassingAnswer]:
        # A generator, so that only the sample is ever in memory.
        nonlocal passing_count, answer_count
        for case, _, outputs in progress(run.cases_with_outputs(), f"Checking {run.header.name}", run.header.cases):
            for output in outputs:
                answer_count += 1
                result = _check_output(engine, case, output)
                if passes_checks(result):
                    passing_count += 1
                    yield _PassingAnswer(case, output, result)

    sample = heapq.nsmallest(MAX_PROBED_ANSWERS, find_passing(), key=lambda answer: _random_key(seed, answer.output))
    return sample, Rate(passing_count, answer_count, "answer")


def _find_idle_criteria(ruleset: Ruleset, errors: list[MutationKindView]) -> list[str]:
    """Return the major and critical criteria that caught none of the planted errors. None is in the interface."""
    catching = set()
    for view in errors:
        for name, reactions in view.criteria.items():
            if any(reaction.caught for reaction in reactions):
                catching.add(name)
    return [
        name
        for name, criterion in ruleset.criteria_in_order()
        if criterion.severity.affects_status
        and name not in catching
        and {check for rule in criterion.checks for check in rule} != {RENDERED_CHECK}
    ]


def _check_output(engine: Engine, case: Case, output: Output) -> TrialResult:
    return engine.check_case(case, [output]).trials[output.trial - 1]


def _random_key(seed: int, output: Output) -> str:
    """Return a repeatable random value for one answer, which does not depend on the other cases of the run."""
    return hashlib.sha256(f"{seed} {output.trial} {output.case}".encode()).hexdigest()
