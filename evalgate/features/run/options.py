"""Declares the options that `evalgate run` and `evalgate test` share. Each is a type annotation for typer."""

from pathlib import Path
from typing import Annotated

from typer import Option

from evalgate.model import limits

Outputs = Annotated[Path | None, Option(metavar="FILE", help="Take the answers from a JSONL file.")]
Command = Annotated[
    str | None, Option(metavar="CMD", help="Start CMD for each case, with the case as JSON on standard input.")
]
Python = Annotated[str | None, Option(metavar="MOD:FN", help="Call a Python function, plain or async, for each case.")]
SystemFile = Annotated[
    str | None, Option(metavar="FILE", help="Call the endpoint, model, function or command that a YAML file describes.")
]
Envelope = Annotated[bool, Option("--envelope", help="The reply is a whole output line, not just the answer.")]
Trials = Annotated[int, Option(metavar="K", min=1, max=limits.TRIALS, help="Trials of each case, at least.")]
Cases = Annotated[list[str] | None, Option(metavar="ID", help="Only this case. Repeat it for more.")]
Slices = Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="Only this slice. Repeat it for more.")]
Resume = Annotated[bool, Option("--resume", help="Finish a run that was interrupted.")]
KeepFrom = Annotated[
    str | None, Option("--from", metavar="RUN", help="Keep that run's outputs, and call only for the rest.")
]
Synthetic = Annotated[bool, Option("--synthetic", help="Record that the outputs are made up.")]
