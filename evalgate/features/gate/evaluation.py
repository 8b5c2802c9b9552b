"""From the grounds of a verdict to the verdict. `gate` and `verify` differ only in where they take the grounds from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from evalgate.decision import approvals
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.gate import Facts, decide, signed_off
from evalgate.decision.review.reviewed import ReviewContext, Reviewed
from evalgate.decision.run_results import RunResults
from evalgate.features.gate.conditions.incident_guard import unguarded
from evalgate.features.gate.inputs import GateInputs
from evalgate.features.review.context import build_review_context
from evalgate.features.review.qualification_cache import reviewed
from evalgate.model.causes import Closure, Diagnosis, Incident
from evalgate.model.labels import EvidenceRecord, Override, Review, Signature, Signoff, Statement
from evalgate.model.outcomes import Event, Withdrawal
from evalgate.model.recorded import RecordedVerdict
from evalgate.model.ruleset import Grader, Ruleset
from evalgate.model.verdict import Condition, Verdict
from evalgate.model.version import FORMAT, VERSION
from evalgate.shared.evaluating import reference, revisions_behind
from evalgate.store.runs import StoredRun


@dataclass(frozen=True)
class GateResult:
    grounds: GateInputs
    verdict: Verdict
    automatic_verdict: Verdict
    conditions: list[Condition]
    candidate: Reviewed
    baselines: list[Reviewed]
    hearings: list[ReviewContext]

    @cached_property
    def incidents(self) -> list[Incident]:
        return self.grounds.said.ledger.all(Incident)


def evaluate_gate(grounds: GateInputs, standing_of: Callable[[StoredRun, Ruleset], RunResults]) -> GateResult:
    runs, ledger = [grounds.run, *grounds.baselines], grounds.said.ledger
    standings = [standing_of(run, grounds.ruleset) for run in runs]
    hearings = [build_review_context(run, grounds.ruleset, ledger, grounds.at, grounds.roster) for run in runs]

    def facts(heard: list[ReviewContext]) -> Facts:
        new, *old = map(reviewed, standings, heard)
        signoffs = signed_off(heard[0], grounds.definitions)
        approved, events = approvals.given(signoffs, heard[0].authority), heard[0].events
        known = Facts(new, old, grounds.stage, grounds.damage, grounds.observed, signoffs, approved, events, grounds.at)
        return replace(known, unguarded=unguarded(grounds.run, grounds.ruleset, heard[0]))

    unreviewed = ledger.through(_unreviewed, "unreviewed")
    verdict, conditions = decide(known := facts(hearings))
    automatic = decide(facts([replace(h, ledger=unreviewed) for h in hearings]))[0] if ledger else verdict
    return GateResult(grounds, verdict, automatic, conditions, known.candidate, known.baselines, hearings)


def _unreviewed(ledger: EvidenceLog) -> list[EvidenceRecord]:
    statements = ledger.by_id(Statement)
    return [note for name, note in ledger.by_id(EvidenceRecord).items() if name not in statements]


def verdict_record(weighed: GateResult) -> RecordedVerdict:
    grounds = weighed.grounds
    bearing = {note.id for note in grounds.said.ledger.all(EvidenceRecord) if _bears(note, weighed)}
    bearing.update(note.id for note in grounds.said.ledger.all(Signature) if bearing.intersection(note.covers))
    leaned_on = [path for path, notes in grounds.said.files.items() if any(note.id in bearing for note in notes)]
    return RecordedVerdict(
        format=FORMAT,
        kind="verdict",
        run=reference(grounds.run),
        baselines=tuple(map(reference, grounds.baselines)),
        base=grounds.base,
        roster=grounds.roster.digest if grounds.roster else None,
        observed=grounds.observed,
        ruleset=grounds.ruleset.digest,
        definitions=grounds.definitions,
        evidence=tuple(sorted(f"{path.parent.name}/{path.name}" for path in leaned_on)),
        revisions=revisions_behind(grounds.ruleset, grounds.run, *grounds.baselines),
        version=VERSION,
        stage=grounds.stage,
        at=grounds.at,
        verdict=weighed.verdict,
        automatic_verdict=weighed.automatic_verdict,
        conditions={condition.id: condition.state for condition in weighed.conditions},
        terminals=weighed.candidate.after.terminals(),
    )


def _bears(record: EvidenceRecord, weighed: GateResult) -> bool:
    """Whether a statement is about these runs or their answers. The rest of the suite's history may go."""
    if isinstance(record, Signature | Diagnosis | Closure):
        return False
    if isinstance(record, Override | Signoff | Event | Withdrawal):
        return record.run.digest in (hearing.run for hearing in weighed.hearings)
    judged = weighed.grounds.ruleset.criteria
    if not isinstance(record, Review) or (
        record.criterion in judged and judged[record.criterion].grader is Grader.JUDGE
    ):
        return True  # A judge's qualification rests on the whole suite.
    if any(record.case in (one.regression, one.case) for one in weighed.incidents):
        return True  # It may be what fails an incident's bad answer.
    answers = (hearing.subjects[record.case].outputs for hearing in weighed.hearings if record.case in hearing.subjects)
    return any({*record.binding.outputs} & {*outputs} for outputs in answers)
