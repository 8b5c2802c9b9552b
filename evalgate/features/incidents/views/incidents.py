"""Defines the results of the `incident` commands. An incident is a bad answer that reached real work.

The fields are the keys of the commands' JSON output.
"""

from dataclasses import dataclass
from datetime import date
from typing import Any

from evalgate.model.causes import Gap


@dataclass(frozen=True)
class LayerView:
    """One thing that a layer of grading said about the incident's case."""

    layer: str
    """`rules`, `judge`, `review`, `outcomes`, or `verdict` for the gate."""
    said: str
    saw: bool
    """The layer objected to the answer, in time for the release."""


@dataclass(frozen=True)
class ClosureView:
    """How an incident was closed."""

    run: str
    """The passing run that closed it."""
    on: date
    remedy: str
    """What was done for those whom the bad answer reached."""
    fix: str
    """What was changed so that it does not recur."""


@dataclass(frozen=True)
class IncidentWithdrawalView:
    """Who withdrew an incident, when and why."""

    reviewer: str
    on: date
    reason: str


@dataclass(frozen=True)
class IncidentView:
    """One incident: what went wrong, why it was not stopped, and whether the current rules would stop it."""

    name: str
    suite: str
    run: str
    """The run of the system's version that gave the bad answer."""
    case: str | None
    """The id of that run's case with the same question, if there is one."""
    opened: date
    owner: str
    reason: str
    input: Any
    answers: list[Any]
    """The bad answer, or the trials among which it is."""
    replay: list[LayerView]
    """What each layer of grading had said."""
    gap: Gap
    why: str
    """The explanation of `gap`."""
    regression_case: str
    """The id of the case that was added to the suite to guard against a repeat."""
    caught_by: list[str]
    """The findings that stop the bad answer, under the current regression case and ruleset."""
    unguarded: str | None
    """Why nothing stops the bad answer, or None if something does or the incident is withdrawn."""
    closed: ClosureView | None
    """None until the incident is closed."""
    notices: list[str]
    withdrawn: IncidentWithdrawalView | None = None


@dataclass(frozen=True)
class IncidentsView:
    """All incidents of a workspace, open ones first."""

    incidents: list[IncidentView]
