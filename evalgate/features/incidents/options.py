"""Validates the free text that `cause` and `incident` take in options such as `--owner` and `--reason`."""

from evalgate.model.errors import InputError, InputProblem


def clean_text_options(**options: str) -> dict[str, str]:
    """Return each option's text without the space around it, or raise an `InputError` that names each blank one.

    Bytes on the command line that are not valid Unicode become `?`, so that the text can be stored as UTF-8.
    """
    errors = [
        InputProblem("is blank. Give it a value.", key=f"--{name}")
        for name, text in options.items()
        if not text.strip()
    ]
    if errors:
        raise InputError(*errors)
    return {name: text.strip().encode(errors="replace").decode() for name, text in options.items()}
