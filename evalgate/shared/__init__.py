"""Use cases, views and phrases that several features share."""
