"""What a review session is handed, and what it reads again or takes from the cache."""

import pytest

from evalgate.features.review.open_run import load_open_run
from evalgate.features.review.session import ReviewSession, StaleReviewError
from experts import LAWFUL, ROSTER, RUN, label, records, still_open, waiting

PASS = {"verdict": "pass", "reason": "Read it."}


def open_session(project, reviewer="lawyer-1", **options):
    return ReviewSession(load_open_run(RUN, workspace=project.root, cached_results=True), reviewer, **options)


def test_an_item_that_no_reviewer_is_left_to_close_goes_to_the_adjudicator(project):
    waiting(project, "ab", raters=3)
    label(project, "ab")
    label(project, "a", reviewer="lawyer-2")
    session = open_session(project, "chair", adjudicate=True)
    assert [entry.case for entry in session.list_entries()] == ["a"]
    session.submit(0, PASS | {"cause": "case"})
    assert still_open(project) == ["b"]


def test_evidence_that_is_damaged_or_removed_during_a_session_is_noticed(project):
    waiting(project, "ab")
    label(project, "a", "fail")
    session = open_session(project, earlier=True)
    (file,) = project.root.glob("reviews/*/*.jsonl")
    file.write_bytes(file.read_bytes().replace(b"fail", b"pass"))
    with pytest.raises(StaleReviewError, match="can no longer be read"):
        session.submit(0, PASS)
    file.unlink()
    assert session.open_item(1).given is None
    assert not records(project)


def test_results_under_a_changed_ruleset_are_cached_for_the_screen_alone(project):
    waiting(project, {"a": "We guarantee it."})

    def forbid(word):
        lawful = LAWFUL | {"checks": [{"text.regex": {"forbid": word}}]}
        project.write("rulesets/s.yaml", {"criteria": {"lawful": lawful}, "reviewers": ROSTER})

    def load(cached):
        return load_open_run(RUN, workspace=project.root, cached_results=cached).results

    forbid("guarantee")
    assert project.gate(RUN)[0] == "BLOCKED"
    (file,) = project.root.glob(".evalgate_cache/results/*")
    computed = load(cached=False)
    assert load(cached=True) == computed
    file.write_bytes(file.read_bytes().replace(b"guarantee", b"FROM-THE-CACHE"))
    assert "FROM-THE-CACHE" in str(load(cached=True).cases)
    assert load(cached=False) == computed
    assert "FROM-THE-CACHE" not in project.cli("gate", RUN, status=1).out
    file.write_bytes(b"")
    assert load(cached=True) == computed
    forbid("refund")
    assert load(cached=True) == load(cached=False)
    assert load(cached=True).cases != computed.cases
