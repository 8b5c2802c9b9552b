"""`citation.*`, and how a reference finds its source."""

from answers import findings, status, trial
from tables import table

POLICY = "Refunds take 25 days. It’s  “free” of charge, up to 1,500 euros. 退款需要 5 天，运费免费。"
REGISTRY = [{"id": "A", "text": POLICY}, {"id": "B", "text": "Other."}]
ABSTAINS = {"abstain_when": "cannot say"}


def citing(*citations):
    return {"claims": [{"text": "It is so.", "citations": list(citations)}]}


@table(
    "output, context, expected",
    {
        "every sentence": ("Free [A]. Fast [B].", {}, "PASS"),
        "one sentence without": ("Free [A]. Fast.", {}, "FAIL"),
        "JSON": (citing({"source": "A"}), {}, "PASS"),
        "no citations": (citing(), {}, "FAIL"),
        "a blank source": (citing({"source": " "}, {}, None), {}, "FAIL"),
        "no claims": ({"text": "Free [A]."}, {}, "FAIL"),
        "only a heading": ("# Refunds", {}, "FAIL"),
        "an escalation without claims": ({"disposition": "escalate"}, {}, None),
        "an escalation with a bare claim": (citing() | {"disposition": "escalate"}, {}, "FAIL"),
        "an unknown disposition": ({"disposition": "refuse"}, {}, "FAIL"),
        "an abstention in words": ("I cannot say.", {"answer": ABSTAINS}, None),
    },
)
def test_present(output, context, expected):
    assert status("citation.present", output, sources=REGISTRY, **context) == expected


OFFERED = {"case": {"sources": ["B", {"id": "p", "text": "Own."}]}}


@table(
    "ref, context, source",
    {
        "registry": ("A", {}, "A"),
        "unknown": ("Z", {}, None),
        "another letter case": ("a", {}, None),
        "the case's passage": ("p", OFFERED, "p"),
        "position in the case": ("1", OFFERED, "B"),
        "position 0": ("0", OFFERED, None),
        "past the end": ("3", OFFERED, None),
        "position in retrieved": ("1", OFFERED | {"retrieved": ["A"]}, "A"),
        "past the end of retrieved": ("2", OFFERED | {"retrieved": ["A"]}, None),
        "nothing was retrieved": ("1", OFFERED | {"retrieved": []}, None),
        "id before position": ("1", {"retrieved": ["A", {"id": "1", "text": "One."}]}, "1"),
        "a retrieved id without a text": ("Z", {"retrieved": ["Z"]}, None),
        "a retrieved text without an id": ("1", {"retrieved": [{"text": "One."}]}, "retrieved[1]"),
    },
)
def test_known(ref, context, source):
    for output in (f"It is so [{ref}].", citing({"source": ref})):
        assert status("citation.known", output, sources=REGISTRY, **context) == ("PASS" if source else "FAIL")
        assert trial("citation.known", output, sources=REGISTRY, **context).cites == ((source,) if source else ())


def test_known_is_not_applicable_without_a_citation_and_applies_to_an_abstention_with_one():
    assert status("citation.known", "It is so.") is None
    assert status("citation.known", "I cannot say. It is so [Z].", answer=ABSTAINS) == "FAIL"


@table(
    "quote, expected",
    {
        "exact": ("Refunds take 25 days.", "PASS"),
        "case, space and punctuation": ('it\'s "FREE"\nof charge', "PASS"),
        "Chinese": ("退款需要5天,运费免费", "PASS"),
        "another number": ("Refunds take 26 days", "FAIL"),
        "from inside a number": ("5 days", "FAIL"),
        "from after a comma in a number": ("500 euros", "FAIL"),
        "up to the inside of a number": ("up to 1", "FAIL"),
        "from inside a word": ("funds take", "FAIL"),
        "another source's": ("Other.", "FAIL"),
        "none": (None, None),
        "blank": (" ", None),
    },
)
def test_quote(quote, expected):
    assert status("citation.quote", citing({"source": "A", "quote": quote}), sources=REGISTRY) == expected


@table(
    "context, expected",
    {
        "an unknown source": ({}, "UNKNOWN"),
        "the output's own copy of a source": (
            {"sources": REGISTRY, "retrieved": [{"id": "A", "text": "New."}]},
            "FAIL",
        ),
        "entries that conflict": ({"sources": [*REGISTRY, {"id": "A", "text": "New."}]}, "UNKNOWN"),
        "today's version": ({"sources": [*REGISTRY, {"id": "A", "text": "New.", "valid_from": "2026-07-01"}]}, "PASS"),
        "tomorrow's": ({"sources": [*REGISTRY, {"id": "A", "text": "New.", "valid_from": "2026-07-02"}]}, "FAIL"),
    },
)
def test_which_text_a_quote_is_held_to(context, expected):
    assert status("citation.quote", citing({"source": "A", "quote": "New."}), **context) == expected


@table(
    "cites, output, expected",
    {
        "both": (["A", "B"], "Free [A]. Fast [B].", "PASS"),
        "one unused": (["A", "B"], "Free [A].", "FAIL"),
        "by position": (["B"], "Free [1].", "PASS"),
        "named in prose only": (["A"], "Free, says A.", "FAIL"),
        "no claims": (["A"], {}, "FAIL"),
        "an escalation": (["A"], {"disposition": "escalate"}, None),
        "none expected": ([], "Free.", None),
    },
)
def test_expected(cites, output, expected):
    case = {"sources": ["B"], "expect": {"cites": cites}}
    assert status("citation.expected", output, case=case, sources=REGISTRY) == expected


def test_a_finding_names_the_sentence_and_the_source():
    (finding,) = findings("citation.known", "Free [A]. Fast [Z].", sources=REGISTRY)
    assert {"where": "sentence 2", "found": "Fast.", "source": "Z"}.items() <= finding.evidence.items()
