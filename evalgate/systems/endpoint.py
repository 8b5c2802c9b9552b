"""Calls a system under test that is an HTTP endpoint which speaks JSON.

The user's system file says how to build the request from a case, and gives JMESPath paths to the parts of the reply.
"""

from collections.abc import Mapping
from typing import Any

import jmespath

from evalgate.model.system import EndpointFile, Method
from evalgate.systems.base import CallError, Request, SystemDescription
from evalgate.systems.http_system import HttpSystem
from evalgate.systems.json_reply import describe_reply, normalize_tool_calls
from evalgate.systems.template import TemplateFiller, find_request_fields

_WHOLE_REPLY = "@"


class Endpoint(HttpSystem):
    """The adapter for a system file that has a `url`."""

    def __init__(
        self, file: EndpointFile, description: SystemDescription, timeout: float, environment: Mapping[str, str]
    ) -> None:
        super().__init__(description, timeout, file.url, file.headers, environment)
        self._file = file

    def call(self, request: Request) -> dict[str, Any]:
        """Send one case, and return the answer with any retrieved sources, tool calls and cost.

        Raises CallError if the reply has nothing at the `output` path.
        """
        file = self._file
        filler = TemplateFiller(self.environment, request)
        body = request if file.body is None else filler.fill_json(file.body)
        reply = self.send(choose_method(file), filler, body)

        output_path = file.output or _WHOLE_REPLY
        output = _select(output_path, reply)
        if output is None:
            raise CallError(f"the `output` path `{output_path}` finds nothing. {describe_reply(reply)}")
        retrieved = None
        if file.retrieved:
            # With None, a citation by position, such as [1], would be looked up in the case's own sources.
            retrieved = _select(file.retrieved, reply) or []
        return {
            "output": output,
            "retrieved": retrieved,
            "tool_calls": normalize_tool_calls(_select(file.tool_calls, reply)),
            "cost": _select(file.cost, reply),
        }


def choose_method(file: EndpointFile) -> Method:
    """Return the file's HTTP method. The default is GET if the case goes in the URL and there is no body, else POST."""
    if file.method:
        return file.method
    if file.body is None and find_request_fields(file.url):
        return Method.GET
    return Method.POST


def _select(path: str | None, reply: Any) -> Any:
    """Return what a JMESPath path finds in the reply, or None if there is no path."""
    if not path:
        return None
    try:
        return jmespath.search(path, reply)
    except (ValueError, TypeError) as error:
        cause = type(error).__name__
        raise CallError(f"the path `{path}` does not fit the reply ({cause}). {describe_reply(reply)}") from None
