"""Starting a workspace, and checking that it is sound."""
