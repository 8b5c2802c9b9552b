"""Defines the check `tool.schema`, which holds the arguments of each tool call to that tool's JSON Schema.

The check's docstring is shown to users, and says when it fails.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from pydantic import field_validator

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, excerpt, failed, unsure
from evalgate.checks.calls.reporting import CALLS_UNSEEN, format_tool, format_value, locate_call
from evalgate.checks.json_schema import compile_schema, find_misspelt_keywords, find_schema_problems
from evalgate.model import limits
from evalgate.model.messages import Call
from evalgate.model.record import KeyPath, ValidationProblem, build_validation_error, format_key_path
from evalgate.model.transcript import Transcript
from evalgate.model.values import Json

if TYPE_CHECKING:
    from jsonschema_rs import Validator

_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema")
"""Where OpenAI, Anthropic and MCP put the schema in a tool's definition."""
_DESCRIPTIVE_KEYS = frozenset({"name", "type", "title", "description", "strict"})
"""The keys of the definition of a tool that takes no arguments."""
_NO_ARGUMENTS = {"type": "object", "additionalProperties": False}
_SHAPES = "Give a list of tool definitions, each with `name` and `parameters`, or a mapping of names to schemas."


class ToolSchema(Check):
    """A call's arguments break its tool's JSON Schema. UNKNOWN where calls cannot be seen, or a tool has no schema."""

    name = "tool.schema"

    tools: Json
    """Tool definitions as OpenAI, Anthropic or MCP write them, a mapping of names to schemas, or the name of a JSON or
    YAML file beside this one that holds either."""

    @field_validator("tools")
    @classmethod
    def _require_valid_schemas(cls, tools: Any) -> Any:
        problems: list[ValidationProblem] = []
        names = set()
        for name, path, schema in _list_schemas(tools):
            problems += [((*path, *inner), message) for inner, message in find_schema_problems(schema)]
            if name in names:
                problems.append((path, f"is a second schema for `{name}`. Remove one."))
            names.add(name)
        if problems:
            raise build_validation_error(problems)
        return tools

    @cached_property
    def _validators(self) -> dict[str, "Validator"]:
        return {name: compile_schema(schema) for name, _, schema in _list_schemas(self.tools)}

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield a failure for each violation in each call, even in one that failed."""
        transcript = answer.transcript
        if transcript.calls is None:
            yield CALLS_UNSEEN
            return
        yield PASSED
        for call in transcript.calls:
            yield from self._check_call(transcript, call)

    def list_warnings(self) -> Iterator[str]:
        """Yield a warning for each key of a schema that looks like a misspelt keyword."""
        for _, _, schema in _list_schemas(self.tools):
            yield from find_misspelt_keywords(schema)

    def _check_call(self, transcript: Transcript, call: Call) -> Iterator[Observation]:
        tool = format_tool(call.name)
        if call.unparseable:
            found = format_value(call.arguments)
            yield failed(f"the arguments of {tool} are not JSON: {found}", found=found, **locate_call(transcript, call))
            return
        validator = self._validators.get(call.name)
        if validator is None:
            message = f"the system called {tool}, which has no schema under `tools`, so its arguments were not checked"
            yield unsure(message, **locate_call(transcript, call))
            return
        if validator.is_valid({} if call.arguments is None else call.arguments):
            return
        place = locate_call(transcript, call)
        if call.arguments is None:
            yield unsure(f"the arguments of {tool} cannot be seen. Report them as `arguments`", **place)
            return
        errors = islice(validator.iter_errors(call.arguments), limits.FINDINGS + 1)
        violations = [(excerpt(format_key_path(error.instance_path)), excerpt(error.message, 200)) for error in errors]
        for argument, problem in sorted(violations):
            if argument:
                message = f"the system called {tool} with an invalid `{argument}`: {problem}"
                yield failed(message, argument=argument, **place)
            else:
                yield failed(f"the system called {tool} with invalid arguments: {problem}", **place)


def _list_schemas(tools: Any) -> list[tuple[str, KeyPath, Any]]:
    """Return each tool's name, the path to its schema in the option, and the schema. Raise if the shape is unknown."""
    path: KeyPath = ()
    if isinstance(tools, dict) and isinstance(tools.get("tools"), list):  # A whole request, or an MCP server's reply.
        path = ("tools",)
        tools = tools["tools"]
    if not tools or not isinstance(tools, dict | list):
        raise ValueError(f"names no tool. {_SHAPES}")
    if isinstance(tools, list):
        return [_read_definition(definition, (*path, index)) for index, definition in enumerate(tools)]
    schemas = []
    for name, schema in tools.items():
        if isinstance(schema, dict) and any(key in schema for key in _SCHEMA_KEYS):
            # Taken for a schema, a definition would allow any arguments.
            schemas.append(_read_definition(schema | {"name": name}, (name,)))
        else:
            schemas.append((name, (name,), schema))
    return schemas


def _read_definition(definition: Any, path: KeyPath) -> tuple[str, KeyPath, Any]:
    if isinstance(definition, dict) and isinstance(definition.get("function"), dict):
        return _read_definition(definition["function"], (*path, "function"))
    if not isinstance(definition, dict) or not isinstance(definition.get("name"), str):
        raise build_validation_error([(path, f"has no `name`. {_SHAPES}")])
    for key in _SCHEMA_KEYS:
        if key in definition:
            return definition["name"], (*path, key), definition[key]
    if definition.keys() <= _DESCRIPTIVE_KEYS and definition.get("type", "function") == "function":
        return definition["name"], path, _NO_ARGUMENTS
    raise build_validation_error([(path, "has no `parameters`. Add the schema, or `parameters: true` to allow any.")])
