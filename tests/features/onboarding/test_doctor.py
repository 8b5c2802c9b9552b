"""`doctor` says what to fix, with one call to each system."""

from bots import Reply, function, serving, system
from harness import criterion


def examined(project, *options):
    return {entry["subject"]: entry for entry in project.json("doctor", *options)["examined"]}


def test_each_system_is_called_once_and_nothing_is_written(project):
    project.define("ab")
    with serving({"answer": "Three days."}) as good, serving(Reply("busy", 503)) as bad:
        system(project, good)
        project.write("system.yaml", {"url": bad.url})
        before = project.files()
        said = project.cli("doctor", status=1).text
    assert "Fine systems/bot.yaml a: Three days." in said
    assert "Fail system.yaml The test call for the case a failed: HTTP 503: busy" in said
    assert (len(good.requests), len(bad.requests)) == (1, 1)
    assert project.files() == before and not (project.root / "runs").exists()


def test_a_path_that_finds_nothing_is_answered_with_the_replys_keys(project):
    project.define("a")
    with serving({"data": {"reply-text": "x", "docs": [{"id": 1}]}}) as server:
        said = project.cli("doctor", system(project, server)[1], status=1).text
    assert 'The reply holds: data."reply-text", data.docs[0].id' in said


def test_the_workspace_and_the_systems_are_examined_in_one_visit(project):
    project.define("a", {"criteria": {"x": criterion("grave", "output.json")}})
    with serving(Reply("", 401)) as server:
        found = examined(project, *system(project, server), "--command", "cat", "--python", "absent:answer")
    assert [entry["ok"] for entry in found.values()] == [False, False, True, False]
    assert "rulesets/s.yaml" in found["workspace"]["details"][0] and "Check the key" in str(found)


def test_a_server_that_is_down_is_named(project):
    project.define("a")
    with serving("") as server:
        system(project, server)
    assert "Start the server" in project.cli("doctor", status=1).text


def test_a_healthy_system_leads_to_the_run_and_a_wrong_answer_is_no_fault(project):
    project.define("a")
    view = project.json("doctor", *function(project, "return {'output': 'critical'}"), "--envelope")
    assert view["ok"] and view["next"] == ["evalgate test --python bot:answer --envelope"]


def test_an_answer_that_the_ruleset_cannot_read_is_a_fault(project):
    project.define("a", {"answer": {"format": "json"}})
    assert "`answer.format`" in project.cli("doctor", "--command", "echo words", status=1).text


def test_what_would_make_checks_blind_is_a_warning(project):
    project.define("a", {"criteria": {"tools": criterion("major", {"tool.allowed": {"tools": ["find"]}})}})
    with serving({"answer": {"text": "x"}, "docs": ["A passage."]}) as server:
        system(project, server, retrieved="docs")
        warnings = " ".join(examined(project)["systems/bot.yaml"]["warnings"])
    assert all(part in warnings for part in ("`tool.allowed`", "ruleset reads text", "no `text`"))


def test_without_a_system_it_says_that_none_was_called(project):
    project.define("a")
    assert "No system was called" in project.cli("doctor").text
