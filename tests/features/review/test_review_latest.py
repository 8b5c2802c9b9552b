"""`evalgate review` with nothing after it."""

from unittest import mock

import pytest

from evalgate.features.review.screen import ReviewScreen
from experts import records, waiting


@pytest.fixture
def says():
    """Stands in for a terminal, at which a person gives this verdict on every item."""
    with (
        mock.patch("evalgate.features.review.commands.labels._has_terminal", return_value=True),
        mock.patch("evalgate.features.review.form.Form", side_effect=lambda session: session),
        mock.patch("evalgate.features.review.screen.ReviewScreen", spec=ReviewScreen) as screen,
    ):

        def answer_with(verdict, count=None):
            def work_through(session):
                for index in range(session.size)[:count]:
                    cause = {"cause": "slip"} if session.ruling else {}
                    session.submit(index, {"verdict": verdict, "reason": "I read it."} | cause)
                return mock.Mock()

            screen.side_effect = work_through

        yield answer_with


@pytest.fixture
def undecided(project):
    project.define("ab")
    project.run("z-older", {"a": "Fine.", "b": "Fine."})
    project.run("latest", {"a": "warning", "b": "warning"})
    return project


def test_it_says_when_there_is_no_run_or_nothing_waits(project):
    project.define("a")
    assert "Make one with `evalgate test`" in project.refused("review")
    project.run("r", {"a": "Fine."})
    assert "Nothing waits for review in the latest run, r." in project.cli("review").text


def test_without_a_terminal_it_lists_what_waits_and_how_to_go_on(undecided):
    said = undecided.cli("review").text
    assert "latest: 2 cases a tidy" in said and "evalgate review export latest -o review.csv" in said
    assert [item["case"] for item in undecided.json("review")["items"]] == ["a", "b"]
    assert "options go after the command" in undecided.refused("review", "--reviewer", "me", "queue", "latest")


def test_a_long_list_is_cut(project):
    answers = {f"case-{number}": "warning" for number in range(22)}
    project.define(answers)
    project.run("r", answers)
    assert "and 2 more" in project.cli("review").text


def test_gits_user_decides_everything_without_an_option(undecided, says):
    says("pass", count=1)
    assert "1 case" in undecided.cli("review").text
    says("unknown")
    undecided.cli("review")
    says("pass")
    assert "Stored 1 verdict Nothing waits" in undecided.cli("review").text
    assert {record["reviewer"] for record in records(undecided)} == {"test@example.com"}
    assert undecided.gate("latest")[0] == "PASS"


def test_it_asks_for_a_name_that_git_cannot_give(project, says):
    waiting(project, "a")
    says("pass")
    assert "not among the ruleset's `reviewers`. Say who you are" in project.refused("review")
    assert "git has no user" in project.refused("review", env={"GIT_AUTHOR_EMAIL": "", "GIT_AUTHOR_NAME": ""})
    assert "need a review by someone else" in project.cli("review", "--reviewer", "seller").text
    assert "Nothing waits" in project.cli("review", "--reviewer", "lawyer-1").text
