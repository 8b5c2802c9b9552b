"""A process builds the subject of each case once, and what it remembers is what it would build."""

from random import Random

from evalgate.features.review import context
from evalgate.model.ruleset import Ruleset
from evalgate.shared.evaluating import engine_for
from evalgate.store.runs import open_run
from evalgate.store.workspace import Workspace

CASES = [{"id": name, "sources": ["terms"]} for name in "abcd"]
SOURCES = [{"id": "terms", "text": "Uptime is high.", "status": "approved"}]


def test_remembered_subjects_are_those_of_the_same_run_and_ruleset(project, monkeypatch):
    project.define(CASES, sources=SOURCES)
    for name in ("old", "new"):
        project.run(name, dict.fromkeys("abcd", f"The {name} answer [terms]."))
    runs = [open_run(Workspace(project.root), name) for name in ("old", "new")]
    plain = runs[0].ruleset
    judged = Ruleset.model_validate(plain.dump_written_keys() | {"judge": {"name": "a-judge"}})
    build, built, random = context.build_subject, [], Random(0)
    monkeypatch.setattr(context, "build_subject", lambda *arguments: built.append(1) or build(*arguments))
    for _ in range(60):
        run, ruleset, asked = random.choice(runs), random.choice([plain, judged]), random.sample("abcdxy", 3)
        engine = engine_for(run, ruleset)
        expected = [(c.id, build(engine, c, outputs)) for c, _, outputs in run.cases_with_outputs() if c.id in asked]
        assert list(context.build_subjects(run, ruleset, asked).items()) == expected
    assert len(built) == len(CASES) * 4


def test_the_subjects_of_a_large_run_are_not_kept(project, monkeypatch):
    project.define(CASES, sources=SOURCES)
    project.run("large", dict.fromkeys("abcd", "The answer of a large run [terms]."))
    run = open_run(Workspace(project.root), "large")
    monkeypatch.setattr(context, "_MAX_CASES_REMEMBERED", len(CASES) - 1)
    first, second = (context.build_subjects(run, run.ruleset, ["a"])["a"] for _ in range(2))
    assert first == second
    assert first is not second
