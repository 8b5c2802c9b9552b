"""How good the reviews of a run are."""

from evalgate.decision.reviewing.agreement import by_criterion
from evalgate.decision.reviewing.reviewer_quality import by_reviewer
from evalgate.report.views.review import SummaryView
from evalgate.workflows.reviewing.desk import Desk


def review_summary(desk: Desk) -> SummaryView:
    state = desk.state
    return SummaryView(
        run=desk.run.header.name,
        open=len(state.items),
        closed=len(state.closed),
        criteria=by_criterion(state.panels),
        reviewers=by_reviewer(desk.hearing.ledger),
    )
