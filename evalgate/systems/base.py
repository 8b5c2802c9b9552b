"""Defines `System`, the base class of every adapter, and the errors with which a call can fail.

An adapter reaches the application under test in one way: as a command, a Python function, a JSON endpoint or a chat
model. It makes single attempts. `calling.py` adds retries, the rate limit and the removal of secrets. The requests of
one conversation go through one `Session`.
"""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from threading import Event
from typing import Any
from uuid import uuid4

from evalgate.model import canonical, limits

Request = dict[str, Any]
"""What a system is given for one turn: `id`, `input`, `tenant`, `scope`, `sources`, `messages` and `conversation`."""

REPLY_TOO_LARGE = f"the reply is over the limit of {limits.REPLY_SIZE // limits.MIB} MiB"

CHECK_THE_KEY = "Check the key."
ADD_CREDIT = "Add credit to the account."
CHECK_THE_MODEL = "Check the model's name."
_REMEDIES_BY_FATAL_CODE: dict[int | str, str] = {
    401: CHECK_THE_KEY,
    "invalid_api_key": CHECK_THE_KEY,
    "API_KEY_INVALID": CHECK_THE_KEY,
    402: ADD_CREDIT,
    "insufficient_quota": ADD_CREDIT,
    "model_not_found": CHECK_THE_MODEL,
    "DeploymentNotFound": "Check the deployment's name, in the URL or as the model.",
}
"""The HTTP statuses and vendors' error codes after which no call can succeed."""


class CallError(Exception):
    """One attempt at a call failed. Unless the error is `final`, another attempt may succeed."""

    def __init__(
        self, message: str, retry_after: float | None = None, *, final: bool = False, forbidden: bool = False
    ) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        """The seconds for which the system asked its callers to wait, if it named a time."""
        self.final = final
        """True if another attempt would fail alike, or would only pick the luckier of two replies."""
        self.forbidden = forbidden
        """True for HTTP 403, whose cause may be this one case or the key."""


class RateLimited(CallError):
    """The system turned the call away with HTTP 429, and did not say for how long."""


class UnusableReply(CallError):
    """The model replied, but its reply is cut off, withheld by a filter, or a refusal. It is never retried."""

    def __init__(self, message: str) -> None:
        super().__init__(message, final=True)


class Refusal(UnusableReply):
    """The model, or its vendor's filter, declined to answer. For a case that allows it, that is an abstention."""

    def __init__(self, message: str, words: str, reply: Any) -> None:
        super().__init__(message)
        self.reply = reply
        """The server's whole reply."""
        self.fields: dict[str, Any] = {"output": words, "refusal": message}
        """The fields of the `Output` that records the abstention."""


class FatalError(Exception):
    """No call can succeed until someone fixes the cause, such as a bad key or an account without credit."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause.rstrip('.')}. {remedy}".strip())
        self.cause = cause
        self.remedy = remedy


def raise_if_fatal(message: str, *codes: object) -> None:
    """Raise FatalError if one of an error's codes, or its HTTP status, shows that no call can succeed."""
    for code in codes:
        if isinstance(code, int | str) and code in _REMEDIES_BY_FATAL_CODE:
            raise FatalError(message, _REMEDIES_BY_FATAL_CODE[code])


def digest_definition(settings: object) -> str:
    """Return the digest of a system's settings, which may be any JSON value."""
    return canonical.digest(canonical.to_line(settings))


@dataclass(frozen=True)
class SystemDescription:
    """What a run records about the system that gave its answers, and the secrets that it must not record."""

    adapter: str
    """One of `command`, `python`, `http` and `model`."""
    command: str
    """The command line, function or URL, as the user wrote it."""
    model: str | None = None
    definition: str | None = None
    """A digest of the settings that shape the answers. A run can be resumed only while it stays the same."""
    secrets: tuple[str, ...] = ()
    """Values such as API keys. They are removed from everything that is recorded."""


class Session:
    """One conversation with a system, under an id that no other has. It is not used again after an error."""

    def __init__(self, call: Callable[[Request], dict[str, Any]], on_close: Callable[[], None] | None = None) -> None:
        self.id = str(uuid4())
        self._call = call
        self._on_close = on_close

    def send(self, request: Request) -> dict[str, Any]:
        """Make one attempt, and return the reply as the fields of an `Output`. Raise CallError if it fails."""
        return self._call(request | {"conversation": self.id})

    def close(self) -> None:
        """Give up whatever was held for this conversation."""
        if self._on_close:
            self._on_close()


class System:
    """An adapter that sends requests to one system. It is called from several threads at once.

    A subclass implements `call`, or else `start_session` if it holds something from one turn to the next.
    """

    def __init__(self, description: SystemDescription, timeout: float) -> None:
        self.description = description
        self.timeout = timeout
        """The seconds that one attempt may take."""
        self.jobs: int | None = None
        """The number of calls at one time that the system's file asks for."""
        self.may_keep_sessions = True
        """False if the system is known to remember nothing, so that a failed request can simply be sent again."""
        self.max_rounds = 0
        """For a model with canned tools: the most replies in a row that may call them. It is 0 for any other system."""
        self.prefers_calling_thread = False
        """True if calls that do not overlap should be made in the thread that started the run."""
        self.closed = Event()
        """Set once no more attempts should start. Threads that wait for their turn wake up on it."""

    def open(self) -> None:
        """Get ready for the first call, or raise InputError."""

    def takes_parallel_calls(self) -> bool:
        """Return whether calls can safely overlap although nobody has said so. Ask only after `open`.

        A server is built for that. A program or a plain function may keep state between calls, in memory or in files.
        """
        return self.description.adapter in ("http", "model")

    def call(self, request: Request) -> dict[str, Any]:
        """Make one attempt, and return the reply as the fields of an `Output`. Raise CallError if it fails."""
        raise NotImplementedError

    def start_session(self) -> Session:
        """Return a new conversation with the system. Nothing is sent yet."""
        return Session(self.call)

    def ask_once(self, request: Request) -> dict[str, Any]:
        """Send a request as the only one of a new conversation, and return the reply."""
        with closing(self.start_session()) as session:
            return session.send(request)

    def close(self) -> None:
        """Stop whatever is still running."""
        self.closed.set()

    def timeout_error(self) -> CallError:
        """Return the error for an attempt that took longer than `timeout`."""
        return CallError(f"no answer within {self.timeout:g} seconds")


def require_envelope(reply: Any) -> dict[str, Any]:
    """Return the reply if it is an envelope: a JSON object with the fields of an `Output`. Raise CallError if not."""
    if not isinstance(reply, dict):
        raise CallError('with --envelope the reply must be one JSON object, such as {"output": "…"}')
    return reply
