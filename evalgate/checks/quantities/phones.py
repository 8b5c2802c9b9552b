"""Finds telephone numbers, and compares them by their digits.

>>> read_digits("+44 (0)20 7946 0958"), find_extra_prefix("442079460958", "02079460958")
('442079460958', '44')
"""

import re

# A telephone number from its first digit, which may follow a "+" or a bracket.
PHONE = re.compile(
    r"(?:(?<=\+)[1-9]\d{0,2}[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d(?:[ -]?\d){6,11}"  # "+44 20 7946 0958"
    r"|(?:1[ .-]?(?:\(\d{3}\) ?|\d{3}[ .-])|(?<=\()\d{3}\)[ -]?|\d{3}[ .-])\d{3}[ .-]\d{4}"  # "1 (800) 555-0199"
    r"|0\d{1,4}\)?[ -]\d{3,4}[ -]?\d{3,4}"  # "020 7946 0958"
    r"|1[3-9]\d[ -]\d{4}[ -]\d{4}"  # "138 0013 8000"
    r"|\d{3}-0\d{3}"  # "555-0199", which its zero tells from a range
    r")(?![\d%]|[.,-]\d)"
)
MIN_DIGITS = 7
_MAX_PREFIX_DIGITS = 4


def read_digits(written: str) -> str:
    """Return the digits of a telephone number, without the `(0)` that is dialled only within its country."""
    return "".join(filter(str.isdecimal, written.replace("(0)", "")))


def find_extra_prefix(longer: str, shorter: str) -> str | None:
    """Return the country or area code that one number has before another, or None if they are different numbers."""
    longer = longer.lstrip("0")
    shorter = shorter.lstrip("0")
    if len(shorter) < MIN_DIGITS or not longer.endswith(shorter) or len(longer) - len(shorter) > _MAX_PREFIX_DIGITS:
        return None
    return longer.removesuffix(shorter)
