"""What a request may say. An unknown key is refused, since a misspelt `baseline` would hide every regression."""

from typing import Any, TypeVar

from pydantic import ValidationError
from starlette.requests import Request

from evalgate.model.errors import Fault, InputError
from evalgate.model.json_parser import parse_strict_json
from evalgate.model.record import Record, dotted, problems
from evalgate.model.values import Name
from evalgate.model.verdict import Stage

R = TypeVar("R", bound=Record)


class Deciding(Record):
    baseline: Name | None = None
    stage: Stage = Stage.RELEASE
    at: Name | None = None


class Comparing(Record):
    baseline: Name
    candidate: Name


class Seating(Record):
    run: Name
    reviewer: Name
    role: Name | None = None
    adjudicate: bool = False


def query(request: Request, model: type[R]) -> R:
    """A form sends a field that was left empty, which is the same as none."""
    try:
        return model.model_validate({key: value or None for key, value in request.query_params.items()})
    except ValidationError as error:
        raise refused(error) from None


def body(request: Request) -> dict[str, Any]:
    try:
        value = parse_strict_json(request.state.body)
    except ValueError:
        value = None
    if not isinstance(value, dict):
        raise InputError("The request's body must be one JSON object, in UTF-8.")
    return value


def refused(error: ValidationError) -> InputError:
    return InputError(*(Fault(message, key=dotted(path) or None) for path, message in problems(error)))
