"""How good the reviews of a run are."""

from evalgate.decision.agreement import by_criterion
from evalgate.decision.reviewer_quality import by_reviewer
from evalgate.report.review_views import SummaryView
from evalgate.workflows.review_desk import Desk


def review_summary(desk: Desk) -> SummaryView:
    state = desk.state
    return SummaryView(
        run=desk.run.header.name,
        open=len(state.items),
        closed=len(state.closed),
        criteria=by_criterion(state.panels),
        reviewers=by_reviewer(desk.hearing.ledger),
    )
