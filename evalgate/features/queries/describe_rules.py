"""Implements `checks` and `criteria`, which describe the available checks and the criteria of a suite.

A check is one kind of automatic test of an answer, such as `text.contains`. A criterion is a named requirement in a
suite's ruleset, which checks, a judge or reviewers decide.
"""

from pathlib import Path

from pydantic import ValidationError

from evalgate.checks import catalog
from evalgate.checks.base import Check
from evalgate.features.queries.views.rules import CheckInfo, ChecksView, CriteriaView, OptionView
from evalgate.model import canonical
from evalgate.model.errors import InputError, suggest_known_word
from evalgate.model.record import list_validation_problems
from evalgate.shared.criteria import describe_criteria
from evalgate.shared.loading import load_current_ruleset
from evalgate.store.workspace import Workspace


def list_checks(name: str | None = None) -> ChecksView:
    """Describe every built-in and plugin check, or only the one with this name.

    Raises InputError for an unknown name.
    """
    available = catalog.list_usable_checks()
    if name and name not in available:
        if name in catalog.find_plugins():
            _raise_plugin_error(name)
        raise InputError(f"there is no check `{name}`. {suggest_known_word(name, available)}")
    names = [known for known in available if name is None or known == name]
    return ChecksView([_describe_check(known, available[known]) for known in names])


def list_criteria(suite: str, *, workspace: Path | str = ".") -> CriteriaView:
    """Describe the criteria of a suite's current ruleset, and what it declares that it does not measure."""
    root = Workspace.find(workspace)
    root.case_files(suite)  # Raises if there is no such suite.
    ruleset = load_current_ruleset(root, suite)
    return CriteriaView(suite, describe_criteria(ruleset), ruleset.not_measured)


def _raise_plugin_error(name: str) -> None:
    """Raise an `InputError` that says why an installed plugin's check cannot be loaded."""
    try:
        catalog.find_check(name)
    except ValidationError as error:
        _, message = list_validation_problems(error)[0]
        raise InputError(f"{name}: {message}") from None


def _describe_check(name: str, check: type[Check]) -> CheckInfo:
    """Describe a check from its class: the docstring says when it fails, and the fields are its options."""
    check.model_rebuild()
    descriptions = check.describe_keys()
    inherited_last = sorted(check.model_fields, key=lambda field_name: field_name not in check.__annotations__)
    options = []
    for field_name in inherited_last:
        if field_name == "examples":
            continue
        field = check.model_fields[field_name]
        option_name = field.alias or field_name
        default = canonical.to_text(field.default) if isinstance(field.default, str | int | float) else None
        options.append(
            OptionView(option_name, required=field.is_required(), default=default, meaning=descriptions[option_name])
        )
    fails_when = " ".join((check.__doc__ or "").split())
    return CheckInfo(name, fails_when, catalog.find_revision(name), options)
