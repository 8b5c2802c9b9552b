"""What every adapter offers, and how a call can fail."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from threading import Event
from typing import Any

from evalgate.model import canonical, limits

TOO_LARGE = f"the reply is over the limit of {limits.REPLY_SIZE // limits.MIB} MiB"
_KEY, _CREDIT = "Check the key.", "Add credit to the account."
_HOPELESS: dict[object, str] = {
    401: _KEY,
    "invalid_api_key": _KEY,
    402: _CREDIT,
    "insufficient_quota": _CREDIT,
    "model_not_found": "Check the model's name.",
}


class CallError(Exception):
    """One attempt failed. Another may succeed, after `wait` seconds where the system named a time."""

    def __init__(self, message: str, wait: float | None = None, *, final: bool = False, forbidden: bool = False):
        super().__init__(message)
        self.wait = wait
        self.final = final
        """Another attempt would fail alike, or would only pick the luckier of two replies."""
        self.forbidden = forbidden
        """The fault may lie with the case, or with the key."""


class SpoiltReply(CallError):
    """The model did reply, but the reply is cut off, withheld or a refusal."""

    def __init__(self, message: str) -> None:
        super().__init__(message, final=True)


class FatalError(Exception):
    """No call can succeed until someone mends the cause, as with a bad key or an empty account."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause.rstrip('.')}. {remedy}".strip())
        self.cause, self.remedy = cause, remedy


def stop_if_hopeless(message: str, *signs: object) -> None:
    """`signs` are the status and the codes of an error."""
    for sign in signs:
        if isinstance(sign, int | str) and sign in _HOPELESS:
            raise FatalError(message, _HOPELESS[sign])


def definition_of(settings: object) -> str:
    return canonical.digest(canonical.line(settings))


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

    def open(self) -> None:  # noqa: B027
        """Gets ready for the first call, or raises InputError."""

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
