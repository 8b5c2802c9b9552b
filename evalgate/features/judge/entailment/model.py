"""Loads the local judge's entailment model, and scores each claim of an answer against its sources.

An entailment (NLI) model reads a premise and a claim, and gives the probabilities that the premise entails or
contradicts the claim. `text.py` chooses the premise from the sources, and `verdict.py` turns the scores into a verdict.
torch and transformers come with the `local-judge` extra, and are imported only when a model is loaded.
"""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import PurePath
from threading import Lock
from typing import Any, NamedTuple

from evalgate.checks.best_passage import Window
from evalgate.features.judge.entailment.text import Evidence, evidence, in_english, windows
from evalgate.features.judge.entailment.verdict import ScoredClaim, SupportVerdict, UnscoredClaim, decide_support
from evalgate.model.errors import InputError

DEFAULT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
REVISION = 3
"""Raise this with any change to the chosen text, the scores or the thresholds. It ends every qualification."""

_MAX_TOKENS = 512
_BATCH_SIZE = 8

ClaimsWithSources = list[tuple[str, list[str]]]
"""The claims of one answer, each with the texts of the sources that it may rely on."""


class _LoadedModel(NamedTuple):
    tokenizer: Any
    classifier: Any
    labels: list[str]
    """The names of the classifier's outputs, in order and in lower case."""


class _ModelInput(NamedTuple):
    """A claim that the model can read, with the source text that was chosen for it."""

    claim: str
    chosen: Evidence


class EntailmentModel:
    """An entailment model that is loaded into this process."""

    def __init__(self, name: str) -> None:
        """Load the model in a folder, or with a name on the Hugging Face hub. Raise InputError if that fails."""
        self._tokenizer, self._classifier, self._labels = _load_model(name)
        self._max_tokens = min(self._tokenizer.model_max_length, _MAX_TOKENS)
        self._lock = Lock()

    def judge(self, claims: ClaimsWithSources) -> SupportVerdict:
        """Return whether the sources support all the claims of one answer. Several threads may call this."""
        with self._lock:  # A tokenizer cannot serve two threads at once.
            return decide_support(self.score_claims(claims))

    def score_claims(self, claims: ClaimsWithSources) -> list[ScoredClaim | UnscoredClaim]:
        """Return each claim's scores, or the reason why it has none, in the order of the claims."""
        split_source = cache(windows)  # An answer's claims often share their sources.
        prepared = []
        for claim, sources in claims:
            source_windows = [window for source in sources for window in split_source(source)]
            prepared.append(self._prepare(claim, source_windows))

        model_inputs = [item for item in prepared if isinstance(item, _ModelInput)]
        scored: list[ScoredClaim] = []
        for start in range(0, len(model_inputs), _BATCH_SIZE):
            scored += self._score_batch(model_inputs[start : start + _BATCH_SIZE])
        scored_in_order = iter(scored)
        return [item if isinstance(item, UnscoredClaim) else next(scored_in_order) for item in prepared]

    def _prepare(self, claim: str, source_windows: Sequence[Window]) -> _ModelInput | UnscoredClaim:
        """Choose the source text to read beside a claim, or say why the model cannot be asked about it."""
        if not source_windows:
            return UnscoredClaim(claim, "There is no source text for this claim")
        chosen = evidence(claim, source_windows)
        if not in_english(claim, chosen.premise):
            return UnscoredClaim(claim, "The local judge reads English only, and this claim or its source may not be")
        token_count = len(self._tokenize([chosen.premise], [claim])["input_ids"][0])
        if token_count > self._max_tokens:
            return UnscoredClaim(claim, "This claim and its passages are too long for the model")
        return _ModelInput(claim, chosen)

    def _score_batch(self, batch: list[_ModelInput]) -> list[ScoredClaim]:
        tokens = self._tokenize([item.chosen.premise for item in batch], [item.claim for item in batch])
        probability_rows = self._classifier(**tokens).logits.softmax(-1).tolist()
        scored = []
        for (claim, chosen), row in zip(batch, probability_rows, strict=True):
            probabilities = dict(zip(self._labels, row, strict=True))
            scored.append(
                ScoredClaim(
                    claim=claim,
                    passage=chosen.passage,
                    entailment=probabilities["entailment"],
                    contradiction=probabilities.get("contradiction", 0),  # A model with two labels may lack this one.
                    overlap=chosen.overlap,
                    new_number=chosen.new_number,
                )
            )
        return scored

    def _tokenize(self, premises: list[str], claims: list[str]) -> Any:
        return self._tokenizer(premises, claims, padding=True, truncation=False, return_tensors="pt", verbose=False)


def find_cached_commit(name: str) -> str | None:
    """Return the commit of a hub model that this machine would load, or None if it has not been downloaded."""
    _disable_hub_side_effects()
    try:
        from huggingface_hub import try_to_load_from_cache  # type: ignore[import-not-found, unused-ignore]

        config_path = try_to_load_from_cache(name, "config.json")
    except (ImportError, ValueError):  # Loading the model will say what is wrong.
        return None
    # The hub's cache keeps each version in a folder that is named for its commit.
    return PurePath(config_path).parent.name if isinstance(config_path, str) else None


def _disable_hub_side_effects() -> None:
    """Keep the hub's client from reporting on its use, and from asking the hub to convert weights of an old format."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")


def _load_model(name: str) -> _LoadedModel:
    """Load a model from this machine, or else download it. Raise InputError, with a remedy, if neither works."""
    _disable_hub_side_effects()
    try:
        import torch
        import transformers
    except ImportError as error:
        raise InputError(
            "The local judge needs the `local-judge` extra. In a clone of evalgate, run: pip install '.[local-judge]'"
        ) from error
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()

    def load(offline: bool) -> _LoadedModel:
        options = {"local_files_only": offline, "trust_remote_code": False}
        config = transformers.AutoConfig.from_pretrained(name, **options)
        labels = [str(label).casefold() for _, label in sorted(config.id2label.items())]
        if "entailment" not in labels or len(labels) < 2:
            raise InputError(
                f"`{name}` is not an entailment model: it does not choose between `entailment` and other labels. "
                f"Use one that does, such as `{DEFAULT_MODEL}`."
            )
        classifier, loading_info = transformers.AutoModelForSequenceClassification.from_pretrained(
            name, output_loading_info=True, **options
        )
        if loading_info["missing_keys"]:  # transformers would fill the gaps with random weights.
            raise OSError("some of its weights are missing")
        # With `split_special_tokens`, a `[SEP]` in an answer is read as ordinary text.
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, split_special_tokens=True, **options)
        if len(tokenizer) * 2 < config.vocab_size:  # Without its files, a tokenizer is built that knows no words.
            raise OSError("its tokenizer's files are missing")
        return _LoadedModel(tokenizer, classifier.to(torch.float32).eval().requires_grad_(False), labels)

    try:
        try:
            return load(offline=True)
        except OSError:
            return load(offline=False)
    except InputError:
        raise
    except Exception as error:  # Each file format has errors of its own, and so has the hub's client.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        if cause.startswith("Repo id"):  # transformers takes a path that leads nowhere for a misspelt name on the hub.
            cause = "there is no such folder"
        raise InputError(
            f"The model `{name}` could not be loaded: {cause}. Give a name on the Hugging Face hub, which must be "
            "reachable the first time, or a folder with the model's configuration, tokenizer and weights."
        ) from error
