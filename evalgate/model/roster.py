"""Defines the `reviewers` and `review` sections of a ruleset: who reviews answers, and which answers they see.

The docstrings of these classes and of their fields are published in the ruleset's JSON Schema. Notes for readers of the
code are therefore comments.
"""

import re
from collections.abc import Iterable
from datetime import date
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from evalgate.model.capacity import Capacity
from evalgate.model.record import Record, ValidationProblem
from evalgate.model.sample_rates import Sample
from evalgate.model.values import Choice, Day, Name, OneOrMany, Share, TrialCount, Verbatim

ADJUDICATOR = "adjudicator"
"""The role that settles disagreements between reviewers."""

# The one line of a .pub file, such as "ssh-ed25519 AAAAC3Nza... lead@example.com".
_PUBLIC_SSH_KEY = r"(ssh|ecdsa|sk)-[\w@.-]+ +[A-Za-z0-9+/]+=*( .*)?"


class Label(Choice):
    """What a reviewer says of one criterion on one answer."""

    PASS = "pass"
    FAIL = "fail"
    UNKNOWN = "unknown"


# A period in which a reviewer is away, and can record nothing. Either end may be left open.
class Absence(Record):
    start: Day = Field(date.min, alias="from")
    until: Day = date.max
    """The last day of the absence."""


# A reviewer's conflicts of interest, which a ruleset writes as `conflicts`.
class Interests(Record):
    """The cases that a reviewer may not review, because of a conflict of interest."""

    tenant: OneOrMany[Name] = ()
    document: OneOrMany[Name] = ()
    case: OneOrMany[Name] = ()


def _validate_public_key(key: str) -> str:
    if not re.fullmatch(_PUBLIC_SSH_KEY, key, re.ASCII):
        raise ValueError("is not a public SSH key. Paste the one line of a .pub file, and never a private key.")
    return key


# One person under `reviewers`: their roles, signing keys, absences and conflicts of interest.
class Reviewer(Record):
    roles: OneOrMany[Name]
    keys: OneOrMany[Annotated[Name, AfterValidator(_validate_public_key)]] = ()
    """Public SSH keys. If any are listed, this person's records count only when signed."""
    away: OneOrMany[Absence] = ()
    interests: Interests = Field(Interests.model_construct(), alias="conflicts")


def _expand_roles_shorthand(value: Any) -> Any:
    """Turn a bare role, or a list of roles, into `{"roles": ...}`."""
    return value if isinstance(value, dict) else {"roles": value}


ReviewerEntry = Annotated[
    Reviewer, BeforeValidator(_expand_roles_shorthand, json_schema_input_type=Reviewer | list[str] | str)
]
"""A reviewer as a ruleset may write one: a mapping, a list of roles, or a single role."""


# The values of `review.always`. `critical` and `major` are rule failures of that severity, and `boundary` is an answer
# that escalates or abstains.
class Route(Choice):
    """Answers that always go to a person."""

    CRITICAL = "critical"
    MAJOR = "major"
    BOUNDARY = "boundary"
    HIGH_RISK = "high_risk"


# A planted answer that is mixed into reviewers' work, to test them.
class Anchor(Record):
    """An answer to one of the suite's cases whose verdict is known. Reviewers are not told that it is a test."""

    case: Name
    criterion: Name
    output: Verbatim
    verdict: Label


# The `review` section: which answers go to people, how many must agree, and how reviewers are tested.
class ReviewPolicy(Record):
    always: OneOrMany[Route] = ()
    """What is always reviewed: critical or major failures, escalations and abstentions, or high-risk cases."""
    sample: Sample = 0
    """The share of the remaining passing cases that is drawn for review, or a list of rates by criterion and scope."""
    raters: TrialCount = 1
    """How many people must agree to close an item."""
    relabel: Share = 0.1
    """The share of a reviewer's own labels that they are shown again, unmarked."""
    anchors: tuple[Anchor, ...] = ()
    capacity: dict[str, Capacity] = Field(default_factory=dict)
    """The hours that each role has for review, by the role's name."""


def normalise_reviewer_id(typed: str) -> str:
    """Return a reviewer's id trimmed and case-folded, so that a capital letter cannot make one person count as two."""
    return typed.strip().casefold()


def find_roster_problems(written: dict[str, Any]) -> Iterable[ValidationProblem]:
    """Yield the problems in an unvalidated ruleset's `reviewers`: an empty list, or an id that is listed twice."""
    if "reviewers" in written and not written["reviewers"]:
        yield ("reviewers",), "is empty, which would let anyone review. List someone, or remove the key."
    if not isinstance(written.get("reviewers"), dict):
        return
    seen_ids = set()
    for typed_id in written["reviewers"]:
        if normalise_reviewer_id(typed_id) in seen_ids:
            yield ("reviewers", typed_id), "is listed twice, in another letter case. Keep one."
        seen_ids.add(normalise_reviewer_id(typed_id))
