"""Defines a simulated user: what a case tells it, and the model that plays it.

The docstrings of these records and their fields also appear in the JSON Schemas that editors use.
"""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import Field

from evalgate.model import canonical, limits
from evalgate.model.model_settings import Api, Price, find_stored_model_problems
from evalgate.model.record import Record, ValidationProblem
from evalgate.model.values import Count, JsonObject, Name, Text, Verbatim


class SimulatedUser(Record):
    """A user who is played by the model that the ruleset names. The system sees only what that user says."""

    goal: Name
    """What the user wants, and how the user behaves."""
    knows: Verbatim = None
    """What the user can tell when asked, such as an order's number: text, or any JSON."""
    max_turns: Annotated[Count, Field(ge=1, le=limits.TURNS)] = 10
    """The most messages that the user sends. The conversation is then graded as it stands."""


class SimulatedUserModel(Record):
    """The model that plays the simulated users of the cases."""

    model: Name
    base_url: Name
    api: Api = Api.CHAT
    """The API that the server speaks: OpenAI's chat completions, Anthropic's Messages, or OpenAI's Responses."""
    api_key_env: Name | None = None
    """The name of the variable that holds the key."""
    headers: dict[str, Text] = Field(default_factory=dict)
    """Further headers of each request. Write a secret as ${VARIABLE}."""
    params: JsonObject = Field(default_factory=dict)
    """Further keys of each request, such as `temperature`."""
    price: Price | None = None

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem for each secret, since every run stores the ruleset, and for keys that cannot take effect."""
        yield from find_stored_model_problems(written)
        if "${" in str(written.get("model")):
            yield ("model",), "cannot come from a variable, as runs are compared by it. Write its name."

    @property
    def identity(self) -> str:
        """Return a digest of the settings that shape what the user says."""
        settings = {"model": self.model, "params": self.params}
        if self.api is not Api.CHAT:  # Runs from before there was a choice keep their digest.
            settings["api"] = self.api.value
        return canonical.digest(canonical.to_line(settings))
