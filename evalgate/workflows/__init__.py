"""One module for each use case. Each loads, calls the layers below, stores, and returns a view."""
