"""The proposal example's whole ruleset on many cases, with 10,000 sources: `python tests/bench_heavy.py [CASES…]`.

The library is copied into editions, and each copy of a case cites one of them. No two sources or claims have the
same text, so that a cache gains no more than it would on real ones.
"""

import json
import os
import re
import sys
from tempfile import TemporaryDirectory

from evalgate.shared.loading import load_suite
from evalgate.store.workspace import Workspace
from harness import ROOT, Project
from measuring import evalgate

SOURCES = 10_000
SUITE = load_suite(Workspace(ROOT), "rfp")
LIBRARY = [source.dump_written_keys() for source in SUITE.sources if re.match(r"KB-|PB-|E-|HOSTING-|SLA-", source.id)]
SOURCE_ID = re.compile("|".join(rf'(?<=[" ]){source["id"]}(?="|\\n)' for source in LIBRARY))


def word(n):
    """A number in letters, so that it is no quantity."""
    return str(n).translate(str.maketrans("0123456789", "bcdfghjklm"))


def in_edition(record, edition):
    return json.loads(SOURCE_ID.sub(rf"\g<0>.{word(edition)}", json.dumps(record)))


def prepare(project, size):
    editions = -(-SOURCES // len(LIBRARY))
    sources = (in_edition(s | {"text": f"{s['text']} Edition {word(n)}."}, n) for n in range(editions) for s in LIBRARY)
    project.write("sources/s.jsonl", list(sources))
    project.write("rulesets/s.yaml", (ROOT / "rulesets/rfp.yaml").read_bytes())
    answers = (ROOT / "runs/_examples/rfp/rfp-v2.answers.jsonl").read_text().splitlines()
    with project.write("cases/s.jsonl", "").open("w") as cases, project.write("answers.jsonl", "").open("w") as lines:
        for n in range(size):
            line, copy = json.loads(answers[n % len(answers)]), n // len(answers)
            case = json.loads(SUITE.cases[line["case"]])
            case |= {"id": f"{case['id']}.{copy}", "document": f"{case['document']}.{copy}"}
            line["output"]["text"] += f" Reference {word(n)}."
            line["rendered"] = re.sub(r"(?=\n|$)", f" Reference {word(n)}.", line["rendered"], count=1)
            for claim in line["output"]["claims"]:
                claim["text"] = f"For {word(n)}: {claim['text']}"
            print(json.dumps(in_edition(case, n % editions)), file=cases)
            print(json.dumps(in_edition(line | {"case": case["id"]}, n % editions)), file=lines)


def main(sizes):
    for size in sizes:
        with TemporaryDirectory() as folder:
            prepare(project := Project(folder), size)
            print(
                f"{size} cases\n  run    {evalgate(project, 'run', 's', '--name', 'r', '--outputs', 'answers.jsonl')}"
            )
            gated = evalgate(project, "gate", "r", "--json")
            assert json.loads(gated.out)["terminals"]["MAJOR_WRONG"] == 6 * size // 480
            print(f"  gate   {gated}\n  verify {evalgate(project, 'verify')}")
    print(f"Load {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or [4800, 48_000])
