"""One module for each use case. Each loads, calls the layers below, stores, and returns a view.

The use cases are in the subpackages. The modules beside them are the steps that several share.
"""
