"""Turns one graded run into what an audit keeps of it: items, a review queue, and answers that went wrong in real work.

`history.py` defines those, and explains the words.
"""

from collections.abc import Collection, Iterator, Sequence
from datetime import date

from evalgate.decision.audit.history import AnswerKey, Decision, Escape, Item, Layer, QueuedItem
from evalgate.decision.case_status import CaseState, awaits_review
from evalgate.decision.failures.causes import event_severity, is_event_about
from evalgate.decision.failures.incidents import is_objection
from evalgate.decision.labels.agreement import one_label_per_reviewer
from evalgate.decision.labels.consensus import ItemReviews, rubric_digest
from evalgate.decision.review.applying import ReviewedRun
from evalgate.decision.review.context import ReviewContext
from evalgate.decision.review.queue import PROVISIONAL, SAMPLE, ItemKey
from evalgate.decision.run_results import RunResults
from evalgate.decision.work_log import AnswerHistory
from evalgate.model.causes import Incident
from evalgate.model.labels import Override, Review
from evalgate.model.result import CaseResult
from evalgate.model.roster import Label
from evalgate.model.ruleset import BUILT_IN_CRITERIA, CASE, DISPOSITION, OUTPUT, Grader, Ruleset, Severity
from evalgate.model.verdict import CaseStatus

CheckLabels = dict[str, dict[str, Label]]
"""What each check said about one case, by criterion and by the check's name."""


def key_of_answer(case_id: str, outputs: Sequence[str]) -> AnswerKey:
    """Return the key of a case's answer, from the digest of each distinct output among its trials."""
    return AnswerKey(case_id, " ".join(outputs))


def label_checks(result: CaseResult) -> CheckLabels:
    """Return what each check that applied to a case said about it, in its worst trial."""
    labels: CheckLabels = {name: {name: Label.PASS} for name in (OUTPUT, DISPOSITION)}  # Their passes are not stored.
    for trial in result.trials:
        for criterion, checks in trial.passed.items():
            labels.setdefault(criterion, {}).update(dict.fromkeys(checks, Label.PASS))
    findings = [finding for trial in result.trials for finding in trial.findings if not awaits_review(finding)]
    for finding in sorted(findings, key=is_objection):
        label = Label.FAIL if is_objection(finding) else Label.UNKNOWN
        labels.setdefault(finding.criterion, {})[finding.check] = label
    return labels


def list_items(
    run: str, day: date, reviewed: ReviewedRun, context: ReviewContext, checks_by_case: dict[str, CheckLabels]
) -> Iterator[Item]:
    """Yield an item for each criterion of each case that is not excluded."""
    ruleset = reviewed.before.ruleset
    rubrics = {name: rubric_digest(ruleset, name) for name in (*ruleset.criteria, *BUILT_IN_CRITERIA)}
    override_days = _find_override_days(reviewed, context, rubrics)
    for case in reviewed.before.cases.values():
        if case.status is CaseStatus.EXCLUDED:
            continue
        outputs = context.subjects[case.id].outputs
        answer = key_of_answer(case.id, outputs)
        for criterion, rubric in rubrics.items():
            key = (case.id, criterion)
            panel = reviewed.panels.get(key, ItemReviews())
            # A pass that was carried over from other formatting is counted with the answer that it was given on.
            reviewed_outputs = {review.binding.outputs for review in (*panel.votes, *panel.rulings)}
            if reviewed_outputs and outputs not in reviewed_outputs:
                continue
            checks = checks_by_case[case.id].get(criterion, {})
            if panel.votes and not checks and _was_let_through(case, criterion, ruleset):
                checks = {criterion: Label.PASS}
            yield Item(
                answer=answer,
                criterion=criterion,
                rubric=rubric,
                run=run,
                days=(day,),
                labels=case.labels,
                checks=checks,
                judge=reviewed.judged.verdicts.get(key),
                votes=tuple(one_label_per_reviewer(panel)),
                voted=max((vote.at.date() for vote in panel.votes), default=None),
                decision=_find_decision(reviewed, key),
                ruled=bool(panel.rulings),
                causes=tuple(ruling.cause for ruling in panel.rulings if ruling.cause),
                overridden=override_days.get(key),
                sampled=SAMPLE in reviewed.reasons.get(key, ()),
            )


def _was_let_through(case: CaseState, criterion: str, ruleset: Ruleset) -> bool:
    """Return whether the rules stood for a pass on a criterion of which no check applied.

    A reviewer of `case` is asked about the whole answer, so there all rules must have passed it.
    """
    if criterion == CASE:
        return case.status.correct or case.pending
    return ruleset.criteria[criterion].grader is Grader.RULES


def _find_decision(reviewed: ReviewedRun, key: ItemKey) -> Decision | None:
    """Return how people closed an item. It dates from the label that closed it, and not from any that came on top."""
    if key not in reviewed.closed:
        return None
    panel = reviewed.panels[key]
    needed = 1 if panel.rulings else reviewed.before.ruleset.review.raters
    closing = _oldest_first(panel.rulings or panel.votes)[:needed][-1]
    return Decision(reviewed.closed[key], closing.at.date(), closing.run)


def _oldest_first(reviews: Sequence[Review]) -> list[Review]:
    return sorted(reviews, key=lambda review: review.at)


def _find_override_days(reviewed: ReviewedRun, context: ReviewContext, rubrics: dict[str, str]) -> dict[ItemKey, date]:
    """Return the day on which an owner first overrode each item of the run. One that has since expired counts too."""
    days: dict[ItemKey, date] = {}
    authority = context.authority
    for override in sorted(context.log.all(Override), key=lambda override: override.at):
        if override.run.digest != context.run_digest or override.rubric != rubrics.get(override.criterion):
            continue
        case = reviewed.before.cases.get(override.case)
        if not authority.refusal_reason(override.reviewer, authority.owner_role(override.criterion), case):
            days.setdefault((override.case, override.criterion), override.at.date())
    return days


def list_queue(day: date, reviewed: ReviewedRun) -> dict[ItemKey, QueuedItem]:
    """Return when each item of a run's queue began to wait, and when it was closed. The run was made on `day`."""
    open_keys = {(item.case, item.criterion) for item in reviewed.open_items}
    queue = {}
    for key, reasons in reviewed.reasons.items():
        decision = _find_decision(reviewed, key)
        if reasons == [PROVISIONAL] or not (decision or key in open_keys):
            continue
        since = day
        panel = reviewed.panels.get(key)
        if panel and panel.votes and set(reasons) <= {"objection", "disagreement"}:  # Nobody had asked for a label.
            since = max(day, _oldest_first(panel.votes)[0].at.date())
        queue[key] = QueuedItem(since, decision.day if decision else None)
    return queue


def find_bad_answers(
    run: str, results: RunResults, real_answers: Sequence[AnswerHistory], items_by_case: dict[str, list[Item]]
) -> Iterator[Escape]:
    """Yield each of the run's answers that was critical, or needed major rework, in real work."""
    for real_answer in real_answers:
        event = real_answer.worst_event
        if not event_severity(event):
            continue
        case = results.cases.get(real_answer.answer)
        case_id = case.id if case and is_event_about(event, case) else None
        items = items_by_case.get(case_id or "", [])
        day = event.happened.date()
        objecting = _find_objecting_layers(items, day, results.ruleset)
        criteria = _failed_by_people(items)
        missed_by = _find_missing_layers(items, criteria, objecting, day)
        if real_answer.escaped_review:
            missed_by[Layer.OUTCOMES] = (None,)
        name = f"{real_answer.document}/{real_answer.answer}"
        yield Escape(name, str(real_answer.grade), day, run, case_id, criteria, missed_by)


def describe_incident(incident: Incident, items: Sequence[Item], caught_by: Collection[str]) -> Escape:
    """Return an incident as an escape.

    `items` are those of its case in its run, and `caught_by` the criteria that fail its answer today.
    """
    if incident.pasted:  # The layers saw another answer to the question, if any.
        items = ()
    day = incident.at.date()
    criteria = tuple(sorted({*caught_by, *_failed_by_people(items)}))
    objecting = {report.layer for report in incident.replay if report.saw}
    missed_by = _find_missing_layers(items, criteria, objecting, day)
    case_id = None if incident.pasted else incident.case
    return Escape(incident.name, "incident", day, incident.run.name, case_id, criteria, missed_by, incident.gap)


def _failed_by_people(items: Sequence[Item]) -> tuple[str, ...]:
    return tuple(sorted({item.criterion for item in items if item.verdict is Label.FAIL}))


def _label_in_time(item: Item, layer: Layer, day: date) -> Label | None:
    """Return what a layer had said about an item by the day on which its answer went wrong."""
    if layer is not Layer.REVIEW:
        return item.said_by(layer)
    return item.verdict if item.decision and item.decision.day <= day else None


def _find_objecting_layers(items: Sequence[Item], day: date, ruleset: Ruleset) -> set[Layer]:
    weighty = [item for item in items if ruleset.severity(item.criterion) is not Severity.INFO]
    return {layer for layer in Layer for item in weighty if _label_in_time(item, layer, day) is Label.FAIL}


def _find_missing_layers(
    items: Sequence[Item], criteria: Collection[str], objecting: Collection[str], day: date
) -> dict[Layer, tuple[str | None, ...]]:
    """Return the layers that passed a bad answer and objected to nothing in it, with the criteria at fault if known."""
    missed_by: dict[Layer, tuple[str | None, ...]] = {}
    for layer in Layer:
        passed = {item.criterion for item in items if _label_in_time(item, layer, day) is Label.PASS}
        if passed and layer not in objecting:
            missed_by[layer] = tuple(sorted(passed.intersection(criteria))) or (None,)
    return missed_by
