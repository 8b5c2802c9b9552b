"""Chooses where a command's work runs: on this machine, or on the Dask cluster that `--cluster` names."""

from collections.abc import Iterator
from contextlib import contextmanager

from evalgate.shared.execution.executor import LOCAL_EXECUTOR, Executor


@contextmanager
def open_executor(address: str | None) -> Iterator[Executor]:
    """Yield an executor for the Dask cluster whose scheduler has this address, or for this machine if it is None."""
    if address is None:
        yield LOCAL_EXECUTOR
        return
    from evalgate.shared.execution.cluster import connect_to_cluster

    with connect_to_cluster(address) as cluster:
        yield cluster
