"""Deciding writes nothing. Only the wrapper around it uses the cache."""

import shutil

from calibrating import answered, gold, judge, rules
from evalgate.decision.review import applying as pure
from evalgate.features.review import qualification_cache
from evalgate.features.review.open_run import load_open_run
from evalgate.model.verdict import CaseStatus


def opened_with_a_cold_cache(project):
    """A run that passes only on the word of a judge that qualified on another run."""
    gold(project, rules())
    answered(project, "r", ["a"], rules())
    judge(project, "r", {"a": "pass"})
    shutil.rmtree(project.root / ".evalgate_cache", ignore_errors=True)
    return load_open_run("r", workspace=project.root)


def files(project):
    return {path: path.stat().st_mtime_ns for path in project.root.rglob("*")}


def test_deciding_writes_nothing_and_the_wrapper_caches_the_same_result(project):
    opened = opened_with_a_cold_cache(project)
    before = files(project)
    state = pure.apply_reviews(opened.results, opened.context)
    assert state.after.cases["a"].status is CaseStatus.ACCEPTABLE
    assert files(project) == before
    assert qualification_cache.apply_reviews_with_cache(opened.results, opened.context) == state
    (written,) = files(project).keys() - before.keys()
    assert written.parent == project.root / ".evalgate_cache/facts"


def test_deciding_reads_nothing_from_the_cache(project, monkeypatch):
    opened = opened_with_a_cold_cache(project)
    with monkeypatch.context() as patch:
        patch.setattr(qualification_cache.JudgeQualifier, "is_qualified", lambda *_: False)
        assert qualification_cache.apply_reviews_with_cache(opened.results, opened.context).open_items
    assert qualification_cache.apply_reviews_with_cache(opened.results, opened.context).open_items
    assert not pure.apply_reviews(opened.results, opened.context).open_items
