"""Retrieved chunks in the shapes that bots return, and when one has its document's standing."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pulls
from evalgate.checks.chunk_matching import has_words, holds_passage
from harness import criterion

FIVE, NINE = "Refunds take 5 days.", "Refunds take 9 days."
CHECKS = ("citation.known", "number.grounded", "source.approved", "source.tenant", "citation.expected")
RULES = {"criteria": {"grounded": criterion("major", *CHECKS)}}
DOCUMENTS = {
    "refunds.md": f"# Refunds\n\n{FIVE}\n\n1. Parcels ship in [9 days](ship.html).\n\nCall the help desk.",
    "next/plan.md": "---\nstatus: draft\n---\nRefunds will take 2 days.\n\nCall the help desk.",
    "cedar/plan.md": "---\ntenant: cedar\n---\nCedar waits 3 days.",
}


def grade(project, rows, cites=()):
    """Each row is an answer and what was retrieved. Returns the checks that did not pass, with their status."""
    for name, text in DOCUMENTS.items():
        project.write(f"sources/kb/{name}", text)
    project.write("sources/kb.yaml", {"sources": [{"files": "kb", "status": "approved"}]})
    project.define([{"id": name, "tenant": "birch", "expect": {"cites": cites}} for name in rows], RULES)
    project.run("r", [{"case": name, "output": row[0], "retrieved": row[1]} for name, row in rows.items()])
    found = project.findings("r")
    return {name: {finding["check"]: finding["status"] for finding in found[name]} for name in rows}


def chunk(text, source="kb/refunds.md"):
    return {"id": "c7", "source": source, "text": text}


def test_every_shape_leads_to_its_document(project):
    langchain = {"page_content": FIVE, "metadata": {"source": "C:\\app\\kb\\refunds.md"}, "id": None}
    shapes = {
        "own": chunk(FIVE),
        "no-text": {"source": "./kb/refunds.md"},
        "numbered-id": {"id": "kb/refunds.md#0", "text": FIVE},
        "url": chunk(FIVE, "https://example.com/kb/refunds.md?v=2"),
        "langchain": langchain,
        "with-score": [langchain, 0.8],
        "serialised": {"lc": 1, "id": ["langchain", "Document"], "kwargs": langchain},
        "llamaindex": {"node": {"id_": "n1", "text": FIVE, "metadata": {"file_name": "refunds.md"}}, "score": 1},
        "plain": FIVE,
        "raw-markdown": chunk(f"# Refunds\n\n{FIVE}\n\n1. Parcels ship in [9 days](ship.html)."),
    }
    rows = {name: ("Refunds take 5 days [1].", [shape]) for name, shape in shapes.items()}
    for ref in ("c7", "kb/refunds.md", "refunds.md"):
        rows[ref] = (f"Refunds take 5 days [{ref}].", [chunk(FIVE)])
    titled = [{"content": text, "metadata": {"source": "kb/refunds.md", "title": "Terms"}} for text in (FIVE, "Call")]
    rows["title"] = ("Refunds take 5 days [Terms].", titled)
    assert grade(project, rows, "kb/refunds.md") == {name: {} for name in rows}


def test_a_chunk_has_no_more_standing_than_its_words_give_it(project):
    rows = {
        "forged": ("Refunds take 8 days [1].", [chunk("Refunds take 8 days.")]),
        "stitched": ("Refunds take 9 days [1].", [chunk(NINE)]),
        "own-id": ("Refunds are free [1].", [{"id": "kb/refunds.md", "text": "Refunds are free."}]),
        "covered": ("Refunds are free [1][2].", [chunk("Refunds are free."), chunk(FIVE)]),
        "elsewhere": ("Refunds take 9 days [1].", [chunk(FIVE), chunk("Parcels ship in 9 days.")]),
        "unregistered": ("Refunds take 5 days [1].", [chunk(FIVE, "web/other.md")]),
        "plain-draft": ("Refunds will take 2 days [1].", ["Refunds will take 2 days."]),
        "same-file-name": ("Cedar waits 3 days [1].", [chunk("Cedar waits 3 days.", "plan.md")]),
        "in-two": ("Call the help desk [1].", ["Call the help desk."]),
        "shared-id": ("Refunds are free [c7].", [chunk(FIVE), chunk("Refunds are free.", "web/other.md")]),
    }
    no_standing = {"source.approved": "FAIL", "source.tenant": "UNKNOWN"}
    assert grade(project, rows) == {
        "forged": no_standing | {"number.grounded": "FAIL"},
        "stitched": no_standing,
        "own-id": no_standing,
        "covered": no_standing,
        "elsewhere": {"number.grounded": "FAIL"},
        "unregistered": no_standing,
        "plain-draft": {"source.approved": "FAIL"},
        "same-file-name": {"source.tenant": "FAIL"},
        "in-two": {"source.approved": "UNKNOWN"},
        "shared-id": no_standing,
    }


def test_an_unknown_shape_is_named_once_and_fails_nothing(project):
    odd = [{"blurb": FIVE, "origin": "kb-1"}]
    answers = {"a": "It is 5 days [1].", "b": "It is 5 days [kb-1].", "c": "It is 5 days.", "d": "It is so [4]."}
    project.define([{"id": "a", "expect": {"cites": "kb-1"}}, *"bcd"], RULES)
    outputs = [{"case": case, "output": answer, "retrieved": odd} for case, answer in answers.items()]
    (notice,) = project.run("r", outputs)["notices"]
    assert "blurb, origin" in notice
    assert project.terminals("r") == dict.fromkeys("abc", "INCOMPLETE") | {"d": "MAJOR_WRONG"}


def test_an_edit_of_a_document_that_was_only_retrieved_is_seen(project):
    project.write("sources/kb/a.md", FIVE)
    project.write("sources/kb.yaml", {"sources": [{"files": "kb"}]})
    pulls.start(project, cases="a", outputs=[{"case": "a", "output": "fine", "retrieved": [chunk(FIVE, "a.md")]}])
    project.write("sources/kb/a.md", NINE)
    assert pulls.holding(project) == {"fresh": "INVALID"}


@pytest.mark.parametrize(
    ("text", "is_in"),
    [
        ("The ofﬁce re-\nfunds 5 – 7% of “sale” items", True),
        ("Terms\n\nIt costs $1.50 a month for each user.", True),
        ("---\nstatus: draft\n---\n<p style='top:1px'>It costs <b>$1.50</b></p>", True),
        ("The office refunds 57% of sale items", False),
        ("It costs $150 a month", False),
        ("It costs €1.50 a month", False),
        ("The office never refunds", False),
        ("It costs\n\n5-7%", False),
        ("<!-- It is free. -->", False),
    ],
)
def test_only_spacing_hyphens_and_markup_may_differ(text, is_in):
    document = 'Terms\n\nThe office refunds 5-7% of "sale" items.\n\nIt costs $1.50 a month for each user.'
    assert has_words(document, text) is is_in


@settings(max_examples=40)
@given(st.lists(st.text("abcdé退款", min_size=1, max_size=6), min_size=2, max_size=12), st.data())
def test_any_stretch_is_found_however_it_is_spaced_and_none_with_another_word(words, data):
    start = data.draw(st.integers(0, len(words) - 1))
    gaps = st.sampled_from([" ", "", "\n", "-\n", "\u00ad", "\u00a0 "])
    respaced = "".join(word + data.draw(gaps) for word in words[start:])
    assert has_words(" ".join(words), respaced)
    assert not has_words(" ".join(words), f"{respaced} not")


GOLD = "Sale items can be returned within 5 days, if the seal is whole and the receipt is shown."


@pytest.mark.parametrize(
    ("text", "passage", "is_held"),
    [
        (f"Terms. {GOLD.upper()} More.", GOLD, True),
        (f"Terms. {GOLD[:60]}", GOLD, True),
        (f"{GOLD[30:]} More.", GOLD, True),
        (GOLD[10:70], GOLD, True),
        (f"Terms. {GOLD[:25]}", GOLD, False),
        (GOLD.replace("is shown", "is lost"), GOLD, False),
        ("It takes 25 days, or 2.5 days.", "5 days", False),
        ("Since 2024. 5 days.", "5 days", True),
        ("Anything.", "...", False),
    ],
)
def test_a_chunk_holds_a_gold_passage(text, passage, is_held):
    assert holds_passage(text, passage) is is_held
