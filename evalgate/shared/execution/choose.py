"""Chooses where work runs: on this machine, or on a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from evalgate.shared.execution.executor import HERE, Executor


@contextmanager
def executor_at(address: str | None) -> Iterator[Executor]:
    """The Dask cluster whose scheduler has this address, or else this machine."""
    if address is None:
        yield HERE
        return
    from evalgate.shared.execution.cluster import connected

    with connected(address) as cluster:
        yield cluster
