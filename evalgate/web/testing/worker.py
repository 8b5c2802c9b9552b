"""Runs one `evalgate test` for the workbench, as a process of its own.

It reads its order, one line of JSON, from standard input. So a typed key is in no command line or file, and never in
the server's environment. It writes each event as a line of JSON to standard output. When standard input closes, because
the test was cancelled or the server has ended, it stops as it would on Ctrl-C.
"""

import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from evalgate.features.run.make_run import RunOptions
from evalgate.features.testing.run_and_gate import run_and_gate
from evalgate.model.errors import EvalgateError

T = TypeVar("T")
Event = dict[str, Any]
"""Some of the fields of a `JobView`, with their new values."""

_SECONDS_BETWEEN_EVENTS = 0.1


def run_order(order: dict[str, Any], report: Callable[[Event], None]) -> None:
    """Test the order's `suite` with its `system` file and its `keys`. Report the progress, and then how it ended."""
    for number, (name, key) in enumerate(order["keys"].items()):
        os.environ[name] = key
        # What a variable holds is removed from all that a run stores only if the variable is named like a secret, and
        # its value does not begin like a path. This copy is both.
        os.environ[f"EVALGATE_TYPED_KEY_{number}"] = key.lstrip("/")

    def count(
        items: Iterable[T], label: str, total: int | None, is_error: Callable[[T], object] | None = None
    ) -> Iterator[T]:
        event: Event = {"step": label, "total": total, "done": 0, "errors": 0}
        report(event)
        reported_at = 0.0
        for item in items:
            event = event | {"done": event["done"] + 1, "errors": event["errors"] + bool(is_error and is_error(item))}
            if is_error or time.monotonic() - reported_at > _SECONDS_BETWEEN_EVENTS:  # Each call is worth telling.
                report(event)
                reported_at = time.monotonic()
            yield item
        report(event)

    try:
        view = run_and_gate(order["suite"], _default_options(order["system"]), name=None, baseline=None, progress=count)
    except EvalgateError as error:
        report({"state": "failed", "messages": [str(fault) for fault in error.faults]})
    except OSError as error:
        report({"state": "failed", "messages": [f"{error.strerror}. Nothing stored earlier was damaged."]})
    else:
        report({"state": "finished", "run": view.run.name, "verdict": view.verdict, "messages": view.notices})


def _default_options(system: str) -> RunOptions:
    """Return the options of `evalgate test --system FILE`."""
    return RunOptions(
        outputs=None,
        command=None,
        python=None,
        system=system,
        envelope=False,
        trials=1,
        cases=(),
        slices=(),
        jobs=None,
        rate_limit=None,
        timeout=120,
        retries=2,
        cluster=None,
        resume=False,
        keep_from=None,
        synthetic=False,
        parallel_if_safe=True,
    )


def main() -> None:
    """Read the order, and run it until it ends or standard input closes."""
    # The two pipes are moved aside, so that a plugin's `print` or a child process cannot get in their way.
    orders = os.fdopen(os.dup(sys.stdin.fileno()), "rb", buffering=0)
    events = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, sys.stdin.fileno())
    os.dup2(nowhere, sys.stdout.fileno())
    order = json.loads(orders.readline())

    def interrupt_when_closed() -> None:
        orders.read()
        os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    threading.Thread(target=interrupt_when_closed, daemon=True).start()
    run_order(order, lambda event: print(json.dumps(event), file=events))


if __name__ == "__main__":
    main()
