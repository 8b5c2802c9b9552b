"""Imports a user's Python function and calls it for each case, in a process that `function.py` starts for `--python`.

It runs as a script, perhaps under the application's own Python. So it imports nothing of evalgate, and must work on
Python 3.8. Its arguments are a mode, MODULE:FUNCTION and the folders to look in.

It writes `{"async": …}` once the function is imported. Then, for each line of JSON that comes in, one goes out:
`{"value": …, "latency_ms": …}`, or `{"failure": …, "codes": […]}` if the function raised.

In the mode `in-turn`, each line that comes in is a request. In the mode `overlapping` it is an object with `number`,
`timeout` and `request`, and each reply follows a line with its number. Before the first reply, the line `free` or
`blocked` tells whether the first call left the event loop free for others.
"""

from __future__ import annotations

import asyncio
import dataclasses
import importlib
import inspect
import json
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any

_STDIN = 0
_STDOUT = 1
_STDERR = 2
_FRESH_SECONDS = 2
_TRIAL_SECONDS = 0.02
"""If the event loop still turns this long into a call, the function waits without blocking it."""
_BLOCKING_SECONDS = 0.05
"""A call that holds the event loop for this long is taken to block it."""
_MAX_THREADS = 1024


def main(mode: str, target: str, *folders: str) -> None:
    """Import the function that `target` names, and answer requests with it until standard input closes."""
    # The function must not read or write the protocol's lines. So it reads nothing, and its prints go to stderr.
    request_pipe = os.dup(_STDIN)
    reply_pipe = os.fdopen(os.dup(_STDOUT), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), _STDIN)
    os.dup2(_STDERR, _STDOUT)
    requests: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_read_requests, args=(request_pipe, requests), daemon=True).start()

    def send(line: str) -> None:
        reply_pipe.write(line.encode(errors="backslashreplace") + b"\n")
        reply_pipe.flush()

    _skip_caching_of_fresh_files()
    own_folder = str(Path(__file__).resolve().parent)  # Its modules must not hide the application's.
    sys.path[:] = [*folders, *(folder for folder in sys.path if folder != own_folder)]
    del sys.argv[1:]  # The user's module may parse the command line when it is imported.
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    try:
        function = _import_function(target)
    except BaseException as error:
        send(format_failure(error))
        return
    send(json.dumps({"async": inspect.iscoroutinefunction(function)}))
    if mode == "overlapping":
        _OverlappingCalls(function, send, loop).serve(requests)
    while True:
        request = json.loads(requests.get())
        send(_call_function(function, request, loop))


class _OverlappingCalls:
    """Runs each call of an async function as a task of one event loop."""

    def __init__(
        self, function: Callable[[Any], Any], send: Callable[[str], None], loop: asyncio.AbstractEventLoop
    ) -> None:
        self._function = function
        self._send = send
        self._loop = loop
        self._tasks: set[asyncio.Task[None]] = set()  # The loop itself keeps no task alive.
        self._trial_is_over = False

    def serve(self, requests: SimpleQueue[bytes]) -> None:
        """Start a call for each line that arrives. This never returns."""
        from concurrent.futures import ThreadPoolExecutor

        def pass_on_requests() -> None:
            while True:
                self._loop.call_soon_threadsafe(self._start_call, json.loads(requests.get()))

        # With its usual handful of threads, calls that use `asyncio.to_thread` would wait for each other.
        self._loop.set_default_executor(ThreadPoolExecutor(_MAX_THREADS))
        Thread(target=pass_on_requests, daemon=True).start()
        self._loop.run_forever()
        raise RuntimeError("the function stopped the event loop")

    def _start_call(self, order: dict[str, Any]) -> None:
        task = self._loop.create_task(self._answer(order["number"], order["request"], order["timeout"]))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _answer(self, number: int, request: Any, timeout: float) -> None:
        """Call the function, cancel it at its timeout, and send the reply."""
        task = asyncio.current_task()
        assert task
        start = time.monotonic()
        if not self._trial_is_over:
            self._loop.call_later(_TRIAL_SECONDS, self._end_trial, True)
        deadline = self._loop.call_later(timeout, task.cancel)
        try:
            reply = _format_value(await self._function(request), start)
        except BaseException as error:
            reply = format_failure(error)
        deadline.cancel()
        seconds = time.monotonic() - start
        if self._loop.time() >= deadline.when():
            reply = json.dumps({"failure": f"no answer within {timeout:g} seconds", "codes": []})
        self._end_trial(seconds < _BLOCKING_SECONDS)
        self._send(f"{number}\n{reply}")

    def _end_trial(self, loop_is_free: bool) -> None:
        if not self._trial_is_over:
            self._trial_is_over = True
            self._send("free" if loop_is_free else "blocked")


def _read_requests(request_pipe: int, requests: SimpleQueue[bytes]) -> None:
    """Queue each incoming line. When the pipe closes, kill this process and everything that it started.

    The pipe closes when evalgate dies, however it dies, so nothing is left running.
    """
    for line in os.fdopen(request_pipe, "rb"):
        requests.put(line)
    if os.name == "posix":
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)


def _skip_caching_of_fresh_files() -> None:
    """Keep Python from caching the bytecode of a file that has only just been saved.

    Its cache goes by size and by whole seconds. A second edit within that second would go unseen, and the next test
    would pass the old code.
    """
    write_cache = SourceFileLoader.set_data

    def write_cache_unless_fresh(loader: SourceFileLoader, path: str, data: Any, **options: Any) -> None:
        if time.time() - Path(loader.path).stat().st_mtime > _FRESH_SECONDS:
            write_cache(loader, path, data, **options)

    SourceFileLoader.set_data = write_cache_unless_fresh  # type: ignore[method-assign, assignment]


def _import_function(target: str) -> Any:
    """Return the function for a target such as `app.bot:answer`, `app/bot.py:answer` or `app:bot.answer`."""
    module_name, _, function_name = target.rpartition(":")
    if module_name.endswith(".py"):
        sys.path.insert(0, str(Path(module_name).resolve().parent))
        module_name = Path(module_name).stem
    function: Any = importlib.import_module(module_name)
    for attribute in function_name.split("."):
        function = getattr(function, attribute)
    try:
        inspect.signature(function, follow_wrapped=False).bind({})
    except TypeError:
        raise TypeError(f"`{function_name}` must be a function of one argument, the case") from None
    except ValueError:  # A compiled function may not show its signature.
        pass
    return function


def _call_function(function: Callable[[Any], Any], request: Any, loop: asyncio.AbstractEventLoop) -> str:
    """Call the function, await its value if it is asynchronous, and return the line to send back."""
    try:
        start = time.monotonic()
        value = function(request)
        if inspect.isawaitable(value):
            value = loop.run_until_complete(_as_coroutine(value))
        return _format_value(value, start)
    except BaseException as error:
        return format_failure(error)


async def _as_coroutine(awaitable: Any) -> Any:
    return await awaitable


def _format_value(value: Any, start: float) -> str:
    """Return the line that reports what a call returned, and how long it has taken since `start`."""
    latency_ms = round((time.monotonic() - start) * 1000)
    return json.dumps({"value": value, "latency_ms": latency_ms}, ensure_ascii=False, default=to_json_value)


def to_json_value(value: Any) -> Any:
    """Convert a pydantic model or a dataclass to plain data. Raise TypeError for anything else."""
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    raise TypeError(f"the function returned a {type(value).__name__}, which is neither text nor JSON")


def format_failure(error: BaseException) -> str:
    """Return the line that reports an exception: its message, where it was raised, and any error codes."""
    message = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
    standard_library = str(Path(os.__file__).parent)
    ignored_files = (__file__, "<", standard_library)  # "<" begins names such as <frozen importlib._bootstrap>.
    frames = traceback.extract_tb(error.__traceback__)
    user_frames = [frame for frame in frames if not frame.filename.startswith(ignored_files)]
    if user_frames:
        message += f" ({Path(user_frames[-1].filename).name}:{user_frames[-1].lineno})"

    # The SDKs of model vendors put the server's status and error code on their exceptions.
    codes = []
    if not isinstance(error, SystemExit):  # Its `code` is an exit status.
        candidates = [getattr(error, "status_code", None), getattr(error, "code", None)]
        codes = [code for code in candidates if isinstance(code, (int, str))]
    return json.dumps({"failure": message, "codes": codes})


if __name__ == "__main__":
    main(*sys.argv[1:])
