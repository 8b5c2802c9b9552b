"""Takes back business events that were recorded in error, for `evalgate outcomes withdraw`.

An event says what a person did with an answer or a document in real work. Nothing is erased: a withdrawal is a new
record, with a person's name and a reason, and the events that it lists stop counting.
"""

from pathlib import Path

from evalgate.decision.withdrawals import explain_withdrawal_refusal
from evalgate.features.outcomes.importing import read_events
from evalgate.features.outcomes.views import WithdrawalView, WithdrawnEvent
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.owner_decisions import build_statement
from evalgate.model.errors import InputError, InputProblem
from evalgate.model.outcomes import DateOrder, Event, Withdrawal
from evalgate.shared.evaluating import reference_to_run
from evalgate.shared.loading import combine_problems

_UNKNOWN_EVENT_MESSAGE = (
    "matches no stored event of this run. Give its time, document, action, answer and reviewer as they were imported, "
    "with the same --timezone."
)


def withdraw_events(
    open_run: OpenRun,
    file: Path,
    reviewer: str,
    reason: str,
    *,
    timezone: str | None = None,
    date_order: DateOrder | None = None,
    dry_run: bool = False,
) -> WithdrawalView:
    """Withdraw the run's events that match the file's rows, and return them. Those already withdrawn are skipped.

    This raises an error and stores nothing if a row matches no event, or if the reviewer may not withdraw one of them.
    """
    context = open_run.context
    events = context.events
    authority = context.authority
    withdrawal = build_statement(
        Withdrawal, open_run, reviewer, reason, kind="withdrawal", run=reference_to_run(open_run.run), events=()
    )
    reviewer_error = authority.refusal_reason(withdrawal.reviewer, day=context.day)
    if reviewer_error:
        raise InputError(reviewer_error)

    active_keys = {event.key for event in events.active}
    withdrawn_keys = {event.key for event, _ in events.withdrawn}
    selected: dict[object, Event] = {}
    errors: list[InputProblem] = []
    for entry, event in read_events(open_run.run, open_run.ruleset, file, timezone, date_order, errors):
        if event.key in active_keys:
            selected[event.key] = event
            permission_error = explain_withdrawal_refusal(withdrawal.reviewer, event, authority)
            if permission_error:
                errors.append(entry.error_at(permission_error))
        elif event.key not in withdrawn_keys:
            errors.append(entry.error_at(_UNKNOWN_EVENT_MESSAGE))
    if errors:
        raise combine_problems(errors)

    # An event that was amended has several stored records. The withdrawal lists the digest of each.
    digests = sorted({event.row_digest for event in events.active if event.key in selected})
    withdrawal = withdrawal.model_copy(update={"events": tuple(digests)})
    stored_path = open_run.store([withdrawal]) if selected and not dry_run else None
    return WithdrawalView(
        run=open_run.run.header.name,
        withdrawn=[WithdrawnEvent.from_records(event, withdrawal) for event in selected.values()],
        dry_run=dry_run,
        stored=stored_path,
    )
