"""Conversations as `show` and the reports draw them."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from browser import chromium, tab  # noqa: F401
from evalgate.shared.chat.lines import ChatLine, LineKind
from evalgate.shared.chat.parting import compare_chats
from evalgate.shared.chat.rows import describe_parting, list_parting_rows
from evalgate.shared.chat.shortening import ChatSize, shorten_chat
from harness import GRADED
from talks import bot, calling, user

MARKUP = "<img src=x onerror=alert(1)> [red]x[/red] \x1b[2J ``` \u202e"


def refund(first_reply="Which order?", amount=5, result="Paid " + "long " * 300):
    return [
        {"role": "system", "content": "HOUSE RULES " * 50},
        user("I want a refund."),
        bot(first_reply),
        user("A1."),
        *calling("refund", {"order": "A1", "amount": amount}, result),
        bot("Done."),
    ]


def run(project, name, messages, **keys):
    project.run(name, [{"case": "a", "messages": messages} | keys])


def report(project, name, *options):
    project.cli("report", "new", "-o", name, *options)
    return project.root / name


@pytest.fixture
def shop(project):
    calls = [{"name": "refund", "arguments": {"order": "A1", "amount": 5}}]
    case = {"id": "a", "input": "I want a refund.", "tenant": "acme", "expect": {"calls": calls}}
    project.define([case | {"checks": ["expect.calls"]}, {"id": "b", "tenant": "birch"}])
    run(project, "old", refund())
    run(project, "new", refund("A major question: which order?", amount=50), state={"paid": 50})
    return project


def test_show_draws_the_chat_with_the_finding_beside_its_turn(shop):
    out = shop.cli("show", "new", "a", "--baseline", "old").out
    lines = [" ".join(line.split()) for line in out.splitlines() if line]
    start = lines.index("1 user I want a refund.")
    assert lines[start + 1 : start + 3] == ["↓ This differs from the baseline.", "bot A major question: which order?"]
    assert lines[start + 3].startswith("! right (fail):")
    assert max(map(len, out.splitlines())) <= 80 and out.count("long") < 70 and out.count("HOUSE") < 10
    assert lines[lines.index("bot Done.") + 1].startswith("! case (fail):")
    assert 'end state {"paid": 50}' in lines
    assert lines[-6:] == [
        "The conversations first differ in turn 1:",
        "- bot Which order?",
        "+ bot A major question: which order?",
        "The calls first differ in turn 2:",
        '- call refund {"amount": 5, "order": "A1"}',
        '+ call refund {"amount": 50, "order": "A1"}',
    ]
    assert "The conversation is the same." in shop.cli("show", "old", "a", "--baseline", "old").out


def test_history_scripted_turns_and_an_output_apart_are_shown(project):
    turns = [{"input": "P", "expect": {"reference": "One"}}, {"input": "Q"}]
    project.write("cases/s.jsonl", [{"id": "a", "history": [user("Earlier"), bot("Yes")], "turns": turns}])
    project.write("rulesets/s.yaml", GRADED)
    run(project, "new", [user("P"), bot("One"), user("Q"), bot("Two")], output="Summary")
    said = project.cli("show", "new", "a").text
    assert "not graded: user Earlier bot Yes 1 user P bot One 2 user Q bot Two bot Summary" in said
    assert "turn 1 expect.reference One" in said
    assert json.loads(report(project, "r.json").read_text())["cases"][0]["question"] == "P"


def test_an_input_that_nobody_says_is_shown_apart(project):
    project.define([{"id": "a", "input": "You want your money back."}])
    run(project, "new", refund())
    assert "Input You want your money back." in project.cli("show", "new", "a").text


def test_a_simulated_user_is_listed_by_its_goal(project):
    project.write("cases/s.jsonl", [{"id": "a", "simulated_user": {"goal": "Get a refund."}}])
    project.write("rulesets/s.yaml", GRADED)
    run(project, "new", refund())
    assert json.loads(report(project, "r.json").read_text())["cases"][0]["question"] == "Get a refund."
    assert "Input" not in project.cli("show", "new", "a").text


def said(*texts):
    return tuple(ChatLine(LineKind.BOT, turn, text) for turn, text in enumerate(texts, 1))


def called(arguments, result="ok"):
    return (ChatLine(LineKind.CALL, 1, arguments, tool="t", result=result),)


@pytest.mark.parametrize(
    ("before", "after", "shown"),
    [
        (called('{"n": 5}'), called('{"n": 5.0}'), ""),
        ((ChatLine(LineKind.PROMPT, 0, "v1"), *said("A")), said("A "), ""),
        (called("[1]"), called("[true]"), "The conversations first differ in turn 1: - t [1] + t [true]"),
        (called("{", "a"), called("{", "b"), "The conversations first differ in turn 1: - t { - a + t { + b"),
        (
            said("A", "B"),
            said("A"),
            "The conversations first differ in turn 2 of the baseline: - B + (the conversation ends)",
        ),
        (
            said("x" * 5000 + "A"),
            said("x" * 5000 + "B"),
            f"The conversations first differ in turn 1: - …{'x' * 200}A + …{'x' * 200}B",
        ),
    ],
    ids=["equal numbers", "another prompt", "true is not 1", "results", "ends early", "late in a long text"],
)
def test_where_two_chats_part(before, after, shown):
    words = []
    for parting in compare_chats(before, after)[0]:
        words += [describe_parting(parting), *(f"{row.turn} {row.text}" for row in list_parting_rows(parting))]
    assert " ".join(words) == shown


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 400), min_size=1, max_size=40), st.integers(1, 40))
def test_shortening_twice_accounts_for_every_line_and_keeps_the_finding(lengths, turn):
    chat = said(*("x" * length for length in lengths))
    short = shorten_chat(shorten_chat(chat, ChatSize(300, 300, 3000), {turn}), ChatSize(100, 100, 1000), {turn})
    kept = [line for line in short if line.kind is not LineKind.GAP]
    assert len(kept) + sum(line.cut for line in short if line.kind is LineKind.GAP) == len(chat)
    assert all(len(line.text) + line.cut == lengths[line.turn - 1] for line in kept)
    assert {min(turn, len(chat)), len(chat)} <= {line.turn for line in kept}


def test_a_very_long_conversation_adds_little_to_a_report(shop):
    small = report(shop, "small.html").stat().st_size
    messages = []
    for turn in range(1, 121):
        reply = "A major slip." if turn == 60 else "Fine. " * 200
        messages += [user(f"Step {turn}"), *calling("look", {"turn": turn}, "row " * 1000), bot(reply)]
    shop.run("long", [{"case": "b", "messages": messages}])
    for name in ("long.html", "long.md"):
        shop.cli("report", "long", "-o", name)
        text = (shop.root / name).read_text()
        assert "Step 60" in text and "Step 30" not in text and len(text) < small + 40_000
    assert "lines left out" in text


def test_markdown_has_the_chat_and_the_parting(shop):
    text = report(shop, "r.md", "--baseline", "old").read_text()
    assert "  1 user   I want a refund." in text and '+ call refund {"amount": 50, "order": "A1"}' in text


@pytest.mark.parametrize(
    ("audience", "sees_words"), [("aggregate", False), ("tenant:birch", False), ("tenant:acme", True), ("vendor", True)]
)
def test_an_audience_gets_at_most_what_was_said(shop, audience, sees_words):
    for name in ("r.json", "r.html", "r.md"):
        text = report(shop, name, "--baseline", "old", "--audience", audience).read_text()
        assert ("A1." in text) == sees_words
        assert not any(
            secret in text for secret in ("HOUSE", "Paid long", "amount\\", "`amount`", "Which order?", "paid\\")
        )


@pytest.mark.parametrize("result", ["The order of birch", "x" * 30_000 + " birch"], ids=["named", "past a cut"])
def test_a_tenant_gets_no_conversation_that_touched_another(project, result):
    project.define([{"id": "a", "tenant": "acme"}, {"id": "b", "tenant": "birch"}])
    run(project, "new", refund(result=result))
    assert "Which order?" not in report(project, "r.json", "--audience", "tenant:acme").read_text()


def test_what_was_said_stays_text_in_a_terminal_and_a_page(project, tab):  # noqa: F811
    project.define(["a"])
    run(project, "old", refund())
    run(
        project,
        "new",
        [
            user("Hi"),
            bot("Hello"),
            user(MARKUP),
            *calling(MARKUP, {"n": 2**64}, MARKUP),
            bot(f"major {MARKUP}\nuser  Hi"),
        ],
    )
    out = project.cli("show", "new", "a", "--baseline", "old").out
    assert "\x1b" not in out and "\u202e" not in out and "[red]x[/red]" in out and f"\n{' ' * 13}user  Hi" in out

    page = tab.open(report(project, "r.html", "--baseline", "old"), "#case?id=a")
    assert page.locator("#sheet img").count() == 0
    assert page.locator(".turn.noted .notes").inner_text().startswith("Fail right")
    page.get_by_role("button", name="go to turn 2").click()
    assert not page.locator(".call pre").first.is_visible()
    page.locator(".call summary").click()
    assert page.locator(".call pre").first.inner_text() == f'{{\n  "n": {2**64}\n}}'
    assert "The conversations first differ in turn 1" in page.locator("#sheet").inner_text()
