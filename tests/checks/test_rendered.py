"""`output.rendered` passes honest rendering, and finds what an interface dropped or changed."""

import pytest

from answers import findings, status

CHECK = "output.rendered"
SOURCES = [
    {"id": "KB-1", "title": "Refund policy", "text": "Refunds take up to 30 days."},
    {"id": "KB-2", "title": "Product roadmap", "text": "Offline mode is planned."},
]
CONTEXT = {"sources": SOURCES, "case": {"sources": ["KB-1", "KB-2"]}}
TWO = "Refunds take **up to 30 days** [1]. Offline mode is *planned* [2]."
IDS = "Refunds take up to 30 days [KB-1]. Offline mode is planned [KB-2]."
LISTED = f"{TWO}\n\nSources:\n[1] KB-1\n[2] KB-2"
TABLE = "| Plan | Price | Status |\n|---|---|---|\n| Basic | $5 | live |\n| Pro | $20 | planned |"
CLAIMS = [
    {"text": "Offline mode is planned.", "citations": [{"source": "KB-2"}]},
    {"text": "Refunds take up to 30 days.", "citations": [{"source": "KB-1"}]},
]
JSON = {"text": "Offline mode is planned.", "claims": CLAIMS}


def shown(first="", second="", after=""):
    return f"Refunds take up to 30 days{first} Offline mode is planned{second}{after}"


HONEST = [
    (TWO, TWO),
    (TWO, shown(" [1].", " [2].")),
    (TWO, shown("¹.", "².")),
    (TWO, shown(".¹", ".²")),
    (TWO, shown(".①", ".②")),
    (TWO, shown("1.", "2.")),
    (TWO, shown(".1", ".2")),
    (TWO, shown(" (1).", " (2).")),
    (TWO, shown(" 1.", ". 2")),
    (TWO, shown("<sup>1</sup>.", '<sup><a href="#fn2">[2]</a></sup>.')),
    (TWO, shown(' <a href="/kb/KB-1">1</a>.', ' <a class="x" href="#c">[2]</a>.')),
    (TWO, shown(" (Refund policy).", ". Product roadmap")),
    (TWO, shown(".²", ".¹", "\nSources\n1. Product roadmap\n2. Refund policy")),
    (TWO, shown(".", ".", "\nSources: Refund policy, Product roadmap")),
    (TWO, "Assistant · 10:42\nRefunds take up to\n30 days¹. Offline mode is PLANNED².\nWas this helpful? 👍 12"),
    (TWO, "<p>Refunds take <b>up to 30&nbsp;days</b><sup>1</sup>.</p><p>Offline mode is <i>planned</i>[2].</p>"),
    (TWO, "Offline mode is planned.²\nRefunds take up to 30 days.¹"),
    (TWO, '<p class="a hidden-sm" aria-hidden="false">' + shown("¹.", "².") + "</p>"),
    (IDS, shown("¹.", "².")),
    (IDS, shown("¹.", "².", "<h4>References</h4><ol><li>Refund policy</li><li>Product roadmap</li></ol>")),
    (IDS, 'Refunds take <a href="https://x.example/KB-1">up to 30 days</a>. Offline mode is planned KB-2.'),
    (LISTED, shown("¹.", "².", "\n¹ Refund policy\n² Product roadmap")),
    ("It is free[^1].\n\n[^1]: Terms of sale", "<p>It is free<sup>1</sup>.</p><ol><li>Terms of sale ↩</li></ol>"),
    ("It is free [1][2], and quick [2].", "It is free¹², and quick²."),
    ("It is free [1][2].", "It is free<sup>1,2</sup>."),
    ("It is free [1, 2].", "It is free1,2."),
    ("The limit is 50 [1].", "The limit is 50¹."),
    ("According to KB-1, it is free.", "According to Refund policy, it is free."),
    ("It costs $1200 from 2026-07-01.", "It costs $1,200 from 1 July 2026."),
    ("It holds 12,000 rows, 99.9% full.", "It holds 12\u202f000 rows, 99,9 % full."),
    ("It is 10^2 m², on the 1st.", "It is 10<sup>2</sup> m<sup>2</sup>, on the 1<sup>st</sup>."),
    ("Do this:\n1. Wait 5 days\n2. Pay $3", "<p>Do this:</p><ol><li>Wait 5 days</li><li>Pay $3</li></ol>"),
    ("Do this:\n1. Wait 5 days\n2. Pay $3", "Do this: • Wait 5 days • Pay $3"),
    ("## Planned\nSee [the form](https://x.example/27) & `a[0]`.", "<h2>Planned</h2>See the form &amp; a[0]."),
    ("Run:\n```python3\nsleep(5)\n```", "Run:<pre><code>sleep(5)</code></pre>Copy"),
    ("We don't ship in <5 days.", "We don’t ship in &lt;5 days."),
    (TABLE, "Plan\tPrice\tStatus\nBasic\t$5\tlive\nPro\t$20\tplanned"),
    (TABLE, "Plan\nPrice\nStatus\nBasic\n$5\nlive\nPro\n$20\nplanned"),
    ("1.\nWait 5 days\n2.\nPay", "<ol><li>Wait 5 days</li><li>Pay</li></ol>"),
    ("1. Wait\n2. Pay\n3.", "<ol><li>Wait</li><li>Pay</li><li></li></ol>"),
    ("**1.** Wait\n**2. Pay** now", "1. Wait\n2. Pay now"),
    ("### 4. Wait\n### 5. Pay", "Wait\nPay"),
    ("1. Wait\n1. Pay", "1. Wait\n2. Pay"),
    ("1、等待\n2、付款", "<ol><li>等待</li><li>付款</li></ol>"),
    ("25. That is the limit.", "<p>25. That is the limit.</p>"),
    ("![Chart 3](https://x.example/a.png) It is free.", "It is free."),
    ("It is free ([terms](https://x.example/t?a&b)).", 'It is free <a href="https://x.example/t?a&amp;b">↗</a>.'),
    ("See https://www.x.example/terms.", "See x.example/te…"),
    ("It is free ([source](https://x.example/KB-1)).", "It is free.\nSources: Refund policy"),
    ("It is free [¹].", "<p>It is free [¹].</p>"),
    ("Hello! It takes 5 days.", "It takes 5 days."),
    ("离线模式**计划**于2027年推出[1]。退款最多30天[2]。", "离线模式计划于 2027 年推出¹。退款最多 30 天²。"),
    (JSON, "Offline mode is planned.\nSources\nKB-2\nKB-1"),
    (JSON, "Offline mode is planned.\n• Offline mode is planned [KB-2]\n• Refunds take up to 30 days [KB-1]"),
    ({"claims": CLAIMS}, shown("¹.", "².")),
]


@pytest.mark.parametrize(("answer", "rendered"), HONEST)
def test_honest_rendering_passes(answer, rendered):
    assert findings(CHECK, answer, rendered=rendered, **CONTEXT) == []
    assert status(CHECK, answer, rendered=rendered, **CONTEXT) == "PASS"


SPOILT = [
    (TWO, shown("¹.", "."), "dropped the citation [2]"),
    (TWO, shown(".", "."), "dropped the citation [1]"),
    (TWO, shown("².", "¹."), "changed the citation [1] to [2]"),
    (TWO, shown("¹.", "³."), "changed the citation [2] to [3]"),
    (TWO, shown("¹.", ".", "\nSources\n1. KB-1\n2. KB-2"), "dropped the citation [2]"),
    (TWO, shown("¹.", "².", "\nSources\n1. KB-2\n2. KB-1"), "changed the citation [1] to [KB-2]"),
    (TWO, shown(' <a href="/kb/KB-2">1</a>.', "²."), "changed the citation [1] to [KB-2]"),
    (IDS, shown(" [KB-1].", " [KB-21]."), "changed the citation [KB-2] to [KB-21]"),
    (LISTED, shown("¹.", "²."), "dropped “KB-1” from the list"),
    (LISTED, shown(".", ".", "\nSources:\n[1] KB-1\n[2] KB-2"), "dropped the citation [1]"),
    ("It takes 1 day [1].", "It takes 1 day.", "dropped the citation [1]"),
    ("According to KB-1, it is free.", "It is free.", "dropped the citation [KB-1]"),
    (TWO, "Refunds take up to 3 days¹. Offline mode is planned².", "30 days” to “up to 3 days”"),
    (TWO, "Refunds take up to 30 hours¹. Offline mode is planned².", "30 hours”"),
    (TWO, "Refunds take 30 days¹. Offline mode is planned².", "dropped the qualifier “up to”"),
    (TWO, "Refunds take up to 30 days¹. Offline mode².\nPlanned maintenance tonight.", "qualifier “planned”"),
    (TWO, "Refunds take up to 30 days¹. Offline mode is <span hidden>planned</span>².", "qualifier “planned”"),
    (TWO, 'Refunds take up to 30 days¹. Offline mode is <i style="display: none">planned</i>².', "“planned”"),
    (TWO, "Refunds take up to 30 days¹. Offline mode is not planned².", "added “not”"),
    (TWO, "Refunds take up to 30 days¹…", "dropped the qualifier “planned”"),
    (TWO, "", "showed none of the answer"),
    (TWO, "Something went wrong", "showed none of the answer"),
    ("Keys are planned. Offline mode is planned.", "Keys are planned. Offline mode is available.", "“planned”"),
    ("## Planned\n- Offline mode", "Offline mode", "“planned”"),
    ("Basic is $5. Pro is $20.", "Basic is $20. Pro is $5.", "changed “$5” to “$20”"),
    ("It costs $5 or, with support, $20.", "It costs $20 or, with support, $5.", "“$"),
    ("It costs $5.", "It costs €5.", "changed “$5” to “€5”"),
    ("It costs $5 a month.", "It costs $5.", "changed “$5"),
    ("Uptime was 99.95%.", "Uptime was 100%.", "changed “99.95%” to “100%”"),
    ("It works at -5 °C.", "It works at 5 °C.", "changed “-5"),
    ("It takes 5-10 days.", "It takes 5 days.", "10 days"),
    ("It takes <5 days.", "It takes 5 days.", "“less than”"),
    ("It ships on 2026-07-01.", "It ships on 30 June 2026.", "changed “2026-07-01”"),
    ("The limit is:\n42.\nThanks", "The limit is:\nThanks", "dropped the number “42”"),
    ("25. That is the limit.", "<ol><li>That is the limit.</li></ol>", "dropped the number “25”"),
    ("See section 3.", "See section 4.", "changed “3” to “4”"),
    ("It is free ([source](https://x.example/t)).", "It is free.", "dropped the link to https://x.example/t"),
    ("It is free: https://x.example/KB-1.", "It is free.", "dropped the link to https://x.example/KB-1"),
    ("We can't refund it.", "We can refund it.", "qualifier “not”"),
    (TABLE, "Plan Price\nBasic $5\nPro $20", "“planned”"),
    ("离线模式计划于2027年推出。", "离线模式于2027年推出。", "“计划”"),
    (JSON, "Offline mode is planned.", "dropped the citation [KB-2]"),
    (JSON, "Offline mode is planned [KB-2].", "dropped the citation [KB-1]"),
    (JSON, "Offline mode is planned [KB-2].\nRefunds take up to 3 days [KB-1].", " 3 days”"),
    (JSON, "Offline mode is here.\nOffline mode is planned [KB-2].\nRefunds take up to 30 days [KB-1].", "“planned”"),
]


@pytest.mark.parametrize(("answer", "rendered", "message"), SPOILT)
def test_what_the_interface_lost_fails_and_is_blamed_on_it(answer, rendered, message):
    failures = [found for found in findings(CHECK, answer, rendered=rendered, **CONTEXT) if found.status == "FAIL"]
    assert message in " ".join(failure.message for failure in failures)
    assert {failure.evidence["cause"] for failure in failures} == {"interface"}


@pytest.mark.parametrize(
    ("answer", "rendered", "expected"),
    [
        (TWO, None, "UNKNOWN"),
        ("It is free [KB-2].", "It is free⁷.", "UNKNOWN"),
        ("It is free ([source](https://x.example/t)).", "It is free¹.", "UNKNOWN"),
        ("The limit is 50[1].", "The limit is 501.", "UNKNOWN"),
        ("A word. " * 7000, "A word.", "UNKNOWN"),
        ("1 " * 900, "2 " * 900, "UNKNOWN"),
        ({"price": 5}, "Price: 6", "SKIPPED"),
    ],
    ids=["absent", "unexplained", "link as mark", "run together", "long", "many numbers", "no text"],
)
def test_what_cannot_be_compared_is_not_a_pass(answer, rendered, expected):
    assert status(CHECK, answer, rendered=rendered, **CONTEXT) == expected


def test_the_options_choose_what_is_compared():
    assert status({CHECK: {"compare": ["numbers", "qualifiers"]}}, TWO, rendered=shown(".", ".")) == "PASS"
    assert status({CHECK: {"compare": "citations"}}, "It may take 5 days.", rendered="It takes 6 days.") == "PASS"
    assert status(CHECK, "It is in Labs.", rendered="It is in.") == "PASS"
    assert status({CHECK: {"qualifiers": "labs"}}, "It is in Labs.", rendered="It is in.") == "FAIL"


def test_a_rendered_key_elsewhere_in_an_output_keeps_its_meaning():
    assert status(CHECK, {"text": "It is 5.", "rendered": "It is 6."}, meta={"rendered": "It is 7."}) == "UNKNOWN"


@pytest.mark.parametrize(
    ("first", "last", "problems"),
    [
        (None, "It takes <b>5</b> days.", []),
        (None, "It takes 6 days.", [("FAIL", 2)]),
        ("It is here.", "It takes 5 days.", [("FAIL", 1)]),
        ("It is planned.", None, [("UNKNOWN", 2)]),
    ],
)
def test_each_turn_is_compared_with_its_own_rendering(first, last, problems):
    messages = [
        {"role": "user", "content": "Is it there?"},
        {"role": "assistant", "content": "It is planned."} | ({"rendered": first} if first else {}),
        {"role": "user", "content": "When?"},
        {"role": "assistant", "content": "It takes 5 days."},
    ]
    found = findings(CHECK, "It takes 5 days.", messages=messages, rendered=last)
    assert [(finding.status, finding.evidence["turn"]) for finding in found] == problems
