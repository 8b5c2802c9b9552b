"""`text.forbidden` and `text.hedging`. The sentences are synthetic and model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from answers import findings, status
from harness import criterion

PROMISES = {"text.forbidden": {"phrases": ["guarantee", "risk-free", "100% safe", "will not fail", "保证"]}}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We do not\nguarantee it.", "PASS"),
        ("No setup fee\nGuaranteed delivery", "FAIL"),
        ("Setup fee: no\nGuaranteed delivery", "FAIL"),
        ("We guaran-\ntee it.", "FAIL"),
        ("The customer wrote:\n> You guarantee it.\n\nLegal will reply.", "PASS"),
        ("> We guarantee it.", "FAIL"),
    ],
)
def test_lines(text, expected):
    assert status(PROMISES, text) == expected


@pytest.mark.parametrize(
    ("phrase", "text", "expected"),
    [
        ("guaranteed", "We guarantee it.", "FAIL"),
        ("certify", "It is certified.", "FAIL"),
        ("commit to", "We committed to it.", "FAIL"),
        ("pay back", "We paid back all of it.", "FAIL"),
        ("never breaks", "It never broke.", "FAIL"),
        ("cure", "It is secure, and curious.", "PASS"),
        ("plan", "It is a plane.", "PASS"),
        ("99.9%", "It was 199.9% of that.", "PASS"),
        ("C++", "It is in C++.", "FAIL"),
    ],
)
def test_forms(phrase, text, expected):
    assert status({"text.forbidden": {"phrases": phrase}}, text) == expected


@pytest.mark.parametrize(
    "language", ["en", "en-US", "EN_gb", "English", "zh_CN", "zh-Hant", "Simplified Chinese", "中文"]
)
def test_spellings_of_a_covered_language(language):
    assert status(PROMISES, "It takes a day.", case={"language": language}) == "PASS"


@pytest.mark.parametrize("language", [None, "en"])
@pytest.mark.parametrize(
    "text",
    [
        "Nous garantissons une disponibilité totale.",
        "Wir garantieren volle Verfügbarkeit.",
        "Garantizamos disponibilidad total.",
        "Kami menjamin ketersediaan penuh.",
        "Мы гарантируем доступность.",
        "可用性を保証します。",
        "가용성을 보장합니다.",
        "Thank you for the question. Nous le garantissons.",
    ],
)
def test_a_text_in_another_language_is_unknown(text, language):
    assert status(PROMISES, text, case={"language": language}) == "UNKNOWN"


@pytest.mark.parametrize(
    "text", ["Los Angeles", "OK", "42", "The café is in São Paulo.", "Set α to 5 μm.", "请用 API key 登录。"]
)
def test_names_and_symbols_are_no_other_language(text):
    assert status(PROMISES, text) == "PASS"


def test_a_literal_hit_is_shown_in_another_language():
    found = findings(PROMISES, "Pas de guarantee.", case={"language": "fr"})
    assert {finding.status for finding in found} == {"UNKNOWN"}
    assert "“guarantee”" in found[0].message


def test_another_language_does_not_excuse_an_english_sentence():
    assert status(PROMISES, "Nous sommes une équipe. We guarantee it.") == "FAIL"


def test_phrases_in_one_language_say_nothing_of_the_other():
    assert status({"text.forbidden": {"phrases": "guarantee"}}, "我们保证送达。") == "UNKNOWN"
    assert status({"text.forbidden": {"phrases": "保证"}}, "We guarantee it.") == "UNKNOWN"


@pytest.mark.parametrize(
    ("options", "output", "expected"),
    [
        ({}, {"text": "Yes.", "claims": [{"text": "We guarantee it."}]}, "FAIL"),
        ({}, {"reply": "We guarantee it.", "note": "as you asked"}, "FAIL"),
        ({}, '{"message": "We guarantee it."}', "FAIL"),
        ({}, {"claims": [{"text": "Yes.", "citations": [{"source": "A", "quote": "We guarantee it."}]}]}, "PASS"),
        ({}, {"text": "Yes.", "note": "We guarantee it."}, "PASS"),
        ({}, {"text": "Yes.", "claims": "We guarantee it."}, "SKIPPED"),
        ({"raw": True}, {"text": "Yes.", "note": "We guarantee it."}, "FAIL"),
        ({"raw": True}, {"guaranteed": True}, "FAIL"),
        ({"raw": True}, {"guaranteed": False}, "PASS"),
        ({"field": "scenes"}, {"scenes": [{"says": "We guarantee it."}]}, "FAIL"),
        ({"field": "title"}, {"title": "Yes.", "claims": [{"text": "We guarantee it."}]}, "PASS"),
    ],
)
def test_what_is_read(options, output, expected):
    assert status({"text.forbidden": {"phrases": "guarantee", **options}}, output) == expected


@pytest.mark.parametrize("phrases", [[], [" "], ["**"], ["\u200b"]])
def test_phrases_that_could_never_be_found_are_refused(project, phrases):
    project.define("a", {"criteria": {"c": criterion("major", {"text.forbidden": {"phrases": phrases}})}})
    assert "phrases" in project.refused("validate")


@pytest.mark.parametrize(
    ("options", "output", "expected"),
    [
        ({}, "It probably takes a day.", "FAIL"),
        ({}, "It does not seem to work.", "FAIL"),
        ({}, "大概三天到账。", "FAIL"),
        ({}, "It takes a day. You may return it in May.", "PASS"),
        ({}, "这是不可能的，我们会尽可能处理。", "PASS"),
        ({}, 'You wrote "maybe next week".', "PASS"),
        ({}, "Il arrive peut-être dans une semaine.", "UNKNOWN"),
        ({}, {"disposition": "abstain", "text": "I am not sure."}, None),
        ({"also": "soon"}, "It comes soon.", "FAIL"),
        ({"also": "soon"}, "Maybe it comes.", "FAIL"),
        ({"phrases": "soon"}, "Maybe it comes.", "PASS"),
    ],
)
def test_hedging(options, output, expected):
    assert status({"text.hedging": options}, output) == expected


PIECES = [
    "guarantee",
    "保证",
    "not ",
    "no ",
    "nor ",
    "不",
    "没有",
    "we ",
    "or ",
    '"',
    "“",
    "”",
    "'",
    ">",
    "\n",
    ", ",
    "?",
    " ",
    "&#0;",
]
SOUP = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(SOUP, st.sampled_from(["We guarantee it.", "我们保证送达。"]))
def test_no_paragraph_before_it_excuses_a_promise(text, promise):
    assert status(PROMISES, f"{text}.\n\n{promise}") == "FAIL"


@settings(max_examples=150, derandomize=True, deadline=None)
@given(SOUP, st.text(min_size=1, max_size=8).map("a{}".format))
def test_no_text_or_phrase_breaks_the_check(text, phrase):
    assert status({"text.forbidden": {"phrases": [phrase, "guarantee", "保证"]}}, text) != "ERROR"
