"""What `watch` sees of hidden files, and what the gate says without it. Git is real."""

import pytest

from evalgate.features.run import sealing
from evalgate.store import watched
from merges import tried
from pulls import FINE, INVALID, OPEN, RULES, holding, holding_either_way, merge, released, start

BETTER = FINE | {"b": "better"}
WATCHED = RULES | {"watch": ["prompts/", "*.cfg"]}
HIDDEN = ["prompts/.settings", "prompts/.config/mode.txt", ".bot.cfg"]


def begin(project):
    """Releases v1 on main, made when git already tracked the hidden files."""
    for name in (*HIDDEN, "bot.cfg", "prompts/.DS_Store"):
        project.write(name, "careful")
    project.write(".gitignore", ".local")
    project.commit()
    return start(project, WATCHED)


@pytest.fixture(params=["now", "by the last release"])
def repo(request, project, monkeypatch):
    with monkeypatch.context() as patch:
        if request.param != "now":
            patch.setattr(sealing, "hash_watched_files", lambda *given: watched.hash_watched_files(*given, hidden=()))
            patch.setattr(sealing, "hash_untracked_hidden_files", lambda *given: None)
        return begin(project)


def test_a_tracked_hidden_file_is_watched_and_no_other(repo):
    for name in ("prompts/.local", "prompts/.DS_Store", "prompts/.system.txt.swp"):
        repo.write(name, "noise")
    assert holding(repo) == holding(repo, "--stage", "merge") == {}

    for name in (*HIDDEN[:2], "prompts/.new"):
        repo.write(name, "bold")
    (repo.root / HIDDEN[2]).unlink()
    assert holding_either_way(repo) == {"fresh": INVALID}
    repo.commit()
    [release] = repo.json("gate")["releases"].values()
    [detail] = [condition["detail"] for condition in release["conditions"] if condition["id"] == "fresh"]
    assert ".bot.cfg, prompts/.config/mode.txt, prompts/.new" in detail and "prompts/.settings" in detail
    released(repo, "v2", BETTER)
    assert holding_either_way(repo) == {}


def test_a_critical_run_is_of_the_same_system_whichever_hidden_files_it_knew(repo):
    repo.run("v2", FINE | {"b": "critical"})
    assert holding(repo) == {"reruns": OPEN}


def test_a_hidden_file_may_be_added_to_git_after_the_run_but_not_edited(project):
    begin(project).write("prompts/.new", "careful")
    project.write("prompts/.env", "PASSWORD=guessable")
    released(project, "v2", BETTER)
    assert ".env" not in project.files()["runs/v2/run.json"].decode()
    (project.root / "prompts/.env").unlink()
    assert holding_either_way(project) == {}
    project.write("prompts/.new", "bold")
    assert holding_either_way(project) == {"fresh": INVALID}


def test_without_watch_fresh_is_not_measured_and_holds_nothing_up(project):
    start(project, RULES | {"watch": []}).write("prompts/system.txt", "Be bold.")
    merge(project)
    for stage in ("merge", "release"):
        [release] = project.json("gate", "--base", "main", "--stage", stage)["releases"].values()
        [fresh] = [condition for condition in release["conditions"] if condition["id"] == "fresh"]
        assert (release["verdict"], fresh["state"], fresh["required"]) == ("PASS", "NOT_MEASURED", False)
    project.define("abc", RULES | {"watch": []})
    assert holding(project) == {"fresh": INVALID}


@pytest.mark.parametrize(
    ("system", "advice"),
    [
        ("python: app.bot:answer", '`watch: ["app/bot.py", "system.yaml"]`'),
        ("command: python ./app/bot.py --key abc", '`watch: ["app/bot.py", "system.yaml"]`'),
        ("url: http://localhost:1", "`watch: [app/, prompts/]`"),
        ("command: sh it's", "`watch: [app/, prompts/]`"),
        ("command: '\"", "`watch: [app/, prompts/]`"),
    ],
)
def test_installing_the_hook_says_what_to_watch(project, system, advice):
    start(project, RULES | {"watch": []}).write("system.yaml", system)
    project.write("app/bot.py", "")
    assert advice in " ".join(project.json("hook", "install")["notices"])
    project.define("ab", RULES)
    assert "watch" not in " ".join(project.json("hook", "install")["notices"])


@pytest.mark.parametrize("has_system", [False, True], ids=["the stand-in", "a system of one's own"])
def test_from_init_to_a_harmless_merge_takes_no_other_step(project, has_system):
    project.commit()
    bot = "bot.py" if has_system else "starter_bot.py"
    options = ()
    if has_system:
        project.write(bot, "def answer(case):\n    return 'Lisbon'\n")
        project.write("system.yaml", "python: bot.py:answer")
        options = ("--from", project.write("faq.csv", "question,answer\nWhere?,Lisbon\n"))
    assert "`watch" in project.cli("init", *options).text
    project.cli("test")
    project.cli("accept")
    project.commit()
    assert ("No file is watched" in project.cli("hook", "install").text) is not has_system
    project.git("switch", "--create", "change")
    project.write("README.md", "Harmless.")
    project.commit()
    project.git("switch", "main")
    moved, said = tried(project, "merge", "change")
    assert moved and ("fresh: no file is watched" in said) is not has_system
    project.write(bot, "# Changed.")
    assert holding(project) == ({"fresh": INVALID} if has_system else {})
