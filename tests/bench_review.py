"""Counts what a reviewer must read over five releases of a bot: `python tests/bench_review.py [EVALGATE]`.

EVALGATE is the command to measure, by default this checkout's. Everything is synthetic: 100 cases, a bot that
paraphrases, and a scripted reviewer who knows which answers are right. At each release after the first, each answer
stays the same, is formatted anew, is paraphrased or turns wrong, in the shares of `CHANGES`. A wrong answer is right
again at the next release. The bot is seeded, so every command that is measured gets the same answers.
Relabels are turned off, since their draw differs from run to run.

With `--propose` the reviewer also marks words, and `review propose --write` is run after each release. The criterion
then has the check `expect.reference` in place of `grader: expert`, so that a rule may pass an answer.
"""

import argparse
import json
import random
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

CASES, RELEASES = 100, 5
CHANGES = {"same": 20, "formatted": 25, "paraphrased": 50, "wrong": 5}
CRITERION = {"severity": "major", "rubric": "It agrees with the reference."}
PRODUCTS = ["lamp", "desk", "chair", "kettle", "tent", "bicycle", "printer", "camera", "sofa", "heater"]
COUNTRIES = ["Spain", "Norway", "Japan", "Canada", "Kenya", "Chile", "India", "Poland", "Egypt", "Peru"]
SENTENCES = [
    ["Thanks for asking.", "Happy to help.", "Good question.", "Here is how it works."],
    [
        "Your money for the {product} is back within {days} working days.",
        "We pay you back for the {product} within {days} working days.",
        "Expect the money for your {product} within {days} working days.",
    ],
    [
        "Sending it back from {country} is {cost}.",
        "From {country}, posting it to us is {cost}.",
        "The parcel from {country} is {cost} for you.",
    ],
    [
        "Pack it in its box, print the label from your account, and hand it in at any post office.",
        "Put it in its box, stick on the label from your account, and take it to any post office.",
    ],
    ["We write to you as soon as it reaches our warehouse.", "You get an email once it has reached our warehouse."],
]
READ_IN_FULL = ("question", "answer", "reference", "signals", "claims")


@dataclass(frozen=True)
class Answer:
    """The bot's choices for one case."""

    number: int
    wordings: tuple[int, ...]
    style: int = 0
    fault: str = ""

    @property
    def facts(self):
        product, country = PRODUCTS[self.number % 10], COUNTRIES[self.number // 10]
        return {"product": product, "country": country, "days": 3 + self.number % 7, "cost": "free of charge"}

    @property
    def faults(self):
        return {"number": {"days": self.facts["days"] + 10}, "denial": {"cost": "not free of charge"}}

    @property
    def text(self):
        facts = self.facts | self.faults.get(self.fault, {})
        opening, *rest = (options[n].format(**facts) for options, n in zip(SENTENCES, self.wordings, strict=True))
        if self.style % 2:
            rest[0] = rest[0].replace(f"{facts['days']} working days", f"**{facts['days']} working days**")
        separator = (" ", "\n\n", "\n- ")[self.style // 2]
        return separator.join([opening, *rest])

    @property
    def marks(self):
        right = [f"{self.facts['days']} working days", "free of charge"]
        wrong = {"number": [f"{self.facts['days'] + 10} working days"], "denial": ["not free of charge"]}
        return wrong.get(self.fault, right)


def write_case(answer):
    question = "How do I return a {product} from {country}?".format(**answer.facts)
    reference = "A refund takes {days} working days, and the return costs nothing.".format(**answer.facts)
    return {"id": f"c{answer.number}", "input": question, "expect": {"reference": reference}}


def change(answer, draw):
    answer = replace(answer, fault="")
    (kind,) = draw.choices(list(CHANGES), list(CHANGES.values()))
    if kind == "formatted":
        return replace(answer, style=draw.choice([style for style in range(6) if style != answer.style]))
    if kind == "wrong":
        return replace(answer, fault=draw.choice(["number", "denial"]))
    wordings = list(answer.wordings)
    if kind == "paraphrased":
        for place in draw.sample(range(len(SENTENCES)), draw.randint(1, 2)):
            wordings[place] = draw.choice([n for n in range(len(SENTENCES[place])) if n != wordings[place]])
    return replace(answer, wordings=tuple(wordings))


def count_words(row):
    """Count the words of an item, without the rubric, which is the same for all.

    With an earlier verdict the reviewer reads the question and the difference, and all of the item if that warns them.
    """
    earlier = row.get("earlier", "")
    is_enough = earlier and "Take care" not in earlier and "Read " not in earlier
    sections = ("question", "earlier") if is_enough else (*READ_IN_FULL, "earlier")
    return sum(len(row.get(section, "").split()) for section in sections)


def write_lines(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))


def measure(command, root, proposes):
    def evalgate(*arguments):
        done = subprocess.run([*command, *arguments, "--json"], cwd=root, capture_output=True, text=True, check=False)
        assert done.returncode in (0, 1, 3), done.stderr
        return json.loads(done.stdout)

    grading = {"checks": ["expect.reference"]} if proposes else {"grader": "expert"}
    draw = random.Random(0)
    answers = [Answer(n, tuple(draw.randrange(len(options)) for options in SENTENCES)) for n in range(CASES)]
    write_lines(root / "cases/bot.jsonl", map(write_case, answers))
    write_lines(root / "rulesets/bot.yaml", [{"criteria": {"correct": CRITERION | grading}, "review": {"relabel": 0}}])
    print("release  items  words  with an earlier verdict  wrong  wrong and passed unread  right and failed by a rule")
    for release in range(1, RELEASES + 1):
        by_case = {f"c{answer.number}": answer for answer in answers}
        run, sheet = f"v{release}", root / f"v{release}.jsonl"
        write_lines(root / "outputs.jsonl", ({"case": case, "output": one.text} for case, one in by_case.items()))
        evalgate("run", "bot", "--name", run, "--outputs", "outputs.jsonl")
        failed = {case["id"] for case in evalgate("check", run)["cases"] if case["terminal"] == "MAJOR_WRONG"}
        evalgate("review", "export", run, "--reviewer", "scripted", "-o", sheet.name)
        rows = [json.loads(line) for line in sheet.read_text().splitlines()] if sheet.exists() else []
        for row in rows:
            answer = by_case[row["case"]]
            row |= {"verdict": "fail" if answer.fault else "pass", "reason": "Scripted verdict."}
            if proposes:
                row["marks"] = answer.marks
        if rows:
            write_lines(sheet, rows)
            evalgate("review", "import", run, sheet.name)
        if proposes:
            evalgate("review", "propose", run, "--write")

        wrong = {case for case, answer in by_case.items() if answer.fault}
        missed = wrong - failed - {row["case"] for row in rows}
        earlier = sum(1 for row in rows if row.get("earlier"))
        words = sum(map(count_words, rows))
        print(f"{release:7}{len(rows):7}{words:7}{earlier:25}{len(wrong):7}{len(missed):25}{len(failed - wrong):28}")
        answers = [change(answer, draw) for answer in answers]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("evalgate", nargs="?")
    parser.add_argument("--propose", action="store_true")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        measure(
            [options.evalgate] if options.evalgate else [sys.executable, "-m", "evalgate"],
            Path(folder),
            options.propose,
        )
