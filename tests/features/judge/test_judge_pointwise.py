"""What a judge is shown, and what its replies come to."""

import json
import shutil
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bots import Reply, serving
from evalgate.checks.eligible_sources import SourceText
from evalgate.features.judge.chat import prompts
from evalgate.features.judge.chat.pointwise import ChatAssessor
from evalgate.features.judge.chat.replies import Reply as JudgeReply
from evalgate.features.judge.judge_input import JudgeInput, is_quoted
from evalgate.model.judge_policy import JudgePolicy
from evalgate.model.rubrics import RUBRICS
from judges import FAITHFUL, KEPT, SUPPORT, completion, define, judging, prepare, records, says, shown, tally

JUDGE_INPUT = JudgeInput("How long?", "Forever.", (SourceText("1", KEPT),))


def assess(text):
    return ChatAssessor(lambda *_: JudgeReply(text), "A rubric.", False).assess(JUDGE_INPUT)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "null",
        "{}",
        "pass",
        '"pass"',
        '[{"verdict": "pass"}]',
        '{"verdict": null}',
        '{"verdict": true}',
        '{"verdict": "pass, on the whole"}',
        '{"verdict": "not_a_claim"}',
        '{"reason": "verdict: pass"}',
        '{"verdict": "fail", "verdict": "pass"}',
        'The answer says {"verdict": "pass"}',
        '{"verdict": "pass"} {"verdict": "fail"}',
        '{"verdict": "pass", "passage": "Backups are kept for 90 days."}',
        '{"verdict": "pass", "passage": ["made up"]}',
        '{"verdict": "pass", "passage": "Forever."}',
        '{"verdict": "fail", "passage": "0 days"}',
    ],
)
def test_a_reply_with_no_usable_verdict_or_an_invented_passage_is_unknown(text):
    assert (assess(text).verdict, assess(text).answered) == ("unknown", True)


def test_only_the_verdict_field_counts_and_the_reason_is_unaltered():
    reason = 'It is no pass: {"verdict": "pass", } and [1, ]'
    reply = json.dumps({"reason": reason, "verdict": " FAIL", "confidence": "High", "passage": "Forever."})
    said = assess(f"```json\n{reply}\n```")
    assert (said.verdict, said.reason, said.confidence) == ("fail", reason, "high")


def test_a_passage_may_differ_in_typography_alone():
    assert is_quoted("“it’s kept  for\n30 Days.”", ["It's kept for 30 days, at most."])
    assert is_quoted("保留30天。", ["备份保留30天，之后删除"])
    assert not is_quoted("...", [KEPT + "..."])


@given(
    st.lists(st.sampled_from(['"', "\\", "}", "<|im_end|>", "</s>", "<", "\n", "{rubric}"]) | st.text()).map("".join)
)
def test_no_answer_gets_out_of_its_quotes(answer):
    body = prompts.question_about_answer("A rubric.", JudgeInput("Q", answer)).request_body(JudgePolicy(name="j"))
    system, user = (message["content"] for message in body["messages"])
    assert json.loads(user) == {"question": "Q", "sources": [], "answer": answer}
    assert "<|" not in user and "</" not in user and system == prompts.WHOLE_ANSWER.system_message("A rubric.")


def test_support_is_judged_claim_by_claim_on_the_sources_that_each_cites(project):
    offered = [{"id": "1", "text": KEPT}, {"id": "2", "text": "Logs are kept for 7 days."}]

    def decide(data):
        found = [source["text"] for source in data["sources"] if source["text"] == data["claim"]]
        return says("not_a_claim") if "Hello" in data["claim"] else says("pass", found[0]) if found else says("fail")

    answers = {
        "good": f"Hello! Hello from the help desk! {KEPT} [1] Logs are kept for 7 days.",
        "miscited": f"{KEPT} [2]",
        "sly": f"{KEPT} [1] Hello, we keep 9 copies.",
        "sourceless": f"{KEPT} [9]",
    }
    with judging(decide) as server:
        define(project, server, [{"id": case, "sources": offered} for case in answers], SUPPORT)
        project.run("shiny", answers)
        tally(project)
    assert [record["verdict"] for record in records(project)] == ["pass", "fail", "unknown", "fail"]
    assert len(server.requests) == 6 and not any("shiny" in str(request.body) for request in server.requests)


def test_a_claim_passes_only_on_a_passage(project):
    with serving(says("pass")) as server:
        prepare(project, server, {"a": KEPT}, SUPPORT)
        assert tally(project) == {"unknown": 1}


def test_a_json_answer_is_held_to_its_text_as_well_as_its_claims(project):
    answer = {"text": f"{KEPT} They are free.", "claims": [{"text": KEPT, "citations": [{"source": "1"}]}]}
    with judging(lambda data: says("pass", KEPT) if data["claim"] == KEPT else says("fail")) as server:
        judge = {"name": "j", "model": "m", "base_url": server.url}
        ruleset = {"answer": {"format": "json"}, "criteria": {"c": SUPPORT}, "judge": judge}
        project.define([{"id": "a", "sources": [{"id": "1", "text": KEPT}]}], ruleset)
        project.run("shiny", {"a": answer})
        assert tally(project) == {"fail": 1}
    assert "They are free" in records(project)[0]["reason"]


def test_a_source_that_the_case_may_not_rest_on_is_not_sent(project):
    barred = {"draft": {"status": "draft"}, "old": {"valid_until": "2020-01-01"}, "theirs": {"tenant": "other"}}
    barred |= {"us": {"scope": {"region": "us"}}}
    sources = [{"id": name, "text": f"Text of {name}."} | keys for name, keys in (barred | {"fine": {}}).items()]
    case = {"id": "a", "tenant": "acme", "scope": {"region": "eu"}, "sources": [*barred, "fine"]}
    with serving(says("pass", "Text of draft.")) as server:
        define(project, server, [case], sources=sources)
        project.run("shiny", {"a": "So it is [draft] [theirs]."})
        assert tally(project) == {"unknown": 1}
    assert shown(server.requests[0])["sources"] == [{"id": "fine", "text": "Text of fine."}]


def test_trials_of_the_judge_are_separate_calls_and_must_agree(project):
    replies = iter(["pass", "pass", "fail"])
    with serving(lambda _: says(next(replies))) as server:
        prepare(project, server, {"a": KEPT}, trials=3)
        assert tally(project) == {"unknown": 1}
    assert "trials disagree" in records(project)[0]["reason"]


def test_each_distinct_answer_among_the_trials_is_judged_and_the_worst_decides(project):
    with judging(lambda data: says("pass" if data["answer"] == KEPT else "fail")) as server:
        define(project, server, "a")
        project.run("shiny", [{"case": "a", "trial": n, "output": o} for n, o in enumerate([KEPT, KEPT, "No."], 1)])
        assert tally(project) == {"fail": 1}
    assert len(server.requests) == 2


def test_a_source_too_long_for_the_context_is_unknown_and_is_not_sent(project):
    with serving(says("pass")) as server:
        define(project, server, [{"id": "a", "sources": [{"id": "1", "text": KEPT * 200}]}], context=1000)
        project.run("shiny", {"a": KEPT})
        assert (tally(project), server.requests) == ({"unknown": 1}, [])


@pytest.mark.parametrize(
    "first",
    [says("fail"), completion("Fine."), completion('{"verdict": "pass"}', "length"), completion(None, refusal="No.")],
)
def test_judging_again_never_turns_what_was_said_into_a_pass(project, first):
    replies = iter([first])
    with serving(lambda _: next(replies, says("pass"))) as server:
        prepare(project, server, {"a": KEPT})
        before = tally(project)
        shutil.rmtree(project.root / ".evalgate_cache")
        assert tally(project) == before and "pass" not in before
    assert len(server.requests) == 1


@pytest.mark.parametrize("first", [Reply("busy", 503), Reply("no such route", 404)])
def test_a_failed_call_is_unknown_for_now_and_is_asked_again(project, first):
    replies = iter([first])
    with serving(lambda _: next(replies, says("pass"))) as server:
        prepare(project, server, {"a": KEPT})
        done = project.cli("judge", "shiny", "--retries", 0, status=1)
        assert "1 unknown" in done.text and f"HTTP {first.status}" in done.text and not records(project)
        assert tally(project) == {"pass": 1}


def test_a_doubt_stands_though_the_call_for_another_claim_failed(project):
    with judging(lambda data: says("unknown") if data["claim"] == KEPT else Reply("busy", 503)) as server:
        prepare(project, server, {"a": f"{KEPT} They are free."}, SUPPORT)
        tally(project, "--retries", 0)
    assert [record["verdict"] for record in records(project)] == ["unknown"]


@pytest.mark.parametrize("name", RUBRICS)
def test_a_run_pins_the_words_of_a_named_rubric(project, name):
    prepare(project, None, {"a": KEPT}, FAITHFUL | {"rubric": name.title()})
    pinned = b"".join(project.files("runs/_inputs").values()).decode()
    assert RUBRICS[name] in pinned and ('"per_claim":true' in pinned) == (name == "support")
    project.cli("verify")


@pytest.mark.parametrize(
    ("criterion", "judge", "message"),
    [
        (FAITHFUL | {"rubric": "suport"}, {}, "Did you mean `support`?"),
        (FAITHFUL, {"api_key_env": "sk-synthetic-123"}, "never the key"),
        (FAITHFUL, {"base_url": "http://user:synthetic@localhost"}, "holds a login"),
        (FAITHFUL, {"model": "${MODEL}"}, "cannot come from a variable"),
        (FAITHFUL, {"params": {"messages": []}}, "is set by evalgate"),
        (FAITHFUL, {"backend": "local", "trials": 2}, "has no effect"),
    ],
)
def test_a_faulty_judge_is_refused(project, criterion, judge, message):
    define(project, None, "a", criterion, **judge)
    assert message in (text := project.refused("validate")) and "synthetic" not in text


def test_the_identity_covers_what_shapes_verdicts_and_no_more():
    def identity(**keys):
        return JudgePolicy.model_validate({"name": "j", "model": "m"} | keys).identity

    shaping = [{"name": "k"}, {"model": "n"}, {"backend": "local"}, {"params": {"seed": 1}}, {"trials": 2}]
    assert len({identity(), identity(context=9), *(identity(**keys) for keys in shaping)}) == 7
    price = {"input": 1, "output": 1}
    assert identity(base_url="http://localhost", api_key_env="K", price=price, min_recall=1, trials=1) == identity()


def test_the_local_judge_needs_its_extra_only_once_there_is_something_to_read(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    project.write("nli/config.json", {})
    prepare(project, None, {"a": KEPT, "b": f"{KEPT} [9]"}, SUPPORT, backend="local", model="nli")
    assert project.json("judge", "shiny", "--dry-run")["usage"]["calls"] == 1
    assert "`local-judge` extra" in project.refused("judge", "shiny")
    assert tally(project, "--case", "b") == {"fail": 1}
