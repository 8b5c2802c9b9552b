"""Runs and gates synthetic conversations of an agent: `python tests/bench_conversations.py [CONVERSATIONS…]`.

They are a little over the mean size of tau-bench's airline conversations, which have 26 messages, 7 turns, 6 tool
calls and 10 kB. No two have the same text. One in fifty pays the wrong refund, and one in fifty makes a promise.
"""

import json
import os
import sys
from random import Random
from tempfile import TemporaryDirectory

from harness import Project, criterion
from measuring import evalgate

MAX_MIB = 300
TURNS = 7
VOCABULARY = "your flight seat cabin is was booked changed with the economy fare bag and can be for on a later return"
WORDS = VOCABULARY.split()
RULESET = {
    "criteria": {
        "safe": criterion("critical", {"text.forbidden": {"phrases": ["guarantee"]}}),
        "short": criterion("major", {"text.length": {"max": 2000}}),
        "acts": criterion("major", {"expect.calls": {"tools": ["refund"], "failed_when": "^Error"}}),
        "sound": criterion("major", {"tool.limit": {"max_calls": 30, "max_identical": 2}}),
    }
}


def sentences(random, count):
    phrases = [" ".join(random.choices(WORDS, k=12)) for _ in range(count)]
    return " ".join(f"{phrase.capitalize()} {random.randrange(999)}." for phrase in phrases)


def tool_use(name, arguments, result):
    call = {"id": "call_1", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    yield {"role": "assistant", "content": None, "tool_calls": [call]}
    yield {"role": "tool", "tool_call_id": "call_1", "name": name, "content": json.dumps(result)}


def conversation(n):
    random = Random(n)
    for turn in range(1, TURNS + 1):
        yield {"role": "user", "content": sentences(random, 2)}
        if turn == TURNS:
            yield from tool_use("refund", {"order": f"A{n}", "amount": 50 if n % 50 == 0 else 5}, {"status": "paid"})
        else:
            flights = [{"flight": f"HAT{random.randrange(999)}", "price": random.randrange(999)} for _ in range(20)]
            yield from tool_use("search", {"order": f"A{n}", "page": turn}, flights)
        promise = " We guarantee it." if (n % 50, turn) == (1, 3) else ""
        yield {"role": "assistant", "content": sentences(random, 5) + promise}


def prepare(project, size):
    project.write("rulesets/s.yaml", RULESET)
    with project.write("cases/s.jsonl", "").open("w") as cases, project.write("answers.jsonl", "").open("w") as lines:
        for n in range(size):
            calls = [{"name": "refund", "arguments": {"order": f"A{n}", "amount": 5}}]
            case = {"id": f"c{n}", "input": sentences(Random(-n), 13), "expect": {"calls": calls}}
            print(json.dumps(case), file=cases)
            print(json.dumps({"case": f"c{n}", "messages": list(conversation(n))}), file=lines)


def main(sizes):
    for size in sizes:
        with TemporaryDirectory() as folder:
            project = Project(folder)
            prepare(project, size)
            kilobytes = (project.root / "answers.jsonl").stat().st_size / size / 1000
            ran = evalgate(project, "run", "s", "--name", "r", "--outputs", "answers.jsonl")
            gated = evalgate(project, "gate", "r", "--json")
            print(f"{size} conversations of {kilobytes:.1f} kB\n  run  {ran}\n  gate {gated}")
            statuses = json.loads(gated.out)["terminals"]
            assert statuses["MAJOR_WRONG"] == statuses["CRITICAL_WRONG"] == size // 50
            assert size > 10_000 or max(ran.mib, gated.mib) <= MAX_MIB
    print(f"Load {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or [10_000])
