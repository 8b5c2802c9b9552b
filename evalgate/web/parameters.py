"""Parses and validates the query strings and JSON bodies of requests to `evalgate serve`.

An unknown key is refused, because a misspelt `baseline` would otherwise hide every regression.
"""

from typing import Any, TypeVar

from pydantic import ValidationError
from starlette.requests import Request

from evalgate.model import limits
from evalgate.model.errors import InputError, InputProblem
from evalgate.model.json_parser import parse_strict_json
from evalgate.model.record import Record, format_key_path, list_validation_problems
from evalgate.model.values import Name, to_plain_json
from evalgate.model.verdict import Stage

R = TypeVar("R", bound=Record)


class GateParameters(Record):
    """The query of a request for a run's verdict or report."""

    baseline: Name | None = None
    """The run to compare with."""
    stage: Stage = Stage.RELEASE
    at: Name | None = None
    """The day for which to decide, if not the current one."""


class CompareParameters(Record):
    """The query of a request to compare two runs."""

    baseline: Name
    candidate: Name


class ComparePageParameters(CompareParameters):
    """The query of the page that compares runs."""

    further: tuple[Name, ...] = ()
    """More runs to compare with the baseline. The key is repeated for each."""
    columns: bool = False
    """Whether to show every answer in a column for each run, as is always done for more than two runs."""


class SessionParameters(Record):
    """The body of a request to start a review session."""

    run: Name
    reviewer: Name
    role: Name | None = None
    adjudicate: bool = False
    """Whether to rule on the items on which reviewers disagree, in place of giving first verdicts."""


def parse_query(request: Request, parameters_type: type[R]) -> R:
    """Return the request's query string as a validated record. A form field that was left empty counts as absent.

    Raises InputError if it is invalid.
    """
    query: dict[str, object] = {key: value or None for key, value in request.query_params.items()}
    if "further" in query:
        query["further"] = list(filter(None, request.query_params.getlist("further")))
    try:
        return parameters_type.model_validate(query)
    except ValidationError as error:
        raise to_input_error(error) from None


def parse_body(request: Request) -> dict[str, Any]:
    """Return the JSON object in the request's body, which `Responder` has already read.

    Raises InputError if the body is anything else, or is nested too deeply.
    """
    try:
        body = to_plain_json(parse_strict_json(request.state.body))
    except ValueError:
        body = None
    if not isinstance(body, dict):
        raise InputError(
            f"The request's body must be one JSON object, in UTF-8, and nested at most {limits.NESTING} levels deep."
        )
    return body


def to_input_error(error: ValidationError) -> InputError:
    """Convert pydantic's error into evalgate's, with a message for each key that is wrong."""
    return InputError(
        *(InputProblem(message, key=format_key_path(path) or None) for path, message in list_validation_problems(error))
    )
