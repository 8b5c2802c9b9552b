"""Renders a report, or its release note alone, as Markdown.

Most functions here yield blocks (headings, paragraphs, lists and tables), which are joined with blank lines.
"""
