"""Looks a person up in the rulesets, which say what they may see and do in each suite."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from starlette.requests import Request

from evalgate.model.errors import EvalgateError, InputError, suggest_known_word
from evalgate.model.roster import normalise_reviewer_id
from evalgate.model.ruleset import Ruleset
from evalgate.model.team import TENANT_PREFIX
from evalgate.model.tenants import Tenant
from evalgate.shared.loading import load_current_ruleset
from evalgate.store.workspace import Workspace


class Kind(StrEnum):
    """The kinds of people whom a ruleset can list."""

    REVIEWER = "reviewer"
    TENANT = "tenant"
    MANAGEMENT = "management"
    ENGINEER = "engineer"


@dataclass(frozen=True)
class Grant:
    """What one suite's ruleset gives to one person."""

    kind: Kind
    roles: tuple[str, ...]
    """A reviewer's roles, or a member's one role, such as `tenant:birch`."""
    may_test: bool
    """Whether they may start a test from the page."""
    tenants: dict[str, Tenant] = field(default_factory=dict)
    """The ruleset's aliases of tenants, which are kept from the managers of other tenants."""

    @property
    def tenant(self) -> str:
        """Return the tenant whose manager the person is. It has a meaning only for that kind."""
        return self.roles[0].removeprefix(TENANT_PREFIX)


@dataclass(frozen=True)
class Person:
    """Someone whom a link or a proxy has named."""

    id: str
    grants: dict[str, Grant]
    """By suite. They see nothing of any other suite."""

    @property
    def may_test(self) -> bool:
        """Return whether they may start a test of any suite."""
        return any(grant.may_test for grant in self.grants.values())


def find_person(request: Request) -> Person | None:
    """Return who made the request. It is None without `--team`, where whoever has the token may do everything."""
    person: Person | None = getattr(request.state, "person", None)
    return person


class Directory:
    """The people of all the workspace's rulesets. A ruleset is read again as soon as its file changes."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._cache: dict[Path, tuple[bytes, dict[str, Grant]]] = {}

    def look_up(self, person_id: str) -> Person:
        """Return the person with their grants. A ruleset that cannot be read grants nothing."""
        grants = {}
        for path in self._workspace.ruleset_files():
            try:
                grant = self._read_grants(path).get(person_id)
            except (EvalgateError, OSError):
                continue
            if grant:
                grants[path.stem] = grant
        return Person(person_id, grants)

    def list_people(self) -> dict[str, Person]:
        """Return everyone, sorted by id. Raises InputError if a ruleset is faulty, or if none lists anyone."""
        ids = {person_id for path in self._workspace.ruleset_files() for person_id in self._read_grants(path)}
        if not ids:
            raise InputError(
                "no ruleset lists anyone, so nobody could sign in. Add people under `reviewers`, "
                "as in `reviewers: {counsel@example.com: legal}`."
            )
        return {person_id: self.look_up(person_id) for person_id in sorted(ids)}

    def require_listed(self, typed_id: str) -> str:
        """Return the id in its normal form. Raises InputError if no ruleset lists it."""
        people = self.list_people()
        person_id = normalise_reviewer_id(typed_id)
        if person_id not in people:
            hint = suggest_known_word(person_id, people)
            raise InputError(f"no ruleset lists `{typed_id}` under `reviewers` or `team.members`. {hint}")
        return person_id

    def _read_grants(self, path: Path) -> dict[str, Grant]:
        content = path.read_bytes()
        if path not in self._cache or self._cache[path][0] != content:
            self._cache[path] = (content, _list_grants(load_current_ruleset(self._workspace, path.stem)))
        return self._cache[path][1]


def _list_grants(ruleset: Ruleset) -> dict[str, Grant]:
    """Return what a ruleset gives to each person whom it lists, by id."""
    testing_roles = set(ruleset.team.start_tests)
    grants = {}
    for name, role in ruleset.team.members.items():
        kind = Kind.TENANT if role.startswith(TENANT_PREFIX) else Kind(role)
        may_test = kind is Kind.ENGINEER and role in testing_roles
        grants[normalise_reviewer_id(name)] = Grant(kind, (role,), may_test, ruleset.tenants)
    for name, reviewer in ruleset.reviewers.items():
        may_test = not testing_roles.isdisjoint(reviewer.roles)
        grants[normalise_reviewer_id(name)] = Grant(Kind.REVIEWER, reviewer.roles, may_test)
    return grants
