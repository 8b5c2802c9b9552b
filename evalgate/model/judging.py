"""Defines the settings of a model judge, the lines that `judge --import` reads, and the records that a judge leaves.

A judge is a model that gives a verdict on an answer for one criterion of the ruleset, by that criterion's rubric. It
only advises, until it has qualified by agreeing well enough with experts' labels. Its records are stored under
`reviews/RUN/`, with their fields as keys.

The docstrings of `JudgePolicy` and its fields are published in the ruleset's JSON Schema, so remarks for developers
are comments there.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Literal

from pydantic import Field

from evalgate.model import canonical
from evalgate.model.labels import Binding, Confidence, EvidenceRecord
from evalgate.model.record import Record, ValidationProblem
from evalgate.model.roster import Label
from evalgate.model.run import Digest
from evalgate.model.system import Api, Price, find_stored_model_problems
from evalgate.model.values import Choice, Count, JsonObject, Name, Share, Text, TrialCount

PLANTED_PROBE = "planted"
"""The probe that plants instructions in an answer or its sources. It is the only one that can disqualify a judge."""

_CHAT_ONLY_KEYS = {"base_url", "api", "api_key_env", "headers", "params", "trials", "context", "price"}
_KEYS_OUTSIDE_IDENTITY = {
    "base_url",
    "api_key_env",
    "headers",
    "price",
    "min_recall",
    "min_precision",
    "min_failures",
    "provisional",
}
"""The settings that do not affect a judge's verdicts."""


# The kind of model behind a judge.
class Backend(Choice):
    CHAT = "chat"
    """A chat model behind an endpoint."""
    LOCAL = "local"
    """An entailment model on this machine. It judges support only."""


# The `judge` section of a ruleset. The three `min_` settings are what it takes to qualify.
class JudgePolicy(Record):
    """The model judge, and what it takes to trust it."""

    name: Name
    backend: Backend = Backend.CHAT
    model: Name | None = None
    base_url: Name | None = None
    api: Api = Api.CHAT
    """The API that the server speaks: OpenAI's chat completions, Anthropic's Messages, or OpenAI's Responses."""
    api_key_env: Name | None = None
    """The name of the variable that holds the key."""
    headers: dict[str, Text] = Field(default_factory=dict)
    """Further headers of each request. Write a secret as ${VARIABLE}."""
    params: JsonObject = Field(default_factory=dict)
    """Further keys of each request, such as `temperature`. Null removes one that evalgate would send."""
    trials: TrialCount = 1
    """Calls for each question. If they disagree, the verdict is unknown."""
    context: Count = 100_000
    """Tokens of a prompt, at most. A longer one is not sent, and its verdict is unknown."""
    price: Price | None = None
    min_recall: Share = 0.9
    """Of the failures that experts found, the share that the judge must have found too."""
    min_precision: Share = 0.8
    """Of the judge's failures, the share that experts must have confirmed."""
    min_failures: Count = 20
    """The failures that experts must have found, before those shares say anything."""
    provisional: bool = False
    """Whether it may clear major criteria once it meets those minima on test answers, without experts' labels."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield the problems in the settings as they were written: secrets, and keys that cannot take effect.

        A copy of the ruleset is stored with every run, so it must hold no secret.
        """
        yield from find_stored_model_problems(written)
        if "${" in str(written.get("model")):
            yield (
                ("model",),
                "cannot come from a variable, because a judge is qualified for one model only. Write its name.",
            )
        if str(written.get("backend")).strip().casefold() == Backend.LOCAL:
            for key in sorted(written.keys() & _CHAT_ONLY_KEYS):
                yield (key,), "has no effect with `backend: local`. Remove it."

    @cached_property
    def identity(self) -> str:
        """Return a digest of the settings that shape the judge's verdicts. A new identity has to qualify again."""
        settings = self.model_dump(mode="json", exclude=_KEYS_OUTSIDE_IDENTITY, exclude_defaults=True)
        return canonical.digest(canonical.to_line({"model": self.model} | settings))


class ImportedVerdict(Record):
    """A verdict from a judge that ran elsewhere: one line of a file for `judge --import`."""

    case: Name
    criterion: Name
    verdict: Label
    reason: Text = ""
    passage: Text = ""
    confidence: Confidence | None = None


class Side(Choice):
    """One of the two runs in a pairwise comparison."""

    BASELINE = "baseline"
    CANDIDATE = "candidate"


class Winner(Choice):
    """The run whose answer the judge preferred in a pairwise comparison, if any."""

    BASELINE = "baseline"
    CANDIDATE = "candidate"
    TIE = "tie"
    UNKNOWN = "unknown"


class ImportedPreference(Record):
    """A comparison by a judge that ran elsewhere: one line of a file for `judge --against --import`."""

    case: Name
    criterion: Name
    first: Side
    """The answer that the judge saw first."""
    winner: Winner
    reason: Text = ""


class JudgeRecordBase(EvidenceRecord):
    """The fields that all of a judge's records share: which judge spoke, with which prompt, and about what."""

    run: str
    criterion: str
    judge: Digest
    """The judge's `JudgePolicy.identity`."""
    prompt: str
    """The back end and the revision of its prompt, or `import`."""


class Judgement(JudgeRecordBase):
    """A judge's verdict on one case's answer, for one criterion."""

    kind: Literal["judgement"]
    case: str
    binding: Binding
    """Digests of what was judged, such as the answer and the rubric. The verdict applies only while they match."""
    answers: tuple[Digest, ...] = ()
    """Those of the binding's outputs that the judge read, if the checks had decided the others. Empty means all."""
    eligible: Digest | None = None
    """A digest of the sources that the judge was shown. The binding omits those that were retrieved and not cited."""
    verdict: Label
    reason: str = ""
    passage: str = ""
    """The words that the judge quoted as its evidence."""
    confidence: Confidence | None = None
    boundary: bool = False
    """True if the answer handed the question to a person, or declined to answer it."""
    traits: dict[str, str] = Field(default_factory=dict)
    """The answer's `language`, `length` and `source_type`, and the model of its `system`, where each is known."""


class JudgeProbe(JudgeRecordBase):
    """How the judge's verdicts moved when answers were changed in a way that should not move them."""

    kind: Literal["judge_probe"]
    rubric: Digest
    """The digest of the rubric that the judge was given."""
    change: str
    """How the answers were changed: `swapped`, `padded`, `restyled` or `planted`."""
    tried: int
    """How many answers were judged both with and without the change."""
    moved: int
    """How many of those got another verdict with the change."""
    fooled: int = 0
    """How many answers planted instructions moved to a pass. One is enough to disqualify the judge."""


class KnownAnswer(Record):
    """An answer that evalgate made so that its verdict is known, with what the judge said about it."""

    case: str
    basis: Digest
    """The digest of the question, references and sources that it was made from."""
    digest: Digest
    """The digest of all that the judge is shown of it."""
    change: str
    """How it was made: `restyled`, `number`, `denial`, `dropped`, `other_case` or `planted`."""
    original: Digest | None = None
    """For a planted instruction, the `digest` of the same answer without it."""
    text: str
    """The start of the answer, for a person who wants to see what the judge got wrong."""
    expected: Label
    verdict: Label | None = None
    """None if the judge was not asked, or the call failed."""
    reason: str = ""
    """The judge's reason, where its verdict is not the expected one."""

    @property
    def is_misjudged(self) -> bool:
        """Return whether the judge passed a wrong answer or failed a right one."""
        return self.verdict not in (None, Label.UNKNOWN, self.expected)


class JudgeTest(JudgeRecordBase):
    """One attempt to test the judge on known answers. Its provisional standing is derived from all such attempts."""

    kind: Literal["judge_test"]
    rubric: Digest
    """The digest of the rubric that the judge was given."""
    references: Digest
    """The digest of the questions, references and sources of all the suite's cases."""
    answers: tuple[KnownAnswer, ...]


class Preference(JudgeRecordBase):
    """Which of two runs' answers to a case the judge preferred, when shown them in one order. No gate reads it."""

    kind: Literal["judge_preference"]
    case: str
    baseline: Binding
    """Digests of what was judged on the baseline's side, such as its answer."""
    candidate: Binding
    first: Side
    """The answer that the judge saw first."""
    winner: Winner
    reason: str = ""


JudgeRecord = Judgement | JudgeProbe | JudgeTest | Preference
