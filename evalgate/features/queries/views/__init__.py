"""What the commands of the queries return. A view's fields are the keys of `--json`."""
