"""Times starting a review and storing a verdict in the proposal example: `python tests/bench_sitting.py`.

The figures are the server's CPU seconds, which it reads from /proc. The runs' labels are removed, so that items wait.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import Project
from serving import serving

VERDICTS = 20


def server_cpu(server):
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().split()
    return sum(map(int, fields[13:17])) / os.sysconf("SC_CLK_TCK")


def start(server, run, reviewer):
    """Return the address of a new sitting, and the CPU that it took until its first item was given out."""
    before = server_cpu(server)
    sitting = server.sit(reviewer, run=run)
    server.api.get(sitting).raise_for_status()
    server.api.get(f"{sitting}/items/0").raise_for_status()
    return sitting, server_cpu(server) - before


def measure(project, run):
    with serving(project) as server:
        server.api.get(f"/api/runs/{run}/gate").raise_for_status()  # The first page does so.
        _, first = start(server, run, "product-2@example.com")
        sitting, second = start(server, run, "product-1@example.com")
        before = server_cpu(server)
        for index in range(VERDICTS):
            server.give(sitting, index).raise_for_status()
            server.api.get(f"{sitting}/items/{index + 1}").raise_for_status()
        store = (server_cpu(server) - before) / VERDICTS
    print(f"{run}: first start {first:.2f} s, next start {second:.2f} s, a verdict and the next item {store:.3f} s")


def main():
    with TemporaryDirectory() as folder:
        project = Project(Path(folder, "workspace"))
        project.cli("init", "--example", "rfp")
        for run in ("rfp-v1", "rfp-v2"):
            for file in project.root.glob(f"reviews/{run}/*.jsonl"):
                if b'"kind":"review"' in file.read_bytes():
                    file.unlink()
        for run in ("rfp-v1", "rfp-v2"):
            measure(project, run)


if __name__ == "__main__":
    main()
