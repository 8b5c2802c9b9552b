"""Takes answers from memory wherever a JSONL file of outputs is taken.

They are written to a temporary file, so that they meet the same reader, limits and errors as any other outputs.
"""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from evalgate.features.run import captured
from evalgate.features.run.views import RunView
from evalgate.model.bundled_answer import find_bundled_key
from evalgate.model.errors import InputError, InputProblem
from evalgate.shared.progress import Progress, no_progress
from evalgate.store.formats.entry import label_folder

Outputs = os.PathLike[str] | str | Mapping[str, Any] | Iterable[Mapping[str, Any]]
"""A JSONL file's path, a mapping from case ids to answers, or the outputs that such a file's lines would hold."""

_FILE_NAME = "outputs"
"""An error about the third item then begins with `outputs:3`."""


def run_captured(
    suite: str,
    *,
    name: str,
    outputs: Outputs,
    trials: int = 1,
    synthetic: bool = False,
    cases: Sequence[str] = (),
    slices: Sequence[str] = (),
    cluster: str | None = None,
    workspace: Path | str = ".",
    progress: Progress = no_progress,
) -> RunView:
    """Check answers that already exist, in a JSONL file or in memory, and store them as the run `name`.

    `cases` and `slices` limit the run to a part of the suite. If one output is invalid, all are refused.
    """
    with open_as_file(outputs) as path:
        return captured.run_captured(
            suite,
            name=name,
            outputs=path,
            trials=trials,
            synthetic=synthetic,
            cases=cases,
            slices=slices,
            cluster=cluster,
            workspace=workspace,
            progress=progress,
        )


@contextmanager
def open_as_file(outputs: Outputs) -> Iterator[Path]:
    """Yield the path of a JSONL file that holds the outputs."""
    if isinstance(outputs, str | os.PathLike):
        yield Path(outputs)
        return
    if isinstance(outputs, Mapping):
        outputs = [_to_output(case, answer) for case, answer in outputs.items()]
    with TemporaryDirectory() as folder, label_folder(Path(folder), ""):
        path = Path(folder, _FILE_NAME)
        with path.open("w", encoding="utf-8") as file:
            for number, output in enumerate(outputs, 1):
                file.write(_format_line(output, number))
        yield path


def _to_output(case: str, answer: Any) -> dict[str, Any]:
    """Return a case's answer as an output. Raise InputError if it is a whole reply, with passages or tool calls."""
    output = {"case": case, "output": answer}
    key = find_bundled_key(answer)
    if key:
        raise InputError(
            f"outputs: the answer for `{case}` has `{key}` in it, which would be graded as a part of the answer. "
            'Give a list of {"case": ID, "output": ANSWER, "retrieved": CHUNKS}.'
        )
    return output


def _format_line(output: object, number: int) -> str:
    """Return an output as a line of JSON. Raise InputError if it is no mapping, or JSON cannot hold it."""
    from evalgate.systems.function_worker import to_json_value

    if not isinstance(output, Mapping):
        message = (
            'the item is not a mapping. Give {"case": ID, "output": ANSWER} for each, or one mapping {ID: ANSWER}.'
        )
        raise InputError(InputProblem(message, _FILE_NAME, number))
    try:
        return json.dumps(dict(output), default=to_json_value) + "\n"
    except (TypeError, ValueError, RecursionError):
        message = "the item holds a value that is neither text nor JSON. Convert it, with `str` for example."
        raise InputError(InputProblem(message, _FILE_NAME, number)) from None
