"""The workbench in a browser: parses a request, calls a workflow, and sends its view."""
