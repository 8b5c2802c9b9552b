"""Builds the result of `review summary`: how far reviewers agree, and how reliable each of them is."""

from evalgate.decision.labels.agreement import agreement_by_criterion
from evalgate.decision.labels.reviewer_quality import quality_by_reviewer
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.views.status import SummaryView


def build_summary_view(opened: OpenRun) -> SummaryView:
    """Return the agreement on each criterion in this run, and each reviewer's figures over the whole suite."""
    state = opened.review_state
    return SummaryView(
        run=opened.run.header.name,
        open=len(state.open_items),
        closed=len(state.closed),
        criteria=agreement_by_criterion(state.panels),
        reviewers=quality_by_reviewer(opened.context.log),
    )
