"""Mutation testing for a ruleset: whether today's rules would notice a fault in a run's passing answers."""

import hashlib
import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from evalgate.checks.engine import Engine
from evalgate.checks.probing.kinds import KINDS, Kind, mutants
from evalgate.decision import probing
from evalgate.decision.probing import Reaction
from evalgate.features.queries.views.probe import KindView, ProbeView, Specimen
from evalgate.model.case import Case
from evalgate.model.errors import InputError
from evalgate.model.output import Output
from evalgate.model.result import TrialResult
from evalgate.model.verdict import Rate, State
from evalgate.shared.evaluating import engine_for, notices_on
from evalgate.shared.loading import todays_ruleset
from evalgate.shared.phrases import command
from evalgate.shared.progress import Progress, silent
from evalgate.store.runs import open_run
from evalgate.store.workspace import Workspace

MOST_ANSWERS = 200


@dataclass
class _Tally:
    kind: Kind
    reactions: Counter[Reaction] = field(default_factory=Counter)
    criteria: defaultdict[str, Counter[Reaction]] = field(default_factory=lambda: defaultdict(Counter))
    wrong: int = 0
    example: Specimen | None = None

    def add(self, reaction: Reaction, specimen: Specimen) -> None:
        self.reactions[reaction] += 1
        for criterion, finding in {f.criterion: f for f in reversed(specimen.findings)}.items():
            self.criteria[criterion][probing.of_finding(finding)] += 1
        if reaction is not Reaction.PASSED if self.kind.harmless else not reaction.caught:
            self.wrong += 1
            self.example = self.example or specimen

    def view(self) -> KindView:
        planted = self.reactions.total()
        state = State.NOT_MEASURED if not planted else State.FAIL if self.wrong else State.PASS
        hint = {State.NOT_MEASURED: f"It needs {self.kind.needs}.", State.FAIL: self.kind.hint}.get(state)
        reactions = {reaction: self.reactions[reaction] for reaction in Reaction}
        criteria = {name: dict(sorted(counts.items())) for name, counts in sorted(self.criteria.items())}
        return KindView(self.kind.name, state, planted, self.wrong, reactions, criteria, self.example, hint)


def probe(run: str, *, seed: int = 0, workspace: Path | str = ".", progress: Progress = silent) -> ProbeView:
    """Calls no system and writes nothing. Raises an InputError where no fault could be planted."""
    place = Workspace.find(workspace)
    stored = open_run(place, run)
    ruleset = todays_ruleset(place, stored.header.suite)
    engine, seen = engine_for(stored, ruleset), Counter[bool]()

    def passing() -> Iterator[tuple[Case, Output, TrialResult]]:
        for case, _, outputs in progress(stored.answered(), f"Checking {run}", stored.header.cases):
            for output in outputs:
                passes = probing.passes(result := _tried(engine, case, output))
                seen[passes] += 1
                if passes:
                    yield case, output, result

    chosen = heapq.nsmallest(MOST_ANSWERS, passing(), key=lambda answer: _lot(seed, answer[1]))
    tallies = {kind.name: _Tally(kind) for kind in KINDS}
    for case, output, before in progress(chosen, f"Probing {run}", len(chosen)):
        for kind, mutant in mutants(engine.read(case, output), _lot(seed, output)):
            after = _tried(engine, case, output.model_copy(update={"output": mutant.output}))
            reaction, findings = probing.reaction(before, after)
            tallies[kind.name].add(reaction, Specimen(case.id, output.trial, mutant.change, mutant.output, findings))

    faults = [tally.view() for tally in tallies.values() if not tally.kind.harmless]
    harmless = [tally.view() for tally in tallies.values() if tally.kind.harmless]
    if not (planted := sum(kind.planted for kind in faults)):
        cause = "the answers that pass are too short to take one" if chosen else "none of its answers passes the rules"
        raise InputError(
            f"no fault can be planted in `{run}`: {cause}. See `{command('check', run)}`, or name another run."
        )
    biting = {name for kind in faults for name, counts in kind.criteria.items() if any(r.caught for r in counts)}
    return ProbeView(
        *(run, seed, Rate(seen[True], seen.total(), "answer"), len(chosen)),
        caught=Rate(planted - sum(kind.wrong for kind in faults), planted, "fault"),
        false_alarms=Rate(sum(kind.wrong for kind in harmless), sum(kind.planted for kind in harmless), "change"),
        faults=faults,
        harmless=harmless,
        idle=[name for name, criterion in ruleset.in_order() if criterion.severity.hard and name not in biting],
        notices=notices_on(stored, ruleset),
    )


def _tried(engine: Engine, case: Case, output: Output) -> TrialResult:
    return engine.result(case, [output]).trials[output.trial - 1]


def _lot(seed: int, output: Output) -> str:
    """An answer's draw does not depend on the other cases of the run."""
    return hashlib.sha256(f"{seed} {output.trial} {output.case}".encode()).hexdigest()
