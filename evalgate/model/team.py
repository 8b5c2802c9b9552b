"""Defines the `team` section of a ruleset: who besides the reviewers may use `evalgate serve --team`, and for what.

These people are not listed under `reviewers`, because anyone there may label a criterion that has no owner. No verdict
depends on this section. The docstrings of the record and its fields are published in the ruleset's JSON Schema.
"""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from evalgate.model.errors import suggest_known_word
from evalgate.model.record import Record, ValidationProblem
from evalgate.model.roster import normalise_reviewer_id
from evalgate.model.values import Name, OneOrMany, ensure_list

ENGINEER = "engineer"
"""The role of a member who sees everything."""
MANAGEMENT = "management"
"""The role of a member who sees only totals."""
TENANT_PREFIX = "tenant:"
"""How the role begins of a member who sees one tenant's cases."""


def _normalise_member_role(typed: str) -> str:
    kind, colon, tenant = (part.strip() for part in typed.partition(":"))
    kind = kind.lower()
    if kind + colon == TENANT_PREFIX and tenant:
        return TENANT_PREFIX + tenant
    if kind in (ENGINEER, MANAGEMENT) and not colon:
        return kind
    raise ValueError(
        f"`{typed}` is not a member's role. Write {ENGINEER}, {MANAGEMENT} or {TENANT_PREFIX}NAME, "
        "or list this person under `reviewers`."
    )


class Team(Record):
    """Who besides the reviewers may use `evalgate serve --team`, and who may start a test there."""

    members: dict[str, Annotated[Name, AfterValidator(_normalise_member_role)]] = Field(default_factory=dict)
    """People who read and do not review, by id. `engineer` sees all, `management` totals, `tenant:NAME` its cases."""
    start_tests: OneOrMany[Name] = ()
    """The roles that may start a test from the page: `engineer`, or roles of reviewers. By default nobody may."""


def find_team_problems(written: dict[str, Any]) -> Iterator[ValidationProblem]:
    """Yield the problems between an unvalidated ruleset's `team` and its `reviewers`."""
    team = _mapping_at(written, "team")
    reviewers = _mapping_at(written, "reviewers")
    reviewer_ids = {normalise_reviewer_id(typed_id) for typed_id in reviewers}
    member_ids = set()
    for typed_id in _mapping_at(team, "members"):
        member_id = normalise_reviewer_id(typed_id)
        path = ("team", "members", typed_id)
        if member_id in reviewer_ids:
            yield path, "is also under `reviewers`, whose review must stay blind. Keep one of the two."
        elif member_id in member_ids:
            yield path, "is listed twice, in another letter case. Keep one."
        member_ids.add(member_id)

    known_roles = {ENGINEER}
    for entry in reviewers.values():
        roles = entry.get("roles") if isinstance(entry, dict) else entry
        known_roles.update(str(role).strip() for role in ensure_list(roles or []))
    for role in ensure_list(team.get("start_tests") or []):
        if str(role).strip() not in known_roles:
            hint = suggest_known_word(role, sorted(known_roles))
            yield ("team", "start_tests"), f"`{role}` is neither `{ENGINEER}` nor a reviewer's role. {hint}"


def _mapping_at(written: dict[str, Any], key: str) -> dict[str, Any]:
    value = written.get(key)
    return value if isinstance(value, dict) else {}
