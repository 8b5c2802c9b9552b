"""Defines what a review screen is told about a session's items. The fields are keys of the workbench's API.

An item is one criterion of one case. To keep review blind, nothing here names the run or another reviewer.
"""

from dataclasses import dataclass
from typing import Any

from evalgate.features.review.views.packet import Packet
from evalgate.model.roster import Label


@dataclass(frozen=True)
class ItemEntry:
    """One line in the list of a session's items."""

    key: str
    """Names the item in any session, under any rubric. A screen keeps the reviewer's draft under it."""
    case: str
    criterion: str
    verdict: Label | None
    """The reviewer's own verdict, if they have one that counts."""
    earlier: bool
    """Whether that verdict is from before the session, so that the item is listed only to be seen or corrected."""
    lapsed: Label | None
    """The reviewer's verdict that stopped counting during the session, until they give a new one."""
    withdrawn: bool
    """Whether the item can no longer be reviewed."""
    note: str | None
    """Why the reviewer's verdict changes nothing, or leaves the item open."""


@dataclass(frozen=True)
class ItemView:
    """One item, as it is put before the reviewer."""

    packet: Packet
    given: dict[str, Any] | None
    """The reviewer's own verdict, with the keys in which it was handed in."""
    version: str
    """Changes whenever the packet or the reviewer's own verdict does."""
    notices: list[str]
    """What changed during the session."""
    needs_reason: list[Label]
    """The verdicts that need a reason."""
