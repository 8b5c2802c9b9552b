"""Decides a recorded verdict or check again, as the evalgate that recorded it did, for `verify`.

The gate keeps the logic of each of its revisions. A check does not keep its earlier code. So once a check has changed,
the decision starts from the findings that were stored at the time, and not from the answers.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from evalgate.decision.conditions.coverage import COVERAGE
from evalgate.decision.conditions.rates import CRITICAL
from evalgate.decision.failures.incidents import current_incidents
from evalgate.decision.labels.consensus import ReviewSubject
from evalgate.decision.run_results import RunResults, build_run_results
from evalgate.features.gate.evaluation import build_verdict_record, evaluate_gate
from evalgate.features.gate.inputs import GateInputs, ResultsLoader
from evalgate.features.queries.check import build_check_record
from evalgate.features.review.context import build_subjects
from evalgate.model.judging import Judgement
from evalgate.model.labels import Review
from evalgate.model.recorded import RecordedCheck, RecordedResult, RecordedVerdict
from evalgate.model.ruleset import Ruleset
from evalgate.model.verdict import CaseStatus, ConditionState, Verdict
from evalgate.shared.evaluating import current_revisions
from evalgate.shared.kept_findings import are_findings_kept
from evalgate.store import integrity
from evalgate.store.runs import StoredRun

_KEYS_ON_ORIGIN = ("version", "revisions", "findings")
"""The keys of a record that say what it was computed with, and not what came out."""


@dataclass(frozen=True)
class Redecision:
    """How a record compares with the decision that was made again."""

    contradicted: list[str]
    """The record's keys that the evidence shows to be wrong."""
    lost_findings: list[str]
    """If the record differs and may still be right: the runs whose findings of that time are not stored."""


class Redecider:
    """Decides one record again. `recompute` gives a run's results by the current checks."""

    def __init__(
        self, record: RecordedResult, runs: list[StoredRun], ruleset: Ruleset, recompute: ResultsLoader
    ) -> None:
        self._record = record
        self._runs = runs
        self._ruleset = ruleset
        self._recompute = recompute
        self._results: dict[str, RunResults] = {}
        gate_revision = {"gate": record.revisions["gate"]}
        self.has_current_checks = record.revisions == current_revisions(ruleset, *runs) | gate_revision
        self._lost_findings = [
            run.header.name
            for run in runs
            if not self.has_current_checks and not are_findings_kept(record, run, ruleset)
        ]

    def redecide_check(self) -> Redecision:
        """Compare the recorded statuses of the cases with those that the findings give."""
        assert isinstance(self._record, RecordedCheck)
        run = self._runs[0]
        differing = self._list_differences(build_check_record(run, self._load_results(run, self._ruleset)))
        return Redecision([], self._lost_findings) if differing and self._lost_findings else Redecision(differing, [])

    def redecide_verdict(self, inputs: GateInputs) -> Redecision:
        """Compare the recorded verdict with the one that its inputs give."""
        record = self._record
        assert isinstance(record, RecordedVerdict)
        readings = []
        for reading in self._list_readings(inputs, record):
            differing = self._list_differences(self._decide(reading))
            if not differing:
                return Redecision([], [])
            readings.append(reading)
        if not self._lost_findings:
            return Redecision(differing, [])
        contradicted = _find_contradictions(record)
        if not contradicted and inputs.run.header.name not in self._lost_findings:
            contradicted = min((self._compare_without_baselines(reading, record) for reading in readings), key=len)
        return Redecision(contradicted, [] if contradicted else self._lost_findings)

    def _list_readings(self, inputs: GateInputs, record: RecordedVerdict) -> Iterator[GateInputs]:
        """Yield the inputs in each way that the checks of the time may have read them, besides the findings.

        The checks also say whether a case catches an incident's bad answer, which is taken from the record. And they
        say which sources an answer cites, on which it depends whether a review still applies.
        """
        if self.has_current_checks:
            yield inputs
            return
        unguarded = {}
        if record.conditions.get(COVERAGE.id) is not ConditionState.PASS:
            incidents = current_incidents(inputs.evidence.log)
            unguarded = {incident.regression_case_id: "it had no case when this was recorded" for incident in incidents}
        inputs = replace(inputs, unguarded_incidents=unguarded)
        yield inputs
        subjects = {run.digest: self._find_earlier_subjects(run, inputs) for run in self._runs}
        if any(subjects.values()):
            yield replace(inputs, subjects=subjects)

    def _find_earlier_subjects(self, run: StoredRun, inputs: GateInputs) -> dict[str, ReviewSubject]:
        """Return what reviewers and judges saw of the run's cases, where the current checks read other citations.

        A review of this very run shows what was read then. One that came from another run with the same answers does
        so only if the case's citations are in fact read differently now.
        """
        log = inputs.evidence.log
        subjects = build_subjects(run, inputs.ruleset, log.case_ids)
        if not subjects:
            return {}
        cases_then = self._load_results(run, inputs.ruleset).cases
        cases_now = self._recompute(run, inputs.ruleset).cases
        opinions: list[Review | Judgement] = [*log.all(Review), *log.all(Judgement)]
        opinions.sort(key=lambda opinion: (opinion.run == run.header.name, opinion.at))
        earlier = dict(subjects)
        for opinion in opinions:
            subject = earlier.get(opinion.case)
            if not subject or subject.outputs != opinion.binding.outputs:
                continue
            if opinion.run == run.header.name or cases_then[opinion.case].cites != cases_now[opinion.case].cites:
                eligible = opinion.eligible if isinstance(opinion, Judgement) else subject.eligible
                earlier[opinion.case] = subject._replace(context=opinion.binding.context, eligible=eligible)
        return earlier if earlier != subjects else {}

    def _compare_without_baselines(self, inputs: GateInputs, record: RecordedVerdict) -> list[str]:
        """Return the keys that are wrong whatever the baselines' findings were.

        No baseline excuses more than the run itself would, so the verdict against itself is the best that it could get.
        """
        best = self._decide(replace(inputs, baselines=[inputs.run]))
        contradicted = []
        if list(Verdict).index(record.verdict) < list(Verdict).index(best.verdict):
            contradicted.append("verdict")
        if record.terminals != best.terminals:
            contradicted.append("terminals")
        return contradicted

    def _decide(self, inputs: GateInputs) -> RecordedVerdict:
        return build_verdict_record(evaluate_gate(inputs, self._load_results))

    def _list_differences(self, fresh: RecordedResult) -> list[str]:
        return [key for key, value in fresh if key not in _KEYS_ON_ORIGIN and value != getattr(self._record, key)]

    def _load_results(self, run: StoredRun, ruleset: Ruleset) -> RunResults:
        """Return the results that the record was made from. The current checks stand in for findings that are lost."""
        if run.digest not in self._results:
            if self.has_current_checks or run.header.name in self._lost_findings:
                results = self._recompute(run, ruleset)
            else:
                pinned = self._record.findings.get(run.digest)
                file = integrity.pinned_path(run.workspace, pinned) if pinned else None
                results = build_run_results(ruleset, run.cases_with_results(file), partial=bool(run.header.partial))
            self._results[run.digest] = results
        return self._results[run.digest]


def _find_contradictions(record: RecordedVerdict) -> list[str]:
    """Return the keys in which a verdict disagrees with itself, which no revision of a check can explain."""
    contradicted = []
    states = record.conditions
    blocks = any(state in (ConditionState.FAIL, ConditionState.INVALID) for state in states.values())
    if blocks != (record.verdict is Verdict.BLOCKED):
        contradicted.append("verdict")
    if bool(record.terminals.get(CaseStatus.CRITICAL_WRONG)) != (states.get(CRITICAL.id) is ConditionState.FAIL):
        contradicted.append("conditions")
    return contradicted
