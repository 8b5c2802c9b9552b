"""What a judge is shown of a long document."""

from datetime import date

import pytest

from evalgate.checks.answer import Answer
from evalgate.checks.lookup import SourceLookup
from evalgate.features.judge.build_input import build_judge_input
from evalgate.model.case import Case
from evalgate.model.output import Output
from evalgate.model.ruleset import AnswerShape
from evalgate.model.source import Registry, Source

FILLER = " ".join(f"Shop {number} opens at nine." for number in range(1000))
RULE = "Refunds take 5 days. Sale items are excluded."
DOCUMENT = f"{FILLER} {RULE} {FILLER} Gifts can be returned."


def show(chunks, document=DOCUMENT, **case_keys):
    case = Case.model_validate({"id": "a", "input": "How long?", **case_keys})
    retrieved = [{"source": "terms.md", "text": text} for text in chunks]
    output = Output.model_validate({"case": "a", "output": "It takes 5 days [1].", "retrieved": retrieved})
    registry = Registry([Source.model_validate({"id": "terms.md", "text": document})])
    sources = SourceLookup(registry, case, output.retrieved, date(2026, 1, 1))
    judge_input = build_judge_input(Answer(case, output, AnswerShape(), sources))
    assert judge_input.claims[0].sources == judge_input.sources
    return judge_input.sources[0].text


@pytest.mark.parametrize("chunk", ["Refunds take 5 days.", "Refunds  take\n5 days", "Refunds take 90 days."])
def test_a_long_document_is_cut_to_its_own_words_around_each_chunk(chunk):
    text = show([chunk, "Gifts can be returned."])
    assert RULE in text and "90 days" not in text
    assert text.startswith("… Shop") and text.endswith("Gifts can be returned.") and text.count("…") == 2
    assert len(text) < 2000


def test_a_document_stays_whole_if_it_is_short_or_no_part_of_it_is_singled_out():
    assert show(["Refunds take 5 days."], RULE) == RULE
    assert show([None]) == DOCUMENT
    assert show(["Refunds take 5 days."], sources=["terms.md"]) == DOCUMENT
