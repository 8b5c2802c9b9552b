"""Opens what waits for a person in the latest run, for `evalgate review` without a subcommand.

An item is one criterion of one case that no rule or judge could decide, or that the ruleset sends to a person.
"""

from evalgate.decision.review.queue import QueueItem
from evalgate.features.review.open_run import OpenRun, load_open_run
from evalgate.features.review.session import ReviewSession
from evalgate.features.review.views.labels import SessionView, WaitingItem, WaitingView
from evalgate.model.errors import InputError
from evalgate.model.roster import ADJUDICATOR, normalise_reviewer_id
from evalgate.shared.phrases import sort_worst_first
from evalgate.store import git
from evalgate.store.latest_run import find_latest_run
from evalgate.store.workspace import Workspace


def open_latest_run() -> OpenRun:
    """Open the newest finished run for review. Raise InputError if there is none."""
    return load_open_run(find_latest_run(Workspace.find(".")), cached_results=True)


def start_session(opened: OpenRun, reviewer: str | None) -> ReviewSession:
    """Return a session on what waits for the reviewer, who is git's user by default.

    If only disputed or unsettled items are left, and the reviewer may rule on them, the session is on those.
    """
    authority = opened.context.authority
    if reviewer is None:
        reviewer = git.find_user(opened.workspace.root)
        if not reviewer:
            raise InputError(
                "git has no user configured here, so say who you are with `evalgate review --reviewer NAME`."
            )
        refusal = authority.refusal_reason(normalise_reviewer_id(reviewer))
        if refusal:
            raise InputError(f"git's user {refusal} Say who you are with `evalgate review --reviewer ID`.")
    session = ReviewSession(opened, reviewer)
    may_rule = not authority.refusal_reason(normalise_reviewer_id(reviewer), ADJUDICATOR)
    if not session.size and may_rule:
        return ReviewSession(opened, reviewer, adjudicate=True)
    return session


def list_waiting(opened: OpenRun, session: SessionView | None = None) -> WaitingView:
    """Return the run's open and offered items. `session` is the review that has just ended, if there was one."""
    items = [
        WaitingItem(item.case, item.criterion, _explain(opened, item)) for item in opened.review_state.items_to_review
    ]
    return WaitingView(opened.run.header.name, items, session)


def _explain(opened: OpenRun, item: QueueItem) -> str:
    """Return what a check said about the item, or else the reasons for which it is in the queue."""
    if item in opened.review_state.offered_items:
        return "optional: the judge passed it, and the release does not wait for your check"
    findings = [finding for finding in opened.results.cases[item.case].findings if finding.criterion == item.criterion]
    return sort_worst_first(findings)[0].message if findings else ", ".join(item.reasons)
