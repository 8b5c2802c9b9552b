"""What the commands of the judge return. A view's fields are the keys of `--json`."""
