"""Any endpoint that speaks JSON."""

from collections.abc import Mapping
from typing import Any

import jmespath

from evalgate.model.system import EndpointFile, Method
from evalgate.systems.base import CallError, Description
from evalgate.systems.remote import Remote, outline, tool_calls
from evalgate.systems.template import Filler, fields


class Endpoint(Remote):
    def __init__(self, file: EndpointFile, told: Description, timeout: float, variables: Mapping[str, str]) -> None:
        super().__init__(told, timeout, file.url, file.headers, variables)
        self._file = file

    def call(self, request: dict[str, Any]) -> dict[str, Any]:
        file, filler = self._file, Filler(self.variables, request)
        data = self.exchange(method_of(file), filler, request if file.body is None else filler.value(file.body))
        if (output := _select(file.output or "@", data)) is None:
            raise CallError(f"the `output` path `{file.output or '@'}` finds nothing. {outline(data)}")
        return {
            "output": output,
            # Never absent once it is asked for: a citation by position would then be read against the case's sources.
            "retrieved": (_select(file.retrieved, data) or []) if file.retrieved else None,
            "tool_calls": tool_calls(_select(file.tool_calls, data)),
            "cost": _select(file.cost, data),
        }


def method_of(file: EndpointFile) -> Method:
    return file.method or (Method.GET if file.body is None and fields(file.url) else Method.POST)


def _select(path: str | None, data: Any) -> Any:
    try:
        return jmespath.search(path, data) if path else None
    except (ValueError, TypeError) as error:
        raise CallError(f"the path `{path}` does not fit the reply ({type(error).__name__}). {outline(data)}") from None
