"""Turns lists that are written as one string, with white space between the items, into sets and patterns."""

_SPACE_FOR_NON_LETTERS = bytes(code if bytes([code]).isalpha() else ord(" ") for code in range(256))


def word_set(listing: str) -> frozenset[str]:
    """Return the words of a listing as a set.

    >>> sorted(word_set("not never"))
    ['never', 'not']
    """
    return frozenset(listing.split())


def split_ascii_words(text: str) -> list[str]:
    """Return the runs of letters in an ASCII text, several times faster than a regular expression finds them.

    >>> split_ascii_words("It's 5 km.")
    ['It', 's', 'km']
    """
    return text.encode().translate(_SPACE_FOR_NON_LETTERS).decode().split()


def any_pattern(listing: str) -> str:
    """Return a non-capturing group that matches any of the listed regular expressions, tried in order.

    >>> any_pattern("asks? said")
    '(?:asks?|said)'
    """
    return f"(?:{'|'.join(listing.split())})"
