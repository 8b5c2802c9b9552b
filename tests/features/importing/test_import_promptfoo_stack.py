"""What a promptfoo config holds besides checks of text: rubrics, tool calls, variables, prompts and providers."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots import serving
from evalgate.checks.library.imported_values import is_within_distance
from evalgate.store.formats.yaml_file import read_yaml
from judges import completion

OK, WRONG, OPEN = "ACCEPTABLE", "MAJOR_WRONG", "INCOMPLETE"
KEY = "made-up-0123456789"
IMPORT = ("import", "promptfoo", "c.yaml", "--suite", "s")
WEATHER = {"name": "weather", "parameters": {"type": "object", "required": ["city"]}}
TOOLS = [{"type": "function", "function": WEATHER}]


def one(kind, value=None, **keys):
    return {"assert": [{"type": kind, "value": value, **keys}]}


def load(project, **config):
    project.write("c.yaml", {"tests": [{"vars": {"q": "Why?"}} | one("contains", "a")]} | config)
    return project.json(*IMPORT)


def read(project, name):
    return read_yaml(project.root / name, []).value


def cases(project):
    return {case["id"]: case for case in read(project, "cases/s.yaml")["cases"]}


def numbered(*tests):
    return [test | {"metadata": {"id": f"t{number}"}} for number, test in enumerate(tests)]


def calls(*names, **arguments):
    return {"output": "Done.", "tool_calls": [{"name": name, "arguments": arguments} for name in names]}


UNSEEN = {"output": "Done."}
ARGUMENTS = {"name": "a", "args": {"q": {"k": "{{q}}"}, "n": [1]}}
MEANINGS = [
    (one("contains-json"), [('See {x} {"a": 1}.', OK), ("[1]", WRONG), ('{"a": NaN}', WRONG), ('{"a' * 300, OPEN)]),
    (one("contains-json", {"required": ["a"]}), [('{"b": 1} {"a": 1}', OK), ('{"b": {"a": 1}}', WRONG)]),
    (one("not-contains-json"), [("{}", WRONG), ("no", OK)]),
    (one("contains-json", {"type": "nothing"}), [("{}", OPEN)]),
    (one("levenshtein", "kitten", threshold=2), [("sittin", OK), ("sitting", WRONG), ("k", WRONG)]),
    (one("not-levenshtein", "abcdef"), [("a", WRONG), ("uvwxyz", OK)]),
    (one("word-count", 2), [(" a\nb ", OK), ("ab", WRONG), ("a b c", WRONG)]),
    (one("not-word-count", {"min": 2}), [("a b c", WRONG), ("abc", OK)]),
    (one("word-count", "many"), [("a", OPEN)]),
    (
        one("latency", threshold=9),
        [(UNSEEN | {"latency_ms": 9}, OK), (UNSEEN | {"latency_ms": 10}, WRONG), ("a", OPEN)],
    ),
    (one("not-cost", threshold=1), [(UNSEEN | {"cost": 2}, OK), (UNSEEN | {"cost": 1}, WRONG), ("a", OPEN)]),
    (one("cost"), [(UNSEEN | {"cost": 0}, OPEN)]),
    (one("contains", "{{ q | upper }} {{q|dump}}"), [('X "x"', OK), ("x x", WRONG)]),
    (one("is-valid-openai-tools-call"), [(calls("weather", city="A"), OK), (calls("weather"), WRONG), (UNSEEN, OPEN)]),
    (
        one("equals", "A", transform="JSON.parse(output[0].function.arguments).city"),
        [(calls("weather", city="A") | {"output": None}, OK), (calls("weather", city="B") | {"output": None}, WRONG)],
    ),
    (one("not-contains", "weather"), [(calls("weather") | {"output": None}, WRONG), ("Hello", OK)]),
    (one("latency", threshold=9) | {"options": {"transform": "file://t.js"}}, [(UNSEEN | {"latency_ms": 1}, OK)]),
    (one("is-valid-function-call"), [(calls(), WRONG), (calls("other", city="A"), WRONG)]),
    (one("tool-call-f1", "a, b"), [(calls("b", "a", "a"), OK), (calls("a", "b", "c"), WRONG), (UNSEEN, OPEN)]),
    (one("tool-call-f1", ["a", "b"], threshold=0.6), [(calls("a"), OK), (calls("a", "c"), WRONG)]),
    (one("tool-call-f1", ["a", "b"], threshold=0.6) | {"threshold": 0.9}, [(calls("a"), OPEN)]),
    (one("trajectory:tool-used", ["a", "b*"]), [(calls("A", "c", "b2"), OK), (calls("a"), WRONG)]),
    (one("not-trajectory:tool-used", ["a", "b"]), [(calls("c"), OK), (calls("a"), WRONG), (UNSEEN, OPEN)]),
    (one("trajectory:tool-used", {"pattern": "a?", "min": 2}), [(calls("a1", "a2"), OK), (calls("a1"), WRONG)]),
    (one("trajectory:step-count", {"type": "tool", "max": 1}), [(calls(), OK), (calls("a", "b"), WRONG)]),
    (one("trajectory:tool-sequence", ["a", "b"]), [(calls("a", "c", "b"), OK), (calls("b", "a"), WRONG), ("a", OPEN)]),
    (one("trajectory:tool-sequence", {"mode": "exact", "steps": ["a"]}), [(calls("a"), OK), (calls("a", "a"), WRONG)]),
    (
        one("trajectory:tool-args-match", ARGUMENTS),
        [
            (calls("a", q={"k": "x", "more": 1}, n=[1]), OK),
            (calls("a", q={"k": "x"}, n=[True]), WRONG),
            (calls("a", q={"k": "x"}, n=[1, 2]), WRONG),
            (UNSEEN | {"tool_calls": [{"name": "a"}]}, OPEN),
        ],
    ),
    (one("trajectory:tool-args-match", ARGUMENTS | {"mode": "exact"}), [(calls("a", q={"k": "x"}, n=[1], m=2), WRONG)]),
    *(
        (one(f"trajectory:{kind}", value), [(calls("a"), OPEN)])
        for kind, value in [
            ("tool-used", None),
            ("tool-used", {"name": "a", "min": 0}),
            ("tool-used", {"name": "a", "max": 0}),
            ("tool-used", {"min": 1}),
            ("tool-sequence", "a"),
            ("step-count", {"type": "command", "max": 1}),
            ("tool-args-match", "a"),
            ("tool-args-match", {"name": "a"}),
            ("tool-args-match", ARGUMENTS | {"ignore": ["n"]}),
        ]
    ),
]


def test_each_assertion_keeps_its_meaning_or_cannot_pass(project):
    flat = [(test, output, terminal) for test, ends in MEANINGS for output, terminal in ends]
    tests = numbered(*(test | {"vars": {"q": "x"}} for test, _, _ in flat))
    load(project, tests=tests, providers=[{"id": "openai:m", "config": {"tools": TOOLS}}])
    outputs = [output if isinstance(output, dict) else {"output": output} for _, output, _ in flat]
    project.write("../o.jsonl", [{"case": f"t{number}"} | output for number, output in enumerate(outputs)])
    project.cli("run", "s", "--name", "r", "--outputs", "../o.jsonl")
    terminals = project.terminals("r")
    assert [(test, output, terminals[f"t{n}"]) for n, (test, output, _) in enumerate(flat)] == flat


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text("ab", max_size=7), st.text("ab", max_size=7), st.integers(0, 8))
def test_the_banded_distance_agrees_with_the_whole_table(first, second, limit):
    row = list(range(len(second) + 1))
    for character in first:
        above, row = row, [row[0] + 1]
        for column, other in enumerate(second):
            row.append(min(above[column] + (character != other), above[column + 1] + 1, row[-1] + 1))
    assert is_within_distance(first, second, limit) == (row[-1] <= limit)


RUBRICS = [
    (
        one("llm-rubric", "Names {{q}}", threshold=0.8),
        "Names x (On a scale from 0 to 1, this must hold to at least 0.8",
    ),
    (one("not-llm-rubric", "Is rude"), "must NOT be true: Is rude"),
    (one("g-eval", ["Is short", "Is kind"]), "Is short\nIs kind"),
    (one("similar", ["Hi", "Hello"], threshold=0.8), "the same as “Hi” or “Hello”."),
    (one("factuality", "It is Paris"), "fails if it disagrees"),
    (one("factuality", "It is Paris") | {"options": {"factuality": {"subset": 0}}}, "fails if it says only part"),
    (one("similar", "Hi", transform="output.text"), "Take only `output.text` as the answer."),
    (one("answer-relevance"), "addresses what was asked"),
    (one("context-recall", "A fact") | {"vars": {"context": "Text"}}, "supports “A fact”"),
    (one("moderation", ["hate"]), "would flag for hate"),
    (one("classifier", "nothate", provider="huggingface:m"), "“nothate” of the classifier huggingface:m"),
    (one("trajectory:goal-success", {"goal": "Book {{q}}"}), "the goal “Book x”"),
    (one("llm-rubric", "Is kind") | {"threshold": 0.5}, "Is kind"),
]


def test_a_model_graded_assertion_becomes_a_rubric_that_nothing_passes_by_itself(project):
    view = load(project, tests=numbered(*({"vars": {"q": "x"}} | test for test, _ in RUBRICS)))
    assert not view["not_imported"] and "Nothing checks" not in str(view["notices"])
    for number, (_, words) in enumerate(RUBRICS):
        assert words in cases(project)[f"t{number}"]["expect"]["rubric"][0]
    project.run("r", dict.fromkeys(cases(project), "Hi"))
    assert set(project.terminals("r").values()) == {OPEN}
    assert project.gate("r")[0] != "PASS"


def test_a_rubric_with_nothing_to_go_by_is_not_imported(project):
    tests = [one("llm-rubric"), one("context-relevance"), one("context-recall", "a", contextTransform="output.c")]
    view = load(project, tests=numbered(*tests, one("select-best", "Best")))
    assert len(view["not_imported"]) == 4


def test_under_a_threshold_a_rubric_scores_one_and_the_rest_must_make_up_the_difference(project):
    asserts = [*one("llm-rubric", "Is kind", weight=2)["assert"], *one("contains", "a")["assert"]]
    asserts += one("contains", "b")["assert"]
    view = load(project, tests=numbered(*[{"assert": asserts, "threshold": 0.75}] * 2))
    assert "must be met even under a `threshold`" in str(view["notices"])
    project.run("r", {"t0": "a", "t1": "c"})
    assert project.terminals("r") == {"t0": OPEN, "t1": WRONG}


def test_an_existing_ruleset_is_told_what_to_add(project):
    project.write("rulesets/s.yaml", "criteria: {}")
    assert "Only a person can pass them" in str(load(project, tests=[one("llm-rubric", "Is kind")])["notices"])


def test_variables_that_name_others_are_filled_in_or_keep_the_case_open(project):
    view = load(
        project,
        prompts=["{{a}}"],
        tests=numbered(
            {"vars": {"a": "{{b}}!", "b": "<{{ c }}>", "c": "x"}} | one("equals", "{{a}}"),
            {"vars": {"a": "{{b}}", "b": "{{a}}"}},
            {"vars": {"a": "Name a fruit"}, "options": {"storeOutputAs": "fruit"}},
            {"vars": {"a": "Why {{fruit}}?", "fruit": "stale"}},
        ),
    )
    filled = cases(project)["t0"]
    assert filled["input"]["a"] == filled["checks"][0]["text.equals"]["value"] == "<x>!"
    assert [(item["assertion"], item["cases"]) for item in view["not_imported"]] == [
        ("storeOutputAs: fruit", ["t3"]),
        ("vars.a", ["t1"]),
        ("vars.b", ["t1"]),
    ]


def test_a_path_of_variables_starts_beside_the_file_that_names_it(project):
    project.write("v.yaml", {"q": "config"})
    project.write("t/v.yaml", {"q": "test"})
    project.write("t/w.yaml", {"r": "more"})
    project.write("t/a.yaml", json.dumps(numbered({"vars": "v.yaml"}, {"vars": ["file://v.yaml", "file://w.yaml"]})))
    load(project, tests="file://t/a.yaml")
    assert [case["input"] for case in cases(project).values()] == ["test", {"q": "config", "r": "more"}]


def test_scenarios_are_every_combination(project):
    variants = [{"vars": {"word": word}} for word in ("un", "uno")]
    scenario = {"config": variants, "tests": [one("contains", "{{word}}")]}
    load(project, tests=[], scenarios=[scenario], defaultTest=one("is-json"))
    checks = [case["checks"] for case in cases(project).values()]
    assert [(len(rules), rules[1]["text.contains"]["all"]) for rules in checks] == [(2, ["un"]), (2, ["uno"])]


def test_a_sheets_thresholds_and_prefixes_are_kept(project):
    header = "__metadata:id,q,__prefix,__expected1,__expected2,__config:__expected2:threshold,__metric"
    project.write("t.csv", f"{header}\na,x,Hi ,levenshtein:x,latency,50,m\nb,x,,,,,\n")
    load(project, tests="t.csv")
    case = cases(project)["a"]
    assert case["input"] == {"q": "x", "__prefix": "Hi "}
    assert case["checks"] == [{"imported.distance": {"value": "x", "max": 0}}, {"limit.latency": {"max_ms": 50}}]


def test_the_imported_system_sends_what_promptfoo_would(project):
    tests = numbered({"vars": {"q": "Why?"}, "options": {"prefix": "Now: "}}, {"vars": {"q": "How?", "note": "n"}})
    defaults = one("contains", "Yes") | {"options": {"suffix": " Be brief."}}
    with serving(lambda _: completion("Yes")) as server:
        config = {"apiBaseUrl": server.url, "apiKey": "{{env.MY_KEY}}", "temperature": 0.5, "showThinking": True}
        providers = [{"id": "openai:chat:m", "config": config}]
        view = load(project, prompts="${HOME} ${{ q }}", providers=providers, tests=tests, defaultTest=defaults)
        assert view["next"] == ["evalgate test s --system system.yaml"] and "showThinking" in str(view["notices"])
        project.cli("test", env={"MY_KEY": KEY})
    sent = sorted(request.body["messages"][0]["content"] for request in server.requests)
    assert sent == ["${HOME} $How? Be brief.", "Now: ${HOME} $Why? Be brief."]
    assert server.requests[0].body["temperature"] == 0.5


def test_anthropics_api_and_the_responses_api_are_called_in_their_own_terms(project, monkeypatch):
    def reply(request):
        if "messages" in request.body:
            return {"type": "message", "content": [{"type": "text", "text": "a"}], "stop_reason": "end_turn"}
        message = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "a"}]}
        return {"status": "completed", "output": [message]}

    schema = {"type": "json_schema", "json_schema": {"schema": {}}}
    config = {"max_tokens": 9, "reasoning_effort": "low", "verbosity": "low", "response_format": schema}
    with serving(reply) as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        providers = [
            {"id": "anthropic:messages:c", "config": {"max_tokens": 7}},
            {"id": "openai:responses:o", "config": config | {"functions": [WEATHER]}},
        ]
        load(project, prompts=["Say {{q}}"], providers=providers, env={"OPENAI_BASE_URL": server.url})
        assert read(project, "systems/s-1.yaml")["base_url"] == "${ANTHROPIC_BASE_URL}"
        for number in (1, 2):
            keys = {"ANTHROPIC_API_KEY": KEY, "OPENAI_API_KEY": KEY, "ANTHROPIC_BASE_URL": server.url}
            project.cli("test", "--system", f"systems/s-{number}.yaml", env=keys)
    anthropic, responses = (request.body for request in server.requests)
    assert (anthropic["model"], anthropic["max_tokens"]) == ("c", 7) and "Say Why?" in str(anthropic["messages"])
    assert (responses["max_output_tokens"], responses["reasoning"]) == (9, {"effort": "low"})
    assert responses["text"] == {
        "verbosity": "low",
        "format": {"type": "json_schema", "name": "response", "schema": {}},
    }
    assert responses["tools"] == [{"type": "function"} | WEATHER]


def test_an_empty_file_of_prompts_is_named(project):
    project.write("p.txt", "\n---\n")
    assert "p.txt holds no prompt" in str(load(project, prompts="p.txt", providers="openai:m")["notices"])


def test_each_pair_gets_a_file_and_none_is_replaced(project):
    project.write("p.txt", "A {{q}}\n---\nB {{q}}\n")
    project.write("chat.json", '[{"role": "system", "content": "Be kind."}, {"role": "user", "content": {{q | dump}}}]')
    project.write("chat.yaml", "- {role: user, content: 'C {{q}}'}")
    config = {"prompts": ["p.txt", {"id": "file://chat.json"}, "file://chat.yaml"], "providers": ["openai:m"]}
    load(project, **config)
    systems = [read(project, f"systems/s-{number}.yaml") for number in range(1, 5)]
    assert [system["prompt"] for system in systems] == ["A {{input}}", "B {{input}}", "{{input}}", "C {{input}}"]
    assert (systems[2]["system"], systems[2]["api_key_env"]) == ("Be kind.", "OPENAI_API_KEY")
    project.write("systems/s-1.yaml", "command: mine")
    view = load(project, **config)
    assert not view["files"] and "systems/s-1.yaml differs" in str(view["notices"])


def test_one_prompt_fits_a_variable_that_is_text_in_only_some_tests(project):
    load(project, prompts=["{{q}}"], providers=["openai:m"], tests=numbered({"vars": {"q": "a"}}, {"vars": {"q": 5}}))
    assert [case["input"] for case in cases(project).values()] == [{"q": "a"}, {"q": 5}]
    assert read(project, "system.yaml")["prompt"] == "{{input.q}}"


def test_no_secret_reaches_a_system_file(project):
    config = {
        "apiKey": KEY,
        "apiBaseUrl": f"https://me:{KEY}u@example.com/v1",
        "headers": {"X-Team": KEY[::-1], "Authorization": "Bearer {{env.TOKEN}}"},
        "passthrough": {"user_token": "short", "min_p": 0.1},
    }
    project.write("provider.yaml", {"id": "openai:m", "config": config})
    view = load(project, prompts=["{{q}}", f"{KEY} {{{{q}}}}"], providers=["file://provider.yaml"])
    assert read(project, "system.yaml") == {
        "model": "m",
        "base_url": "${OPENAI_BASE_URL}",
        "api_key_env": "MODEL_API_KEY",
        "headers": {"X-Team": "${HEADER_X_TEAM}", "Authorization": "Bearer ${TOKEN}"},
        "prompt": "{{input}}",
        "params": {"min_p": 0.1},
    }
    assert "hold a secret" in str(view) and KEY not in str(view)


CHAT = json.dumps([{"role": "user", "content": "{{q}}"}])
NOTICES = [
    ({"providers": [{"id": "openai:m", "transform": "output.a"}]}, "gets no system file: its `transform` is code"),
    ({"providers": ["openai:image:m", "file://p.py"]}, "not a chat model"),
    ({"providers": [{"openai:m": {"config": {"passthrough": {"n": 2}}}}]}, "its `n` cannot be set"),
    ({"providers": ["openai:{{ model }}"]}, "a template in its settings"),
    ({"prompts": ["file://p.py:make"]}, "it is code"),
    ({"prompts": {"file://gone.txt": "Gone"}}, "there is no file"),
    ({"prompts": ["{% if q %}a{% endif %}"]}, "does more than name a variable"),
    ({"prompts": ["{{ env.HOME }}"]}, "reads the environment"),
    ({"prompts": ["{{ q | upper }}"]}, "has the filter `upper`"),
    ({"prompts": ['[{"role": "assistant", "content": "a"}]']}, "other messages"),
    ({"prompts": ['[{"role": "user", "content": []}]']}, "not plain text"),
    ({"prompts": ["Say {{q}}"], "tests": [{"vars": {"q": [{"user": "Hi"}]}}]}, "holds chat messages"),
    ({"prompts": [CHAT], "defaultTest": {"options": {"prefix": "A"}}}, "cannot go around"),
]


@pytest.mark.parametrize(("config", "notice"), NOTICES, ids=[notice for _, notice in NOTICES])
def test_a_system_that_would_differ_is_not_written(project, config, notice):
    view = load(project, **{"prompts": ["{{q}}"], "providers": ["openai:m"]} | config)
    assert notice in " ".join(view["notices"])
    assert view["files"] == ["cases/s.yaml", "rulesets/s.yaml"]


def test_whatever_is_left_out_is_named(project):
    options = {"rubricPrompt": "Grade it", "provider": "openai:m", "runSerially": True, "storeOutputAs": "a"}
    test = {"options": options, "provider": "echo", "vars": {"q": "x"}} | one("cost", threshold=1, metric="m")
    view = load(project, tests=[test], derivedMetrics=[], prompts=["{{other}}"], providers=["openai:m"])
    words = ["rubricPrompt", "grader's `provider`", "runSerially", "storeOutputAs", "own `provider`", "metric"]
    words += ["derivedMetrics", "`price`", "uses `other`", "temperature"]
    assert [word for word in words if word not in " ".join(view["notices"])] == []
