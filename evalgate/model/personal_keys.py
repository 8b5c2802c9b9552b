"""Tells which keys of a log identify a person. Their values never become slices, which every report would list."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_A-Za-z]+")
_PERSON = "user|enduser|customer|member|visitor|account|client|person|patient|employee|sender|author|device|session"
_PERSONAL_ENDING = re.compile(
    rf"(?:^| )(?:(?:{_PERSON})(?: pseudo)? ?(?:ids?|uuid|hash|name|full name|key|number)?"
    r"|uid|distinct id|e ?mail(?: address)?|phone(?: number)?|mobile|ip(?: address)?|用户(?: id|名)?|邮箱|手机号?)$"
)


def identifies_a_person(key: str) -> bool:
    """Return whether a key is named like `user.id`, `metadata.userId` or `email`, and unlike `user.plan`."""
    return bool(_PERSONAL_ENDING.search(" ".join(_WORD.findall(key)).lower()))
