"""Calls a system under test that is a callable in this very process, for `evalgate.test(suite, system=FUNCTION)`.

A closure or a bound method cannot be imported by a worker process, as the function of `--python` is. So:

- A plain function is called in the thread that started the test, where its database connection and a debugger work.
  With several jobs, each call has a thread of its own.
- Whatever is to be awaited runs on one event loop in a background thread. That loop lasts as long as the process,
  since an HTTP client stays bound to the loop on which it was first used.
"""

import asyncio
import contextvars
import inspect
import json
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import cache, partial
from http import HTTPStatus
from typing import Any

from evalgate.model import limits
from evalgate.model.json_parser import parse_lenient_json
from evalgate.systems.base import (
    REPLY_TOO_LARGE,
    CallError,
    RateLimited,
    Request,
    System,
    SystemDescription,
    digest_definition,
    raise_if_fatal,
    require_envelope,
)
from evalgate.systems.function_worker import format_failure, to_json_value


class _TimeIsUp(BaseException):
    """Ends a call that takes too long. It is no `Exception`, so that the function's own handlers let it through."""


class InProcessSystem(System):
    """The adapter that calls any callable of one argument, without starting a process."""

    def __init__(self, function: Callable[[Request], Any], envelope: bool, timeout: float) -> None:
        """With `envelope`, the function returns a mapping that has the answer under `output`, beside other fields."""
        definition = digest_definition({"envelope": envelope})
        super().__init__(SystemDescription("python", name_callable(function), definition=definition), timeout)
        self.prefers_calling_thread = True
        self._function = function
        self._envelope = envelope
        self._context = contextvars.copy_context()
        self._calling_thread: threading.Thread | None = threading.current_thread()
        self._pending: set[Future[Any]] = set()

    def takes_parallel_calls(self) -> bool:
        """Return whether the function is async, and so written for calls that overlap."""
        function = _strip_partials(self._function)
        return inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(type(function).__call__)

    def call(self, request: Request) -> dict[str, Any]:
        """Call the function on a copy of the request, and return its value as the fields of an `Output`."""
        deadline = time.monotonic() + self.timeout
        try:
            value = self._call_function(json.dumps(request), deadline)
            if inspect.isawaitable(value):
                value = self._await(value, deadline)
            if time.monotonic() > deadline:
                raise _TimeIsUp
            text = json.dumps(value, ensure_ascii=False, default=to_json_value)
        except KeyboardInterrupt:
            raise
        except _TimeIsUp:
            raise self.timeout_error() from None
        except BaseException as error:
            raise _to_call_error(error) from None
        value = _parse_reply(text)
        return require_envelope(value) if self._envelope else {"output": value}

    def close(self) -> None:
        """Cancel the coroutines that are under way."""
        super().close()
        for future in self._pending.copy():
            future.cancel()

    def _call_function(self, request_json: str, deadline: float) -> Any:
        """Return what the function returns, which may still have to be awaited."""
        if threading.current_thread() is self._calling_thread:
            try:
                with _interrupt_after(self.timeout):
                    return self._function(json.loads(request_json))
            except RuntimeError as error:
                if not _was_raised_by_asyncio(error):
                    raise
                # The function uses `asyncio.run`, which cannot work in a thread whose loop runs, as a notebook's does.
                self._calling_thread = None

        future: Future[Any] = Future()

        def work() -> None:
            try:
                future.set_result(self._context.copy().run(self._function, json.loads(request_json)))
            except BaseException as error:
                future.set_exception(error)

        # A thread cannot be stopped. One that hangs is left behind, and does not hold up the end of the process.
        threading.Thread(target=work, daemon=True).start()
        return _get_result(future, deadline)

    def _await(self, awaitable: Awaitable[Any], deadline: float) -> Any:
        """Await a value on the background loop, and cancel it if the wait ends first."""

        async def await_value() -> Any:
            return await awaitable

        with _loop_lock:
            loop = _start_loop(os.getpid())
        future = self._context.copy().run(asyncio.run_coroutine_threadsafe, await_value(), loop)
        self._pending.add(future)
        try:
            return _get_result(future, deadline)
        finally:
            future.cancel()
            self._pending.discard(future)


def name_callable(function: Callable[..., Any]) -> str:
    """Return the name under which a run records a callable. It holds no bound argument, which might be a secret.

    It is `bot:answer` if `--python` can call the same function by that name, and otherwise like `<bot:Bot.answer>`.
    """
    inner = _strip_partials(function)
    named = inner if hasattr(inner, "__qualname__") else type(inner)
    module = getattr(named, "__module__", None) or "builtins"
    name = f"{module}:{named.__qualname__}"
    is_importable = module != "__main__" and getattr(sys.modules.get(module), named.__qualname__, None) is function
    return name if is_importable else f"<{name}>"


def _strip_partials(function: Callable[..., Any]) -> Callable[..., Any]:
    while isinstance(function, partial):
        function = function.func
    return function


_loop_lock = threading.Lock()


@cache
def _start_loop(process_id: int) -> asyncio.AbstractEventLoop:
    """Return this process's background loop. A forked process inherits no thread, and so gets a loop of its own."""
    loop = asyncio.new_event_loop()

    def run() -> None:
        while not loop.is_closed():
            with suppress(SystemExit, KeyboardInterrupt):  # A task that raises one of these also stops the loop.
                loop.run_forever()

    threading.Thread(target=run, name="evalgate-loop", daemon=True).start()
    return loop


def _get_result(future: Future[Any], deadline: float) -> Any:
    """Return a future's result. Raise _TimeIsUp at the deadline, which the function's own TimeoutError is not."""
    finished = threading.Event()
    future.add_done_callback(lambda _: finished.set())
    if not finished.wait(deadline - time.monotonic()):
        raise _TimeIsUp
    return future.result()


@contextmanager
def _interrupt_after(seconds: float) -> Iterator[None]:
    """Raise _TimeIsUp in the `with` block after this long, if an alarm signal is to be had.

    There is none on Windows, outside the main thread, or while other code, such as pytest-timeout, has set one.
    """
    is_main_thread = threading.current_thread() is threading.main_thread()
    if not is_main_thread or not hasattr(signal, "setitimer") or signal.getitimer(signal.ITIMER_REAL)[0]:
        yield
        return

    def interrupt(*_: object) -> None:
        raise _TimeIsUp

    earlier_handler = signal.signal(signal.SIGALRM, interrupt)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier_handler)


def _was_raised_by_asyncio(error: RuntimeError) -> bool:
    """Return whether asyncio itself raised the error, in a thread whose event loop is running."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    *_, (last_frame, _) = traceback.walk_tb(error.__traceback__)
    return str(last_frame.f_globals.get("__name__")).startswith("asyncio.")


def _to_call_error(error: BaseException) -> CallError:
    """Return the error for an exception of the function, worded as by `--python`. Raise FatalError if it is fatal."""
    # Only the frames after the last of this module are the user's.
    entry = error.__traceback__
    while entry:
        if entry.tb_frame.f_globals is globals():
            error.__traceback__ = entry.tb_next
        entry = entry.tb_next
    report = json.loads(format_failure(error))
    raise_if_fatal(report["failure"], *report["codes"])
    error_type = RateLimited if HTTPStatus.TOO_MANY_REQUESTS in report["codes"] else CallError
    return error_type(report["failure"])


def _parse_reply(text: str) -> Any:
    """Return the value of a reply's JSON, under the limits that hold for any system's reply."""
    data = text.encode(errors="backslashreplace")
    if len(data) > limits.REPLY_SIZE:
        raise CallError(REPLY_TOO_LARGE)
    try:
        return parse_lenient_json(data.decode())
    except ValueError as error:
        raise CallError(f"what the function returned cannot be stored: {error}") from None
