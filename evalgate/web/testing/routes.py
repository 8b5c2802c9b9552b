"""Defines the page and the API with which a person starts a test, follows it and cancels it."""

from dataclasses import replace
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.routing import Route

from evalgate.model.errors import InputError, describe_choices
from evalgate.shared.loading import load_current_ruleset
from evalgate.store.system_files import list_system_files
from evalgate.store.workspace import Workspace
from evalgate.web.parameters import parse_body
from evalgate.web.responses import Responder, render_page
from evalgate.web.team.people import Kind, find_person
from evalgate.web.testing.job import Job, JobView
from evalgate.web.testing.keys import find_key_choices

_BODY_KEYS = {"suite", "system", "keys"}
_MAX_REMEMBERED_JOBS = 20


def build_routes(workspace_root: Path, responder: Responder) -> list[Route]:
    """Return the routes for the tests of one workspace."""
    tests = _Tests(Workspace(workspace_root))
    return [
        responder.route("/test", lambda _: render_page("test")),
        responder.route("/api/tests", tests.list_choices),
        responder.route("/api/tests", tests.start, "POST"),
        responder.route("/api/tests/{id}", tests.get_progress),
        responder.route("/api/tests/{id}/cancel", tests.cancel, "POST"),
    ]


def list_systems(workspace_root: Path) -> list[str]:
    """Return the paths of the system files that the page may choose. A link to a file elsewhere is not one."""
    files = list_system_files(Workspace(workspace_root))
    inside = [path for path in files if path.resolve().is_relative_to(workspace_root.resolve())]
    return [path.relative_to(workspace_root).as_posix() for path in inside]


class _Tests:
    """Keeps the latest tests, of which one runs at a time, and handles the requests about them."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._jobs: list[Job] = []
        """From the oldest to the newest."""

    def list_choices(self, request: Request) -> object:
        """Return each suite and system that may be tested, with the keys that it takes, and the latest test."""
        suites = self._list_suites(request)
        choices = []
        for suite in suites:
            ruleset = load_current_ruleset(self._workspace, suite)
            for system in list_systems(self._workspace.root):
                keys = find_key_choices(self._workspace.root / system, ruleset)
                choices.append(
                    {"suite": suite, "system": system, "keys": keys.variables, "other_keys": keys.takes_other_keys}
                )
        jobs = [job for job in self._jobs if job.view().suite in suites]
        return {"choices": choices, "latest": _show(request, jobs[-1]) if jobs else None}

    def start(self, request: Request) -> JobView:
        """Start a test. The body is checked by hand, because pydantic's messages would repeat a misplaced key."""
        body = parse_body(request)
        if body.keys() - _BODY_KEYS:
            raise InputError("A test takes only `suite`, `system` and `keys`. The system's file says all the rest.")
        suite = _choose(body.get("suite"), self._list_suites(request), "`suite` must be a suite that you may test.")
        systems = list_systems(self._workspace.root)
        system = _choose(body.get("system"), systems, "`system` must be a system file of the workspace.")
        choices = find_key_choices(self._workspace.root / system, load_current_ruleset(self._workspace, suite))
        keys = choices.validate(body.get("keys", {}))
        if any(job.is_active for job in self._jobs):
            raise HTTPException(409, "Another test is running. Start this one when it has ended.")
        self._jobs = [*self._jobs, Job(self._workspace.root, suite, system, keys)][-_MAX_REMEMBERED_JOBS:]
        return _show(request, self._jobs[-1])

    def get_progress(self, request: Request) -> JobView:
        """Return the state of the test that the path names."""
        return _show(request, self._find_job(request))

    def cancel(self, request: Request) -> JobView:
        """Cancel the test that the path names, and return its state."""
        job = self._find_job(request)
        job.cancel()
        return _show(request, job)

    def _list_suites(self, request: Request) -> list[str]:
        """Return the suites that whoever asks may test."""
        suites = sorted(self._workspace.suites())
        person = find_person(request)
        if not person:
            return suites
        return [suite for suite in suites if suite in person.grants and person.grants[suite].may_test]

    def _find_job(self, request: Request) -> Job:
        for job in self._jobs:
            view = job.view()
            if view.id == request.path_params["id"] and view.suite in self._list_suites(request):
                return job
        raise HTTPException(404, "There is no such test. The server may have been restarted, which ends a test.")


def _choose(given: object, choices: list[str], requirement: str) -> str:
    """Return the choice that was given. If there is only one, it may be left out."""
    if given is None and len(choices) == 1:
        return choices[0]
    if given not in choices:
        raise InputError(f"{requirement} {describe_choices(choices)}")
    return str(given)


def _show(request: Request, job: Job) -> JobView:
    """Return a test's state. A reviewer is not shown a finished test's notices, which may name any case."""
    view = job.view()
    person = find_person(request)
    if person and view.state == "finished" and person.grants[view.suite].kind is not Kind.ENGINEER:
        return replace(view, messages=[])
    return view
