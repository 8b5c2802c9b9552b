"""Five cheap checks on synthetic captured answers, beside pydantic-evals: `python tests/bench_checks.py [ANSWERS]`.

Both sides read the same file, make the same checks, write their results to disk, and must find the same failures.
"""

import json
import os
import re
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

NEEDED, BANNED, LONGEST = "Ask us if", r"\b(always|never fails)\b", 2000
VOCABULARY = "order parcel refund courier label invoice warranty return store voucher receipt stock".split()  # noqa: SIM905
CITATION = {"type": "object", "required": ["source", "quote"], "additionalProperties": {"type": "string"}}
CLAIM = {
    "type": "object",
    "required": ["text", "citations"],
    "properties": {"text": {"type": "string"}, "citations": {"type": "array", "minItems": 1, "items": CITATION}},
}
SCHEMA = {
    "type": "object",
    "required": ["text", "claims"],
    "properties": {"text": {"type": "string"}, "claims": {"type": "array", "minItems": 1, "items": CLAIM}},
}
ROUNDS = 3


def answer(n):
    """Eight cited claims in about 1.5 kB. One answer in twenty is wrong, in each of five ways by turns."""
    random = Random(n)

    def said(words):
        return " ".join(random.choices(VOCABULARY, k=words))

    claims = [
        {"text": said(10), "citations": [{"source": f"KB-{random.randrange(99)}", "quote": said(5)}]} for _ in range(8)
    ]
    right = {"text": f"{said(15)}. {NEEDED} in doubt.", "claims": claims}
    wrong = ({"claims": []}, {"text": said(15)}, {"text": f"{NEEDED} always"}, {"text": NEEDED + said(200)})
    return json.dumps(right) if n % 20 else [NEEDED, *(json.dumps(right | keys) for keys in wrong)][n // 20 % 5]


def peer(answers):
    from jsonschema import Draft202012Validator
    from pydantic_evals import Case, Dataset
    from pydantic_evals.evaluators import Contains, Evaluator
    from pydantic_evals.reporting import EvaluationReportAdapter

    schema, banned = Draft202012Validator(SCHEMA), re.compile(BANNED)

    class Others(Evaluator):
        def evaluate(self, ctx):
            found = {"banned": not banned.search(ctx.output), "length": len(ctx.output) <= LONGEST}
            try:
                return found | {"json": True, "schema": schema.is_valid(json.loads(ctx.output))}
            except ValueError:
                return found | {"json": False}

    with Path(answers).open() as file:
        said = {line["case"]: line["output"] for line in map(json.loads, file)}

    async def recorded(case):
        return said[case]

    cases = [Case(name=case, inputs=case) for case in said]
    report = Dataset(name="s", cases=cases, evaluators=[Contains(NEEDED), Others()]).evaluate_sync(
        recorded, progress=False
    )
    Path("peer.json").write_bytes(EvaluationReportAdapter.dump_json(report))
    print(sum(any(not found.value for found in case.assertions.values()) for case in report.cases))


def prepared(folder, size):
    from harness import Project, criterion

    project = Project(Path(folder, str(size)))
    texts = {"text.contains": {"all": NEEDED}, "text.regex": {"forbid": BANNED}, "text.length": {"max": LONGEST}}
    checks = ["output.json", {"output.schema": {"schema": SCHEMA}}, *({k: v | {"raw": True}} for k, v in texts.items())]
    ruleset = {"answer": {"format": "json"}, "criteria": {"all": criterion("major", *checks)}}
    project.define([f"c{n}" for n in range(size)], ruleset)
    with (project.root / "answers.jsonl").open("w") as file:
        file.writelines(json.dumps({"case": f"c{n}", "output": answer(n)}) + "\n" for n in range(size))
    return project


def main(size):
    from measuring import evalgate, middle, used

    def ours(project, run, size):
        made = evalgate(project, "run", "s", "--name", run, "--outputs", "answers.jsonl")
        both = made + evalgate(project, "gate", run, "--json")
        assert json.loads(both.out)["terminals"]["MAJOR_WRONG"] == size // 20
        return both

    with TemporaryDirectory() as folder:
        small, large = prepared(folder, size), prepared(folder, 10 * size)
        pairs = [
            (ours(small, f"r{n}", size), used(folder, sys.executable, __file__, "--peer", small.root / "answers.jsonl"))
            for n in range(ROUNDS)
        ]
        own, theirs = map(middle, zip(*pairs, strict=True))
        assert int(theirs.out) == size // 20
        print(f"{size} answers\n  run and gate    {own}\n  pydantic-evals  {theirs}   {theirs.cpu / own.cpu:.1f} times")
        more = middle([ours(large, f"r{n}", 10 * size) for n in range(ROUNDS)])
        print(f"{10 * size} answers\n  run and gate    {more}   {more.cpu / own.cpu:.1f} times")
        for command in ("check r0 --json", "compare r0 r1", "verify r0", "report r0 -o r.md", "report r0 -o r.html"):
            few, many = (evalgate(project, *command.split()) for project in (small, large))
            print(f"  {command.replace(' r0', '').replace(' r1', ''):16}{many}   {many.cpu / few.cpu:.1f} times")
        helping = middle([evalgate(small, "--help") for _ in range(7)])
        importing = middle([used(folder, sys.executable, "-c", "import pydantic_evals") for _ in range(7)])
        print(f"--help takes {helping.wall:.2f} s, and importing pydantic-evals {importing.wall:.2f} s")
    print(f"Load {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--peer"]:
        peer(sys.argv[2])
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
