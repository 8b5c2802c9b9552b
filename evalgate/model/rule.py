"""A check as a ruleset or a case writes it: a name, and its options."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import PlainValidator, ValidationError, ValidationInfo

from evalgate.model.record import problems, refusal

Vet = Callable[[str, dict[str, Any]], dict[str, Any]]
"""Given as validation context. Takes a check's name and options, and returns the options as they are pinned."""


def _rule(value: Any, info: ValidationInfo) -> dict[str, dict[str, Any]]:
    if isinstance(value, str):
        value = {value: None}
    if not isinstance(value, dict) or not value:
        raise ValueError("must be a check: its name, or `name: {option: value}`.")
    (name, options), *others = value.items()
    if others:
        remedy = f"stands beside `{name}`. Indent it if it is an option, or begin it with `- ` if it is another check."
        raise refusal(((key,), remedy) for key, _ in others)
    if not isinstance(options := {} if options is None else options, dict):
        raise refusal([((name,), "takes a mapping of options, such as `{all: [word]}`.")])
    vet: Vet | None = info.context
    try:
        return {name: vet(name, options) if vet else options}
    except ValidationError as error:
        raise refusal(((name, *path), message) for path, message in problems(error)) from None


Rule = Annotated[dict[str, dict[str, Any]], PlainValidator(_rule)]
