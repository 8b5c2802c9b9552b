"""What the commands of review return. A view's fields are the keys of `--json`."""
