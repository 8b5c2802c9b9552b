"""Defines the result of `review propose`. The fields are JSON keys."""

from dataclasses import dataclass
from typing import Any

from evalgate.model.roster import Label


@dataclass(frozen=True)
class TestedAnswer:
    """An answer that people have labelled, with what the rules say of it. `unknown` leaves it to a person."""

    run: str
    criterion: str
    text: str
    verdict: Label
    """What people said."""
    before: Label
    after: Label


@dataclass(frozen=True)
class LeftOut:
    """A mark or a revision of which no rule was made."""

    words: str
    reason: str


@dataclass(frozen=True)
class Proposal:
    """A proposed edit of one case."""

    case: str
    file: str
    line: int
    edit: dict[str, Any]
    """The new value of each key that changes, by its dotted name. It is empty if every mark was left out."""
    answers: list[TestedAnswer]
    left_out: list[LeftOut]
    written: bool = False
    """Whether the file was changed."""


@dataclass(frozen=True)
class ProposalsView:
    """The edits that reviewers' marks and revisions suggest for the cases of one run."""

    run: str
    suite: str
    cases: list[str]
    """The cases that were asked for. It is empty for all."""
    proposals: list[Proposal]
    write: bool
    """Whether the edits were to be made."""
    notices: list[str]
