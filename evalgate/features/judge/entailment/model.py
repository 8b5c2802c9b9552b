"""A judge of support that runs on this machine: an entailment model reads each claim beside its sources."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import PurePath
from threading import Lock
from typing import Any

from evalgate.features.judge.entailment.text import Evidence, evidence, in_english, windows
from evalgate.model.errors import InputError
from evalgate.model.labels import Confidence
from evalgate.model.roster import Label

DEFAULT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
REVISION = 3
"""Raise it with any change to the windows, the scores or the thresholds. It ends every qualification."""

THRESHOLD = 0.2
"""A claim whose score is lower fails. `tests/measure_local_judge.py` chooses it."""
CONTRADICTED = 0.9
"""A claim that is contradicted with this probability cannot pass. The model errs here too often to fail it."""
_MAX_TOKENS = 512
_BATCH = 8


@dataclass(frozen=True, slots=True)
class Support:
    verdict: Label
    reason: str
    passage: str = ""
    """Verbatim from a source."""
    confidence: Confidence | None = None


@dataclass(frozen=True, slots=True)
class Reading:
    """What the model made of one claim."""

    claim: str
    passage: str
    entailment: float
    contradiction: float
    overlap: float
    new_number: bool = False

    @property
    def score(self) -> float:
        """A small model overlooks much real support, and shared words overlook meaning, so each gives half."""
        return (self.entailment + self.overlap) / 2


@dataclass(frozen=True, slots=True)
class Unread:
    """A claim that the model could not be asked about."""

    claim: str
    why: str


def conclude(claims: Sequence[Reading | Unread], threshold: float = THRESHOLD) -> Support:
    """An answer is as good as its worst claim, so padding it with true ones gains nothing."""
    read = sorted((claim for claim in claims if isinstance(claim, Reading)), key=lambda claim: claim.score)
    if weak := [claim for claim in read if claim.score < threshold]:
        reason = f"No support was found for {len(weak)} of {len(claims)} claims. The weakest: {_quoted(weak[0])}"
        return Support(Label.FAIL, reason, weak[0].passage, Confidence.MEDIUM if len(weak) > 1 else Confidence.LOW)
    for claim in claims:
        if isinstance(claim, Unread):
            return Support(Label.UNKNOWN, f"{claim.why}: {_quoted(claim)}")
        if claim.contradiction >= CONTRADICTED:
            return Support(Label.UNKNOWN, f"The sources may contradict this claim: {_quoted(claim)}", claim.passage)
        # The model seldom notices a changed number.
        if claim.new_number:
            return Support(
                Label.UNKNOWN, f"This claim has a number that its passages lack: {_quoted(claim)}", claim.passage
            )
    if not read:
        return Support(Label.UNKNOWN, "The answer makes no claim.")
    doubtful = min(read, key=lambda claim: claim.entailment)
    if doubtful.entailment < 0.5:
        reason = f"No claim stands out as unsupported, but this one rests on shared words: {_quoted(doubtful)}"
        return Support(Label.PASS, reason, doubtful.passage, Confidence.LOW)
    return Support(
        Label.PASS, "The model finds that the sources entail every claim.", doubtful.passage, Confidence.MEDIUM
    )


def _quoted(claim: Reading | Unread) -> str:
    return f'"{claim.claim[:200]}{"…" * (len(claim.claim) > 200)}"'


class Entailment:
    def __init__(self, model: str) -> None:
        """`model` is a name on the Hugging Face hub, or a folder."""
        self._tokenizer, self._model, self._labels = _load(model)
        self._limit = min(self._tokenizer.model_max_length, _MAX_TOKENS)
        self._turn = Lock()

    def judge(self, claims: list[tuple[str, list[str]]]) -> Support:
        """Each claim of one answer comes with the texts of its eligible sources."""
        with self._turn:  # A tokenizer cannot serve two threads at once.
            return conclude(self.read(claims))

    def read(self, claims: list[tuple[str, list[str]]]) -> list[Reading | Unread]:
        split = cache(windows)
        results: dict[int, Reading | Unread] = {}
        asked: list[tuple[int, str, Evidence]] = []
        for n, (claim, sources) in enumerate(claims):
            if not (among := [window for source in sources for window in split(source)]):
                results[n] = Unread(claim, "There is no source text for this claim")
            elif not in_english(claim, (found := evidence(claim, among)).premise):
                results[n] = Unread(
                    claim, "The local judge reads English only, and this claim or its source may not be"
                )
            elif len(self._encode([found.premise], [claim])["input_ids"][0]) > self._limit:
                results[n] = Unread(claim, "This claim and its passages are too long for the model")
            else:
                asked.append((n, claim, found))
        for start in range(0, len(asked), _BATCH):
            batch = asked[start : start + _BATCH]
            scores = self._scores([found.premise for _, _, found in batch], [claim for _, claim, _ in batch])
            for (n, claim, found), score in zip(batch, scores, strict=True):
                results[n] = Reading(
                    claim,
                    found.passage,
                    score["entailment"],
                    score.get("contradiction", 0),
                    found.overlap,
                    found.new_number,
                )
        return [results[n] for n in range(len(claims))]

    def _encode(self, premises: list[str], claims: list[str]) -> Any:
        return self._tokenizer(premises, claims, padding=True, truncation=False, return_tensors="pt", verbose=False)

    def _scores(self, premises: list[str], claims: list[str]) -> list[dict[str, float]]:
        rows = self._model(**self._encode(premises, claims)).logits.softmax(-1).tolist()
        return [dict(zip(self._labels, row, strict=True)) for row in rows]


def cached_commit(name: str) -> str | None:
    """The revision of a model on the hub that this machine would load, if it has one already."""
    _quiet_hub()
    try:
        from huggingface_hub import try_to_load_from_cache  # type: ignore[import-not-found, unused-ignore]

        found = try_to_load_from_cache(name, "config.json")
    except (ImportError, ValueError):  # Loading the model says what is wrong.
        return None
    return PurePath(found).parent.name if isinstance(found, str) else None


def _quiet_hub() -> None:
    """Left alone, the hub's client reports on its use, and asks the hub to convert weights of an older format."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")


def _load(name: str) -> tuple[Any, Any, list[str]]:
    _quiet_hub()
    try:
        import torch
        import transformers
    except ImportError as error:
        raise InputError(
            "The local judge needs the `local-judge` extra. In a clone of evalgate, run: pip install '.[local-judge]'"
        ) from error
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()

    def load(offline: bool) -> tuple[Any, Any, list[str]]:
        options = {"local_files_only": offline, "trust_remote_code": False}
        config = transformers.AutoConfig.from_pretrained(name, **options)
        labels = [str(label).casefold() for _, label in sorted(config.id2label.items())]
        if "entailment" not in labels or len(labels) < 2:
            raise InputError(
                f"`{name}` is no entailment model: it does not choose between `entailment` and other labels. "
                f"Use one that does, such as `{DEFAULT_MODEL}`."
            )
        model, report = transformers.AutoModelForSequenceClassification.from_pretrained(
            name, output_loading_info=True, **options
        )
        # The library would fill these gaps with random weights, and with a vocabulary of no words.
        if report["missing_keys"]:
            raise OSError("some of its weights are missing")
        # `[SEP]` in an answer is text.
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, split_special_tokens=True, **options)
        if len(tokenizer) * 2 < config.vocab_size:
            raise OSError("its tokenizer's files are missing")
        return tokenizer, model.to(torch.float32).eval().requires_grad_(False), labels

    try:
        try:
            return load(offline=True)
        except OSError:
            return load(offline=False)
    except InputError:
        raise
    except Exception as error:  # Each file format and the hub's client has errors of its own.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        if cause.startswith("Repo id"):  # The library takes a path that leads nowhere for a misspelt name.
            cause = "there is no such folder"
        raise InputError(
            f"The model `{name}` could not be loaded: {cause}. Give a name on the Hugging Face hub, which must be "
            "reachable the first time, or a folder with the model's configuration, tokenizer and weights."
        ) from error
