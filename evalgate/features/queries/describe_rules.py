"""Describes the checks on offer, and the criteria of a suite."""

from pathlib import Path

from pydantic import ValidationError

from evalgate.checks import catalog
from evalgate.checks.base import Check
from evalgate.features.queries.views.rules import CheckInfo, ChecksView, CriteriaView, OptionView
from evalgate.model import canonical
from evalgate.model.errors import InputError, suggest
from evalgate.model.record import problems
from evalgate.shared.criteria import criteria_map
from evalgate.shared.loading import todays_ruleset
from evalgate.store.workspace import Workspace


def list_checks(name: str | None = None) -> ChecksView:
    known = catalog.catalog()
    if name and name not in known and name in catalog.plugins():
        try:
            catalog.find(name)
        except ValidationError as error:
            raise InputError(f"{name}: {problems(error)[0][1]}") from None
    if name and name not in known:
        raise InputError(f"there is no check `{name}`. {suggest(name, known)}")
    return ChecksView([_described(other, check) for other, check in known.items() if name in (None, other)])


def criteria(suite: str, *, workspace: Path | str = ".") -> CriteriaView:
    place = Workspace.find(workspace)
    place.case_files(suite)
    ruleset = todays_ruleset(place, suite)
    return CriteriaView(suite, criteria_map(ruleset), ruleset.not_measured)


def _described(name: str, check: type[Check]) -> CheckInfo:
    check.model_rebuild()
    fields = sorted(check.model_fields.items(), key=lambda item: item[0] not in check.__annotations__)
    descriptions = check.descriptions()
    options = [
        OptionView(
            field.alias or key,
            field.is_required(),
            canonical.text(field.default) if isinstance(field.default, str | int | float) else None,
            descriptions[field.alias or key],
        )
        for key, field in fields
        if key != "examples"
    ]
    return CheckInfo(name, " ".join((check.__doc__ or "").split()), catalog.revision(name), options)
