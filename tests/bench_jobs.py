"""Times 2,000 calls of 200 ms with 200 jobs, by HTTP and by an async function: `python tests/bench_jobs.py`.

The target is 1.5 times the ideal after start-up, in 300 MiB for all of evalgate's processes together.
"""

import asyncio
import json
import os
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory

from harness import Project
from measuring import evalgate, middle

CALLS, JOBS, SECONDS, ROUNDS = 2000, 200, 0.2, 3
FUNCTION = f"""import asyncio

async def answer(case):
    await asyncio.sleep({SECONDS})
    return "Three days."
"""
BODY = b'{"answer": "Three days."}'
RESPONSE = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%b" % (len(BODY), BODY)


async def answer_requests(reader, writer):
    """Answer each request of a connection, and keep it open. The tests' own server would use more CPU than evalgate."""
    with suppress(asyncio.IncompleteReadError, ConnectionError):
        while True:
            head = await reader.readuntil(b"\r\n\r\n")
            length = head.lower().partition(b"content-length:")[2].split()[0]
            await reader.readexactly(int(length))
            await asyncio.sleep(SECONDS)
            writer.write(RESPONSE)
    writer.close()


def start_endpoint():
    """Return the URL of a bot on loopback, which lasts as long as this process."""
    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(answer_requests, "127.0.0.1", 0, backlog=JOBS))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"


def measure_descendants():
    """Return the resident MiB of all the processes under this one. Pages that they share count for each."""
    listing = subprocess.run(["ps", "-A", "-o", "pid=,ppid=,rss=,comm="], capture_output=True, text=True, check=True)
    rows = [line.split() for line in listing.stdout.splitlines()]
    parents, kib = {str(os.getpid())}, 0
    while children := [row for row in rows if row[1] in parents and row[3] != "ps"]:
        kib += sum(int(row[2]) for row in children)
        parents = {row[0] for row in children}
    return kib / 1024


@contextmanager
def sampling_memory():
    """Yield a list that gets the memory in use ten times a second."""
    samples, done = [], threading.Event()

    def sample():
        while not done.is_set():
            samples.append(measure_descendants())
            time.sleep(0.1)

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield samples
    finally:
        done.set()
        thread.join()


def run(system, calls):
    with TemporaryDirectory() as folder:
        project = Project(folder)
        project.define([f"c{n}" for n in range(calls)])
        project.write("bot.py", FUNCTION)
        project.write("system.yaml", system)
        done = evalgate(project, "run", "s", "--name", "r", "--system", "system.yaml", "--jobs", JOBS, "--json")
        assert json.loads(done.out)["terminals"]["EXCLUDED"] == 0
        return done


def main():
    ideal = CALLS * SECONDS / JOBS
    systems = {"HTTP": {"url": start_endpoint(), "output": "answer"}, "async function": {"python": "bot:answer"}}
    for name, system in systems.items():
        one = middle([run(system, 1) for _ in range(ROUNDS)])
        many = middle([run(system, CALLS) for _ in range(ROUNDS)])
        with sampling_memory() as samples:  # Sampling takes CPU, so it gets a run of its own.
            run(system, CALLS)
        start_up = one.wall - SECONDS
        print(
            f"{name}: {many.wall:.2f} s, which is {(many.wall - start_up) / ideal:.2f} of the ideal {ideal:.1f} s "
            f"after {start_up:.2f} s of start-up; {(many.cpu - one.cpu) / CALLS * 1000:.2f} ms of CPU a call; "
            f"{max(samples):.0f} MiB"
        )
    print(f"Load {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
