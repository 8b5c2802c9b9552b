"""Serves the workbench: the local web pages of `evalgate serve`, for browsing runs and reviewing answers.

Each route parses a request, calls the same function as the matching command, and sends its result as HTML or JSON.
"""
