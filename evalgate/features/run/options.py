"""Declares the options that `evalgate run` and `evalgate test` share. Each is a type annotation for typer."""

from pathlib import Path
from typing import Annotated

from typer import Option

from evalgate.model import limits

OutputsFileOption = Annotated[Path | None, Option(metavar="FILE", help="Take the answers from a JSONL file.")]
CommandOption = Annotated[
    str | None, Option(metavar="CMD", help="Start CMD for each case, with the case as JSON on standard input.")
]
PythonFunctionOption = Annotated[
    str | None, Option(metavar="MOD:FN", help="Call a Python function, plain or async, for each case.")
]
InterpreterOption = Annotated[
    str | None, Option(metavar="PATH", help="Run --python under this Python or virtual environment, such as .venv.")
]
SystemFileOption = Annotated[
    str | None, Option(metavar="FILE", help="Call the endpoint, model, function or command that a YAML file describes.")
]
EnvelopeFlag = Annotated[
    bool,
    Option(
        "--envelope",
        help="Read each reply as JSON with `output` and keys such as `retrieved`, not as the answer alone.",
    ),
]
TrialsOption = Annotated[int, Option(metavar="K", min=1, max=limits.TRIALS, help="Run each case at least K times.")]
CaseFilterOption = Annotated[
    list[str] | None, Option(metavar="ID", help="Use only this case. Repeat the option for more.")
]
SliceFilterOption = Annotated[
    list[str] | None,
    Option(
        metavar="KEY=VALUE", help="Use only the cases in this group, such as topic=sla. Repeat the option for more."
    ),
]
ResumeFlag = Annotated[bool, Option("--resume", help="Finish a run that was interrupted.")]
KeepFromRunOption = Annotated[
    str | None, Option("--from", metavar="RUN", help="Reuse RUN's outputs, and call the system only for the rest.")
]
SyntheticFlag = Annotated[bool, Option("--synthetic", help="Mark the answers as made up, so that reports say so.")]
