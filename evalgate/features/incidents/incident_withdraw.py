"""Implements `incident withdraw`, which takes back an incident that was opened in error.

An incident is a bad answer that reached real work. Nothing is erased: a withdrawal is a new record, with a person's
name and a reason, after which the release gate no longer requires the incident's regression case.
"""

from dataclasses import replace
from pathlib import Path

from evalgate.features.incidents.incidents import find_incident, show_incident
from evalgate.features.incidents.views.incidents import IncidentView
from evalgate.features.review.open_run import load_open_run
from evalgate.features.review.owner_decisions import build_statement
from evalgate.model.causes import IncidentWithdrawal
from evalgate.model.errors import InputError
from evalgate.store.workspace import Workspace


def withdraw_incident(name: str, reviewer: str, reason: str, *, workspace: Path | str = ".") -> IncidentView:
    """Store the withdrawal of an incident, and return the incident's view.

    Raises InputError if it is withdrawn already, or if the reviewer may not withdraw it.
    """
    incident, _ = find_incident(Workspace.find(workspace), name)
    earlier = show_incident(name, workspace=workspace).withdrawn
    if earlier:
        raise InputError(f"`{incident.name}` was withdrawn by {earlier.reviewer}. Open it again to change that.")

    run = load_open_run(incident.run.name, workspace=workspace)
    withdrawal = build_statement(
        IncidentWithdrawal, run, reviewer, reason, kind="incident_withdrawal", incident=incident.id
    )
    case = run.results.cases.get(incident.case) if incident.case else None
    refusal = run.context.authority.refusal_reason(withdrawal.reviewer, case=case, day=run.context.day)
    if refusal:
        raise InputError(refusal)
    run.store([withdrawal])
    notice = f"The gate no longer asks for the case {incident.regression_case_id}. Delete it if you do not want it."
    return replace(show_incident(name, workspace=workspace), notices=[notice])
