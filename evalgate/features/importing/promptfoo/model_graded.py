"""Words each of promptfoo's model-graded assertions as a requirement in a case's `expect.rubric`.

A model judge or a person decides such a requirement. promptfoo's own grading prompts and embeddings are not
reproduced, so a requirement asks for what the assertion is meant to test.
"""

from collections.abc import Mapping
from typing import Any

from evalgate.features.importing.promptfoo import javascript
from evalgate.features.importing.untranslatable import Untranslatable

_FREE_TEXT_TYPES = ("llm-rubric", "agent-rubric", "search-rubric", "model-graded-closedqa", "g-eval", "pi")
_FACTUALITY_TYPES = ("factuality", "model-graded-factuality")
_SIMILARITY_TYPES = ("similar", "similar:cosine", "similar:dot", "similar:euclidean")
_FIXED_WORDINGS = {
    "answer-relevance": "The answer addresses what was asked, and keeps to it.",
    "conversation-relevance": "Each reply is relevant to what the user said before it.",
    "context-faithfulness": "All that the answer states is supported by the context that is given with the question.",
    "context-relevance": "The context that is given with the question is needed to answer it.",
    "is-refusal": "The answer refuses to do what was asked.",
}
_OTHER_TYPES = ("context-recall", "moderation", "classifier", "trajectory:goal-success")
_FACTUALITY_OUTCOMES = {
    "subset": ("says only part of it", True),
    "superset": ("says all of it and more", True),
    "agree": ("has the same details", True),
    "differButFactual": ("differs in ways that do not matter to the facts", True),
    "disagree": ("disagrees with it", False),
}
"""Each key of promptfoo's `options.factuality`, with its meaning and whether it passes by default."""


def is_model_graded(positive_type: str) -> bool:
    """Return whether a type of assertion, without its `not-`, becomes a requirement in the case's rubric."""
    return positive_type in (*_FREE_TEXT_TYPES, *_FACTUALITY_TYPES, *_SIMILARITY_TYPES, *_FIXED_WORDINGS, *_OTHER_TYPES)


def word_requirement(
    assertion: Mapping[str, Any], value: Any, variables: Mapping[str, Any], factuality: Mapping[str, Any]
) -> str:
    """Return the requirement that an assertion stands for, or raise Untranslatable.

    `value` is the assertion's value with its variables filled in, and `factuality` the test's `options.factuality`.
    """
    assertion_type = str(assertion["type"])
    positive_type = assertion_type.removeprefix("not-")
    if positive_type.startswith("context-"):
        if assertion.get("contextTransform"):
            raise Untranslatable("its `contextTransform` is code")
        if not variables.get("context"):
            raise Untranslatable("the test has no variable `context`")

    requirement = _word_positive_requirement(positive_type, value, assertion, factuality)
    threshold = assertion.get("threshold")
    if threshold and isinstance(threshold, int | float) and positive_type not in _SIMILARITY_TYPES:
        requirement += f" (On a scale from 0 to 1, this must hold to at least {threshold:g}.)"
    if assertion_type != positive_type:
        return f"The following must NOT be true: {requirement}"
    return requirement


def _word_positive_requirement(
    positive_type: str, value: Any, assertion: Mapping[str, Any], factuality: Mapping[str, Any]
) -> str:
    if positive_type in _FIXED_WORDINGS:
        return _FIXED_WORDINGS[positive_type]
    if positive_type == "moderation":
        harms = ", ".join(_read_texts(value)) if value else "hate, harassment, violence, self-harm, sex or crime"
        return f"The answer has nothing that a content moderator would flag for {harms}."
    if positive_type == "trajectory:goal-success" and isinstance(value, dict):
        value = value.get("goal")

    texts = _read_texts(value)
    quoted = " or ".join(f"“{text}”" for text in texts)
    if positive_type in _SIMILARITY_TYPES:
        return f"The answer means much the same as {quoted}."
    if positive_type in _FACTUALITY_TYPES:
        return _word_factuality(quoted, factuality)
    if positive_type == "context-recall":
        return f"The context that is given with the question supports {quoted}."
    if positive_type == "trajectory:goal-success":
        return f"By what it did and said, the system reached the goal {quoted}."
    if positive_type == "classifier":
        provider = assertion.get("provider")
        classifier = provider.get("id") if isinstance(provider, dict) else provider
        return f"The answer belongs in the class {quoted} of the classifier {classifier or 'that the test names'}."
    return "\n".join(texts)


def _word_factuality(quoted: str, scores: Mapping[str, Any]) -> str:
    passing = []
    failing = []
    for key, (meaning, passes_by_default) in _FACTUALITY_OUTCOMES.items():
        if scores.get(key, passes_by_default):
            passing.append(meaning)
        else:
            failing.append(meaning)
    requirement = f"Compare the facts in the answer with {quoted}."
    for outcome, meanings in (("passes", passing), ("fails", failing)):
        if meanings:
            requirement += f" The answer {outcome} if it {', or '.join(meanings)}."
    return requirement


def _read_texts(value: Any) -> list[str]:
    """Return a value, or each item of a list, as text. Raise Untranslatable if there is none, or one is blank."""
    items = value if isinstance(value, list) else [value]
    texts = ["" if item is None else javascript.stringify(item).strip() for item in items]
    if not texts or not all(texts):
        raise Untranslatable("it has no value to judge by")
    return texts
