"""Measures `expect.reference` on EVOUNA: `python tests/measure_references.py evouna.jsonl`. See docs/rules.md.

Each line of the file is `{"question": ..., "references": [...], "answers": {SYSTEM: {"text": ..., "right": true}}}`.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from evalgate.checks.reference.comparing import compare_with_references


def count_results(questions):
    """Return how many answers have each pair of a human label and a result."""
    counts = Counter()
    for question in questions:
        for answer in question["answers"].values():
            outcome = compare_with_references(question["references"], answer["text"], question["question"])
            counts[answer["right"], outcome.status.name] += 1
    return counts


def format_row(name, counts):
    right = sum(count for (is_right, _), count in counts.items() if is_right)
    wrong = counts.total() - right
    decided = 1 - (counts[True, "UNKNOWN"] + counts[False, "UNKNOWN"]) / counts.total()
    passed = counts[False, "PASS"]
    failed = counts[True, "FAIL"]
    return (
        f"| {name} | {decided:.1%} | {passed} of {wrong:,} ({passed / wrong:.1%}) "
        f"| {failed} of {right:,} ({failed / right:.1%}) |"
    )


def main(path):
    questions = [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]
    odd = count_results(questions[::2])
    even = count_results(questions[1::2])
    for name, counts in (("Odd lines", odd), ("Even lines", even), ("All", odd + even)):
        print(format_row(name, counts))


if __name__ == "__main__":
    main(sys.argv[1])
