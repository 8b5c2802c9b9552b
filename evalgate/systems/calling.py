"""Calls a system for many cases: several at a time, no faster than allowed, and again after an error."""

import random
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from threading import Lock
from typing import Any

from pydantic import ValidationError

from evalgate.model.output import Output
from evalgate.model.record import dotted, problems
from evalgate.model.redaction import Redactor
from evalgate.systems.base import CallError, FatalError, System

_FIRST_WAIT, _LONGEST_BACKOFF, _LONGEST_WAIT = 0.25, 30.0, 300.0


@dataclass(frozen=True, slots=True)
class Call:
    request: dict[str, Any]
    trial: int = 1
    attempts: tuple[str, ...] = ()
    """The errors of attempts in an earlier sitting."""


class Caller:
    def __init__(self, system: System, redactor: Redactor, jobs: int, retries: int, rate: float | None) -> None:
        """`rate` is in calls a minute."""
        self._system, self._redactor, self._jobs, self._retries = system, redactor, jobs, retries
        self._interval = 60 / rate if rate else 0.0
        self._lock = Lock()
        self._next_start = self._paused_until = 0.0
        self._fatal: FatalError | None = None

    def answers(self, calls: Iterable[Call]) -> Iterator[Output]:
        """In the order in which they end. A call that keeps failing gives an output with an `error`."""
        # These threads do not hold up the end of the process, as those of concurrent.futures would after Ctrl-C.
        with ThreadPool(self._jobs) as pool:
            yield from pool.imap_unordered(self.answer, calls)

    def answer(self, call: Call) -> Output:
        """Only errors are tried again. An answer stands, however wrong."""
        errors = list(call.attempts)
        for attempt in range(self._retries + 1):
            self._take_turn()
            try:
                return self._attempt(call, errors)
            except FatalError as error:
                self._fatal = FatalError(self._redactor.message(str(error)))
                raise self._fatal from None
            except CallError as error:
                errors.append(self._redactor.message(str(error))[:500])
                if error.wait is not None:  # The system asks every caller to wait, not just this one.
                    self._paused_until = max(self._paused_until, time.monotonic() + min(error.wait, _LONGEST_WAIT))
                elif attempt < self._retries:
                    backoff = min(_FIRST_WAIT * 2 ** min(attempt, 10), _LONGEST_BACKOFF)
                    self._system.closed.wait(backoff * random.uniform(0.75, 1.25))
        return Output.model_validate(_identity(call, errors[:-1]) | {"error": errors[-1]})

    def _attempt(self, call: Call, errors: list[str]) -> Output:
        start = time.monotonic()
        reply = self._system.call(call.request)
        latency = round((time.monotonic() - start) * 1000)
        if reply.get("case") is not None and str(reply["case"]) != call.request["id"]:
            raise CallError(f"the reply is for another case, `{reply['case']}`")
        try:
            output = Output.model_validate({"latency_ms": latency} | reply | _identity(call, errors))
        except ValidationError as error:
            raise CallError("; ".join(f"{dotted(path) or 'reply'}: {why}" for path, why in problems(error))) from None
        if output.error:
            raise CallError(output.error)
        written = {key: self._redactor.value(value) for key, value in output.written().items()}
        return Output.model_validate(written | _identity(call, errors))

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
