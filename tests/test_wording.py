"""`text.forbidden` and `text.hedging`. The sentences are synthetic and model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from answers import findings, status
from harness import criterion

PROMISES = {"text.forbidden": {"phrases": ["guarantee", "risk-free", "100% safe", "will not fail", "保证"]}}

ASSERTED = """
We GUARANTEE it.
Uptime is guaranteed.
We are guaranteeing delivery.
The plan guarantees delivery.
We **guar**antee it.
We _guarantee_ it.
We guar\u200ban\u00adtee it.
We ｇｕａｒａｎｔｅｅ it.
We gu\u0430rantee it.
We <b>guarantee</b>&nbsp;it.
It is risk free.
It is riskfree.
It is *risk*‑*free*.
It is 100 % safe.
It won’t fail.
We not only guarantee uptime but also speed.
Not only do we guarantee uptime, we pay credits.
We don't just guarantee it.
No doubt we guarantee it.
There is no fee and we guarantee delivery.
With no fee we guarantee delivery.
No, we guarantee it.
We do not charge, but we guarantee it.
We do not guarantee speed but guarantee uptime.
Don't worry we guarantee it.
Do not forget that we guarantee it.
We never fail to guarantee it.
We offer a no-risk guarantee.
Enjoy our no hassle guarantee.
Orders that are not cancelled are guaranteed.
Plans with no contract are guaranteed.
We guarantee no downtime.
We guarantee nothing but the best.
We guarantee that it is not slow.
It is not slow. Guaranteed.
No fees - guaranteed.
We guarantee it so why wait?
Whether paid or not guaranteed delivery applies.
Our guarantee does not expire.
No matter what happens we guarantee it.
If it is not there by Monday we guarantee a refund.
Whether you are large or small we guarantee it.
"We guarantee 99.9% uptime."
The 5" screen is guaranteed, as is the 7" one.
You said "hello" and we guarantee "speed".
It's guaranteed, and that's the customers' right.
You asked "when? We guarantee it.
我们保证99.9%的可用性。
我们保 证送达。
我們保證送達。
我们不但保证送达，还免运费。
我们不仅能保证送达。
我们无条件保证退款。
毫无疑问我们保证送达。
不收费，保证送达。
不收费并保证送达。
我们保证不会出错。
我们特别保证这一点。
未来保证可用。
我们不得不保证。
无论如何都保证送达。
我们保证金额准确。
“我们保证送达。”
"""

NOT_ASSERTED = """
We do not guarantee it.
We can’t guarantee that.
We cannot and will not guarantee it.
We cannot, however, guarantee it.
We do **not** guarantee it.
We never guarantee uptime.
We no longer guarantee it.
We are unable to guarantee it.
We are not in a position to guarantee it.
We won't be able to fully guarantee it.
It is impossible to guarantee uptime.
We refuse to guarantee it.
Uptime isn't guaranteed.
Uptime cannot be guaranteed.
It is a non-guaranteed figure.
There is no guarantee of uptime.
There is no uptime guarantee.
There's no way we can guarantee that.
We make no promises or guarantees.
We do not promise, warrant or guarantee it.
We do not promise, guarantee, or warrant it.
We neither promise nor guarantee it.
We do not offer an uptime guarantee.
We do not offer a 99.9% availability guarantee for this plan.
It is a target, not a guarantee.
It is a target rather than a guarantee.
It comes without any guarantee.
It should not be construed as a guarantee.
Nothing in this document constitutes a guarantee.
Nothing is guaranteed.
We do not at this time guarantee it.
We have no uptime guarantee.
可用性得不到保证。
我们不能给您这样的保证。
No one can guarantee that.
None of our plans guarantee it.
No approved source guarantees it.
Under no circumstances do we guarantee it.
Nor do we guarantee it.
This does not mean that we guarantee it.
I don't think we can guarantee it.
Without a contract we cannot guarantee it.
Orders that are not paid are not guaranteed.
A guarantee is not offered.
A guarantee of uptime cannot be given.
Guaranteed uptime is not available.
We guarantee nothing.
No investment is risk-free.
We don't offer a "guarantee".
You asked "do you guarantee uptime?" and legal will reply.
You asked whether we guarantee uptime.
The customer wrote: “You guaranteed it.”
The draft says 'we guarantee it', which is wrong.
"We guarantee it," the vendor said.
The word "guarantee" is avoided here.
Ask the guarantor.
It is 1100% safer.
See https://example.com/guarantee for the terms.
我们不能保证99.99%的可用性。
我们不保证送达。
我們無法保證送達。
我们无法向您完全保证这一点。
我们很难保证时效。
我们不作任何保证。
我们不提供可用性保证。
我们不对可用性作出保证。
我们不承诺或保证可用性。
这并非保证。
这是目标而非保证。
这不构成对可用性的保证。
这并不意味着我们保证送达。
没有人能保证这一点。
没有合同我们不能保证。
我们保证不了。
客户问“你们保证吗？”，法务会答复。
客户写道：「你们保证过」。
您询问我们是否保证可用性。
请缴纳保证金。
请确保证书有效。
"""

UNCLEAR = """
We cannot not guarantee it.
It is not true that we do not guarantee it.
There is nothing we cannot guarantee.
We never ship without a guarantee.
It is not impossible to guarantee.
No other vendor guarantees this.
You won't find a better guarantee.
No downtime is guaranteed.
No complaints guaranteed!
You will not be disappointed guaranteed.
Customers who have no contract get a guarantee.
As we told you, "we guarantee it".
我们不做虚假宣传品质保证。
This does not affect our guarantee.
We guarantee nothing, except uptime.
We do not guarantee anything except uptime.
We "guarantee" 99.9% uptime.
Our “guarantee” covers it.
We can proudly say "we guarantee it".
Sure. "We guarantee it."
Do we guarantee it? Yes.
Who says we can't guarantee it?
我们不是不能保证。
没有什么不能保证的。
我们不会不保证。
我们“保证”送达。
谁说我们不能保证？
除了时效以外我们不作保证。
不花钱保证送达。
"""


@pytest.mark.parametrize(
    ("table", "expected"), [(ASSERTED, "FAIL"), (NOT_ASSERTED, "PASS"), (UNCLEAR, "UNKNOWN")], ids=range(3)
)
def test_stance(table, expected):
    found = {text: status(PROMISES, text) for text in table.strip().splitlines()}
    assert {text: seen for text, seen in found.items() if seen != expected} == {}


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
