"""What every adapter offers, and how a call can fail."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from threading import Event
from typing import Any

from evalgate.model import limits

TOO_LARGE = f"the reply is over the limit of {limits.REPLY_SIZE // limits.MIB} MiB"


class CallError(Exception):
    """One attempt failed. Another may succeed, after `wait` seconds where the system named a time."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


class FatalError(Exception):
    """No call can succeed until someone mends the cause, as with a bad key or an empty account."""


@dataclass(frozen=True)
class Description:
    """What a run records of its system."""

    adapter: str
    command: str
    model: str | None = None
    definition: str | None = None
    """A digest of the settings that shape its answers."""
    secrets: tuple[str, ...] = ()
    """Never recorded: these are removed from all that is."""


class System(ABC):
    """Called from several threads at once."""

    def __init__(self, description: Description, timeout: float) -> None:
        self.description = description
        self.timeout = timeout
        self.closed = Event()

    @abstractmethod
    def call(self, request: dict[str, Any]) -> dict[str, Any]:
        """The keys of an output line."""

    def close(self) -> None:
        """Ends whatever is still running."""
        self.closed.set()

    def timed_out(self) -> CallError:
        return CallError(f"no answer within {self.timeout:g} seconds")


def unwrap(envelope: Any) -> dict[str, Any]:
    if not isinstance(envelope, dict):
        raise CallError('with --envelope the reply must be one JSON object, such as {"output": "…"}')
    return envelope
