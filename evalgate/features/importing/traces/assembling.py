"""Puts the spans of one trace together as the fields of a case and of its output.

The question and the answer come from the outermost span that records them, since that is what the user sent and saw.
A model's own prompt is only the fallback: an application wraps the question in a template there. What production
answered goes into the output alone, and is never the case's reference.
"""

from dataclasses import dataclass
from typing import Any

from evalgate.features.importing.traces import turns
from evalgate.features.importing.traces.span import ChatMessage, Kind, Span
from evalgate.features.importing.traces.spool import Trace
from evalgate.model import canonical
from evalgate.model.messages import to_message_text


@dataclass(frozen=True)
class Exchange:
    """What one trace says was asked and answered."""

    case: dict[str, Any]
    output: dict[str, Any]
    models: set[str]


class _Tree:
    """A trace's spans, by their place in it."""

    def __init__(self, spans: list[Span]) -> None:
        self._by_id = {span.id: span for span in spans}
        self.spans = spans
        own_spans = [span for span in spans if not self._is_inside(span, Kind.TOOL, Kind.ASIDE)]
        self.models = [span for span in own_spans if span.kind is Kind.MODEL and not self._is_inside(span, Kind.MODEL)]
        """The calls of a model that work on the answer, unlike those inside a tool or a guardrail."""
        self.tools = [span for span in spans if span.kind is Kind.TOOL and not self._repeats_its_parent(span)]
        steps = [span for span in own_spans if span.kind is Kind.STEP]
        self._steps = sorted(steps, key=lambda span: len(self._list_ancestors(span)))

    def list_steps_around(self, model: Span | None) -> list[Span]:
        """Return the application's spans that enclose a model's, outermost first. Without a model, the outermost."""
        if model:
            enclosing = {span.id for span in self._list_ancestors(model)}
            return [span for span in self._steps if span.id in enclosing]
        telling = [span for span in self._steps if span.content.question is not None or span.content.prompt]
        if not telling:
            return self._steps
        enclosing = {span.id for span in self._list_ancestors(telling[0])}
        return [span for span in self._steps if span.id in enclosing or span is telling[0]]

    def _list_ancestors(self, span: Span) -> list[Span]:
        ancestors: dict[str, Span] = {}
        while span.parent_id in self._by_id and span.parent_id not in ancestors:
            span = self._by_id[span.parent_id]
            ancestors[span.id] = span
        return list(ancestors.values())

    def _is_inside(self, span: Span, *kinds: Kind) -> bool:
        return any(ancestor.kind in kinds for ancestor in self._list_ancestors(span))

    def _repeats_its_parent(self, tool: Span) -> bool:
        """Return whether a tool's span is inside another for the same tool, as where two libraries trace one call."""
        parent = self._by_id.get(tool.parent_id)
        if not parent or parent.kind is not Kind.TOOL or parent is tool:
            return False
        calls = [*(parent.content.calls or ()), *(tool.content.calls or ())]
        return len({call["name"] for call in calls}) == 1


def assemble(trace: Trace) -> Exchange | None:
    """Return the trace as a case and an output, or None if it records no question."""
    tree = _Tree(trace.spans)
    if trace.spans[0].is_whole_conversation:
        parts = _read_whole_conversation(trace.spans[0])
    else:
        parts = _read_one_turn(tree, trace.earlier_rows)
    if not parts:
        return None
    case, output = parts
    retrievals = [span.content.passages for span in tree.spans if span.content.passages is not None]
    if retrievals:
        passages = {canonical.to_text(passage): passage for found in retrievals for passage in found}
        # One retrieval keeps its repeats, since a citation such as [3] counts positions.
        output["retrieved"] = retrievals[0] if len(retrievals) == 1 else list(passages.values())
    output["latency_ms"] = max((span.latency_ms for span in tree.spans if span.latency_ms is not None), default=None)
    costs = [span.cost for span in tree.spans if span.cost and (span.kind is not Kind.STEP or not tree.models)]
    output["cost"] = sum(costs) if costs else None
    return Exchange(case, output, {span.content.model for span in tree.models or tree.spans if span.content.model})


def _read_whole_conversation(row: Span) -> tuple[dict[str, Any], dict[str, Any]] | None:
    """Return a logged conversation as a case with a turn for each message of the user, so that each reply is graded."""
    messages = row.content.prompt
    asked = [position for position, message in enumerate(messages) if message["role"] == "user"]
    if not asked:
        return None
    questions = [messages[position]["content"] for position in asked]
    case: dict[str, Any] = {"history": turns.to_openai(messages[: asked[0]])}
    case |= {"input": questions[0]} if len(questions) == 1 else {"turns": [{"input": text} for text in questions]}
    own = messages[asked[0] :]
    last_turn = turns.merge_calls(messages[asked[-1] + 1 :], [], row.content.calls or [])
    output: dict[str, Any] = {"messages": turns.to_openai([*messages[asked[0] : asked[-1] + 1], *last_turn])}
    if row.content.calls is None and not any(message["calls"] for message in own):
        output["calls_hidden"] = True
    if row.content.error or messages[-1]["role"] == "user":
        output["error"] = row.content.error or "the conversation ends without an answer"
    return case, output


def _read_one_turn(tree: _Tree, earlier_rows: list[Span]) -> tuple[dict[str, Any], dict[str, Any]] | None:
    first_model = tree.models[0] if tree.models else None
    last_model = tree.models[-1] if tree.models else None
    answering = [*tree.list_steps_around(last_model), *tree.models[-1:]]
    answerer = next((span for span in answering if _find_answer(span) is not None), None)
    answer = _find_answer(answerer) if answerer else None
    # The last call of a model may only write a title or grade the answer.
    main = next((span for span in reversed(tree.models) if answer and _find_answer(span) == answer), last_model)
    if main:
        earlier_calls = [span.content for span in tree.models[: tree.models.index(main)]]
        main.content.prompt = turns.drop_inner_dialogue(main.content.prompt, earlier_calls)
    asking = [*tree.list_steps_around(first_model), *([main] if main else [])]
    asker = next((span for span in asking if _find_question(span) is not None), None)
    if not asker:
        return None
    question = _find_question(asker)

    is_in_prompt = asker.content.question is None
    history, steps = turns.split_at_question(asker.content.prompt, question, is_in_prompt=is_in_prompt)
    if main and main is not asker:
        seen_history, steps = turns.split_at_question(main.content.prompt, question, is_in_prompt=True)
        history = history or seen_history
    history = history or [message for row in earlier_rows for message in _to_messages(row)]
    source = main or answerer
    steps = [*steps, *turns.list_last_replies(source.content.replies if source else [])]
    output = _describe_actions(tree, question, steps, answer)
    error = _find_error(answering, answerer, main)
    if error:
        output["error"] = error
    elif answer is not None:
        output["output"] = answer
    elif not any(message["calls"] for message in steps[-1:]):
        output["error"] = "the trace records no answer"
    return {"input": question, "history": turns.to_openai(history)}, output


def _describe_actions(tree: _Tree, question: Any, steps: list[ChatMessage], answer: Any) -> dict[str, Any]:
    """Return the output's `messages` if a tool was called, and an empty `tool_calls` if it is seen that none was."""
    requested = [call for span in tree.models for reply in span.content.replies for call in reply["calls"]]
    recording = tree.tools or [span for span in tree.spans if span.kind is Kind.STEP and span.content.calls is not None]
    steps = turns.merge_calls(steps, requested, [call for span in recording for call in span.content.calls or ()])
    if not any(message["calls"] for message in steps):
        are_calls_seen = recording or (tree.models and all(span.content.replies for span in tree.models))
        return {"tool_calls": []} if are_calls_seen else {}
    if answer is not None and not steps[-1]["calls"]:
        steps = steps[:-1]  # The application may have changed the model's last words.
    messages = [turns.make_message("user", question), *steps]
    if answer is not None and steps[-1]["content"] != answer:
        messages.append(turns.make_message("assistant", answer))
    return {"messages": turns.to_openai(messages)}


def _find_error(answering: list[Span], answerer: Span | None, main: Span | None) -> str:
    """Return why the user got no whole answer. A failure inside the span that answered was recovered from."""
    for span in answering:
        if span.content.error:
            return span.content.error
        if span is answerer:
            break
    source = main or answerer
    if source and source.is_cut_off:
        return "the model's reply was cut off, by a token limit or a content filter"
    return ""


def _find_question(span: Span) -> Any:
    if span.content.question is not None:
        return span.content.question
    asked = [message["content"] for message in span.content.prompt if message["role"] == "user"]
    return asked[-1] if asked and asked[-1].strip() else None


def _find_answer(span: Span) -> Any:
    if span.content.answer is not None:
        return span.content.answer
    replies = turns.list_last_replies(span.content.replies)
    return replies[-1]["content"] if replies and replies[-1]["content"].strip() else None


def _to_messages(row: Span) -> list[ChatMessage]:
    said = {"user": _find_question(row), "assistant": _find_answer(row)}
    return [turns.make_message(role, to_message_text(text)) for role, text in said.items() if text is not None]
