"""The commands, their parameters, and the keys of their JSON. `python tests/surface.py` pins what is new.

It never drops a pin: a program that was written against a release must keep working.
"""

import json
import shlex
import shutil
from tempfile import TemporaryDirectory

from typer.main import get_command

from evalgate.cli.commands import register_commands
from evalgate.console.app import app
from harness import ROOT, Project

PINS = ROOT / "tests/surface.json"
_OWNER = "--reviewer product@example.com --reason Synthetic"
_LATER = "--until 2099-12-31"
CALLS = f"""
    validate
    doctor --command 'echo {{}}'
    schemas
    runs
    checks
    criteria shop
    check v1
    compare v1 v2
    gate v1
    gate v2 --baseline v1
    gate
    verify
    show v2 shipping --baseline v1
    slices v2 --by topic
    cost v2 --hourly-rate 100
    trend
    audit --at 2026-12-26
    probe v1
    ablation v1 v2
    cause list v1
    incident list
    incident show free-shipping
    calibrate v2
    judge v2 --dry-run
    judge v2 --probe --dry-run
    judge trial --against v2 --dry-run
    outcomes summary v2
    outcomes audit v2
    review summary v2
    report v2 --baseline v1 -o report.json
    report v2 --note -o note.json
    run shop --name new --outputs runs/v2/outputs.jsonl
    run shop --name live --command false --retries 0
    review override new shipping grounded {_OWNER} {_LATER}
    review signoff new regression {_OWNER}
    run shop --name next --command 'echo {{}}'
    review queue next
    review export next -o sheet.csv
    review import v2 labels.jsonl
    outcomes import new events.jsonl
    outcomes withdraw new events.jsonl {_OWNER}
    cause add v1 shipping --primary case --owner team --due 2099-12-31 --reason Synthetic
    release new
    review reaffirm v2 faithful {_OWNER}
    hook install
    hook uninstall
    import promptfoo {ROOT}/tests/peers/promptfoo/results.json --suite other --name other
    demo demo
    -C fresh init
    check absent
""".strip().splitlines()


def commands():
    """Each command's arguments by position, and its options with their defaults."""
    register_commands()
    found, waiting = {}, [("evalgate", get_command(app))]
    for path, command in waiting:
        waiting += [(f"{path} {name}", child) for name, child in getattr(command, "commands", {}).items()]
        arguments = [p for p in command.params if p.param_type_name == "argument"]
        found[path] = {f"{n}:{p.metavar}{'!' * p.required}" for n, p in enumerate(arguments, 1)}
        for option in (p for p in command.params if p not in arguments):
            default = "!" if option.required else "" if option.default in (None, False) else f"={option.default}"
            found[path] |= {name + default for name in option.opts}
    return found


def shapes(project):
    """The keys of each object in each call's JSON, with their types, on the workspace of format 1."""
    shutil.copytree(ROOT / "tests/format1/workspace", project.root, dirs_exist_ok=True)
    said = {"reviewer": "product@example.com", "reason": "Synthetic"}
    project.write("labels.jsonl", [said | {"case": "refund", "criterion": "faithful", "verdict": "pass"}])
    project.write(
        "events.jsonl", [said | {"document": "d", "answer": "a", "action": "accept", "at": "2026-07-01T09:00Z"}]
    )
    project.commit()
    found = {}
    for call in map(str.strip, CALLS):
        if "reaffirm" in call:
            project.write("rulesets/shop.yaml", project.files()["rulesets/shop.yaml"].replace(b"It keeps", b"It holds"))
        if call.startswith("import promptfoo"):  # All of the sample's assertions are imported, so add one that is not.
            code = project.write("code.yaml", {"tests": [{"assert": [{"type": "javascript", "value": "true"}]}]})
            project.cli("import", "promptfoo", code, "--suite", "other")
        done = project.cli(*shlex.split(call), "--json", status=None, env={"JUDGE_URL": "http://127.0.0.1:1"})
        assert (done.status == 2) == call.endswith("absent"), (call, done)
        shown = (project.root / call.split()[-1]).read_text() if call.startswith("report") else done.out
        _walk(json.loads(shown), call.replace(str(ROOT), "").split(" --re")[0] + " → ", found)
    return found


def _walk(value, path, found):
    if isinstance(value, list):
        for item in value:
            _walk(item, f"{path}[]", found)
    elif isinstance(value, dict):
        for key, item in ((key.replace(" ", "_"), item) for key, item in value.items()):
            kind = {bool: "boolean", int: "number", float: "number", str: "text", list: "list", dict: "object"}
            found.setdefault(path, set()).update([key] if item is None else [key, f"{key}:{kind[type(item)]}"])
            if not _is_rate(item):
                _walk(item, f"{path}.{key}", found)


def _is_rate(value):
    return isinstance(value, dict) and value.keys() == {"n", "of", "unit"}


def pinned():
    return {place: set(words.split()) for place, words in json.loads(PINS.read_text(encoding="utf-8")).items()}


if __name__ == "__main__":
    pins = pinned()
    with TemporaryDirectory() as folder:
        found = shapes(Project(folder))
    for place, words in (commands() | found).items():
        # A shape that recurs, such as a finding, is pinned where it first comes.
        if place in pins or not place.partition("→ ")[2] or words not in (found.get(known) for known in pins):
            pins[place] = pins.get(place, set()) | words
    lines = {
        place: " ".join(sorted(words - {word.rpartition(":")[0] for word in words}))
        for place, words in sorted(pins.items())
    }
    PINS.write_text(json.dumps(lines, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
