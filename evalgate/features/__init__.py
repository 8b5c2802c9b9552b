"""One folder for each feature, with its commands, use cases, views and terminal output."""
