"""Measures the local judge on mtRAG: `python tests/measure_local_judge.py mtrag.jsonl`. See docs/local-judge.md.

The file has one question on each line, in this shape:

    {"id": "q1", "conversation": "c1", "passages": [{"id": "1", "text": "..."}],
     "responses": {"reference": {"text": "...", "ratings": {"rater-01": 4}, "judge": 1.0}}}
"""

import argparse
import json
import random
import re
import time
from collections import Counter
from dataclasses import asdict, dataclass
from functools import cache, partial
from itertools import product
from pathlib import Path
from statistics import fmean, median, quantiles

from answers import parse_prose
from evalgate.features.judge.entailment.model import DEFAULT_MODEL, EntailmentModel
from evalgate.features.judge.entailment.verdict import CONTRADICTED, ScoredClaim, UnscoredClaim, decide_support
from evalgate.model.roster import Label

THRESHOLDS = [n / 20 for n in range(1, 20)]
EDITS = {
    "negated": lambda claim: re.sub(r"\b(is|are|was|were|can|will)\b(?! not|['’])", r"\1 not", claim, count=1),
    "renumbered": lambda claim: re.sub(r"\b\d+\b", lambda number: str(int(number[0]) + 3), claim, count=1),
}


@dataclass(eq=False)
class Answer:
    id: str
    system: str
    conversation: str
    sources: list[str]
    bad: bool
    recorded: float
    claims: list[ScoredClaim | UnscoredClaim]
    seconds: float


class Reader:
    """Asks the model, on one thread, for whatever the file of earlier readings lacks."""

    def __init__(self, model, file):
        self.name, self.file = model, file
        rows = map(json.loads, file.read_text().splitlines()) if file and file.exists() else ()
        self.rows = {(row["id"], row["system"]): row for row in rows}

    def __call__(self, question, system, claims, sources):
        if not (row := self.rows.get((question, system))):
            model, start = load(self.name), time.process_time()
            read = [asdict(claim) for claim in model.score_claims([(claim, sources) for claim in claims])]
            row = {"id": question, "system": system, "seconds": time.process_time() - start, "claims": read}
            if self.file:
                with self.file.open("a") as file:
                    print(json.dumps(row), file=file)
        return [(UnscoredClaim if "why" in claim else ScoredClaim)(**claim) for claim in row["claims"]], row["seconds"]


@cache
def load(name):
    import torch

    torch.set_num_threads(1)
    return EntailmentModel(name)


def answers_in(data, reader):
    for record in map(json.loads, data.read_text(encoding="utf-8").splitlines()):
        passages = {passage["id"]: passage["text"] for passage in record["passages"]}
        sources = list(passages.values())
        for system, response in record["responses"].items():
            claims = [claim.text for claim in parse_prose(response["text"], *passages).claims]
            bad, read = median(response["ratings"].values()) < 3, reader(record["id"], system, claims, sources)
            yield Answer(record["id"], system, record["conversation"], sources, bad, response["judge"], *read)


def shipped(threshold, answer):
    return decide_support(answer.claims, threshold).verdict


def recorded(threshold, answer):
    return Label.FAIL if answer.recorded < threshold else Label.PASS


def variant(score, combine, contradicted, numbers, threshold, answer):
    """Another way to get a verdict from the same readings."""
    read = [claim for claim in answer.claims if isinstance(claim, ScoredClaim)]
    if read and combine(getattr(claim, score) for claim in read) < threshold:
        return Label.FAIL
    doubts = any(claim.contradiction >= contradicted or (numbers and claim.new_number) for claim in read)
    clear = read and len(read) == len(answer.claims) and not doubts
    return Label.PASS if clear else Label.UNKNOWN


def family(rule, *options):
    return [partial(rule, *chosen) for chosen in product(*options, THRESHOLDS)]


def balanced(verdicts, answers, flags=(Label.FAIL, Label.UNKNOWN)):
    return fmean(fmean((verdicts[a] in flags) == bad for a in answers if a.bad == bad) for bad in (True, False))


def held_out(rules, answers):
    """Each conversation is judged by the rule that does best on all the others. Also the rules so chosen."""
    said = {rule: {answer: rule(answer) for answer in answers} for rule in rules}
    verdicts, chosen = {}, []
    for conversation in sorted({answer.conversation for answer in answers}):
        others = [answer for answer in answers if answer.conversation != conversation]
        chosen.append(max(rules, key=lambda rule: balanced(said[rule], others)))
        verdicts |= {answer: said[chosen[-1]][answer] for answer in answers if answer.conversation == conversation}
    return verdicts, chosen


def interval(statistic, answers):
    """With a 95% bootstrap interval. Questions are drawn whole, since their answers share passages."""
    questions = {}
    for answer in answers:
        questions.setdefault(answer.id, []).append(answer)
    groups, chance = list(questions.values()), random.Random(0)
    draws = ([answer for group in chance.choices(groups, k=len(groups)) for answer in group] for _ in range(2000))
    low, *_, high = quantiles(map(statistic, draws), n=40)
    return f"{statistic(answers):.1%} ({low:.1%} to {high:.1%})"


def show(name, verdicts, answers, flags=(Label.FAIL, Label.UNKNOWN)):
    flagged = [answer.bad for answer in answers if verdicts[answer] in flags]
    caught, failures = sum(flagged), sum(answer.bad for answer in answers)
    accuracy = interval(partial(balanced, verdicts, flags=flags), answers)
    print(f"{name}: {accuracy}, recall {caught}/{failures}, precision {caught}/{len(flagged)}")


def planted(name, answers, reader):
    """Verdicts on claims of good reference answers that pass, once an edit has changed what they say."""
    verdicts = Counter()
    for answer in answers:
        if answer.system == "reference" and not answer.bad:
            sound = [claim.claim for claim in answer.claims if decide_support([claim]).verdict is Label.PASS]
            edited = [new for claim in sound if (new := EDITS[name](claim)) != claim]
            verdicts.update(
                decide_support([c]).verdict.value for c in reader(answer.id, name, edited, answer.sources)[0]
            )
    return dict(verdicts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--readings", type=Path, help="keeps one model's raw scores, so that a second run is quick")
    options = parser.parse_args()
    reader = Reader(options.model, options.readings)
    answers = list(answers_in(options.data, reader))
    sourced = [answer for answer in answers if answer.sources]
    local, chosen = held_out(family(shipped), answers)
    theirs = {answer: recorded(0.5, answer) for answer in answers}
    print("Thresholds chosen:", dict(Counter(rule.args[0] for rule in chosen)))
    print("Rated bad, verdict:", sorted(Counter((a.bad, local[a].value) for a in answers).items()))
    show("Local", local, answers)
    show("Local, only `fail` counted", local, answers, (Label.FAIL,))
    show("Recorded at 0.5", theirs, answers)
    tuned = held_out(family(recorded), answers)[0]
    show("Recorded, threshold held out", tuned, answers)
    for name, other in (("at 0.5", theirs), ("held out", tuned)):
        gain = interval(lambda some, other=other: balanced(local, some) - balanced(other, some), answers)
        print(f"Local less recorded {name}: {gain}")
    show("With passages: local", local, sourced)
    show("With passages: recorded at 0.5", theirs, sourced)
    for name, *ways in (
        ("Rule held out too", ["score", "entailment"], [min, fmean], [0.5, CONTRADICTED], [True]),
        ("Model alone", ["entailment"], [min, fmean], [CONTRADICTED], [False]),
        ("Shared words alone", ["overlap"], [min, fmean], [2], [False]),
    ):
        show(name, held_out(family(variant, *ways), answers)[0], answers)
    for name in EDITS:
        print(f"Claims {name}:", planted(name, answers, reader))
    seconds = [answer.seconds for answer in sourced]
    print(f"CPU seconds an answer: mean {fmean(seconds):.2f}, P95 {quantiles(seconds, n=20)[-1]:.2f}, n {len(seconds)}")


if __name__ == "__main__":
    main()
