"""Reports and summaries as Markdown."""
