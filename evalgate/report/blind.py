"""Builds the report that one reviewer may read while review goes on, for `evalgate serve --team`.

It is the report for their roles, less whatever could sway a verdict that they may still give:

- a case is left out while it has an open item that they could review, and if they have a conflict of interest in it;
- someone else's verdict is shown only if it closed an item of this run;
- the baseline's answers are left out.
"""

from collections.abc import Sequence
from dataclasses import replace

from evalgate.features.gate.evaluation import GateResult
from evalgate.features.gate.views import GateView
from evalgate.features.queries.views.case import CaseDetail, ReviewView
from evalgate.report.build_view import build_report_view
from evalgate.report.shares import Audience, AudienceKind, AudienceShare, find_audience_share, find_criteria_for_role
from evalgate.report.views import ReportView

_CLOSING_ENTRIES = ("label", "ruling")
_NOTICE = "To keep review blind, a case that you could review is left out until its review is closed."


def build_reviewer_report(
    gate_view: GateView, result: GateResult | None, reviewer: str, roles: Sequence[str], with_figures: bool
) -> ReportView:
    """Return the report for a reviewer with these roles. `result` is None if the evidence could not be read."""
    audience = Audience(AudienceKind.ROLE, ", ".join(roles))
    if not result:
        return build_report_view(gate_view, None, audience)
    share = _find_share(audience, result, reviewer, roles)
    view = build_report_view(gate_view, result, audience, with_figures=with_figures, share=share)
    details = [_hide_unsettled_reviews(detail, result, reviewer) for detail in view.details]
    return replace(view, details=details, notices=[*view.notices, _NOTICE])


def _find_share(audience: Audience, result: GateResult, reviewer: str, roles: Sequence[str]) -> AudienceShare:
    authority = result.candidate_context.authority
    open_cases = {
        item.case
        for item in result.candidate.items_to_review
        if item.role in roles or authority.owner_role(item.criterion) in (*roles, None)
    }
    criteria_by_case: dict[str, set[str]] = {}
    for role in roles:
        for case_id, criteria in find_criteria_for_role(role, result).items():
            has_conflict = authority.refusal_reason(reviewer, case=result.candidate.after.cases[case_id])
            if case_id not in open_cases and not has_conflict:
                criteria_by_case.setdefault(case_id, set()).update(criteria)
    # The aggregate's share has no case, and knows the names that are kept out of the slices.
    empty_share = find_audience_share(Audience(AudienceKind.AGGREGATE), result)
    return replace(empty_share, audience=audience, cases=criteria_by_case)


def _hide_unsettled_reviews(detail: CaseDetail, result: GateResult, reviewer: str) -> CaseDetail:
    """Return a case without the baseline's answer, and without verdicts that may bear on an item of another run."""

    def may_read(review: ReviewView) -> bool:
        if review.reviewer == reviewer or review.standing == "override":
            return True
        return review.standing in _CLOSING_ENTRIES and (detail.id, review.criterion) in result.candidate.closed

    return replace(detail, baseline=None, reviews=list(filter(may_read, detail.reviews)))
