"""Defines the `judge` section of a ruleset: which model judges, and what it takes to trust it.

A judge is a model that gives a verdict on an answer for one criterion of the ruleset, by that criterion's rubric. It
only advises, until it has qualified by agreeing well enough with experts' labels.

The docstrings of `JudgePolicy` and its fields are published in the ruleset's JSON Schema, so remarks for developers
are comments there.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from pydantic import Field

from evalgate.model import canonical
from evalgate.model.model_settings import Api, Price, find_stored_model_problems
from evalgate.model.record import Record, ValidationProblem
from evalgate.model.values import Choice, Count, JsonObject, Name, Share, Text, TrialCount

_CHAT_ONLY_KEYS = {"base_url", "api", "api_key_env", "headers", "params", "trials", "context", "price"}
_KEYS_OUTSIDE_IDENTITY = {
    "base_url",
    "api_key_env",
    "headers",
    "price",
    "min_recall",
    "min_precision",
    "min_failures",
    "provisional",
}
"""The settings that do not affect a judge's verdicts."""


# The kind of model behind a judge.
class Backend(Choice):
    CHAT = "chat"
    """A chat model behind an endpoint."""
    LOCAL = "local"
    """An entailment model on this machine. It judges support only."""


# The `judge` section of a ruleset. The three `min_` settings are what it takes to qualify.
class JudgePolicy(Record):
    """The model judge, and what it takes to trust it."""

    name: Name
    backend: Backend = Backend.CHAT
    model: Name | None = None
    base_url: Name | None = None
    api: Api = Api.CHAT
    """The API that the server speaks: OpenAI's chat completions, Anthropic's Messages, or OpenAI's Responses."""
    api_key_env: Name | None = None
    """The name of the variable that holds the key."""
    headers: dict[str, Text] = Field(default_factory=dict)
    """Further headers of each request. Write a secret as ${VARIABLE}."""
    params: JsonObject = Field(default_factory=dict)
    """Further keys of each request, such as `temperature`. Null removes one that evalgate would send."""
    trials: TrialCount = 1
    """Calls for each question. If they disagree, the verdict is unknown."""
    context: Count = 100_000
    """Tokens of a prompt, at most. A longer one is not sent, and its verdict is unknown."""
    price: Price | None = None
    min_recall: Share = 0.9
    """Of the failures that experts found, the share that the judge must have found too."""
    min_precision: Share = 0.8
    """Of the judge's failures, the share that experts must have confirmed."""
    min_failures: Count = 20
    """The failures that experts must have found, before those shares say anything."""
    provisional: bool = False
    """Whether it may clear major criteria once it meets those minima on test answers, without experts' labels."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield the problems in the settings as they were written: secrets, and keys that cannot take effect.

        A copy of the ruleset is stored with every run, so it must hold no secret.
        """
        yield from find_stored_model_problems(written)
        if "${" in str(written.get("model")):
            yield (
                ("model",),
                "cannot come from a variable, because a judge is qualified for one model only. Write its name.",
            )
        if str(written.get("backend")).strip().casefold() == Backend.LOCAL:
            for key in sorted(written.keys() & _CHAT_ONLY_KEYS):
                yield (key,), "has no effect with `backend: local`. Remove it."

    @cached_property
    def identity(self) -> str:
        """Return a digest of the settings that shape the judge's verdicts. A new identity has to qualify again."""
        settings = self.model_dump(mode="json", exclude=_KEYS_OUTSIDE_IDENTITY, exclude_defaults=True)
        return canonical.digest(canonical.to_line({"model": self.model} | settings))
