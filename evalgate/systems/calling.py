"""Calls a system with retries and a rate limit, and turns its reply into an `Output` without secrets.

The system is the application under test, or a judge's chat model. One `Caller` serves all the threads of a command, so
the rate limit, a pause that the system asks for, and a fatal error apply to all of them.
"""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import ValidationError

from evalgate.model import limits
from evalgate.model.output import Output
from evalgate.model.record import format_key_path, list_validation_problems
from evalgate.model.redaction import Redactor
from evalgate.systems.base import CallError, FatalError, RateLimited, Refusal, Request, Session, System

if TYPE_CHECKING:
    from tenacity import RetryCallState, Retrying

T = TypeVar("T")

_FIRST_BACKOFF_SECONDS = 0.25
_MAX_BACKOFF_SECONDS = 30.0
_BACKOFF_JITTER = 0.25
"""Each backoff is made longer or shorter by up to this share, so that threads do not all retry at once."""
_MAX_RETRY_AFTER_SECONDS = 300.0
"""If the system asks for a longer pause, the command stops."""
_RATE_LIMIT_PAUSES = (5.0, 10.0, 20.0, 40.0)
"""The seconds of each pause in a row after HTTP 429 without a wait. Together they outlast a limit by the minute."""
_MAX_FORBIDDEN_CALLS = 20
"""So many calls that end in HTTP 403 before any is answered point to the key, not to the cases."""


@dataclass(frozen=True, slots=True)
class Call:
    """One request to send to a system."""

    request: Request
    trial: int = 1
    """Which repetition of the request this is, counted from 1."""
    earlier_errors: tuple[str, ...] = ()
    """The errors of the attempts that were made before the run was resumed."""
    may_abstain: bool = False
    """Whether the case allows an abstention. If it does not, a refusal is an error."""
    error_prefix: str = ""
    """What each error begins with, such as the number of the turn."""


class Caller:
    """Makes calls to one system, from any number of threads."""

    def __init__(
        self,
        system: System,
        redactor: Redactor,
        retries: int,
        calls_per_minute: float | None,
        key_known_to_work: bool = False,
    ) -> None:
        """Allow `retries` more attempts after a call's first, at no more than the given rate of attempts a minute.

        Set the last argument if the key is already known to work, so that no number of HTTP 403s or 429s stops all
        calls.
        """
        self.system = system
        self.redactor = redactor
        self._retrying = _build_retrying(system, retries)
        self._seconds_between_starts = 60 / calls_per_minute if calls_per_minute else 0.0
        self._key_works = key_known_to_work
        self._outwaits_rate_limits = key_known_to_work
        self._pauses_since_answer = 0
        self._forbidden_calls = 0
        self._lock = Lock()
        self._next_start = 0.0
        self._paused_until = 0.0
        self._fatal_error: FatalError | None = None

    def get_output(self, call: Call) -> Output:
        """Make the call, and return the system's output. If every attempt fails, the output has an `error`.

        Only errors are retried: an answer is kept, however wrong it is. Raises FatalError if no call can succeed.
        """
        errors = list(call.earlier_errors)
        try:
            return self.with_retries(self.attempt, call, errors)
        except CallError:
            *earlier_errors, last_error = errors
        return Output.model_validate(_call_fields(call, earlier_errors) | {"error": last_error})

    def with_retries(self, attempt: Callable[..., T], *arguments: Any) -> T:
        """Return what a function returns. Call it again after each CallError that is not final, while retries last."""
        return self._retrying(attempt, *arguments)

    def attempt(self, call: Call, errors: list[str], session: Session | None = None) -> Output:
        """Make one attempt when the rate limit allows it, in a session or else in a conversation of its own.

        If it fails, add its message to `errors`, and raise CallError.
        """
        self._wait_for_turn()
        try:
            return self._fetch_output(call, errors, session)
        except RecursionError:
            message = f"the reply is nested far more than the limit of {limits.NESTING} levels"
            errors.append(call.error_prefix + message)
            raise CallError(message, final=True) from None
        except FatalError as error:
            raise self._stop_all_calls(error.cause, error.remedy) from None
        except CallError as error:
            errors.append(call.error_prefix + self.redactor.redact_and_shorten(str(error)))
            self._pause_all_calls(error)
            self._count_if_forbidden(error)
            raise

    def _fetch_output(self, call: Call, earlier_errors: list[str], session: Session | None) -> Output:
        """Send the request once, and return the reply as an output. Raise CallError if it is not a valid one."""
        start = time.monotonic()
        try:
            reply = session.send(call.request) if session else self.system.ask_once(call.request)
        except Refusal as refusal:
            if not call.may_abstain:
                raise
            reply = refusal.fields
        latency_ms = round((time.monotonic() - start) * 1000)
        if reply.get("case") is not None and str(reply["case"]) != call.request["id"]:
            raise CallError(f"the reply is for another case, `{reply['case']}`")
        # Redact first: a validation message shows only the start of a value, and half a secret would not be recognised.
        reply = self.redactor.redact_value(reply)
        try:
            output = Output.model_validate({"latency_ms": latency_ms} | reply | _call_fields(call, earlier_errors))
        except ValidationError as error:
            messages = [
                f"{format_key_path(path) or 'reply'}: {message}" for path, message in list_validation_problems(error)
            ]
            raise CallError("; ".join(messages)) from None
        if output.error:
            raise CallError(output.error)
        self._key_works = True
        self._pauses_since_answer = 0
        return output

    def _wait_for_turn(self) -> None:
        """Block until the rate limit and any pause allow an attempt. Raise FatalError if the command is stopping."""
        while True:
            if self._fatal_error:
                raise self._fatal_error
            if self.system.closed.is_set():
                raise FatalError("the run has ended")
            with self._lock:
                now = time.monotonic()
                delay = max(self._next_start, self._paused_until) - now
                if delay <= 0:
                    self._next_start = now + self._seconds_between_starts
                    return
            self.system.closed.wait(delay)

    def _pause_all_calls(self, error: CallError) -> None:
        """Hold back every thread for as long as the error's wait asks, or for a while after a rate limit."""
        if isinstance(error, RateLimited):
            self._pause_for_rate_limit(error)
            return
        seconds = error.retry_after
        if not seconds:
            return
        if seconds > _MAX_RETRY_AFTER_SECONDS:
            remedy = f"The system asks for a pause of {seconds:.0f} seconds: wait that long."
            raise self._stop_all_calls(str(error), remedy)
        with self._lock:
            self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def _pause_for_rate_limit(self, error: RateLimited) -> None:
        """Hold back every thread, for longer each time until a call is answered. Stop if the pauses do not help."""
        with self._lock:
            now = time.monotonic()
            if now < self._paused_until:
                return  # This call was under way when the pause began.
            if self._pauses_since_answer < len(_RATE_LIMIT_PAUSES):
                self._paused_until = now + _RATE_LIMIT_PAUSES[self._pauses_since_answer]
                self._pauses_since_answer += 1
            elif self._outwaits_rate_limits:
                self._paused_until = now + _RATE_LIMIT_PAUSES[-1]
            else:
                waited = sum(_RATE_LIMIT_PAUSES)
                remedy = f"Pauses of {waited:.0f} seconds in all did not help: check the quota, or set --rate-limit."
                raise self._stop_all_calls(str(error), remedy)

    def _count_if_forbidden(self, error: CallError) -> None:
        """Count an HTTP 403, and stop all calls once there are many and no call has been answered."""
        if error.forbidden:
            with self._lock:
                self._forbidden_calls += 1
        if self._forbidden_calls >= _MAX_FORBIDDEN_CALLS and not self._key_works:
            remedy = f"{_MAX_FORBIDDEN_CALLS} calls were refused as forbidden, and none was answered: check the key."
            raise self._stop_all_calls(str(error), remedy)

    def _stop_all_calls(self, cause: str, remedy: str) -> FatalError:
        """Record a fatal error, which every thread raises at its next attempt, and return it. The first one is kept."""
        if not self._fatal_error:
            self._fatal_error = FatalError(self.redactor.redact_and_shorten(cause), self.redactor.redact_value(remedy))
        return self._fatal_error


def _build_retrying(system: System, retries: int) -> "Retrying":
    """Return the retry policy: exponential backoff with jitter, after each CallError that is not final."""
    import tenacity  # Only a command that makes calls should pay for this import.

    backoff = tenacity.wait_exponential(multiplier=_FIRST_BACKOFF_SECONDS, max=_MAX_BACKOFF_SECONDS)

    def seconds_before_retry(state: "RetryCallState") -> float:
        error = state.outcome.exception() if state.outcome else None
        if isinstance(error, RateLimited) or (isinstance(error, CallError) and error.retry_after):
            return 0  # The pause that holds back all threads takes the place of the backoff.
        return backoff(state) * random.uniform(1 - _BACKOFF_JITTER, 1 + _BACKOFF_JITTER)

    def sleep_unless_closed(seconds: float) -> None:
        system.closed.wait(seconds)

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception(lambda error: isinstance(error, CallError) and not error.final),
        stop=tenacity.stop_after_attempt(retries + 1),
        wait=seconds_before_retry,
        sleep=sleep_unless_closed,
        reraise=True,
    )


def _call_fields(call: Call, earlier_errors: list[str]) -> dict[str, Any]:
    """Return the fields of an output that evalgate sets itself, whatever the reply says."""
    return {"case": call.request["id"], "trial": call.trial, "attempts": earlier_errors or None}
