"""Decides which items of a run need a human reviewer, and for what reasons.

An item is one criterion of one case. It is queued by the run's findings (no check could decide it), by the ruleset's
review policy (it is sampled, or of a kind that always goes to a person), or by the reviews themselves (someone
objected). `docs/review.md` lists every reason.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from evalgate.decision.case_status import CaseState
from evalgate.decision.gate_revision import GATE_REVISION
from evalgate.decision.labels import sampling
from evalgate.decision.labels.consensus import ItemReviews, ReviewSubject
from evalgate.decision.run_results import RunResults
from evalgate.model.labels import UNDECIDED
from evalgate.model.result import REVIEW, TO_CONFIRM, Finding, Status
from evalgate.model.roster import Label, Route
from evalgate.model.rubrics import CORRECT_RUBRIC, RUBRICS
from evalgate.model.ruleset import CASE, DISPOSITION, Grader, Ruleset, Severity
from evalgate.model.verdict import CaseStatus

ItemKey = tuple[str, str]
"""A case id and a criterion's name."""
SAMPLE = "sample"
"""The reason for an item that was drawn for a spot check."""
PROVISIONAL = "provisional"
"""The reason for a pass of a provisional judge that is offered for review. Nothing waits for such an item."""
FOLLOW_UP = "follow_up"
"""The reason for a critical criterion that one question stood for, once a person has answered that with `fail`."""
_FIRST_REVISION_WITHOUT_MOOT_ITEMS = 2
"""Before this revision of the gate's logic, a skipped criterion was queued even if a rule had failed the answer."""
_FIRST_REVISION_WITH_ONE_QUESTION = 2
"""Before this revision of the gate's logic, a sampled case had an item for each criterion that rules decide."""
_OFFERS_PER_CRITERION = 3
_NOT_PASSED_AUTOMATICALLY = frozenset({"expert", UNDECIDED})
"""The reasons which show that no rule or judge had passed an item."""


@dataclass(frozen=True, slots=True)
class QueueItem:
    """One criterion of one case that waits for a person. The fields are JSON keys."""

    case: str
    criterion: str
    reasons: tuple[str, ...]
    """Why it is in the queue, such as `expert`, `sample` or `disagreement`."""
    severity: Severity
    role: str | None
    """The role that has to act on it next. None means any reviewer."""
    unstaffed: bool = False
    """Whether too few holders of that role are available to close it."""


def find_reasons(
    results: RunResults, seed: str, panels: Mapping[ItemKey, ItemReviews], revision: int = GATE_REVISION
) -> dict[ItemKey, list[str]]:
    """Return the reasons for each item that needs review, whether it is still open or already closed.

    `seed` decides the sample, and `panels` holds each item's reviews. An excluded case has no items, because no review
    could change its status.
    """
    ruleset = results.ruleset
    sampled = sampling.draw_sample(results, seed)
    asks_one_question = revision >= _FIRST_REVISION_WITH_ONE_QUESTION
    reasons: dict[ItemKey, list[str]] = {}
    for case in results.cases.values():
        may_need_review = case.findings or ruleset.review.always or sampled
        if may_need_review and case.status is not CaseStatus.EXCLUDED:
            add_reasons_from_findings(reasons, case, revision)
            for criterion, reason in _reasons_from_policy(case, ruleset):
                _add_reason(reasons, (case.id, criterion), reason)
            if case.id in sampled:
                criteria, singled_out = sampled[case.id]
                if asks_one_question:
                    criteria = _merge_rule_criteria(criteria, case.id, ruleset, panels)
                for criterion in (*criteria, *singled_out):
                    _add_reason(reasons, (case.id, criterion), SAMPLE)
    _add_reasons_from_reviews(reasons, results, panels, asks_one_question)
    return dict(sorted(reasons.items()))


def choose_offers(provisional_passes: Collection[ItemKey], subjects: Mapping[str, ReviewSubject]) -> list[ItemKey]:
    """Return a few of a provisional judge's passes on each criterion, to be offered for review.

    The draw is seeded by the answers and not by the run, so the same answers are offered however often they are given.
    """

    def shuffle_key(key: ItemKey) -> bytes:
        case_id, _ = key
        return sampling.shuffle_sort_key(PROVISIONAL, *key, *subjects[case_id].outputs)

    by_criterion: dict[str, list[ItemKey]] = {}
    for case_id, criterion in sorted(provisional_passes, key=shuffle_key):
        by_criterion.setdefault(criterion, []).append((case_id, criterion))
    return sorted(key for keys in by_criterion.values() for key in keys[:_OFFERS_PER_CRITERION])


def asks_if_right(ruleset: Ruleset, name: str) -> bool:
    """Return whether a reviewer of this criterion is asked whether the answer as a whole is right."""
    criterion = ruleset.criteria.get(name)
    return criterion.rubric == RUBRICS[CORRECT_RUBRIC] if criterion else name == CASE


def add_reasons_from_findings(reasons: dict[ItemKey, list[str]], case: CaseState, revision: int) -> None:
    """Add to `reasons` the items that this case's findings leave for a person.

    A criterion that a rule failed outright is not `undecided`, whatever its other findings say.
    """
    failed_criteria = {finding.criterion for finding in case.findings if finding.status is Status.FAIL}
    for finding in case.findings:
        key = (case.id, finding.criterion)
        if revision >= _FIRST_REVISION_WITHOUT_MOOT_ITEMS and _is_moot(finding, case):
            continue
        if finding.severity is Severity.WARNING and (finding.status is Status.FAIL or TO_CONFIRM in finding.evidence):
            _add_reason(reasons, key, "warning")
        elif finding.check == REVIEW and finding.status is not Status.FAIL:
            _add_reason(reasons, key, "expert")
        elif finding.severity.affects_status and finding.criterion not in failed_criteria:
            _add_reason(reasons, key, UNDECIDED)


def _add_reasons_from_reviews(
    reasons: dict[ItemKey, list[str]],
    results: RunResults,
    panels: Mapping[ItemKey, ItemReviews],
    asks_one_question: bool,
) -> None:
    """Add to `reasons` the items that someone objected to, and those that a failure in the sample puts in doubt."""
    ruleset = results.ruleset
    for key, panel in panels.items():
        case_id, criterion = key
        for reason in panel.objections():
            _add_reason(reasons, key, reason)
        if _is_missed_failure(panel, reasons.get(key, []), ruleset):
            for similar in sampling.similar_cases(results, results.cases[case_id]):
                if criterion in similar.applied or (criterion == CASE and asks_one_question):
                    _add_reason(reasons, (similar.id, criterion), "miss")
    if asks_one_question:
        for key in list(_find_follow_ups(results, panels, reasons)):
            _add_reason(reasons, key, FOLLOW_UP)


def _is_moot(finding: Finding, case: CaseState) -> bool:
    """Return whether a check was skipped on an answer that has failed anyway, and at least as gravely.

    No verdict on it could then change the case's status. If an override lifts the failure, it is queued after all.
    """
    if finding.status is not Status.SKIPPED:
        return False
    same_trial = (other for other in case.findings if other.trial == finding.trial)
    failures = {other.severity for other in same_trial if other.status is Status.FAIL}
    return Severity.CRITICAL in failures or (Severity.MAJOR in failures and finding.severity is not Severity.CRITICAL)


def _add_reason(reasons: dict[ItemKey, list[str]], key: ItemKey, reason: str) -> None:
    item_reasons = reasons.setdefault(key, [])
    if reason not in item_reasons:
        item_reasons.append(reason)


def _reasons_from_policy(case: CaseState, ruleset: Ruleset) -> Iterator[tuple[str, str]]:
    """Yield (criterion, reason) for what `review.always` asks of this case."""
    always_reviewed = ruleset.review.always
    for finding in case.findings:
        if finding.status is Status.FAIL and str(finding.severity) in always_reviewed:
            yield finding.criterion, str(finding.severity)
    if Route.BOUNDARY in always_reviewed and any(case.boundaries):
        yield DISPOSITION, str(Route.BOUNDARY)
    if case.high_risk and Route.HIGH_RISK in always_reviewed:
        for criterion in sampling.criteria_to_check(case, ruleset):
            yield criterion, str(Route.HIGH_RISK)


def _merge_rule_criteria(
    criteria: list[str], case_id: str, ruleset: Ruleset, panels: Mapping[ItemKey, ItemReviews]
) -> list[str]:
    """Return the criteria with one question in place of those that rules decide: `case`, or "is this answer right?".

    A criterion that stays may ask that question itself. Nothing is merged if there is only one criterion to merge, or
    if people have closed them all already.
    """
    kept = [name for name in criteria if _needs_own_question(ruleset, name)]
    if any(asks_if_right(ruleset, name) for name in kept):
        return kept
    merged = [name for name in criteria if name not in kept]
    all_closed = all(panels.get((case_id, name), ItemReviews()).verdict(ruleset.review.raters) for name in merged)
    if len(merged) == 1 or all_closed:
        return criteria
    return [*kept, CASE]


def _needs_own_question(ruleset: Ruleset, name: str) -> bool:
    """Return whether "is this answer right?", which any reviewer may answer, cannot stand for a criterion.

    Only a label on the criterion itself checks its judge, comes from its owner, or follows its critical rubric.
    """
    criterion = ruleset.criteria.get(name)
    if not criterion:
        return False
    has_critical_rubric = criterion.severity is Severity.CRITICAL and bool(criterion.rubric)
    return criterion.uses_judge or criterion.grader is Grader.EXPERT or bool(criterion.owner) or has_critical_rubric


def _find_follow_ups(
    results: RunResults, panels: Mapping[ItemKey, ItemReviews], reasons: Mapping[ItemKey, list[str]]
) -> Iterator[ItemKey]:
    """Yield the critical criteria of each answer that a person failed on the one question that stood for them.

    That `fail` is only major, so someone has to say whether the fault is a critical one.
    """
    ruleset = results.ruleset
    for (case_id, criterion), panel in panels.items():
        failures = [review for review in panel.votes + panel.rulings if review.verdict is Label.FAIL]
        if not failures or not asks_if_right(ruleset, criterion) or panel.verdict(ruleset.review.raters) is Label.PASS:
            continue
        asked_for = set(reasons.get((case_id, criterion), ())).union(*(review.reasons for review in failures))
        if ruleset.severity(criterion) is not Severity.CRITICAL and asked_for & {SAMPLE, "miss"}:
            for name in results.cases[case_id].applied:
                if ruleset.severity(name) is Severity.CRITICAL and not _needs_own_question(ruleset, name):
                    yield case_id, name


def _is_missed_failure(panel: ItemReviews, current_reasons: list[str], ruleset: Ruleset) -> bool:
    """Return whether a person failed a sampled item that the automatic graders had passed.

    The sample may be this run's, or that of the run in which the review was given.
    """
    failures = [review for review in panel.votes + panel.rulings if review.verdict is Label.FAIL]
    if not failures or panel.verdict(ruleset.review.raters) is Label.PASS:
        return False
    # The failure itself makes an item that a judge had passed undecided again, so the reasons at the time count too.
    reason_lists = [current_reasons, *(review.reasons for review in failures)]
    was_sampled = any(SAMPLE in reasons for reasons in reason_lists)
    had_passed = any(reasons and _NOT_PASSED_AUTOMATICALLY.isdisjoint(reasons) for reasons in reason_lists)
    return was_sampled and had_passed
