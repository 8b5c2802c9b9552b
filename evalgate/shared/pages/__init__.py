"""Holds what the HTML report, the workbench and the review form share, and helps to put a page into one file.

`static/` has the base styles, and every script of the review screen. `templates/review_screen.html` has that screen's
markup, and lists its files. Both the workbench and the form load what it lists, so a new script goes there.
"""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from evalgate.shared import json_output


def read_static_file(name: str, package: str = __name__) -> str | None:
    """Return the text of a file in the `static/` of `package`, or else in the shared one, or None if neither has it."""
    for owner in (package, __name__):
        for file in files(owner).joinpath("static").iterdir():
            if file.name == name:
                return file.read_text(encoding="utf-8")
    return None


def join_static_files(names: tuple[str, ...], package: str = __name__) -> str:
    """Return the texts of these static files, joined for one inline element."""
    texts = []
    for name in names:
        text = read_static_file(name, package)
        if text is None:
            raise LookupError(f"{name} is not a static file of {package} or {__name__}")
        texts.append(text)
    return "\n".join(texts)


def hash_inline_text(text: str) -> str:
    """Return the SHA-256 of a text in base64, as a content security policy names an inline element."""
    return b64encode(sha256(text.encode()).digest()).decode()


def build_offline_policy(style: str, script: str) -> str:
    """Return a content security policy that allows this inline style and this inline script, and nothing else."""
    return (
        f"default-src 'none'; style-src 'sha256-{hash_inline_text(style)}'; "
        f"script-src 'sha256-{hash_inline_text(script)}'; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )


def json_for_script(value: object) -> str:
    """Return the value as JSON that is safe inside a `<script>` element, which only a `<` could end."""
    return json_output.render(value).decode().replace("<", "\\u003c")
