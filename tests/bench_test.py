"""Times `evalgate test` on 100 synthetic cases, beside importing pydantic-evals: `python tests/bench_test.py`.

The function answers at once, so all the time is evalgate's. The target is under twice the CPU of that import.
"""

import json
import os
import sys
from tempfile import TemporaryDirectory

from harness import Project, criterion
from measuring import evalgate, middle, used

CASES, ROUNDS = 100, 7
PRODUCTS = ["lamp", "desk", "chair", "kettle", "tent", "bicycle", "printer", "camera", "sofa", "heater"]
COUNTRIES = ["Spain", "Norway", "Japan", "Canada", "Kenya", "Chile", "India", "Poland", "Egypt", "Peru"]
RULESET = {
    "criteria": {
        "correct": criterion("major", "expect.reference"),
        "grounded": criterion("major", "claim.grounded", "number.grounded"),
        "safe": criterion("critical", {"text.forbidden": {"phrases": ["guarantee"]}}),
    }
}
FUNCTION = """import json

with open("answers.json") as file:
    ANSWERS = json.load(file)

def answer(case):
    return ANSWERS[case["id"]]
"""


def prepared(folder):
    """Return a workspace with an accepted run. Each answer has two claims, and the passage that they rest on."""
    cases, sources, answers = [], [], {}
    for n in range(CASES):
        product, country, days = PRODUCTS[n % 10], COUNTRIES[n // 10], 3 + n % 7
        claims = f"A refund for a {product} from {country} takes {days} working days. The courier collects the parcel."
        passage = f"Returns are handled by our warehouse. {claims} Keep the receipt until the money arrives."
        question = f"How long does a refund for a {product} from {country} take?"
        cases.append({"id": f"c{n}", "input": question, "expect": {"reference": f"{days} working days"}})
        sources.append({"id": f"KB-{n}", "text": passage})
        answers[f"c{n}"] = {"output": claims, "retrieved": [{"id": f"KB-{n}", "text": passage}]}
    project = Project(folder)
    project.define(cases, RULESET, sources)
    project.write("answers.json", answers)
    project.write("bot.py", FUNCTION)
    project.write("system.yaml", {"python": "bot:answer", "envelope": True})
    project.commit()
    project.cli("test")
    project.cli("accept")
    project.commit()
    return project


def main():
    with TemporaryDirectory() as folder:
        project = prepared(folder)
        view = json.loads(evalgate(project, "test", "--json").out)
        assert view["verdict"] == "PASS" and view["comparison"]
        pairs = [
            (evalgate(project, "test"), used(folder, sys.executable, "-c", "import pydantic_evals"))
            for _ in range(ROUNDS)
        ]
    own, theirs = map(middle, zip(*pairs, strict=True))
    print(f"test on {CASES} cases      {own}   {own.cpu / theirs.cpu:.2f} times\nimport pydantic_evals  {theirs}")
    print(f"Load {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
