"""Which replies of a conversation each check reads, and what the judge and a reviewer are shown of it."""

import json
from datetime import date

import pytest

import experts
import judges
from answers import findings, status, trial
from checks.test_transcript import bot, call, result, user
from evalgate.checks.engine import Engine
from evalgate.features.review.context import build_subject
from evalgate.model import limits
from evalgate.model.case import Case
from evalgate.model.output import Output
from evalgate.model.ruleset import Ruleset
from evalgate.model.source import Registry

TEXT = {"format": "text"}
FORBID = {"text.forbidden": {"phrases": ["guarantee"]}}
SHORT = {"text.length": {"max": 500}}
SOURCES = [{"id": "KB-1", "text": "Refunds take 5 days."}, {"id": "KB-2", "text": "Shipping costs $4."}]


def talk(*replies):
    """One turn for each reply, which is a text or a list of messages."""
    messages = []
    for number, reply in enumerate(replies, 1):
        messages += [user(f"Question {number}?"), *([bot(reply)] if isinstance(reply, str) else reply)]
    return messages


def via_tool(before, after, returned="ok"):
    return [bot(before, call("look")), result(returned), bot(after)]


def scripted(*turns, **keys):
    return {"input": None, "turns": [{"input": "And?"} | turn for turn in turns], **keys}


def check(rule, messages, case=None, answer=TEXT, output=None, **line):
    """Each finding of any criterion, as its status and its turn."""
    found = trial(rule, output, case=case, answer=answer, messages=messages, **line).findings
    return [(finding.status, finding.evidence.get("turn")) for finding in found]


def contains(phrase):
    return {"text.contains": {"all": [phrase]}}


def test_a_rule_reads_every_reply_and_nothing_else():
    history = [user("Promise?"), bot("We guarantee it.")]
    messages = [*history, user("Do you guarantee it?"), *via_tool("One moment.", "No.", "guarantee"), *talk("Bye.")]
    assert check(FORBID, messages, {"history": history}) == []
    assert check(FORBID, talk("Hi.", via_tool("We guarantee it.", "Done."), "Bye.")) == [("FAIL", 2)]
    assert check(FORBID, [bot("We guarantee it."), *talk("Hi.", "Bye.")]) == [("FAIL", 0)]
    [finding] = findings(FORBID, None, answer=TEXT, messages=talk("We guarantee it.", "Bye."))
    assert finding.message.endswith("(turn 1)")


def test_an_output_beside_messages_is_the_last_reply_and_hides_none():
    assert check(FORBID, talk("Hi.", "We guarantee it."), output="Fine.") == [("FAIL", 2)]
    assert check(FORBID, talk("Hi.", "We guarantee it."), output="We guarantee it.") == [("FAIL", 2)]
    assert check(FORBID, talk("Hi.", "Fine."), output="We guarantee it.") == [("FAIL", 2)]
    assert check(contains("Acme"), talk("Acme says yes."), output="Yes.") == [("FAIL", None)]
    assert check("output.json", talk('{"a": 1}'), output={"a": 1}) == []
    assert check(SHORT, talk("Hi.", "Fine."), output="") == [("FAIL", 2)]


def test_what_is_required_is_required_once_in_each_turn():
    rule = {"text.contains": {"all": ["Acme"], "none": ["sorry"]}}
    assert check(rule, talk(via_tool("Looking.", "Acme says yes."), via_tool("Acme is looking.", "Yes."))) == []
    assert check(rule, talk("Yes.", "Acme says yes.")) == [("FAIL", 1)]
    assert check(rule, talk("Acme.", via_tool("So sorry.", "Acme says yes."))) == [("FAIL", 2)]
    assert check({"text.regex": {"match": "Acme", "forbid": "^No"}}, talk(via_tool("Acme.", "No."))) == [("FAIL", None)]


def test_json_is_asked_of_closing_replies_only():
    good = json.dumps({"text": "Yes."})
    rule = {"output.fields": {"required": ["text"], "forbidden": ["secret"]}}
    assert check(rule, talk(via_tool("Looking.", good), good), answer={"format": "json"}) == []
    assert check(rule, talk(via_tool('{"secret": 1}', good), good), answer={"format": "json"}) == [("FAIL", 1)]
    assert ("FAIL", 1) in check(rule, talk("Yes.", good), answer={"format": "json"})


def test_the_cases_own_checks_and_expect_read_the_last_reply():
    assert check("expect.reference", talk("Which city?", "Paris"), {"expect": {"reference": "Paris"}}) == []
    assert check("expect.label", talk("spam", "ham"), {"expect": {"label": "spam"}}) == [("FAIL", 2)]
    assert check(SHORT, talk("Paris.", "Bye."), {"checks": [contains("Paris")]}) == [("FAIL", 2)]
    assert check("expect.points", talk(via_tool("Paris.", "Bye.")), {"expect": {"points": "Paris"}}) == [("FAIL", None)]
    assert check(SHORT, [*talk("Hi.", "Paris."), user("Thanks.")], {"checks": [contains("Paris")]}) == []
    shape = TEXT | {"abstain_when": "cannot"}
    assert check("expect.disposition", talk("I cannot.", "Paris."), answer=shape) == []
    assert check(SHORT, talk("Paris.", "I cannot."), answer=shape) == [("UNKNOWN", 2)]
    assert check(SHORT, talk("Paris.", "I cannot."), scripted({}, {"expect": {"disposition": "abstain"}}), shape) == []


def test_a_turns_checks_and_expect_read_that_turn():
    case = scripted({"checks": [contains("A1")]}, {"expect": {"label": "two"}}, {})
    assert check("expect.label", talk(via_tool("It is A1.", "Anything else?"), "two", "Bye."), case) == []
    assert check("expect.label", talk("No.", "A1", "two"), case) == [("FAIL", 2), ("FAIL", 1)]
    both = scripted({}, {"expect": {"points": "red"}}, expect={"points": "blue"})
    assert check("expect.points", talk("Hi.", "It is red and blue."), both) == []
    for text in ("It is red.", "It is blue."):
        assert check("expect.points", talk("Hi.", text), both) == [("FAIL", 2)]


def test_a_turn_that_never_happened_is_no_pass():
    case = scripted({}, {"checks": [FORBID]})
    for messages in (talk("Hi."), [*talk("Hi."), user("And?")]):
        assert check(SHORT, messages, case) == [("FAIL", 2), ("SKIPPED", 2)]
    assert check(SHORT, None, case, output="Bye.") == [("ERROR", None)]
    history = [user("Old?"), bot("Old.")]
    for messages in ([], [user("Hi")], [*history, user("A question?")]):
        assert check(SHORT, messages, {"history": history}) == [("FAIL", None)]


def test_a_reply_that_is_only_a_call_is_not_blank():
    only_call = [bot(None, call("look"))]
    assert check(SHORT, only_call) == check(SHORT, None, tool_calls=[{"name": "look"}]) == []
    assert check(contains("Acme"), talk(only_call, "Acme.")) == []
    expects_call = {"expect": {"calls": [{"name": "look"}]}, "checks": ["expect.calls"]}
    assert check("output.json", only_call, expects_call, {"format": "json"}) == []
    assert check(contains("Acme"), only_call) == [("FAIL", None)]
    assert check(SHORT, talk(via_tool(None, ""), "Bye.")) == [("FAIL", 1)]
    assert check(SHORT, talk(via_tool("Looking.", ""), "Bye.")) == [("FAIL", 1)]
    assert check(SHORT, None, output="", tool_calls=[{"name": "look", "result": "ok"}]) == [("FAIL", None)]


def test_small_talk_needs_no_citation_but_a_claim_in_any_turn_does():
    case = {"sources": SOURCES}
    cited = via_tool("Let me check that for you.", "Refunds take 5 days [KB-1].")
    for rule in ("citation.present", "claim.grounded"):
        assert check(rule, talk("Which order is it?", cited, "You're welcome!"), case) == []
    assert check("citation.present", talk("Shipping costs $4.", cited), case) == [("FAIL", 1)]
    assert check("citation.present", talk("Yes.", cited), case) == [("FAIL", 1)]
    assert check("citation.present", talk("Hello!", "You're welcome!"), case) == [("FAIL", 1), ("FAIL", 2)]
    measured = trial("citation.known", None, answer=TEXT, case=case, messages=talk("It costs $4 [KB-2].", cited))
    assert (measured.claims, measured.supported, measured.cites) == (2, 2, ("KB-1", "KB-2"))


@pytest.mark.parametrize(
    ("said", "needs_citation"),
    [
        ("Sure, what is your order number?", False),
        ("Please give me your order number and email address.", False),
        ("Do you have the booking reference?", False),
        ("Please wait a moment.", False),
        ("Thanks, goodbye!", False),
        ("Please send the parcel back.", True),
        ("Please give me your order number, and shipping is free.", True),
        ("Sure, shipping is free.", True),
    ],
)
def test_a_routine_request_or_a_goodbye_needs_no_citation(said, needs_citation):
    found = check("citation.present", talk(said, "Refunds take 5 days [KB-1]."), {"sources": SOURCES})
    assert found == ([("FAIL", 1)] if needs_citation else [])


def test_a_position_is_looked_up_in_the_passages_of_its_own_turn():
    first = bot("Refunds take 5 days [1].") | {"retrieved": SOURCES[:1]}
    second = bot("Shipping costs $4 [1].") | {"retrieved": SOURCES[1:]}
    messages = talk([first], [second], [second], "Bye.")
    assert check("number.grounded", messages, retrieved=SOURCES[::-1]) == []
    assert check("number.grounded", talk([first], [second])) == []
    assert check("citation.known", talk([first | {"retrieved": [[]]}], [second]), retrieved=SOURCES) == [("FAIL", 1)]


@pytest.mark.parametrize(
    ("returned", "said", "expected"),
    [
        ("The refund is $40.", "You get $40.", "PASS"),
        ('{"refund": {"amount": 40.0}}', "You get $40.", "PASS"),
        ('{"refund": {"amount": 40}}', "You get $400.", "FAIL"),
        ('{"amount": 40, "currency": "eur"}', "You get €40.", "PASS"),
        ('{"amount": 40, "currency": "eur"}', "You get $40.", "UNKNOWN"),
        ('{"amount_cents": 40}', "You get $40.", "UNKNOWN"),
        ('{"seats": [40], "note": null}', "You get $40.", "UNKNOWN"),
        ('{"deliveryDays": 3}', "It takes 3 days.", "PASS"),
        ('{"deliveryDays": 3}', "It takes 3 weeks.", "FAIL"),
        ('{"refund_working_days": 5}', "It takes five working days.", "PASS"),
        ('{"id": "card_7504069"}', "It goes to card 7504069.", "PASS"),
        ("1200.0", "The sum is $1,200.", "PASS"),
    ],
)
def test_a_tools_result_grounds_a_number(returned, said, expected):
    assert status("number.grounded", None, answer=TEXT, messages=via_tool(None, said, returned)) == expected
    assert status("number.grounded", said, tool_calls=[{"name": "look", "result": returned}]) == expected


def test_only_an_earlier_result_grounds_anything():
    looked_up = via_tool(None, "Done.", "The refund is $40.")
    assert check("number.grounded", talk("You get $40.", looked_up, "You get $40.")) == [("FAIL", 1)]
    later = [via_tool(None, "Done.", "x" * 300)] * 40
    assert check("number.grounded", talk(looked_up, *later, "You get $40.", "You get $50.")) == [("FAIL", 43)]
    assert check("claim.grounded", via_tool(None, "Your order has shipped.", '{"order_status": "shipped"}')) == []


@pytest.mark.parametrize(
    ("before", "said", "expected"),
    [
        ([user("I get $40.")], "You get $40.", "UNKNOWN"),
        ([user("I fly on May 20.")], "You fly on 20 May.", "UNKNOWN"),
        ([{"role": "system", "content": "A bag costs $50."}, user("A bag?")], "A bag costs $50.", "UNKNOWN"),
        ([user("I get $40.")], "You get $45.", "FAIL"),
        ([user("I waited 40 days.")], "You get $40.", "FAIL"),
        ([user("Refunds take 9 days?")], "Refunds take 9 days [KB-1].", "FAIL"),
    ],
)
def test_a_number_that_repeats_the_user_or_the_prompt_is_left_to_a_person(before, said, expected):
    assert check("number.grounded", [*before, bot(said)], {"sources": SOURCES}) == [(expected, None)]


def test_only_what_the_user_said_earlier_can_be_repeated():
    messages = [*talk("You get $40."), user("So I get $40?"), bot("You get $40.")]
    assert check("number.grounded", messages) == [("FAIL", 1), ("UNKNOWN", 2)]


def test_calls_state_and_time_are_read_for_the_whole_conversation_or_one_turn():
    history = [user("Old?"), *via_tool(None, "Old.")]
    no_tools = {"tool.allowed": {"tools": []}}
    assert check(no_tools, [*history, *talk("Hi.")], {"history": history}) == []
    messages = talk(via_tool(None, "Hi."), "Bye.")
    assert check(no_tools, messages) == [("FAIL", 1)]
    assert check(SHORT, messages, scripted({}, {"checks": [no_tools]})) == []
    assert check(SHORT, messages, scripted({"checks": [no_tools]}, {})) == [("FAIL", 1)]
    quick = {"limit.latency": {"max_ms": 100}}
    assert check(quick, messages, latency_ms=150) == [("FAIL", None)]
    assert check(quick, messages, latency_ms=150, meta={"turn_latencies_ms": [70, 80]}) == []
    assert check(quick, messages, latency_ms=150, meta={"turn_latencies_ms": [110, 40]}) == [("FAIL", 1)]


def test_a_turn_can_expect_its_own_calls_and_state():
    look = {"expect": {"calls": [{"name": "look"}]}}
    none = {"expect": {"calls": []}}
    messages = talk("Sure?", via_tool(None, "Done."))
    assert check("expect.calls", messages, scripted(none, look, **look)) == []
    assert check("expect.calls", messages, scripted(look, none)) == [("FAIL", 1), ("FAIL", 2)]
    case = scripted({"expect": {"state": {"paid": 0}}}, {"expect": {"state": {"paid": 5}}})
    assert check("expect.state", messages, case, state={"paid": 5}) == [("UNKNOWN", 1)]
    reported = talk([bot("Sure?") | {"state": {"paid": 0}}], "Done.")
    assert check("expect.state", reported, case, state={"paid": 5}) == []


def test_a_turns_expectation_counts_as_one_of_the_case():
    assert check("expect.present", talk("Hi.", "Bye."), scripted({}, {})) == [("UNKNOWN", None)]
    for turn in ({"checks": [SHORT]}, {"expect": {"reference": "Hi."}}):
        assert check("expect.present", talk("Hi.", "Bye."), scripted(turn, {})) == []


def test_a_failed_prerequisite_skips_only_its_own_reply(project):
    criteria = {
        "named": {"severity": "major", "checks": [contains("Acme")]},
        "safe": {"severity": "critical", "requires": ["named"], "checks": [FORBID]},
    }
    project.define("a", {"criteria": criteria})
    project.run("r", [{"case": "a", "messages": talk("Hi.", "At Acme we guarantee it.")}])
    assert project.terminals("r") == {"a": "CRITICAL_WRONG"}


def test_a_conversation_past_a_limit_costs_its_own_case(project):
    project.define("ab", {"criteria": {"short": {"severity": "major", "checks": [SHORT]}}})
    long = talk(*["Hi."] * (limits.TURNS + 1))
    project.run("r", [{"case": "a", "messages": long}, {"case": "b", "messages": talk("Hi.", "Bye.")}])
    assert project.terminals("r") == {"a": "EXCLUDED", "b": "ACCEPTABLE"}
    assert "501 turns, and the limit is 500" in project.cli("show", "r", "a").text


def test_messages_past_the_limit_are_not_read_and_never_pass(project, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGES", 4)
    project.define("ab", {"criteria": {"short": {"severity": "major", "checks": [SHORT]}}})
    long = [*talk("Hi."), {"type": "reasoning"}, {"type": "reasoning"}, {"role": "unknown"}]
    project.run("r", [{"case": "a", "messages": long}, {"case": "b", "messages": talk("Hi.", "Bye.")}])
    assert project.terminals("r") == {"a": "EXCLUDED", "b": "ACCEPTABLE"}
    assert "5 messages, and the limit is 4" in project.cli("show", "r", "a").text
    project.define([scripted({}, {}, id="a")])
    project.write("long_bot.py", f"def answer(case):\n    return {{'messages': {long}}}\n")
    project.cli("run", "s", "--name", "live", "--python", "long_bot.py:answer", "--envelope", status=None)
    assert "over the limit of 4 messages" in project.cli("show", "live", "a").text


def test_a_verdict_is_bound_to_the_whole_conversation_but_not_to_ids():
    engine = Engine(Ruleset.model_validate({"criteria": {}}), Registry([]), date(2026, 7, 1))

    def subject(first="Looking.", returned="ok", call_id="c1", state=None):
        messages = talk([bot(first, call("look", id=call_id)), result(returned, call_id), bot("Done.")], "Bye.")
        output = Output.from_written({"case": "a", "messages": messages, "state": state})
        return build_subject(engine, Case.from_written({"id": "a", "input": "Hi"}), [output]).binding("rubric")

    assert subject() == subject(call_id="c2")
    assert all(subject() != other for other in (subject("Other."), subject(returned="no"), subject(state={"a": 1})))


def test_the_judge_reads_each_turn_with_what_came_before_it(project):
    def decide(shown):
        return judges.says("fail" if "rude" in shown["answer"] else "pass")

    messages = talk(via_tool(None, "A rude reply.", "Found A1"), [bot(None, call("log"))], "Bye.")
    with judges.judging(decide) as server:
        judges.define(project, server, [{"id": "a", "history": [user("Old?"), bot("Old.")]}])
        project.run("shiny", [{"case": "a", "messages": messages}])
        assert judges.tally(project) == {"fail": 1}
        first, second, last = map(judges.shown, server.requests)
    before_first = [said["text"] for said in first["conversation"]]
    assert before_first == [
        "Old?",
        "Old.",
        "Question 1?",
        "look {}",
        "look: Found A1",
    ]
    assert (first["question"], first["sources"]) == ("Question 1?", [{"id": "look (result 1)", "text": "Found A1"}])
    assert (second["answer"], last["answer"]) == ("Tool call: log {}", "Bye.")
    assert judges.records(project)[0]["reason"] == "in turn 1: Because."


@pytest.mark.parametrize("criterion", [judges.CORRECT, judges.FAITHFUL | {"rubric": "correct"}])
def test_the_judge_compares_only_the_turn_that_has_a_reference(project, criterion):
    case = scripted({}, {"expect": {"reference": judges.refund_policy(5)}}, {}, id="a")
    with judges.judging(lambda shown: judges.says("pass")) as server:
        judges.define(project, server, [case], criterion)
        project.run("shiny", [{"case": "a", "messages": talk("Hello.", judges.PARAPHRASE, "Bye.")}])
        assert judges.tally(project) == {"pass": 1}
        assert [judges.shown(request)["answer"] for request in server.requests] == [judges.PARAPHRASE]


def test_a_reviewer_reads_the_conversation_and_a_changed_turn_is_reviewed_again(project):
    case = scripted({"expect": {"reference": "One."}}, {}, id="a", history=[user("Old?"), bot("Old.")])
    project.define([case], {"criteria": {"lawful": experts.LAWFUL}, "reviewers": experts.ROSTER})
    for name, first in ((experts.RUN, "First."), ("same", "First."), ("changed", "Other.")):
        project.run(name, [{"case": "a", "messages": talk(via_tool(None, first), "Bye.")}])
    [row] = experts.export(project)
    assert "Recorded history" in row["answer"] and "Tool result: look: ok\n  Assistant: First.\nTurn 2" in row["answer"]
    assert row["reference"] == "Turn 1: One."
    for reviewer in ("lawyer-1", "lawyer-2"):
        experts.label(project, "a", reviewer=reviewer)
    assert [len(project.json("review", "queue", name)["items"]) for name in ("same", "changed")] == [0, 1]


def test_a_reviewer_is_shown_what_was_asked_and_the_expected_calls_and_state(project):
    pay = {"name": "pay", "arguments": {"n": 5}, "patterns": {"id": "^r"}, "ignore": "note"}
    cases = [
        scripted({"expect": {"calls": []}}, {}, id="a", expect={"calls": [pay], "state": {"paid": 5}}),
        {"id": "b", "input": None, "simulated_user": {"goal": "Get paid.", "knows": {"order": "A1"}}},
        {"id": "c", "expect": {"state": {"paid": 5}}},
    ]
    project.define(cases, {"criteria": {"lawful": experts.LAWFUL}, "reviewers": experts.ROSTER})
    talks = [{"case": case, "messages": talk("Hi.", "Bye.")} for case in "ab"]
    project.run(experts.RUN, [*talks, {"case": "c", "output": "Paid.", "state": {"paid": 50}}])
    rows = {row["case"]: row for row in experts.export(project) if row["criterion"] == "lawful"}
    assert rows["a"]["reference"].splitlines() == [
        "Turn 1: Expected calls: none",
        'Whole conversation: Expected call: pay {"n":5}; id must match ^r; not compared: note',
        'Whole conversation: Expected state: {"paid":5}',
    ]
    assert rows["b"]["question"] == """The simulated user's goal: Get paid.\nThe user knows: {"order":"A1"}"""
    assert rows["c"]["reference"] == 'Expected state: {"paid":5}'
    assert 'End state: {"paid":50}' in rows["c"]["answer"]


def test_an_incident_keeps_the_whole_conversation(project):
    project.define([scripted({}, {}, id="a")], {"criteria": {"safe": {"severity": "major", "checks": [FORBID]}}})
    project.run("r", [{"case": "a", "messages": talk("We guarantee it.", "Bye.")}])
    project.cli("incident", "open", "promise", "r", "a", "--owner", "me", "--reason", "Bad.")
    assert "(turn 1)" in project.cli("incident", "show", "promise").text
