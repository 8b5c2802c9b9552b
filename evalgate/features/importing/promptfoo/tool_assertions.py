"""Maps promptfoo's assertions on tool calls to the `tool.*` checks.

promptfoo reads the calls from the answer or from a trace. evalgate reads those that the output reports, and gives
UNKNOWN where it reports none.
"""

from typing import Any

from evalgate.features.importing.untranslatable import Rules, Untranslatable

VALID_CALL_TYPES = ("is-valid-openai-tools-call", "is-valid-openai-function-call", "is-valid-function-call")
TOOL_TYPES = (
    *VALID_CALL_TYPES,
    "tool-call-f1",
    "trajectory:tool-used",
    "trajectory:tool-sequence",
    "trajectory:tool-args-match",
    "trajectory:step-count",
)


def build_tool_rules(positive_type: str, value: Any, threshold: Any, tools: list[Any]) -> Rules:
    """Return the checks for one of `TOOL_TYPES`. `tools` are the definitions that the provider offers to the model."""
    if positive_type in VALID_CALL_TYPES:
        return _build_valid_call_rules(tools)
    if positive_type == "tool-call-f1":
        names = [name.strip() for name in value.split(",")] if isinstance(value, str) else value
        return [{"tool.f1": {"tools": names, "min": 1 if threshold is None else threshold}}]
    if positive_type == "trajectory:tool-sequence":
        sequence = value if isinstance(value, dict) else {"steps": value}
        steps = sequence.get("steps")
        if not isinstance(steps, list):
            raise Untranslatable("its value is not a list")
        return [{"tool.sequence": {"tools": list(map(_read_tool, steps)), "exact": sequence.get("mode") == "exact"}}]
    if positive_type == "trajectory:tool-used" and not isinstance(value, dict):
        return [{"tool.used": {"tool": tool}} for tool in list_tools(value)]

    if not isinstance(value, dict):
        raise Untranslatable("its value is not a mapping")
    if positive_type == "trajectory:tool-args-match":
        return _build_argument_rules(value)
    limits = {key: value[key] for key in ("min", "max") if value.get(key) is not None}
    if positive_type == "trajectory:tool-used":
        return [{"tool.used": {"tool": _read_tool(value), **limits}}]
    if value.get("type") not in ("tool", ["tool"]):
        raise Untranslatable("it counts steps of a trace other than tool calls")
    return [{"tool.used": {"tool": value.get("pattern") or value.get("name") or "*", "min": 0} | limits}]


def list_tools(value: Any) -> list[str]:
    """Return the tools of a value that is one name or a list of names."""
    if not value:
        raise Untranslatable("it names no tool")
    return [_read_tool(item) for item in (value if isinstance(value, list) else [value])]


def _build_valid_call_rules(tools: list[Any]) -> Rules:
    """Return checks that there is a call, that each is of a declared tool, and that its arguments fit the schema."""
    definitions = [tool.get("function", tool) for tool in tools if isinstance(tool, dict)]
    functions = [definition for definition in definitions if isinstance(definition, dict) and "name" in definition]
    if not functions:
        raise Untranslatable("the providers do not declare one set of tools that can be read here")
    schemas = {tool["name"]: tool.get("parameters", tool.get("input_schema", True)) for tool in functions}
    return [
        {"tool.used": {"tool": "*"}},
        {"tool.allowed": {"tools": list(schemas)}},
        {"tool.schema": {"tools": schemas}},
    ]


def _build_argument_rules(value: dict[str, Any]) -> Rules:
    for key in ("defaults", "ignore"):
        if value.get(key):
            raise Untranslatable(f"evalgate has nothing like its `{key}`")
    arguments = value.get("args", value.get("arguments"))
    if not isinstance(arguments, dict):
        raise Untranslatable("its `args` are not a mapping")
    return [{"tool.used": {"tool": _read_tool(value), "arguments": arguments, "exact": value.get("mode") == "exact"}}]


def _read_tool(matcher: Any) -> str:
    """Return the name or pattern of a tool that is written as text, or as a mapping with one of the two."""
    tool = matcher.get("pattern") or matcher.get("name") if isinstance(matcher, dict) else matcher
    if not isinstance(tool, str) or not tool:
        raise Untranslatable("it names no tool")
    return tool
