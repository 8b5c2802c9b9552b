"""What waits for a person."""

from evalgate.report.review_views import QueueView
from evalgate.workflows.review_desk import Desk


def review_queue(desk: Desk, role: str | None = None) -> QueueView:
    items = [item for item in desk.state.items if not role or item.role in (role, None)]
    return QueueView(desk.run.header.name, items, len({item.case for item in items}), len(desk.state.closed))
