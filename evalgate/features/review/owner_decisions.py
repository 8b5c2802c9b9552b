"""An owner's decisions beyond a label: overrides, sign-offs, and reaffirming labels after a rewording."""

from collections.abc import Iterator
from difflib import ndiff
from typing import Any, TypeVar

from pydantic import ValidationError

from evalgate.decision.case_status import CaseState
from evalgate.decision.conditions.catalog import SIGNABLE
from evalgate.decision.labels.consensus import rubric_digest, rubric_of
from evalgate.decision.review.reaffirming import reaffirmable
from evalgate.decision.review.reviewed import failed_by_rule
from evalgate.features.review.context import today
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.views.decisions import OverrideView, ReaffirmView, SignoffView
from evalgate.model import canonical
from evalgate.model.errors import Fault, InputError, suggest
from evalgate.model.labels import Override, Reaffirmation, Signoff, Statement
from evalgate.model.record import dotted, problems
from evalgate.model.roster import person
from evalgate.model.ruleset import Ruleset
from evalgate.shared.evaluating import reference
from evalgate.shared.loading import todays_definitions
from evalgate.store import hashed

S = TypeVar("S", bound=Statement)


def override(
    desk: OpenRun, case: str, criterion: str, reviewer: str, reason: str, until: str, scope: str | None = None
) -> OverrideView:
    """Accepts a rule's failure on one case of this run, until a day."""
    if problem := desk.no_such_item(case, criterion):
        raise InputError(problem[1])
    _require(desk, reviewer, desk.hearing.authority.owner(criterion), desk.standing.cases[case])
    if not failed_by_rule(desk.standing.cases[case], criterion):
        raise InputError(
            f"no major or critical rule of `{criterion}` failed on `{case}`, so there is nothing to override. "
            "A review settles everything else: see `evalgate review queue`."
        )
    keys = {"case": case, "criterion": criterion, "rubric": rubric_digest(desk.ruleset, criterion), "scope": scope}
    record = made(Override, desk, reviewer, reason, run=reference(desk.run), until=_ahead(desk, until), **keys)
    terminals = (one.state.after.cases[case].terminal for one in (desk, desk.after([record])))
    severity = desk.ruleset.severity(criterion)
    return OverrideView(desk.run.header.name, case, criterion, severity, record.until, desk.store([record]), *terminals)


def signoff(
    desk: OpenRun, condition: str, reviewer: str, reason: str, until: str | None = None, scope: str | None = None
) -> SignoffView:
    """Holds for this run while the ruleset, the cases and the sources stay as they are today."""
    if condition not in SIGNABLE:
        raise InputError(f"`{condition}` is not a condition that can be signed off. {suggest(condition, SIGNABLE)}")
    _require(desk, reviewer, None)
    keys = {"condition": condition, "scope": scope, "until": _ahead(desk, until) if until is not None else None}
    definitions = todays_definitions(desk.workspace, desk.run.header.suite)
    record = made(Signoff, desk, reviewer, reason, run=reference(desk.run), definitions=definitions, **keys)
    return SignoffView(desk.run.header.name, condition, record.until, desk.store([record]))


def reaffirm(desk: OpenRun, criterion: str, reviewer: str, reason: str, seen: str | None = None) -> ReaffirmView:
    """Stores nothing until `seen` is the token that was shown with the difference."""
    if criterion not in desk.ruleset.criteria:
        raise InputError(f"the ruleset has no criterion `{criterion}`. {suggest(criterion, desk.ruleset.criteria)}")
    _require(desk, reviewer, desk.hearing.authority.owner(criterion))
    rubric = rubric_digest(desk.ruleset, criterion)
    if not (lapsed := reaffirmable(desk.standing, desk.hearing, criterion, person(reviewer))):
        raise InputError(
            f"no label on `{criterion}` is left to reaffirm. See `evalgate review queue` for what is open."
        )
    wordings = {review.binding.rubric: review.ruleset for review in lapsed}
    now = list(_wording(desk.ruleset, criterion))
    pinned = (hashed.pinned_ruleset(desk.workspace, digest) for _, digest in sorted(wordings.items()))
    diffs = [[line for line in ndiff(list(_wording(old, criterion)), now) if line[0] != "?"] for old in pinned]
    labels = tuple(sorted(review.id for review in lapsed))
    token = canonical.digest(canonical.line([rubric, labels]))[-8:]
    if seen and seen != token:
        raise InputError("the rubric or its labels changed since that was shown. Leave --seen out to see it again.")
    record = made(Reaffirmation, desk, reviewer, reason, criterion=criterion, rubric=rubric, labels=labels)
    return ReaffirmView(
        desk.run.header.name, criterion, len(labels), diffs, token, desk.store([record]) if seen else None
    )


def _wording(ruleset: Ruleset, criterion: str) -> Iterator[str]:
    written: dict[str, Any] = rubric_of(ruleset, criterion)
    yield from filter(None, [written.get("rubric", ""), *map(canonical.text, written.get("checks", ()))])


def _require(desk: OpenRun, reviewer: str, role: str | None, case: CaseState | None = None) -> None:
    if refusal := desk.hearing.authority.refusal(person(reviewer), role, case, desk.hearing.day):
        raise InputError(refusal)


def _ahead(desk: OpenRun, until: str) -> str:
    if (day := today(until or "nothing")) < desk.hearing.day:
        raise InputError(f"--until {day} is in the past, so it would never hold. Give today or a later day.")
    return day.isoformat()


def made(kind: type[S], desk: OpenRun, reviewer: str, reason: str, **keys: object) -> S:
    try:
        return kind.model_validate(desk.heading(reviewer, reason) | {"kind": kind.__name__.lower()} | keys)
    except ValidationError as error:
        raise InputError(
            *(Fault(why.split(".")[0] + ".", key=f"--{dotted(at)}") for at, why in problems(error))
        ) from None
