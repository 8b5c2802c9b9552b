"""Defines `Rule`, the field type for a check as it is written in a ruleset or a case.

A rule is a check's name alone (`output.json`), or a mapping of the name to its options (`text.length: {max: 200}`).
Either is parsed to `{name: options}`. This package does not know which checks exist, so the caller passes a function
that validates the options as pydantic's validation context.
"""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import PlainValidator, ValidationError, ValidationInfo

from evalgate.model.record import build_validation_error, list_validation_problems

OptionsValidator = Callable[[str, dict[str, Any]], dict[str, Any]]
"""A function that validates a check's name and options, and returns the options in the form that a run stores."""


def _parse_rule(value: Any, info: ValidationInfo) -> dict[str, dict[str, Any]]:
    """Return a rule as `{name: options}`. Without a validation context, the name and options are not validated."""
    if isinstance(value, str):
        value = {value: None}
    if not isinstance(value, dict) or not value:
        raise ValueError("must be a check: its name, or `name: {option: value}`.")
    name, *extra_keys = value
    if extra_keys:
        message = f"stands beside `{name}`. Indent it if it is an option, or begin it with `- ` if it is another check."
        raise build_validation_error(((key,), message) for key in extra_keys)
    options = {} if value[name] is None else value[name]
    if not isinstance(options, dict):
        raise build_validation_error([((name,), "takes a mapping of options, such as `{all: [word]}`.")])
    validate_options: OptionsValidator | None = info.context
    if not validate_options:
        return {name: options}
    try:
        return {name: validate_options(name, options)}
    except ValidationError as error:
        raise build_validation_error(
            ((name, *path), message) for path, message in list_validation_problems(error)
        ) from None


Rule = Annotated[dict[str, dict[str, Any]], PlainValidator(_parse_rule)]
