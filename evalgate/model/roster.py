"""The parts of a ruleset that say who reviews, and what."""

import re
from collections.abc import Iterable
from datetime import date
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from evalgate.model.record import Problem, Record
from evalgate.model.values import Amount, Choice, Day, Name, Several, Share, TrialCount, Verbatim

ADJUDICATOR = "adjudicator"


class Label(Choice):
    """What a reviewer says of one criterion on one answer."""

    PASS = "pass"
    FAIL = "fail"
    UNKNOWN = "unknown"


class Absence(Record):
    start: Day = Field(date.min, alias="from")
    until: Day = date.max
    """Inclusive."""


class Interests(Record):
    """Cases in which a reviewer has a stake, and so no say."""

    tenant: Several[Name] = ()
    document: Several[Name] = ()
    case: Several[Name] = ()


def _public_key(key: str) -> str:
    if not re.fullmatch(r"(ssh|ecdsa|sk)-[\w@.-]+ +[A-Za-z0-9+/]+=*( .*)?", key, re.ASCII):
        raise ValueError("is not a public SSH key. Paste the one line of a .pub file, and never a private key.")
    return key


class Reviewer(Record):
    roles: Several[Name]
    keys: Several[Annotated[Name, AfterValidator(_public_key)]] = ()
    """Public SSH keys. With any, only this person's signed records count."""
    away: Several[Absence] = ()
    interests: Interests = Field(Interests.model_construct(), alias="conflicts")


def _by_roles(value: Any) -> Any:
    return value if isinstance(value, dict) else {"roles": value}


Listed = Annotated[Reviewer, BeforeValidator(_by_roles, json_schema_input_type=Reviewer | list[str] | str)]


class Route(Choice):
    """Answers that always go to a person."""

    CRITICAL = "critical"
    MAJOR = "major"
    BOUNDARY = "boundary"
    HIGH_RISK = "high_risk"


class Anchor(Record):
    """An answer to one of the suite's cases whose verdict is known. Reviewers meet it unmarked."""

    case: Name
    criterion: Name
    output: Verbatim
    verdict: Label


class Capacity(Record):
    """What one role can give to a release."""

    hours: Amount
    due: Day | None = None


class ReviewPolicy(Record):
    always: Several[Route] = ()
    """Critical and major failures, escalations and abstentions, and the cases of high risk."""
    sample: Share = 0
    """The share of the other passing cases."""
    raters: TrialCount = 1
    """How many people must agree to close an item."""
    relabel: Share = 0.1
    """The share of a reviewer's own labels that they are shown again, unmarked."""
    anchors: tuple[Anchor, ...] = ()
    capacity: dict[str, Capacity] = Field(default_factory=dict)
    """By role."""


def person(typed: str) -> str:
    """One spelling of a reviewer's id, so that nobody counts as two by a capital letter."""
    return typed.strip().casefold()


def roster_problems(written: dict[str, Any]) -> Iterable[Problem]:
    if "reviewers" in written and not written["reviewers"]:
        yield ("reviewers",), "is empty, which would let anyone review. List someone, or remove the key."
    ids = list(written["reviewers"]) if isinstance(written.get("reviewers"), dict) else []
    for n, typed in enumerate(ids):
        if person(typed) in map(person, ids[:n]):
            yield ("reviewers", typed), "is listed twice, in another letter case. Keep one."
