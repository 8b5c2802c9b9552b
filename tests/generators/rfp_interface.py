"""The proposal editor, which shows an answer with a raised number for its source, and the faults of its early form."""

import re


def render(answer):
    cited = [citation["source"] for claim in answer["claims"] for citation in claim["citations"]]
    sources = list(dict.fromkeys(cited))
    if not sources:
        return answer["text"]
    first = answer["claims"][0]
    text = answer["text"].replace(first["text"], f"{first['text']}¹") if first["citations"] else answer["text"]
    return "\n".join([text, "Sources", *(f"{number}. {source}" for number, source in enumerate(sources, 1))])


FAULTS = (
    lambda shown: re.sub(r" (is|are) planned\.¹", ".¹", shown),
    lambda shown: shown.replace("99.9%", "100%"),
    lambda shown: shown.replace("1. KB-BACKUP", "1. KB-LOGGING"),
)
"""It cuts a status off, rounds a percentage, and lists the wrong source."""
