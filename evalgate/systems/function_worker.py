"""The program that calls a user's function: a line of JSON comes in for each call, and one goes out.

It runs as a script, and imports nothing of evalgate. Its arguments are MODULE:FUNCTION and the folders to look in.
"""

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
from functools import reduce
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any


def main(target: str, *folders: str) -> None:
    # The function keeps its standard streams, but they lead away from the conversation.
    incoming, outgoing = os.dup(0), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(incoming, requests), daemon=True).start()

    def send(line: str) -> None:
        outgoing.write(line.encode(errors="backslashreplace") + b"\n")
        outgoing.flush()

    sys.path[:0], sys.argv[1:] = folders, []
    try:
        function = _load(target)
    except BaseException as error:
        return send(_failure(error))
    send("{}")
    with asyncio.Runner() as runner:
        while True:
            send(_answer(function, json.loads(requests.get()), runner))


def _listen(incoming: int, requests: SimpleQueue[bytes]) -> None:
    """The pipe closes when evalgate dies, however it dies. Nothing is left running then."""
    for line in os.fdopen(incoming, "rb"):
        requests.put(line)
    if os.name == "posix":
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)


def _load(target: str) -> Any:
    module, _, name = target.rpartition(":")
    if module.endswith(".py"):
        sys.path.insert(0, str(Path(module).resolve().parent))
        module = Path(module).stem
    function: Any = reduce(getattr, name.split("."), importlib.import_module(module))
    try:
        inspect.signature(function, follow_wrapped=False).bind({})
    except TypeError:
        raise TypeError(f"`{name}` must be a function of one argument, the case") from None
    except ValueError:  # A compiled function may not show its signature.
        pass
    return function


def _answer(function: Callable[[Any], Any], request: Any, runner: asyncio.Runner) -> str:
    try:
        start = time.monotonic()
        if inspect.isawaitable(value := function(request)):
            value = runner.run(_awaited(value))
        latency = round((time.monotonic() - start) * 1000)
        return json.dumps({"value": value, "latency_ms": latency}, ensure_ascii=False, default=_plain)
    except BaseException as error:
        return _failure(error)


async def _awaited(value: Any) -> Any:
    return await value


def _plain(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    raise TypeError(f"the function returned a {type(value).__name__}, which is neither text nor JSON")


def _failure(error: BaseException) -> str:
    """The SDKs of model vendors put the server's status and code on their exceptions."""
    ours = (__file__, "<", str(Path(os.__file__).parent))
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(ours)]
    place = f" ({Path(frames[-1].filename).name}:{frames[-1].lineno})" if frames else ""
    signs = [sign for key in ("status_code", "code") if isinstance(sign := getattr(error, key, None), int | str)]
    message = f"{type(error).__name__}: {error}".removesuffix(": ") + place
    return json.dumps({"failure": message, "signs": [] if isinstance(error, SystemExit) else signs})


if __name__ == "__main__":
    main(*sys.argv[1:])
