"""Lists who may use each route under `--team`. A route that is not listed here is refused to everyone.

This is the coarse check, of whether any suite gives the person the right. A route's handler then checks the suite of
the run that is asked for, and cuts its reply down to what the person may see.
"""

from enum import Enum

from evalgate.web.team.people import Grant, Kind, Person


class Access(Enum):
    """Who may use a route. Each value completes the sentence "This is only for …"."""

    PUBLIC = "anyone"
    LISTED = "the people whom a ruleset lists"
    REVIEWERS = "reviewers"
    ENGINEERS = "members with the role `engineer`"
    TESTERS = "the roles that a ruleset names in `team.start_tests`"

    def is_given_by(self, grant: Grant) -> bool:
        """Return whether one suite's grant is enough for such a route."""
        return {
            Access.PUBLIC: True,
            Access.LISTED: True,
            Access.REVIEWERS: grant.kind is Kind.REVIEWER,
            Access.ENGINEERS: grant.kind is Kind.ENGINEER,
            Access.TESTERS: grant.may_test,
        }[self]

    def admits(self, person: Person) -> bool:
        """Return whether any suite lets the person use such a route."""
        return any(self.is_given_by(grant) for grant in person.grants.values())


ROUTE_ACCESS = {
    "GET /static/{name}": Access.PUBLIC,
    "GET /join": Access.PUBLIC,
    "POST /api/sign-out": Access.PUBLIC,
    "POST /api/sign-in": Access.LISTED,
    "GET /": Access.LISTED,
    "GET /runs/{run}": Access.LISTED,
    "GET /api/runs": Access.LISTED,
    "GET /api/runs/{run}/gate": Access.LISTED,
    "GET /api/runs/{run}/report": Access.LISTED,
    "GET /compare": Access.ENGINEERS,
    "GET /api/compare": Access.ENGINEERS,
    "GET /review/{id}": Access.REVIEWERS,
    "POST /api/sittings": Access.REVIEWERS,
    "GET /api/sittings/{id}": Access.REVIEWERS,
    "GET /api/sittings/{id}/items/{index:int}": Access.REVIEWERS,
    "POST /api/sittings/{id}/items/{index:int}/verdict": Access.REVIEWERS,
    "GET /test": Access.TESTERS,
    "GET /api/tests": Access.TESTERS,
    "POST /api/tests": Access.TESTERS,
    "GET /api/tests/{id}": Access.TESTERS,
    "POST /api/tests/{id}/cancel": Access.TESTERS,
}
