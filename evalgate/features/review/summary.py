"""How good the reviews of a run are."""

from evalgate.decision.labels.agreement import by_criterion
from evalgate.decision.labels.reviewer_quality import by_reviewer
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.views.status import SummaryView


def review_summary(desk: OpenRun) -> SummaryView:
    state = desk.state
    return SummaryView(
        run=desk.run.header.name,
        open=len(state.items),
        closed=len(state.closed),
        criteria=by_criterion(state.panels),
        reviewers=by_reviewer(desk.hearing.ledger),
    )
