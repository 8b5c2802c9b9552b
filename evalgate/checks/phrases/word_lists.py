"""Turns lists that are written as one string, with white space between the items, into sets and patterns."""


def word_set(listing: str) -> frozenset[str]:
    """Return the words of a listing as a set.

    >>> sorted(word_set("not never"))
    ['never', 'not']
    """
    return frozenset(listing.split())


def any_pattern(listing: str) -> str:
    """Return a non-capturing group that matches any of the listed regular expressions, tried in order.

    >>> any_pattern("asks? said")
    '(?:asks?|said)'
    """
    return f"(?:{'|'.join(listing.split())})"
