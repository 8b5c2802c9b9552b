"""Reads a log of the Inspect eval framework as cases and answers, for `evalgate import inspect`.

A log has a header, and one sample for each id and epoch. Each id becomes a case, each epoch a trial (one attempt at the
case), and each scorer a check. A `.json` log is one document, and an `.eval` log is a ZIP archive of JSON files.

The log is read through `Node`, a value that knows its place in the file. Its `.value` is unchecked, `.read(type)`
checks the type and gives an empty value for a missing key, and `.read_json()` accepts any JSON.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evalgate.checks.base import excerpt
from evalgate.features.importing.batch import ImportBatch
from evalgate.features.importing.inspect_messages import read_conversation, read_input_messages, resolve_attachments
from evalgate.features.importing.inspect_scorers import ScorerSettings, read_scorers, translate_scorer
from evalgate.features.importing.node import Node
from evalgate.features.importing.promptfoo.javascript import stringify
from evalgate.model import limits
from evalgate.model.errors import InputError, InputProblem
from evalgate.store.formats.entry import display_path
from evalgate.store.formats.other_tools import open_archive, read_document

_HEADER_MEMBERS = ("header.json", "_journal/start.json")
"""Where an archive has its header. An interrupted log has only the second."""
_SETTINGS_WITH_SECRETS = ("model_args", "model_base_url", "model_roles", "model_generate_config")
# Inspect's letters for the scores that mean a wrong answer.
_INCORRECT = "I"
_NO_ANSWER = "N"
_SCORE_EXCERPT_LENGTH = 200
_MESSAGES_IN_ONE_EXCHANGE = 2
"""A question and its answer. They are the case's input and the output, so they are not kept as messages too."""


@dataclass(frozen=True)
class _Question:
    """The parts of a sample that must be the same in every epoch."""

    id: str
    input: Any
    targets: list[str]
    """The answers that count as correct."""


@dataclass
class _PendingCase:
    """A case that waits until all samples are read, since a later sample can reveal another scorer."""

    question: _Question
    metadata: Node
    """The first sample's metadata. Its location is that of the sample, to which an error about the case points."""
    epochs: set[int] = field(default_factory=set)


def read_inspect(batch: ImportBatch, path: Path) -> None:
    """Add the cases and answers of the log at `path` to the batch.

    Raises InputError if the file is not an Inspect log.
    """
    suffix = path.suffix.lower()
    if suffix == ".json":
        log = Node.from_entry(read_document(path))
        _read_log(batch, log, log["samples"] if isinstance(log.value, dict) else [])
    elif suffix == ".eval":
        _read_archive(batch, path)
    else:
        raise InputError(InputProblem("is not .eval or .json. Name one of Inspect's logs.", display_path(path)))


def _read_archive(batch: ImportBatch, path: Path) -> None:
    """Read an `.eval` log, unpacking one sample at a time."""
    with open_archive(path) as archive:
        header_name = next((name for name in _HEADER_MEMBERS if name in archive.members), None)
        if not header_name:
            raise InputError(InputProblem("has no header.json. Name one of Inspect's logs.", display_path(path)))
        sample_names = [name for name in archive.members if name.startswith("samples/") and name.endswith(".json")]
        samples = (Node.from_entry(archive.read(name)) for name in sample_names)
        _read_log(batch, Node.from_entry(archive.read(header_name)), samples)


def _read_log(batch: ImportBatch, log: Node, samples: Iterable[Node]) -> None:
    """Add an answer for each sample, and then a case for each id."""
    _read_header(batch, log)
    scorers = read_scorers(log)
    cases: dict[str, _PendingCase] = {}
    for sample in samples:
        question = _read_question(sample)
        epoch = sample["epoch"].read(int) or 1
        _register_sample(cases, sample, question, epoch)
        scores = {name: _describe_score(sample["scores"][name]["value"].value) for name in sample["scores"].read(dict)}
        for score_name in scores:
            scorers.setdefault(score_name, ScorerSettings("", {}))  # The header may not list every scorer.
        output = {"case": question.id, "trial": epoch} | _read_answer(sample, scores)
        batch.add_output(sample, output, failed="fail" in scores.values() and "error" not in output)
    if not cases:
        raise log.error("holds no samples. Run the task again, without --no-log-samples.")
    for case in cases.values():
        _add_case(batch, case, scorers)
    _mark_if_incomplete(batch, log)


def _read_header(batch: ImportBatch, log: Node) -> None:
    """Take the model, the number of trials and the secrets to mask from the log's header."""
    if not isinstance(log.value, dict) or not log["eval"].value:
        raise log.error("has no `eval`. Name one of Inspect's logs.")
    task = log["eval"]
    batch.mask_secrets_in([task[key].value for key in _SETTINGS_WITH_SECRETS])
    batch.model = batch.redactor.redact_message(task["model"].read(str)) or None
    epochs = task["config"]["epochs"]
    batch.trials = max(epochs.read(int), 1)
    if batch.trials > limits.TRIALS:
        raise epochs.error(f"is over the limit of {limits.TRIALS} trials. Run fewer epochs.")


def _register_sample(cases: dict[str, _PendingCase], sample: Node, question: _Question, epoch: int) -> None:
    """Note the sample's case and epoch in `cases`. Raise if an earlier sample with its id contradicts it."""
    if question.id in cases and epoch in cases[question.id].epochs:
        raise sample.error(f"`{question.id}` has a sample for epoch {epoch} already. Give each its own id.")
    # The case keeps only the metadata and the location, so that the rest of the sample can be freed.
    metadata = sample.detach(sample["metadata"].read(dict))
    case = cases.setdefault(question.id, _PendingCase(question, metadata))
    if case.question != question:
        raise sample.error(f"`{question.id}` has another input or target in each epoch. Give each its own id.")
    case.epochs.add(epoch)


def _add_case(batch: ImportBatch, case: _PendingCase, scorers: dict[str, ScorerSettings]) -> None:
    """Add the case to the batch, with a check for each scorer and its targets as the reference answer."""
    question = case.question
    checks: list[dict[str, Any]] = []
    for score_name, settings in scorers.items():
        checks += translate_scorer(score_name, settings, question.targets, batch.redactor)
    expect = {"reference": "\n".join(question.targets)} if any(question.targets) else {}
    fields = {"id": question.id, "input": question.input, "expect": expect, "checks": checks}
    batch.add_case(node=case.metadata, fields=fields, metadata=case.metadata.value)


def _read_question(sample: Node) -> _Question:
    """Return the sample's id, input and targets. The input is a text or a list of messages, with any choices."""
    if not isinstance(sample["id"].value, str | int) or sample["input"].value is None:
        raise sample.error("has no `id` or no `input`. Export the log again.")
    if isinstance(sample["input"].value, str):
        case_input = resolve_attachments(sample["input"].value, sample)
    else:
        case_input = read_input_messages(sample)
    choices = sample["choices"].read_json()
    if choices:
        case_input = {"question": case_input, "choices": choices}
    target = sample["target"]
    target_nodes = list(target) if isinstance(target.value, list) else [target]
    return _Question(str(sample["id"].value).strip(), case_input, [node.read(str) for node in target_nodes])


def _read_answer(sample: Node, scores: dict[str, str]) -> dict[str, Any]:
    """Return the fields of the sample's output record: the answer with Inspect's own scores, or an error."""
    messages = read_conversation(sample)
    has_calls = any(message.get("tool_calls") or _has_call_block(message) for message in messages)
    is_conversation = has_calls or len(messages) > _MESSAGES_IN_ONE_EXCHANGE
    error = _find_error(sample)
    if error:
        return {"error": error, "messages": messages if is_conversation else None}
    text = sample["output"]["completion"].read(str) or _read_first_choice(sample)
    answer = {"output": resolve_attachments(text, sample), "meta": {"recorded": scores} if scores else None}
    if is_conversation:
        return answer | {"messages": messages}
    return answer | {"tool_calls": [] if sample["messages"].value else None}


def _has_call_block(message: dict[str, Any]) -> bool:
    content = message["content"]
    return isinstance(content, list) and any(block["type"] == "tool_use" for block in content)


def _find_error(sample: Node) -> str | None:
    """Return why the sample has no usable answer, or None if it has one."""
    output = sample["output"]
    if sample["error"].value or output["error"].value:
        return sample["error"]["message"].read(str) or output["error"].read(str) or "Inspect gave an error"
    if sample["limit"].value:
        return f"Inspect stopped the sample at its {sample['limit']['type'].value} limit"
    if sample["invalidation"].value:
        return "the sample is marked as invalid in the log"
    if not output["completion"].read(str) and not output["choices"].value:
        return "Inspect recorded no output"
    return None


def _read_first_choice(sample: Node) -> str:
    """Return the text of the model's first choice, for older logs that have no `completion`."""
    first_choice = next(iter(sample["output"]["choices"]))
    content = first_choice["message"]["content"]
    parts = [content] if isinstance(content.value, str) else [part["text"] for part in content]
    return "\n".join(resolve_attachments(part.read(str), sample) for part in parts if part.value)


def _describe_score(score: Any) -> str:
    """Return "fail" if Inspect graded the answer as wrong, and otherwise the score as text.

    Only a letter says that an answer is wrong. Whether 0 or false is bad depends on the scorer.
    """
    if isinstance(score, dict):
        values = list(score.values())
    elif isinstance(score, list):
        values = score
    else:
        values = [score]
    if _INCORRECT in values or _NO_ANSWER in values:
        return "fail"
    score_text = stringify(score)  # Text as it is, and anything else as compact JSON, as for promptfoo's values.
    return f"score {excerpt(score_text, _SCORE_EXCERPT_LENGTH)}"


def _mark_if_incomplete(batch: ImportBatch, log: Node) -> None:
    """Mark the batch as partial, with a notice, if the evaluation did not finish or covered only some samples."""
    dataset = log["eval"]["dataset"]
    status = log["status"].read(str) or "started"
    planned = max(len(dataset["sample_ids"].read(list)), dataset["samples"].read(int), len(batch.cases))
    if status != "success":
        batch.planned_cases = planned
        batch.notices.append(f"The log's status is `{status}`. Finish it with `inspect eval-retry`, and import that.")
    elif planned > len(batch.cases):
        batch.planned_cases = planned
        batch.notices.append(f"The log holds {len(batch.cases)} of the dataset's {planned} samples.")
