"""What each command has to say. A view's fields are the keys of `--json`, and the Python API returns it as it is."""
