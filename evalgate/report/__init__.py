"""Views of results, and their renderers. Every format shows the same views, so no two can disagree."""
