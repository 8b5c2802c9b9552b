"""Defines `Answer`, which parses a system's output into the parts that checks look at.

An output is plain text or JSON. Its parts are the *text* that a person would read, the *claims* (single statements,
each with its citations), the *disposition* (whether the system answered, escalated to a person or abstained) and the
*handoff* (what it passes to that person). A part is computed when a check first needs it. The suite's ruleset, which is
its file of checks, says where in a JSON output each part is.

A model's *reasoning*, in tags such as `<think>`, is in none of these parts, so that it can earn no pass.
"""

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from evalgate.checks import patterns
from evalgate.checks.cached_part import cached_part
from evalgate.checks.claims import Citation, Claim, ParsedProse, WrongShapeError, describe_json_type, parse_json_claims
from evalgate.checks.lookup import CitedSource, SourceLookup
from evalgate.model import canonical, limits
from evalgate.model.case import Case, Disposition
from evalgate.model.json_parser import parse_json, parse_strict_json
from evalgate.model.output import Output
from evalgate.model.plain_text import to_plain_text
from evalgate.model.reasoning import may_have_reasoning, remove_tags, separate_reasoning
from evalgate.model.record import KeyPath
from evalgate.model.ruleset import AnswerFormat, AnswerShape
from evalgate.model.transcript import Transcript, read_transcript
from evalgate.model.values import to_plain_json

if TYPE_CHECKING:
    from evalgate.checks.source_names import SourceNames

READER_REVISION = 2
"""Raise it when a change to the parsing of answers, or to the built-in criteria, can change a finding."""

# Any character but white space, a control character or a zero-width one.
_VISIBLE = re.compile(r"[^\s\x00-\x1f\u200b-\u200f\u2060\ufeff]")
# An escaped backslash, which is skipped, or (group 1) a run of escapes of non-ASCII characters, such as `\u9000`.
_NON_ASCII_ESCAPES = re.compile(r"\\\\|((?:\\u(?!00[0-7])[0-9a-fA-F]{4})+)")

_NON_ANSWERS = frozenset({Disposition.ESCALATE, Disposition.ABSTAIN})


class Answer:
    """One output of the system, with everything that a check may look at.

    Reading a part that has the wrong shape, such as `data` of prose, raises an exception that makes the check SKIPPED.
    """

    may_state_nothing = False
    """Whether it is small talk in a conversation, which needs no claims because another reply has some."""

    def __init__(self, case: Case, output: Output, shape: AnswerShape, sources: SourceLookup) -> None:
        self.case = case
        self.output = output
        self.shape = shape
        """The ruleset's `answer` section, which says how outputs are read."""
        self.sources = sources
        """Looks up the sources that this answer can cite."""
        self.is_json = shape.format is AnswerFormat.JSON and not output.refusal
        """Whether the ruleset expects JSON. The output itself may still be invalid. A refusal is always text."""

        self._value = output.output
        self._value_as_text = _to_text(output.output)
        self.reasoning = ""
        """The reasoning that came with the answer, in its tags. Only checks that forbid something read it."""
        if may_have_reasoning(self._value_as_text):
            self._value, self.reasoning = separate_reasoning(output.output)
            if self.reasoning:
                self._value_as_text = _to_text(self._value)

    @cached_part
    def raw(self) -> str:
        """Return the whole output but its reasoning, as text. JSON escapes such as `\\u9000` are decoded."""
        text = self._value_as_text
        has_escapes = "\\" in text and "\\u" in text  # The first search is far quicker, and mostly settles it.
        if has_escapes and isinstance(self._value, str) and not self.json_error:
            return _NON_ASCII_ESCAPES.sub(_decode_escapes, text)
        return text

    @cached_part
    def transcript(self) -> Transcript:
        """Return the conversation that the answer is part of, with the calls that are to be checked."""
        return read_transcript(self.case, self.output)

    def read_reasoning_as_answer(self) -> "Answer":
        """Return the reasoning, without its tags, as a plain-text answer to the same case."""
        output = self.output.model_copy(update={"output": remove_tags(self.reasoning)})
        return Answer(self.case, output, self.shape.model_copy(update={"format": AnswerFormat.TEXT}), self.sources)

    def list_asides(self) -> list[str]:
        """Return a line for each thing that came with the answer and that a person should see beside it."""
        asides = {"Reasoning, which is not part of the answer": self.reasoning, "Refusal": self.output.refusal}
        return [f"{name}: {text}" for name, text in asides.items() if text]

    @property
    def is_blank(self) -> bool:
        """Return whether the output has no visible character."""
        return not _VISIBLE.search(self.raw)

    @property
    def is_empty_json(self) -> bool:
        """Return whether this is a JSON answer with a blank `text`, and no other content than its disposition."""
        try:
            if not self.is_json or self.text is None or _VISIBLE.search(self.text) or self.escalates_or_abstains:
                return False
            disposition = self._select_part("disposition")
        except WrongShapeError:
            return False
        content = [value for _, value in walk_leaves(self.data) if _is_content(value)]
        return content == ([] if disposition is None else [Disposition.ANSWER])

    @property
    def json_error(self) -> str | None:
        """Return why the output is not JSON, or None if it is."""
        _, error = self._parsed
        return error

    @property
    def data(self) -> Any:
        """Return the output parsed as JSON.

        Raises WrongShapeError if it is not JSON.
        """
        data, error = self._parsed
        if error:
            raise WrongShapeError("the output is not JSON")
        return data

    @cached_part
    def text(self) -> str | None:
        """Return what a person would read, or None where a JSON answer has no `text`.

        Raises WrongShapeError if that field is not a string.
        """
        if not self.is_json:
            return self.raw
        text = self._select_part("text")
        if text is not None and not isinstance(text, str):
            raise WrongShapeError(f"`text` is {describe_json_type(text)}, not text")
        return text

    @cached_part
    def disposition(self) -> str:
        """Return the disposition as the answer states it, which may be none of the known ones."""
        if self.output.refusal:
            return Disposition.ABSTAIN
        stated = self._select_part("disposition")
        if stated is None or stated == "answer":
            return Disposition.ABSTAIN if self.abstains_in_words else Disposition.ANSWER
        return stated if isinstance(stated, str) else canonical.to_text(stated)

    @cached_part
    def abstains_in_words(self) -> bool:
        """Return whether the text matches the ruleset's `abstain_when` regex, or the output is a refusal."""
        if self.output.refusal:
            return True
        if not self.shape.abstain_when:
            return False
        text = self._select_part("text") if self.is_json else self.raw
        if not isinstance(text, str):
            return False
        return any(patterns.search(self.shape.abstain_when, variant) for variant in {text, to_plain_text(text)})

    @property
    def escalates_or_abstains(self) -> bool:
        """Return whether the system escalated or abstained instead of answering."""
        return self.disposition in _NON_ANSWERS

    @property
    def handoff(self) -> dict[str, Any]:
        """Return what the system passes to the person who takes over, or an empty mapping.

        Raises WrongShapeError if `handoff` is not an object.
        """
        handoff = self._select_part("handoff")
        if handoff is not None and not isinstance(handoff, dict):
            raise WrongShapeError(f"`handoff` is {describe_json_type(handoff)}, not an object")
        return handoff or {}

    @cached_part
    def source_names(self) -> "SourceNames":
        """Return the names by which the text can refer to its sources."""
        from evalgate.checks.source_names import SourceNames

        return SourceNames(self.sources)

    @cached_part
    def _prose(self) -> ParsedProse:
        from evalgate.checks.prose import parse_prose

        return parse_prose(self.text or "", self.source_names, needs_claims=not self.is_json)

    @property
    def sentences(self) -> list[Claim]:
        """Return each sentence of the text, whether or not it states something, with the sources that it cites."""
        return self._prose.sentences

    def find_markers(self, text: str) -> list[re.Match[str]]:
        """Return the citation markers, such as `[1]`, in some text of this answer."""
        from evalgate.checks.markers import find_markers

        return list(find_markers(text, self.source_names))

    def blank_out_markers(self, text: str) -> str:
        """Return the text with spaces in place of its citation markers, so that each character keeps its position."""
        characters = list(text)
        for marker in self.find_markers(text):
            characters[marker.start() : marker.end()] = " " * len(marker[0])
        return "".join(characters)

    @cached_part
    def claims(self) -> list[Claim]:
        """Return the `claims` of a JSON answer, or the sentences of a plain text that state something.

        A plain-text abstention claims only what it cites a source for.
        """
        if not self.is_json:
            claims = self._prose.claims
            return [claim for claim in claims if claim.has_own_citation] if self.escalates_or_abstains else claims
        self.require_object()
        return parse_json_claims(self._select_part("claims"))

    @property
    def citing_parts(self) -> list[Claim]:
        """Return the claims, and after them the entries of a plain text's lists of sources."""
        return self.claims if self.is_json else [*self.claims, *self._prose.source_entries]

    def require_object(self) -> None:
        """Raise unless the output is a JSON object, or is other JSON whose parts the ruleset gives paths for."""
        if not isinstance(self.data, dict) and not self.shape.paths.model_fields_set:
            raise WrongShapeError(f"the output is {describe_json_type(self.data)}, not an object")

    def citations(self) -> Iterator[tuple[Claim, Citation, CitedSource | None]]:
        """Return each citing part paired with each of its citations, and with the cited source if that is known."""
        find_source = self.sources.find
        return (
            (part, citation, find_source(citation.ref)) for part in self.citing_parts for citation in part.citations
        )

    @cached_part
    def sources_by_ref(self) -> dict[str, CitedSource | None]:
        """Return the source for each distinct ref that the answer cites, or None if the ref is unknown."""
        refs = dict.fromkeys(citation.ref for part in self.citing_parts for citation in part.citations)
        return {ref: self.sources.find(ref) for ref in refs}

    def _select_part(self, name: str) -> Any:
        """Return a part of a JSON answer, from the ruleset's path for it or else its key. None means it is absent."""
        if not self.is_json:
            return None
        data, _ = self._parsed
        path = getattr(self.shape.paths, name)
        if path:
            return patterns.select(path, data)
        return data.get(name) if isinstance(data, dict) else None

    @cached_part
    def _parsed(self) -> tuple[Any, str | None]:
        """Return the output as JSON and no error, or None and the reason why it is not JSON."""
        value = self._value
        if value is None:
            return None, "it is blank"
        if not isinstance(value, str):
            return value, None
        if self.reasoning and not str(self.output.output).startswith('"'):  # A JSON string may hold reasoning.
            return None, "it has a model's reasoning outside any JSON, so its caller could not parse it"
        try:
            data = parse_strict_json(value.removeprefix("\ufeff"))
            if value.count("[") + value.count("{") > limits.NESTING:
                to_plain_json(data)  # This raises a ValueError if the data is nested too deeply.
        except json.JSONDecodeError as error:
            return None, _explain_json_error(value, error)
        except ValueError:
            return None, f"it is nested more than {limits.NESTING} levels deep"
        return data, None


def walk_leaves(value: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Yield the path and the value of everything in some JSON that is neither a list nor an object."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from walk_leaves(item, (*path, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from walk_leaves(item, (*path, index))
    else:
        yield path, value


def _to_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else canonical.to_text(value)


def _is_content(leaf: Any) -> bool:
    """Return whether a JSON value is neither null nor blank text."""
    if isinstance(leaf, str):
        return bool(_VISIBLE.search(leaf))
    return leaf is not None


def _decode_escapes(match: re.Match[str]) -> Any:
    return parse_json(f'"{match[1]}"') if match[1] else match[0]


def _explain_json_error(text: str, error: json.JSONDecodeError) -> str:
    if not text.strip():
        return "it is blank"
    if text.lstrip().startswith("```"):
        return "it is wrapped in a Markdown code fence"
    if error.pos >= len(text.rstrip()):
        return f"it is cut off after {len(text)} characters"
    return f"it has a syntax error at line {error.lineno}, column {error.colno}"
