"""An Inspect log: a header, and one sample for each id and epoch."""

import re
import string
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from evalgate.checks.base import excerpt
from evalgate.features.importing.batch import Batch, Node, Rules, unknown
from evalgate.features.importing.promptfoo import javascript
from evalgate.model import limits
from evalgate.model.errors import Fault, InputError
from evalgate.store.formats.entry import shown
from evalgate.store.formats.peer_files import open_archive, read_document

_ATTACHMENT = "attachment://"
_EDGE = r"[\s!-/:-@\[-`{-~]*"
"""What `match` strips from both ends of an answer: white space, and ASCII punctuation."""
_PLACES = {"begin": f"^{_EDGE}%s", "end": rf"%s{_EDGE}\Z", "exact": rf"^{_EDGE}%s{_EDGE}\Z", "any": "%s"}


def read_inspect(batch: Batch, path: Path) -> None:
    if path.suffix.lower() == ".json":
        log = Node.of(read_document(path))
        _read(batch, log, log["samples"] if isinstance(log.value, dict) else [])
        return
    if path.suffix.lower() != ".eval":
        raise InputError(Fault("is not .eval or .json. Name one of Inspect's logs.", shown(path)))
    with open_archive(path) as archive:
        header = next((name for name in ("header.json", "_journal/start.json") if name in archive.members), None)
        if not header:
            raise InputError(Fault("has no header.json. Name one of Inspect's logs.", shown(path)))
        names = [name for name in archive.members if name.startswith("samples/") and name.endswith(".json")]
        _read(batch, Node.of(archive.read(header)), (Node.of(archive.read(name)) for name in names))


def _read(batch: Batch, log: Node, samples: Iterable[Node]) -> None:
    if not isinstance(log.value, dict) or not log["eval"].value:
        raise log.refuse("has no `eval`. Name one of Inspect's logs.")
    task = log["eval"]
    batch.hide([task[key].value for key in ("model_args", "model_base_url", "model_roles", "model_generate_config")])
    batch.model = batch.redactor.message(task["model"].read(str)) or None
    batch.trials = max(task["config"]["epochs"].read(int), 1)
    if batch.trials > limits.TRIALS:
        raise task["config"]["epochs"].refuse(f"is over the limit of {limits.TRIALS} trials. Run fewer epochs.")
    scorers = _scorers(log)
    seen: dict[str, set[int]] = {}
    firsts: dict[str, tuple[Node, dict[str, Any]]] = {}
    for sample in samples:
        case, epoch = _case(sample), sample["epoch"].read(int) or 1
        if epoch in seen.setdefault(case["id"], set()):
            raise sample.refuse(f"`{case['id']}` has a sample for epoch {epoch} already. Give each its own id.")
        seen[case["id"]].add(epoch)
        kept = Node(replace(sample.entry, value=None), sample["metadata"].read(dict), sample.path)
        if firsts.setdefault(case["id"], (kept, case))[1] != case:
            raise sample.refuse(f"`{case['id']}` has another input or target in each epoch. Give each its own id.")
        recorded = {name: _outcome(sample["scores"][name]["value"].value) for name in sample["scores"].read(dict)}
        scorers |= {name: None for name in recorded if name not in scorers}
        line = {"case": case["id"], "trial": epoch} | _answer(sample, recorded)
        batch.add_output(sample, line, failed="fail" in recorded.values() and "error" not in line)
    if not firsts:
        raise log.refuse("holds no samples. Run the task again, without --no-log-samples.")
    for node, case in firsts.values():
        targets = case.pop("targets")
        checks = [rule for name, options in scorers.items() for rule in _rules(batch, name, options, targets)]
        expect = {"reference": "\n".join(targets)} if any(targets) else {}
        batch.add_case(node, case | {"expect": expect, "checks": checks}, node.value)
    _note_gaps(batch, log)


def _scorers(log: Node) -> dict[str, dict[str, Any] | None]:
    """The options of each, by the name of its scores. Inspect numbers a scorer that is used again."""
    scorers: dict[str, dict[str, Any] | None] = {}
    for scorer in log["eval"]["scorers"]:
        name = base = scorer["name"].read(str).removeprefix("inspect_ai/")
        count = 0
        while name in scorers:
            name = f"{base}{(count := count + 1)}"
        scorers[name] = {"scorer": base} | scorer["options"].read(dict)
    return scorers


def _rules(batch: Batch, name: str, options: dict[str, Any] | None, targets: list[str]) -> Rules:
    options = {"ignore_case": True} | (options or {})
    scorer, shared = options.pop("scorer", None), {"ignore_case": bool(options.pop("ignore_case")), "raw": True}
    if scorer not in ("includes", "match"):
        return unknown(name, "it needs a model" if name.startswith("model_graded") else "it runs code")
    if batch.redactor.value(targets) != targets:
        return unknown(name, "its target holds a secret")
    if scorer == "match":
        targets = [target.strip().strip(string.whitespace + string.punctuation) for target in targets]
    if not targets or not all(targets):
        return unknown(name, "the sample has no target")
    if scorer == "includes" and not options:
        return [{"text.contains": {"any": targets} | shared}]
    place = _PLACES.get(str(options.pop("location", "end")))
    if scorer != "match" or not place or options not in ({}, {"numeric": False}):
        return unknown(name, "evalgate has no check with its options")
    return [{"text.regex": {"match": [place % f"(?:{'|'.join(map(re.escape, targets))})"]} | shared}]


def _case(sample: Node) -> dict[str, Any]:
    if not isinstance(sample["id"].value, str | int) or sample["input"].value is None:
        raise sample.refuse("has no `id` or no `input`. Export the log again.")
    given, target = sample["input"], sample["target"]
    if isinstance(given.value, str):
        question = _attached(given.value, sample)
    else:  # A message's id differs in every run.
        question = [{key: _attached(message[key].plain(), sample) for key in ("role", "content")} for message in given]
    if choices := sample["choices"].plain():
        question = {"question": question, "choices": choices}
    targets = [node.read(str) for node in (target if isinstance(target.value, list) else [target])]
    return {"id": str(sample["id"].value).strip(), "input": question, "targets": targets}


def _answer(sample: Node, recorded: dict[str, str]) -> dict[str, Any]:
    output = sample["output"]
    if sample["error"].value or output["error"].value:
        return {"error": sample["error"]["message"].read(str) or output["error"].read(str) or "Inspect gave an error"}
    if sample["limit"].value:
        return {"error": f"Inspect stopped the sample at its {sample['limit']['type'].value} limit"}
    if sample["invalidation"].value:
        return {"error": "the sample is marked as invalid in the log"}
    text = output["completion"].read(str)
    if not text and not output["choices"].value:
        return {"error": "Inspect recorded no output"}
    if not text:  # Older logs have no `completion`.
        content = next(iter(output["choices"]))["message"]["content"]
        parts = [content] if isinstance(content.value, str) else [part["text"] for part in content]
        text = "\n".join(_attached(part.read(str), sample) for part in parts if part.value)
    calls = [
        {"name": call["function"].value, "arguments": _attached(call["arguments"].plain(), sample)}
        for message in sample["messages"]
        if message["source"].value != "input"
        for call in message["tool_calls"]
    ]
    return {
        "output": _attached(text, sample),
        "tool_calls": calls if sample["messages"].value else None,
        "meta": {"recorded": recorded} if recorded else None,
    }


def _attached(value: Any, sample: Node) -> Any:
    if isinstance(value, dict):
        return {key: _attached(item, sample) for key, item in value.items()}
    if isinstance(value, list):
        return [_attached(item, sample) for item in value]
    if not isinstance(value, str) or not value.startswith(_ATTACHMENT):
        return value
    if (attachment := sample["attachments"][value.removeprefix(_ATTACHMENT)]).value is None:
        raise attachment.refuse("is missing. Export the log again.")
    return attachment.read(str)


def _outcome(value: Any) -> str:
    """Only a letter says that an answer is wrong. Whether 0 or false is bad depends on the scorer."""
    values = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else [value]
    return "fail" if "I" in values or "N" in values else f"score {excerpt(javascript.stringify(value), 200)}"


def _note_gaps(batch: Batch, log: Node) -> None:
    dataset, status = log["eval"]["dataset"], log["status"].read(str) or "started"
    planned = max(len(dataset["sample_ids"].read(list)), dataset["samples"].read(int), len(batch.cases))
    if status != "success":
        batch.notices.append(f"The log's status is `{status}`. Finish it with `inspect eval-retry`, and import that.")
    elif planned > len(batch.cases):
        batch.notices.append(f"The log holds {len(batch.cases)} of the dataset's {planned} samples.")
    else:
        return
    batch.planned = planned
