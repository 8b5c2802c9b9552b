"""The line across a suite's runs, its breaks and its bridges."""

from harness import GRADED, criterion, forbid

STRICT = {"criteria": GRADED["criteria"] | {"tidy": criterion("major", forbid("warning"))}}
FIRST = {"a": "fine", "b": "warning", "c": "major", "d": "major"}
SECOND = FIRST | {"c": "fine", "d": "fine"}


def line(project):
    return [(point["run"], point["changed"], point["change"]) for point in project.json("trend")["suites"]["s"]]


def begin(project):
    project.define("abcd")
    project.run("v1", FIRST)


def test_runs_that_were_measured_alike_are_joined_under_their_own_ruleset(project):
    begin(project)
    project.run("next", SECOND)
    project.define("abcd", STRICT)
    assert line(project) == [("v1", [], None), ("next", [], 0.5)]


def test_a_new_ruleset_breaks_the_line_until_a_later_run_bridges_it(project):
    begin(project)
    project.define("abcd", STRICT)
    project.run("v2", SECOND)
    assert line(project)[1] == ("v2", ["ruleset"], None)
    assert "break: the ruleset changed" in project.cli("trend", "s").text
    project.run("bridge", FIRST)
    project.run("v3", SECOND)
    assert line(project)[1:] == [("v2", ["ruleset"], 0.5), ("bridge", [], None), ("v3", [], 0)]
    said = project.cli("trend").text
    assert "bridged: the ruleset changed, which moved the same answers by -25 points (v1 → bridge)" in said
    assert "replays v1" in said


def test_a_bridge_at_the_change_shows_none_of_the_systems(project):
    begin(project)
    project.define("abcde")
    project.run("bridge", FIRST | {"e": "fine"})
    assert line(project)[1] == ("bridge", ["cases"], 0)


def test_a_few_shared_cases_are_no_bridge(project):
    begin(project)
    project.define("axyz")
    project.run("v2", dict.fromkeys("axyz", "fine"))
    assert line(project)[1] == ("v2", ["cases"], None)


def test_only_a_cited_source_breaks_the_line(project):
    for name, cited, other in (("v1", "One.", "One."), ("v2", "One.", "Two."), ("v3", "Two.", "Two.")):
        project.define("a", sources=[{"id": "A", "text": cited}, {"id": "B", "text": other}])
        project.run(name, {"a": f"It is {name} [A]."})
    assert line(project)[1:] == [("v2", [], 0), ("v3", ["sources"], None)]


def test_runs_that_say_nothing_of_the_suite_are_left_out_by_name(project):
    begin(project)
    project.run("part", {"a": "fine"}, "--case", "a")
    project.run("down", [{"case": case, "error": "down"} for case in "abcd"])
    project.run("hurt", SECOND)
    project.write("runs/hurt/outputs.jsonl", "")
    assert (line(project), sorted(project.json("trend")["left_out"])) == ([("v1", [], None)], ["down", "hurt", "part"])


def test_no_runs_and_no_such_suite(project):
    project.define("a")
    assert "no run of the whole suite" in project.cli("trend").text
    assert "there is no suite" in project.refused("trend", "other")


def test_replaying_an_older_run_is_no_step_back(project):
    begin(project)
    project.run("v2", SECOND)
    project.define("abcd", STRICT)
    project.run("bridge", FIRST)
    project.run("v3", SECOND)
    assert line(project)[2:] == [("bridge", ["ruleset"], None), ("v3", ["ruleset"], 0)]
