"""Renders a person's first page on a team's server: what waits for their review, and the runs that they may see."""

from dataclasses import dataclass
from pathlib import Path

from starlette.responses import Response

from evalgate.features.gate.list_releases import list_releases
from evalgate.features.review.open_run import load_open_run
from evalgate.features.review.tasks import build_handout
from evalgate.model.errors import EvalgateError
from evalgate.model.roster import ADJUDICATOR
from evalgate.web.responses import render_page
from evalgate.web.team.people import Kind, Person
from evalgate.web.team.reading import find_shown_names, list_visible_runs


@dataclass(frozen=True)
class WaitingWork:
    """What waits for one reviewer in one run."""

    suite: str
    run: str
    items: int = 0
    disputes: int = 0
    problem: str | None = None
    """Why they cannot review it now, such as an absence."""


def render_home_page(workspace_root: Path, person: Person, has_systems: bool) -> Response:
    """Return the page. For each suite that the person reviews, it offers the work of one run."""
    runs = list(reversed(list_visible_runs(workspace_root, person).runs))
    baselines = _find_baselines(workspace_root, {run.name for run in runs})
    waiting = []
    for suite, grant in person.grants.items():
        names = [run.name for run in runs if run.suite == suite and run.finished]
        if grant.kind is Kind.REVIEWER and names:
            candidate = next((name for name in names if name in baselines), None)
            waiting.append(_choose_work(workspace_root, person, suite, candidate, newest=names[0]))
    return render_page(
        "team",
        person=person,
        runs=runs,
        shown=find_shown_names(workspace_root, person, runs),
        baselines=baselines,
        waiting=waiting,
        comparable=[run for run in runs if person.grants[str(run.suite)].kind is Kind.ENGINEER],
        can_test=has_systems and person.may_test,
    )


def _find_baselines(workspace_root: Path, visible_names: set[str]) -> dict[str, str | None]:
    """Return each release candidate's baseline, if the person may see it."""
    try:
        releases = list_releases(workspace_root)
    except EvalgateError:  # Its message may name any suite. Each run's verdict shows that something is wrong.
        return {}
    return {one.candidate: one.baseline if one.baseline in visible_names else None for one in releases}


def _choose_work(workspace_root: Path, person: Person, suite: str, candidate: str | None, newest: str) -> WaitingWork:
    """Return the work in the release candidate, since a release waits for it, or else that in the newest run."""
    if candidate and candidate != newest:
        work = _count_work(workspace_root, person, suite, candidate)
        if work.items or work.disputes:
            return work
    return _count_work(workspace_root, person, suite, newest)


def _count_work(workspace_root: Path, person: Person, suite: str, run: str) -> WaitingWork:
    """Count a reviewer's tasks. The count includes their unmarked tests, so it is that of the review screen."""
    try:
        opened = load_open_run(run, workspace=workspace_root, cached_results=True)
        absence = opened.context.authority.refusal_reason(person.id, day=opened.context.day)
        if absence:
            return WaitingWork(suite, run, problem=absence)
        may_rule = ADJUDICATOR in person.grants[suite].roles
        disputes = build_handout(opened, person.id, adjudicate=True).tasks if may_rule else []
        return WaitingWork(suite, run, len(build_handout(opened, person.id).tasks), len(disputes))
    except EvalgateError:
        return WaitingWork(suite, run, problem="The run cannot be opened. Tell whoever runs this server.")
