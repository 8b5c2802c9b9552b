"""Turns a document's HTML or Markdown into the text that a reader sees, without scripts, styles or link addresses.

Runs pin this text, so it must not change with a library's version. That is why it rests on the standard library alone.

>>> html_to_text('<style>p {width: 90%}</style><h1>Refunds</h1><p>We refund <b>80%</b>.</p>')
'Refunds\\n\\nWe refund 80%.'
>>> markdown_to_text('1. Fill in [the form](forms/27.pdf) within **5** days.')
'Fill in the form within 5 days.'
"""

import re
from html import escape, unescape

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(.*?\n)??\1[ \t]*(?:\n|\Z)", re.DOTALL)

# A comment, or an element whose content is not shown. One that is never closed runs to the end, as in a browser.
_UNSEEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|template|svg|noscript)(?=[\s>])(?![^<>]*/>).*?(?:</\1\s*>|\Z)",
    re.DOTALL | re.IGNORECASE,
)
_TAG = re.compile(r"""<(/?)([a-z][a-z0-9:-]*+)(?=[\s/>])(?>=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+>|<[!?][^<>]*+>""", re.I)
_PREFORMATTED = re.compile(r"(<pre[\s>].*?(?:</pre\s*>|\Z))", re.DOTALL | re.IGNORECASE)
_BLOCK_TAGS = (
    "address article aside blockquote body caption details div dl fieldset figcaption figure footer form h1 h2 h3 h4 "
    "h5 h6 header hr main nav ol p pre section summary table title ul"
)
_TEXT_OF_CLOSING_TAG = dict.fromkeys(_BLOCK_TAGS.split(), "\n\n") | {"br": "\n"}
_TEXT_OF_OPENING_TAG = (
    _TEXT_OF_CLOSING_TAG
    | dict.fromkeys(("dd", "dt", "li", "option", "tr"), "\n")
    | dict.fromkeys(("td", "th"), " | ")
    | dict.fromkeys(("button", "img", "label", "sup"), " ")  # Or else 5 and its footnote 1 would be read as 51.
)

_CODE = re.compile(
    r"^[ \t]*+(?P<fence>```++|~~~++)[^\n`]*+\n(?P<block>.*?)(?:^[ \t]*+(?P=fence)[`~]*+|\Z)"
    r"|(?<!`)(?P<ticks>`{1,3}+)(?P<span>[^\n`]++)(?P=ticks)"
    r"|\\(?P<escaped>[!-/:-@\[-`{-~])",
    re.DOTALL | re.MULTILINE,
)
_LINK_TARGET = r"(?:\((?>[^()\n]|\([^()\n]*+\))*+\)|\[(?!\d+\])[^\[\]\n]*+\])"
_MARKDOWN_REPLACEMENTS = (
    (r"<((?:https?://|[\w.+-]++@)[^\s<>]++)>", r"\1"),  # An address that is shown as it is.
    (rf"!\[[^\[\]]*+\]{_LINK_TARGET}", ""),  # A picture.
    (rf"\[([^\[\]]++)\]{_LINK_TARGET}", r"\1"),  # A link.
    (r"^ {0,3}\[[^\[\]\n^]++\]:[ \t]*+\S++(?:[ \t]++[\"'(].*)?$", ""),  # The address of a link, given on its own line.
    (r"\[\^[^\[\]\s]++\]:?", ""),  # The mark of a footnote.
    (r"\{(?:[:#.][^{}\n]*+| ?(?:width|height|style)=[^{}\n]*+)\}", ""),  # Attributes, as in `{width=90%}`.
    (r"^[ \t|:]*+[-=*_]{3}[-=*_ \t|:]*+$\n?", ""),  # A rule, or the line under a heading or a table's header.
    (r"^[ \t]*+(?>>[ \t]*+|(?:#{1,6}|[-*+]|\d{1,3}[.)])[ \t]++)++", ""),  # What opens a quotation, heading or item.
    (r"(?<![\w*])\*++(?=\S)|(?<=[^\s*])\*++(?![\w*])|\*\*++|~~", ""),  # Emphasis, but not `2*3`.
    (r"(?<!\w)_++(?=\S)|(?<=[^\s_])_++(?!\w)", ""),  # Emphasis, but not `snake_case`.
)
_MARKDOWN_CHARACTERS_AS_ENTITIES = {ord(character): f"&#{ord(character)};" for character in "*_[]{}~|=+-.)"}


def split_front_matter(text: str) -> tuple[str, str, str]:
    """Return the fence (`---` or `+++`), the block between the fences and the rest. Without one, two are empty."""
    match = _FRONT_MATTER.match(text)
    if not match:
        return "", "", text
    return match[1], match[2] or "", text[match.end() :]


def html_to_text(html: str) -> str:
    """Return the text of an HTML page, with a blank line between paragraphs and `|` between a table's cells."""
    parts = _PREFORMATTED.split(_UNSEEN.sub("", html))
    parts[::2] = [re.sub(r"\s+", " ", part) for part in parts[::2]]
    return _remove_tags("".join(parts))


def markdown_to_text(markdown: str) -> str:
    """Return the text of a Markdown document, which may hold HTML. Code stays as it is written."""
    text = _UNSEEN.sub("", _CODE.sub(_protect_code, markdown))
    for pattern, replacement in _MARKDOWN_REPLACEMENTS:
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    return _remove_tags(text)


def tidy_lines(text: str) -> str:
    """Return the text with single spaces, trimmed lines, and never two blank lines in a row."""
    lines = (" ".join(line.split()).strip("| ") for line in text.splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _protect_code(match: re.Match[str]) -> str:
    """Return code with its punctuation as HTML entities, which the last step turns back."""
    code = match["block"] or match["span"] or match["escaped"] or ""
    protected = escape(code, quote=False).translate(_MARKDOWN_CHARACTERS_AS_ENTITIES)
    return re.sub(r"(?<!&)#", "&#35;", protected)


def _remove_tags(text: str) -> str:
    return tidy_lines(unescape(_TAG.sub(_find_text_of_tag, text)))


def _find_text_of_tag(tag: re.Match[str]) -> str:
    texts = _TEXT_OF_CLOSING_TAG if tag[1] else _TEXT_OF_OPENING_TAG
    return texts.get((tag[2] or "").lower(), "")
