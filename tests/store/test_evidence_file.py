"""A label's summary says what its record says, however the line is spelt. Otherwise a rejection could be missed."""

import json
from pathlib import Path
from random import Random

import pytest

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.features.review.suite_evidence import SuiteEvidence
from evalgate.model import canonical
from evalgate.model.errors import EvidenceError
from evalgate.model.labels import Review
from evalgate.store.evidence_file import EvidenceFile

PATH = Path("labels.jsonl")
DIGESTS = [canonical.digest(bytes([number])) for number in range(4)]
REVIEW = {
    "format": 1,
    "kind": "review",
    "suite": "s",
    "run": "r",
    "at": "2026-01-01T00:00:00Z",
    "reviewer": "owner",
    "ruleset": DIGESTS[0],
}


def write_review(random):
    """Return the line of a valid review, in a spelling that evalgate itself would seldom write."""
    keys = REVIEW | {
        "case": random.choice(["a", "b", " a", "b "]),
        "criterion": random.choice(["safe", "right", "safe "]),
        "verdict": random.choice(["pass", "fail", "unknown", "FAIL", " Pass"]),
        "binding": {
            "outputs": random.sample(DIGESTS, random.choice([0, 1, 1, 2])),
            "context": DIGESTS[0],
            "rubric": DIGESTS[0],
        },
    }
    keys |= random.choice([{}, {}, {"purpose": "relabel"}, {"purpose": None}, {"supersedes": DIGESTS[:1]}])
    pairs = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in keys.items()]
    random.shuffle(pairs)
    repeats = ['"verdict": "fail"', r'"verdic\u0074": "f\u0061il"', '"verdict": "pass"', '"case": "b"']
    pairs += random.sample(repeats, random.choice([0, 0, 1]))
    return "{" + ", ".join(pairs) + "}\n"


@pytest.mark.lowest
def test_a_log_of_summaries_answers_as_one_of_whole_records_does():
    for seed in range(200):
        random = Random(seed)
        content = "".join(write_review(random) for _ in range(4)).encode()
        lazy = SuiteEvidence({PATH: EvidenceFile(PATH, content)}).log
        whole = EvidenceLog(EvidenceFile(PATH, content).build_all())

        assert set(lazy.rejected_items) == set(whole.rejected_items), seed
        assert set(lazy.reviewed_answers) == set(whole.reviewed_answers), seed
        for review in whole.all(Review):
            for output in review.binding.outputs or DIGESTS:
                assert review in lazy.for_outputs([output]).all(Review), seed
            if review.verdict != "pass":
                assert review in lazy.for_doubted_outputs().all(Review), seed


@pytest.mark.parametrize("line", [b"", b"[]", b"{", b'{"kind": "review"}', b'{"case": "\xff"}', b"[" * 100_000])
def test_a_line_that_is_no_record_is_an_error_even_if_nobody_asks_for_it(line):
    with pytest.raises(EvidenceError, match="cannot read"):
        EvidenceFile(PATH, line + b"\n")
