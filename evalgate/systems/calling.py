"""Calls a system, from any number of threads: no faster than allowed, and again after an error."""

import random
import time
from dataclasses import dataclass
from threading import Lock
from typing import Any

from pydantic import ValidationError

from evalgate.model import limits
from evalgate.model.output import Output
from evalgate.model.record import dotted, problems
from evalgate.model.redaction import Redactor
from evalgate.systems.base import CallError, FatalError, System

_FIRST_WAIT, _LONGEST_BACKOFF, _LONGEST_WAIT = 0.25, 30.0, 300.0
_FORBIDDEN_CASES = 20
"""So many calls that end in HTTP 403 before any is answered point to the key, not to the cases."""


@dataclass(frozen=True, slots=True)
class Call:
    request: dict[str, Any]
    trial: int = 1
    attempts: tuple[str, ...] = ()
    """The errors of attempts in an earlier sitting."""


class Caller:
    def __init__(
        self, system: System, redactor: Redactor, retries: int, rate: float | None, proven: bool = False
    ) -> None:
        """`rate` is in calls a minute. With `proven`, no number of forbidden calls is put down to the key."""
        self._proven, self._forbidden = proven, 0
        self._system, self._redactor, self._retries = system, redactor, retries
        self._interval = 60 / rate if rate else 0.0
        self._lock = Lock()
        self._next_start = self._paused_until = 0.0
        self._fatal: FatalError | None = None

    def answer(self, call: Call) -> Output:
        """Only errors are tried again: an answer stands, however wrong. One that keeps failing has an `error`."""
        errors = list(call.attempts)
        for attempt in range(self._retries + 1):
            self._take_turn()
            try:
                return self._attempt(call, errors)
            except FatalError as error:
                raise self._stop(error.cause, error.remedy) from None
            except RecursionError:
                errors.append(f"the reply is nested far more than the limit of {limits.NESTING} levels")
                break
            except CallError as error:
                errors.append(self._redactor.brief(str(error)))
                self._heed(error)
                if error.final:
                    break
                if not error.wait and attempt < self._retries:
                    backoff = min(_FIRST_WAIT * 2 ** min(attempt, 10), _LONGEST_BACKOFF)
                    self._system.closed.wait(backoff * random.uniform(0.75, 1.25))
        return Output.model_validate(_identity(call, errors[:-1]) | {"error": errors[-1]})

    def _heed(self, error: CallError) -> None:
        """What one error means for the other calls. A system that names a time asks all of them to wait."""
        if error.wait and error.wait > _LONGEST_WAIT:
            raise self._stop(str(error), f"The system asks for a pause of {error.wait:.0f} seconds: wait that long.")
        with self._lock:
            self._paused_until = max(self._paused_until, time.monotonic() + (error.wait or 0))
            self._forbidden += error.forbidden
        if self._forbidden >= _FORBIDDEN_CASES and not self._proven:
            raise self._stop(str(error), f"{_FORBIDDEN_CASES} calls were forbidden and none answered: check the key.")

    def _stop(self, cause: str, remedy: str) -> FatalError:
        self._fatal = self._fatal or FatalError(self._redactor.brief(cause), self._redactor.value(remedy))
        return self._fatal

    def _attempt(self, call: Call, errors: list[str]) -> Output:
        start = time.monotonic()
        reply = self._system.call(call.request)
        latency = round((time.monotonic() - start) * 1000)
        if reply.get("case") is not None and str(reply["case"]) != call.request["id"]:
            raise CallError(f"the reply is for another case, `{reply['case']}`")
        # Secrets go first: a message about a value shows only its start, where half a secret would not be known.
        reply = self._redactor.value(reply)
        try:
            output = Output.model_validate({"latency_ms": latency} | reply | _identity(call, errors))
        except ValidationError as error:
            raise CallError("; ".join(f"{dotted(path) or 'reply'}: {why}" for path, why in problems(error))) from None
        if output.error:
            raise CallError(output.error)
        self._proven = True
        return output

    def _take_turn(self) -> None:
        while True:
            if self._fatal or self._system.closed.is_set():
                raise self._fatal or FatalError("the run has ended")
            with self._lock:
                now = time.monotonic()
                if (wait := max(self._next_start, self._paused_until) - now) <= 0:
                    self._next_start = now + self._interval
                    return
            self._system.closed.wait(wait)


def _identity(call: Call, errors: list[str]) -> dict[str, Any]:
    return {"case": call.request["id"], "trial": call.trial, "attempts": errors or None}
