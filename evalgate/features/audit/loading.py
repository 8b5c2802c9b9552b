"""Reads a suite's runs and evidence into the `History` that an audit works on. One run is in memory at a time.

A run is graded under the ruleset that it was made with, since the audit asks what each layer said at the time. Reviews
are given under the ruleset of their own day, so the run is also graded under each later one that its evidence used.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date

from evalgate.checks.engine import Engine
from evalgate.decision.audit import observing
from evalgate.decision.audit.history import AuditedRun, Definitions, History, Item
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.failures import incidents
from evalgate.decision.labels.authority import Authority
from evalgate.decision.labels.consensus import rubric_digest
from evalgate.decision.review.applying import ReviewedRun, apply_reviews
from evalgate.decision.review.context import ReviewContext
from evalgate.decision.run_results import build_run_results
from evalgate.decision.withdrawals import RunEvents
from evalgate.decision.work_log import WorkLog
from evalgate.features.gate.conditions.incident_guard import check_regression_case
from evalgate.features.queries.list_runs import list_runs
from evalgate.features.review.context import build_review_context
from evalgate.features.review.signing import verify_signatures
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.causes import Incident
from evalgate.model.errors import EvidenceError
from evalgate.model.judging import Judgement
from evalgate.model.labels import EvidenceRecord, Override, Purpose, Review
from evalgate.model.outcomes import Event
from evalgate.model.result import CaseResult
from evalgate.model.roster import Label
from evalgate.model.ruleset import Ruleset
from evalgate.model.source import Registry
from evalgate.model.verdict import CaseStatus
from evalgate.shared.evaluating import recompute_results
from evalgate.shared.loading import load_suite
from evalgate.shared.progress import Progress
from evalgate.store import integrity
from evalgate.store.runs import StoredRun, open_run, read_case
from evalgate.store.workspace import Workspace

_DESCRIPTIVE_SOURCE_KEYS = {"file", "title", "publisher", "license", "locator", "sha256", "extracted_from", "meta"}
"""A change to these keys of a source changes neither what it says nor how it may be used."""


def load_history(workspace: Workspace, suite: str, since: date, today: date, progress: Progress) -> History:
    """Return what was known of a suite on `today`, from all runs that can bear on the days from `since` on."""
    return _HistoryReader(workspace, suite, today).read(since, progress)


class _HistoryReader:
    """Builds the history of one suite. It reads no cache, and writes nothing."""

    def __init__(self, workspace: Workspace, suite: str, today: date) -> None:
        self._workspace = workspace
        self._today = today
        self._suite = load_suite(workspace, suite)
        stored = load_suite_evidence(workspace, suite, use_cache=False).log.all(EvidenceRecord)
        self._log = EvidenceLog(record for record in stored if _day_of(record) <= today)
        self._authority = Authority(self._suite.ruleset)
        self._signed_log = verify_signatures(self._log, self._authority)
        self._records_by_run: dict[str, list[EvidenceRecord]] = {}
        for record in self._log.all(EvidenceRecord):
            run = getattr(record, "run", "")
            self._records_by_run.setdefault(run if isinstance(run, str) else run.name, []).append(record)
        self._incidents = [
            incident
            for incident in incidents.current_incidents(self._log)
            if not incidents.find_withdrawal(incident, self._signed_log, self._authority)
        ]
        cases = map(read_case, self._suite.cases.values())
        self._history = History(suite, _summarise_definitions(self._suite.ruleset, cases, self._suite.registry))

    def read(self, since: date, progress: Progress) -> History:
        """Read the runs, and then the evidence that outlives its run."""
        history = self._history
        runs = self._open_runs(since)
        latest_whole = next((run for run in reversed(runs) if not run.header.partial), None)
        for run in progress(runs, f"Auditing {history.suite}", len(runs)):
            self._add_run(run, self._choose_rulesets(run, runs, is_latest=run is latest_whole))

        digests = {run.digest for run in runs}
        for incident in self._incidents:
            if incident.run.digest not in digests:
                history.escapes.append(observing.describe_incident(incident, (), self._find_catchers(incident)))
        for name, digest in sorted({(event.run.name, event.run.digest) for event in self._log.all(Event)}):
            if digest not in digests:
                self._add_outcomes(name, digest, None, {})
        history.escapes.sort(key=lambda escape: (escape.day, escape.name))
        history.rejections = self._find_rejections()
        return history

    def _open_runs(self, since: date) -> list[StoredRun]:
        """Return, oldest first, the runs that were made or spoken of since that day, and the last whole one before."""
        runs = []
        for info in list_runs(workspace=self._workspace.root).runs:
            if info.finished and info.suite in (None, self._suite.name):
                try:
                    runs.append(open_run(self._workspace, info.name))
                except EvidenceError:
                    self._history.unreadable_runs.append(info.name)
        runs = [run for run in runs if run.header.created.date() <= self._today]
        runs.sort(key=lambda run: run.header.created)
        whole_days = [run.header.created.date() for run in runs if not run.header.partial]
        first_day = max((day for day in whole_days if day < since), default=since)
        return [
            run
            for run in runs
            if run.header.created.date() >= first_day
            or any(_day_of(record) >= since for record in self._records_by_run.get(run.header.name, ()))
        ]

    def _choose_rulesets(self, run: StoredRun, runs: Sequence[StoredRun], is_latest: bool) -> list[Ruleset]:
        """Return the run's own ruleset, then those that its evidence was given under, and for the latest today's."""
        chosen = {run.header.inputs.ruleset: run.ruleset}
        records = sorted(self._records_by_run.get(run.header.name, ()), key=lambda record: record.at)
        for record in records:
            if isinstance(record, Review) and record.ruleset not in chosen:
                chosen[record.ruleset] = integrity.load_pinned_ruleset(self._workspace, record.ruleset)
        # A judgement or an override names only its criterion's rubric, so any ruleset with that rubric will do.
        rubrics = {(record.criterion, record.binding.rubric) for record in records if isinstance(record, Judgement)}
        rubrics |= {(record.criterion, record.rubric) for record in records if isinstance(record, Override)}
        for criterion, rubric in sorted(rubrics):
            candidates = (*chosen.values(), self._suite.ruleset, *(other.ruleset for other in runs))
            ruleset = next((one for one in candidates if rubric_digest(one, criterion) == rubric), None)
            if ruleset:
                chosen.setdefault(ruleset.digest, ruleset)
        if is_latest:
            chosen.pop(self._suite.ruleset.digest, None)
            chosen[self._suite.ruleset.digest] = self._suite.ruleset
        return list(chosen.values())

    def _add_run(self, run: StoredRun, rulesets: Sequence[Ruleset]) -> None:
        """Add a run's items under each ruleset. Its queue is that under the last of them."""
        name = run.header.name
        day = run.header.created.date()
        items_by_case: dict[str, list[Item]] = {}
        cited: set[str] = set()
        for ruleset in rulesets:
            reviewed, items = self._grade(run, ruleset)
            self._history.add_items(items)
            cited.update(source for case in reviewed.before.cases.values() for source in case.cites)
            for item in items:
                # A check that was added later had no chance to object, so only the run's own rules answer for it.
                said_then = item if ruleset.digest == run.header.inputs.ruleset else replace(item, checks={})
                items_by_case.setdefault(item.answer.case, []).append(said_then)

        definitions = _summarise_definitions(run.ruleset, (case for case, _ in run.cases()), run.registry, cited)
        queue = observing.list_queue(day, reviewed)
        is_synthetic = run.header.origin.kind == "synthetic"
        excluded = sum(case.status is CaseStatus.EXCLUDED for case in reviewed.before.cases.values())
        self._history.runs.append(
            AuditedRun(name, day, bool(run.header.partial), is_synthetic, definitions, queue, excluded)
        )
        self._add_outcomes(name, run.digest, reviewed, items_by_case)
        for incident in self._incidents:
            if incident.run.digest == run.digest:
                items = items_by_case.get(incident.case or "", [])
                self._history.escapes.append(
                    observing.describe_incident(incident, items, self._find_catchers(incident))
                )

    def _grade(self, run: StoredRun, ruleset: Ruleset) -> tuple[ReviewedRun, list[Item]]:
        checks_by_case: dict[str, observing.CheckLabels] = {}

        def read_results() -> Iterator[tuple[Case, bytes, CaseResult]]:
            is_own = ruleset.digest == run.header.inputs.ruleset
            for case, line, result in run.cases_with_results() if is_own else recompute_results(run, ruleset):
                checks_by_case[case.id] = observing.label_checks(result)
                yield case, line, result

        results = build_run_results(ruleset, read_results(), partial=bool(run.header.partial))
        context = build_review_context(run, ruleset, self._log, self._today, cases=results.cases)
        reviewed = apply_reviews(results, context)
        day = run.header.created.date()
        return reviewed, list(observing.list_items(run.header.name, day, reviewed, context, checks_by_case))

    def _add_outcomes(
        self, run: str, digest: str, reviewed: ReviewedRun | None, items_by_case: dict[str, list[Item]]
    ) -> None:
        """Add what became of a run's answers in real work. `reviewed` is None if the run was not read."""
        answers = WorkLog(RunEvents.collect(digest, self._signed_log, self._authority).active).answers
        results = reviewed.before if reviewed else build_run_results(self._suite.ruleset, ())
        self._history.real_answers += answers
        self._history.escapes += observing.find_bad_answers(run, results, answers, items_by_case)

    def _find_catchers(self, incident: Incident) -> set[str]:
        """Return the criteria that fail an incident's bad answer today."""
        line = self._suite.cases.get(incident.regression_case_id)
        engine = Engine(self._suite.ruleset, self._suite.registry, self._today)
        context = ReviewContext(incident.run.digest, self._today, self._authority, self._signed_log)
        check = check_regression_case(incident, read_case(line) if line else None, engine, context)
        return {finding.criterion for finding in check.caught_by}

    def _find_rejections(self) -> list[tuple[str, date]]:
        passed = {(item.answer, item.criterion) for item in self._history.items.values() if item.verdict is Label.PASS}
        return sorted(
            (review.criterion, review.at.date())
            for review in self._signed_log.current_reviews
            if review.verdict is Label.FAIL
            and review.purpose is not Purpose.ANCHOR
            and (observing.key_of_answer(review.case, review.binding.outputs), review.criterion) not in passed
        )


def _day_of(record: EvidenceRecord) -> date:
    """Return the day of a record. An event dates from when it happened, and not from its import."""
    return (record.happened if isinstance(record, Event) else record.at).date()


def _summarise_definitions(
    ruleset: Ruleset, cases: Iterable[Case], registry: Registry, cited: Iterable[str] = ()
) -> Definitions:
    scopes = Counter[str]()
    used_sources = set(cited)
    case_count = 0
    for case in cases:
        case_count += 1
        scopes.update(f"{key}={value}" for key, value in case.scope.items())
        used_sources.update((*case.expect.cites, *(passage.id for passage in case.sources if passage.text is None)))
    sources = {}
    for source_id, versions in registry.versions.items():
        policies = [version.model_dump(mode="json", exclude=_DESCRIPTIVE_SOURCE_KEYS) for version in versions]
        sources[source_id] = canonical.digest(canonical.to_line(policies))
    return Definitions(ruleset, case_count, dict(scopes), sources, frozenset(used_sources))
